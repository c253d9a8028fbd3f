import { diffArrays, diffWordsWithSpace, structuredPatch } from 'diff';
import { clip, linesOf } from './wording.ts';

export interface Diff {
  added: number;
  removed: number;
  /** Unified hunks: `@@` headers, then lines that start with a space, `-` or `+`. Of several files, each has a header line. */
  lines: string[];
}

/** Past this many changed lines, the search for a shortest diff is quadratic and tells the reader little. */
const MAX_EDIT_LENGTH = 2000;
export const MAX_LINE_CHARACTERS = 50_000;
const HUNKS_TIME_LIMIT_MS = 100;
export const FILE_HEADER = '=== ';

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

/** One diff of some files. Where there are several, a line names each before its hunks. */
export function diffFiles(changes: { file: string; before?: string; after: string }[]): Diff {
  const whole: Diff = { added: 0, removed: 0, lines: [] };
  for (const { file, before = '', after } of changes) {
    const { added, removed, lines } = diffTexts(before, after);
    const header = changes.length > 1 ? [FILE_HEADER + file.replaceAll('\n', '␊')] : [];
    whole.added += added;
    whole.removed += removed;
    whole.lines = whole.lines.concat(header, lines);
  }
  return whole;
}

/** The hunks of each file of a diff, in their order. */
export function hunksByFile(lines: string[]): string[][] {
  if (!lines[0]?.startsWith(FILE_HEADER)) return [lines];
  const files: string[][] = [];
  for (const line of lines) {
    if (line.startsWith(FILE_HEADER)) files.push([]);
    else files.at(-1)?.push(line);
  }
  return files;
}

/** For keeping. The editor shows no file with a longer line, so nothing is patched from what is cut. */
export function withoutHugeLines(diff: Diff): Diff {
  return { ...diff, lines: diff.lines.map((line) => clip(line, MAX_LINE_CHARACTERS + 1)) };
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

/** A run of lines that differs: `removed` of them from index `old` became `added` from index `at`. */
export interface Hunk {
  old: number;
  removed: number;
  at: number;
  added: number;
}

export function hunksBetween(before: string[], after: string[]): Hunk[] {
  // Most of a large file is the same at both ends, and need not be compared properly.
  let start = 0;
  while (start < before.length && before[start] === after[start]) start++;
  let tail = 0;
  const shorter = Math.min(before.length, after.length) - start;
  while (tail < shorter && before[before.length - 1 - tail] === after[after.length - 1 - tail]) tail++;
  const [from, to] = [before.slice(start, before.length - tail), after.slice(start, after.length - tail)];
  const changes = diffArrays(from, to, { maxEditLength: MAX_EDIT_LENGTH, timeout: HUNKS_TIME_LIMIT_MS });
  if (!changes) return [{ old: start, removed: from.length, at: start, added: to.length }];

  const hunks: Hunk[] = [];
  let next = { old: start, removed: 0, at: start, added: 0 };
  for (const { added, removed, count } of [...changes, { added: false, removed: false, count: 0 }]) {
    if (added) next.added += count;
    else if (removed) next.removed += count;
    else {
      if (next.added || next.removed) hunks.push(next);
      next = { old: next.old + next.removed + count, removed: 0, at: next.at + next.added + count, added: 0 };
    }
  }
  return hunks;
}

/** The number that a line had before some hunks. A new line gets that of the one that it replaces or follows. */
export function earlierLine(hunks: Hunk[], line: number): number {
  const hunk = hunks.findLast(({ at }) => at < line);
  if (!hunk) return line;
  const { old, removed, at, added } = hunk;
  return Math.max(1, line > at + added ? old + removed + line - at - added : old + Math.min(line - at, removed));
}

/** Applies unified hunks to lines; or, with `undo`, takes them back. */
export function patchLines(lines: string[], hunks: string[], direction: 'apply' | 'undo'): string[] {
  const dropped = direction === 'apply' ? '-' : '+';
  const patched: string[] = [];
  let next = 0;
  for (const line of hunks) {
    const header = /^@@ -(\d+),\d+ \+(\d+)/.exec(line);
    const start = header ? Number(header[direction === 'apply' ? 1 : 2]) - 1 : next;
    while (next < start) patched.push(lines[next++] ?? '');
    if (header || !line) continue;
    if (!line.startsWith(dropped)) patched.push(line.slice(1));
    if (line.startsWith(dropped) || line.startsWith(' ')) next++;
  }
  return patched.concat(lines.slice(next));
}

/** The pieces of both versions of a line, with those that differ marked. */
export function changedWords(before: string, after: string): Record<'before' | 'after', [string, boolean][]> {
  const changes = diffWordsWithSpace(before, after, { maxEditLength: 60 });
  if (!changes) return { before: [[before, false]], after: [[after, false]] };
  return {
    before: changes.filter((change) => !change.added).map((change) => [change.value, change.removed]),
    after: changes.filter((change) => !change.removed).map((change) => [change.value, change.added]),
  };
}
