import { Failure } from '../../services/errors.ts';
import { hunksBetween } from '../../services/text/diff.ts';
import { applyEdit } from '../tools/edit/apply-edit.ts';
import { isFilled } from './blocks.ts';
import { type Draft, linesAt, spliced } from './draft.ts';
import type { Patch } from './patches.ts';
import { filledIn, isPlaceholder } from './placeholders.ts';

/** Applies a patch that quotes some lines, in the one file that has them. */
export function applyPatch(draft: Draft, patch: Patch): void {
  const files = patch.file ? [draft.resolve(patch.file)] : draft.files;
  const whole = { ...patch, lines: patch.lines.some(isPlaceholder) ? filledIn(patch.old, patch.lines) : patch.lines };
  const applies = (reading: Patch) => applyInOne(draft, files, reading);
  if (applies(whole) || withLessContext(whole).every((readings) => readings.some(applies))) return;
  const first = patch.old.find(isFilled)?.trim();
  const where = files.join(', ') || 'any file named';
  throw new Failure(`The lines from \`${first}\` on are not in ${where} exactly once. Copy them from the file.`);
}

function applyInOne(draft: Draft, files: string[], patch: Patch): boolean {
  const [only, another] = files.flatMap((file) => {
    const lines = patched(draft, file, patch);
    return lines ? { file, lines } : [];
  });
  if (only && another) throw new Failure(`A patch fits both ${only.file} and ${another.file}. Name its file.`);
  if (only) draft.write(only.file, only.lines);
  return only !== undefined;
}

/**
 * For each change in a patch: it with the line below, with the line above, and alone.
 * Models misquote the context, or skip a docstring in it, more often than the lines that they remove.
 */
function withLessContext(patch: Patch): Patch[][] {
  return hunksBetween(patch.old, patch.lines).map(({ old, removed, at, added }) => {
    const widened = (above: number, below: number) => ({
      ...patch,
      old: patch.old.slice(Math.max(0, old - above), old + removed + below),
      lines: patch.lines.slice(Math.max(0, at - above), at + added + below),
    });
    return [widened(0, 1), widened(1, 0), widened(0, 0)].filter((one) => /\p{L}/u.test(one.old.join('')));
  });
}

/** Where the file has the lines twice, the hunk's header or a place may tell which are meant. */
function patched(draft: Draft, file: string, patch: Patch): string[] | undefined {
  const lines = draft.lines(file);
  if (!lines) return undefined;
  const ranges = [{ line: 1, end: lines.length }, ...draft.places(file)];
  const anchor = lines.findIndex((line) => patch.below && line.includes(patch.below));
  const first = patch.old[0]?.trim();
  const below = anchor < 0 ? 0 : lines.findIndex((line, at) => at >= anchor && line.trim() === first) + 1;
  for (const line of [patch.line, below]) if (line) ranges.splice(1, 0, { line, end: line + patch.old.length - 1 });

  const textOf = (part: string[]) => part.map((line) => `${line}\n`).join('');
  for (const range of ranges) {
    try {
      const text = applyEdit(textOf(linesAt(lines, range)), textOf(patch.old), textOf(patch.lines));
      return spliced(lines, [{ ...range, lines: text ? text.replace(/\n$/, '').split('\n') : [] }]);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
    }
  }
  return undefined;
}
