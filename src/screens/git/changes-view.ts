import { Failure } from '../../services/errors.ts';
import { type Conflict, conflictsIn, workText } from '../../services/git/conflicts.ts';
import { diffOf, hunkLines } from '../../services/git/diffs.ts';
import type { StatusEntry } from '../../services/git/status.ts';
import { linesOf } from '../../services/text/wording.ts';
import { indent, type Line, label, span } from '../terminal/line.ts';
import { type Style, theme } from '../terminal/theme.ts';
import { plainLines } from '../widgets/review.tsx';
import { hintFor } from '../workspace/keymap.ts';
import { type Block, type GitView, heading, hunkBlock, note, type Repository, type Row } from './git-view.ts';

export interface ChangeRow extends Row {
  entry?: StatusEntry;
  isStaged?: boolean;
}

export interface ChangeBlock extends Block {
  hunk?: string;
  conflict?: Conflict;
}

const CONFLICTS: Record<string, string> = {
  DD: 'Both sides deleted it.',
  DU: 'We deleted it, and they changed it.',
  UD: 'We changed it, and they deleted it.',
  AU: 'Only we added it.',
  UA: 'Only they added it.',
};

export const changesView: GitView<ChangeRow, ChangeBlock> = {
  name: 'Changes',
  empty: 'Nothing has changed since the last commit.',
  scopes: (row) => (row?.entry?.isConflict ? ['conflict', 'changes'] : ['changes']),

  async rows({ status: { entries } }) {
    const group = (name: string, style: Style, letterOf: (entry: StatusEntry) => string | false): ChangeRow[] => {
      const rows = entries.flatMap((entry) => {
        const letter = letterOf(entry);
        const line = [span(` ${letter} `, style), label(entry.path)];
        return letter && letter !== ' '
          ? [{ key: `${name} ${entry.path}`, line, entry, isStaged: name === 'Staged' }]
          : [];
      });
      return rows.length ? [heading(name), ...rows] : [];
    };
    return [
      ...group('Conflicts', theme.danger, ({ isConflict }) => isConflict && 'U'),
      ...group('Staged', theme.added, ({ isConflict, code }) => !isConflict && code !== '??' && code.charAt(0)),
      ...group('Not staged', theme.changed, ({ isConflict, code }) => !isConflict && code.charAt(1)),
    ];
  },

  async details({ entry, isStaged = false }, repository) {
    if (!entry) throw new Failure('Select a file.');
    if (entry.isConflict) return conflictBlocks(entry, repository);
    if (entry.code === '??') {
      const lines = linesOf(workText(repository.git, entry.path)?.text ?? '');
      return [
        lines.length
          ? hunkBlock([`@@ -0,0 +1,${lines.length} @@`, ...lines.map((line) => `+${line}`)])
          : note('It is new, and has no text to show.'),
      ];
    }
    const hunks = (await diffOf(repository.git, entry.path, isStaged))?.hunks ?? [];
    if (hunks.length === 0) return [note('It is not text, or no lines differ.')];
    return hunks.flatMap((hunk, index) => [
      note(`Hunk ${index + 1} of ${hunks.length}`),
      { ...hunkBlock(hunkLines(hunk)), isChoice: true, hunk },
    ]);
  },
};

function conflictBlocks(entry: StatusEntry, { git, operation }: Repository): ChangeBlock[] {
  const whole = `${hintFor('takeOurs')} takes ours, and ${hintFor('takeTheirs')} theirs.`;
  const text = CONFLICTS[entry.code] ? undefined : workText(git, entry.path)?.text;
  if (text === undefined)
    return [note(CONFLICTS[entry.code] ?? 'Both sides changed it, and it is not text.'), note(whole)];
  const conflicts = conflictsIn(text);
  if (conflicts.length === 0) return [note(`No conflict is left in it. ${hintFor('stage')} marks it as resolved.`)];
  const side = (name: string, part: Conflict['ours'], style: Style, width: number): Line[] => [
    [label(`${name}  ${part.name}`, theme.strong)],
    ...indent(plainLines(linesOf(part.text), width - 2, style), span('  ')),
  ];
  return [
    ...(operation === 'rebase' ? [note('In a rebase, ours is the new base, and theirs is your commit.')] : []),
    ...conflicts.flatMap((conflict, index) => [
      note(`Conflict ${index + 1} of ${conflicts.length}, at line ${conflict.line}`),
      {
        conflict,
        isChoice: true,
        lines: (width: number) => [
          ...side('Ours', conflict.ours, theme.added, width),
          ...side('Theirs', conflict.theirs, theme.changed, width),
        ],
      },
    ]),
  ];
}
