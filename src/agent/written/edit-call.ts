// Makes an ordinary call of a change whose whole text is known, so that it passes the gate as any edit does.
import { Failure } from '../../services/errors.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { readTextIfPresent } from '../../services/files/text-file.ts';
import { diffTexts, hunksBetween } from '../../services/text/diff.ts';
import { mergeTexts } from '../../services/text/merge.ts';
import { linesOf } from '../../services/text/wording.ts';
import { editFile } from '../tools/edit-file.ts';
import { changingText, type TextChange } from '../tools/text-change.ts';
import type { Tool } from '../tools/tool.ts';
import type { ResolvedCall } from '../tools/toolbox.ts';
import { writeFile } from '../tools/write-file.ts';
import type { FileEdit } from './change.ts';

/** `note` is shown with the diff, such as what the change has passed. It is dropped if a file changes meanwhile. */
export function editCall(edits: FileEdit[], note?: string): ResolvedCall {
  const base = edits.every(({ before }) => before === undefined) ? writeFile : editFile;
  const { preview, run } = changingText(async (_, { folder }) => edits.map((edit) => onCurrentText(edit, folder)));
  const tool: Tool = {
    ...base,
    reach: () => ({ paths: edits.map(({ file }) => file) }),
    preview: async (args, context) => ({
      ...(await preview(args, context)),
      note: isCurrent(edits, context.folder) ? note : undefined,
    }),
    run,
  };
  const shown = asWritten(edits);
  return { ...shown, valid: true, tool, target: { tool, args: shown.arguments } };
}

export function isCurrent(edits: FileEdit[], folder: ProjectFolder): boolean {
  return edits.every(({ file, before }) => readTextIfPresent(folder.resolve(file).real, file)?.text === before);
}

/** What the user has saved since is kept. Throws a `Failure` when that touches the same lines. */
function onCurrentText({ file: name, before, after }: FileEdit, folder: ProjectFolder): TextChange {
  const file = folder.resolve(name);
  const now = readTextIfPresent(file.real, file.name);
  if (now?.text === before) return { file, before: now, after, whole: !now };
  const merged = now && before !== undefined ? mergeTexts(before, now.text, after, 'ours') : undefined;
  if (!merged || merged.conflicts)
    throw new Failure(`${name} has been changed by someone else, so nothing was written.`);
  return { file, before: now, after: merged.text };
}

export function unifiedDiff(edits: FileEdit[]): string {
  const lines = edits.flatMap(({ file, before, after }) => [
    `--- ${before === undefined ? '/dev/null' : `a/${file}`}\n+++ b/${file}`,
    ...diffTexts(before ?? '', after).lines,
  ]);
  return lines.join('\n');
}

/** The call that the history holds, from which the model learns what was done. */
function asWritten(edits: FileEdit[]): Pick<ResolvedCall, 'name' | 'arguments'> {
  const [edit, another] = edits;
  if (!edit || another) return { name: 'apply_patch', arguments: { patch: unifiedDiff(edits) } };
  if (edit.before === undefined) return { name: writeFile.name, arguments: { path: edit.file, content: edit.after } };
  const [before, after] = [linesOf(edit.before), linesOf(edit.after)];
  const hunks = hunksBetween(before, after);
  const [first, last] = [hunks[0], hunks.at(-1)];
  const start = Math.max(0, (first?.old ?? 0) - 1);
  const old_text = before.slice(start, last ? last.old + last.removed + 1 : 0).join('\n');
  const new_text = after.slice(start, last ? last.at + last.added + 1 : 0).join('\n');
  return { name: editFile.name, arguments: { path: edit.file, old_text, new_text } };
}
