import { diffArrays, structuredPatch } from 'diff';
import { linesOf } from './wording.ts';

export interface Diff {
  added: number;
  removed: number;
  /** Unified hunks: `@@` headers, then lines that start with a space, `-` or `+`. */
  lines: string[];
}

/** Past this many changed lines, the search for a shortest diff is quadratic and tells the reader little. */
const MAX_EDIT_LENGTH = 2000;

export function diffTexts(before: string, after: string): Diff {
  const options = { context: 3, maxEditLength: MAX_EDIT_LENGTH, stripTrailingCr: true };
  const hunks = structuredPatch('', '', before, after, '', '', options)?.hunks ?? [replacement(before, after)];
  const lines = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines.filter((line) => !line.startsWith('\\')),
  ]);
  const marked = (sign: string) => lines.filter((line) => line.startsWith(sign)).length;
  return { added: marked('+'), removed: marked('-'), lines };
}

function replacement(before: string, after: string) {
  const removed = linesOf(before).map((line) => `-${line}`);
  const added = linesOf(after).map((line) => `+${line}`);
  return { oldStart: 1, oldLines: removed.length, newStart: 1, newLines: added.length, lines: removed.concat(added) };
}

/** For each line of `after`, the index of the line of `before` that it keeps, replaces or follows. */
export function alignLines(before: string[], after: string[]): number[] {
  const changes = diffArrays(before, after, { maxEditLength: MAX_EDIT_LENGTH });
  if (!changes) return after.map((_, index) => Math.min(index, before.length - 1));
  const origins: number[] = [];
  let next = 0;
  let replaced = 0;
  for (const change of changes) {
    const size = change.value.length;
    if (change.added) {
      for (let i = 0; i < size; i++) origins.push(Math.max(0, Math.min(next - replaced + i, next - 1)));
    } else {
      for (let i = 0; i < size && !change.removed; i++) origins.push(next + i);
      next += size;
    }
    replaced = change.removed ? size : 0;
  }
  return origins;
}
