// Takes out of a change that passes what the checks do not need: reworded comments, tidied lines, a needless branch.
import { type Hunk, hunksBetween } from '../../services/text/diff.ts';
import type { FileEdit } from '../written/change.ts';

interface Piece {
  edit: FileEdit;
  hunk: Hunk;
}

const MAX_RUNS = 8;

/** `passes` runs the checks. It is asked about the first hunks alone, if there are many. */
export async function cutDown(edits: FileEdit[], passes: (edits: FileEdit[]) => Promise<boolean>): Promise<FileEdit[]> {
  let kept = edits.flatMap((edit) =>
    hunksBetween(split(edit.before), split(edit.after)).map((hunk) => ({ edit, hunk })),
  );
  for (const piece of kept.slice(0, MAX_RUNS)) {
    const rest = kept.filter((other) => other !== piece);
    if (rest.length && (await passes(joined(rest)))) kept = rest;
  }
  return joined(kept);
}

/** Without the hunks that change only blank lines. No check is needed for that. */
export function withoutBlankHunks(edit: FileEdit): FileEdit {
  const [before, after] = [split(edit.before), split(edit.after)];
  const matters = ({ old, removed, at, added }: Hunk) =>
    [...before.slice(old, old + removed), ...after.slice(at, at + added)].some((line) => line.trim());
  const pieces = hunksBetween(before, after).map((hunk) => ({ edit, hunk }));
  return joined(pieces.filter(({ hunk }) => matters(hunk)))[0] ?? { ...edit, after: edit.before ?? edit.after };
}

function joined(pieces: Piece[]): FileEdit[] {
  return [...new Set(pieces.map(({ edit }) => edit))].map((edit) => {
    const [lines, after] = [split(edit.before), split(edit.after)];
    const own = pieces.filter((piece) => piece.edit === edit).map(({ hunk }) => hunk);
    for (const { old, removed, at, added } of own.reverse())
      lines.splice(old, removed, after.slice(at, at + added).join(''));
    return { ...edit, after: lines.join('') };
  });
}

/** Each line keeps its ending. */
function split(text = ''): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}
