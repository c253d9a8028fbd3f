// Reads SEARCH/REPLACE blocks, unified diffs and `*** Begin Patch` as one kind of value.

import { Failure } from '../../services/errors.ts';
import { type Block, isFilled, labelIn } from './blocks.ts';

export interface Patch {
  file?: string;
  old: string[];
  lines: string[];
  /** Where a hunk's header says that it is: a line's number, or the text of a line above. */
  line?: number;
  below?: string;
}

const SEARCH = /^\s*<{5,} ?SEARCH/;
const DIFF_HEADER = /^(@@( |$)|\*\*\* (Begin Patch|\w+ File:))/;
const HAS_LISTS = /^(|md|markdown|ya?ml|te?xt|rst)$/;
const NOT_A_HUNK_LINE = /^(diff --git |index \w+\.\.|new file mode|\\ No newline|\*\*\* )/;

/** Undefined for a block that is not a patch. */
export function patchesOf(block: Block): Patch[] | undefined {
  const { lines, language } = block;
  if (lines.some((line) => SEARCH.test(line))) return searches(block);
  const start = lines.findIndex((line, at) => DIFF_HEADER.test(line) || isFileHeader(lines, at));
  if (language === 'diff' || language === 'patch') return hunks(block, 0);
  if (start >= 0) return hunks(block, start);
  const marks = (sign: string) => lines.some((line) => line.startsWith(`${sign} `) || line.startsWith(`${sign}\t`));
  return marks('-') && marks('+') && !HAS_LISTS.test(language) ? hunks(block, 0) : undefined;
}

function searches({ lines, label }: Block): Patch[] {
  const patches: Patch[] = [];
  let patch: Patch = { file: label, old: [], lines: [] };
  let side: 'old' | 'lines' | undefined;
  for (const line of lines) {
    if (SEARCH.test(line)) side = 'old';
    else if (side === 'old' && /^\s*={5,9}\s*$/.test(line)) side = 'lines';
    else if (side === 'lines' && /^\s*>{5,}( ?REPLACE)?\s*$/.test(line)) {
      patches.push(patch);
      patch = { file: patch.file, old: [], lines: [] };
      side = undefined;
    } else if (side) patch[side].push(line);
    else patch.file = labelIn(line) ?? patch.file;
  }
  if (side) throw new Failure('A SEARCH block has no ======= or no >>>>>>> REPLACE.');
  return patches;
}

function isFileHeader(lines: string[], at: number): boolean {
  return /^--- \S/.test(lines[at] ?? '') && /^\+\+\+ \S/.test(lines[at + 1] ?? '');
}

function hunks({ lines, label, kind }: Block, start: number): Patch[] {
  const patches: Patch[] = [];
  let file = label;
  let patch: Patch | undefined;
  const open = (header: Partial<Patch> = {}) => {
    patch = { file, old: [], lines: [], ...header };
    patches.push(patch);
  };
  if (lines[start] === '*** Begin Patch' && kind === 'prose' && !lines.includes('*** End Patch'))
    throw new Failure('The patch has no *** End Patch.');
  open();
  for (let at = start; at < lines.length; at++) {
    const line = lines[at] ?? '';
    const [, verb, target] = /^\*\*\* (\w+) (?:File|to): *(.+)/.exec(line) ?? [];
    if (verb === 'Delete' || (isFileHeader(lines, at) && lines[at + 1]?.startsWith('+++ /dev/null')))
      throw new Failure('A patch cannot delete a file. Use delete_file.');
    if (verb === 'Move' || line.startsWith('rename to '))
      throw new Failure('A patch cannot move a file. Use move_file.');
    if (target || isFileHeader(lines, at)) {
      file = target?.trim() ?? lines[++at]?.replace(/^\+\+\+ (b\/)?|\t.*/g, '').trim();
      open();
    } else if (line.startsWith('@@')) {
      const below = line.replace(/^@@(.*@@)?/, '').trim();
      open({ line: Number(/^@@ -(\d+)/.exec(line)?.[1]) || undefined, below });
    } else if (line === '*** End Patch' || (kind === 'prose' && endsBareDiff(lines, at))) patch = undefined;
    else if (patch && !NOT_A_HUNK_LINE.test(line)) {
      const text = line.replace(/^[-+ ]/, '');
      if (!line.startsWith('+')) patch.old.push(text);
      if (!line.startsWith('-')) patch.lines.push(text);
    }
  }
  return patches.filter((one) => one.old.join('\n') !== one.lines.join('\n')).map(withoutBlankEnd);
}

/** After an empty line, a dash starts an item of a list rather than a removed line. */
function endsBareDiff(lines: string[], at: number): boolean {
  const line = lines[at] ?? '';
  return /^[^-+\s\\]/.test(line) || (lines[at - 1] === '' && /^- \S/.test(line));
}

function withoutBlankEnd(patch: Patch): Patch {
  const blanks = (lines: string[]) => lines.length - 1 - lines.findLastIndex(isFilled);
  const shared = Math.min(blanks(patch.old), blanks(patch.lines));
  const cut = (lines: string[]) => lines.slice(0, lines.length - shared);
  return { ...patch, old: cut(patch.old), lines: cut(patch.lines) };
}
