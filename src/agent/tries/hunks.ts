// Takes a try apart. A small model's change is seldom all needed, and sometimes only a part of it is right.
import { type Hunk, hunksBetween } from '../../services/text/diff.ts';
import { linesWithEndings } from '../../services/text/line-endings.ts';
import type { FileEdit } from '../written/change.ts';

export interface Piece {
  edit: FileEdit;
  hunk: Hunk;
  /** It changes nothing but white space at the ends of lines, and blank lines. */
  isBlank: boolean;
}

const MAX_RUNS = 8;

/** Lines that are replaced one for one come as a piece each. */
export function piecesOf(edits: FileEdit[]): Piece[] {
  return edits.flatMap((edit) => {
    const [before, after] = [linesWithEndings(edit.before ?? ''), linesWithEndings(edit.after)];
    const textOf = (lines: string[]) =>
      lines
        .map((line) => line.trimEnd())
        .filter(Boolean)
        .join('\n');
    return hunksBetween(before, after)
      .flatMap(lineByLine)
      .map((hunk) => {
        const { old, removed, at, added } = hunk;
        return {
          edit,
          hunk,
          isBlank: textOf(before.slice(old, old + removed)) === textOf(after.slice(at, at + added)),
        };
      });
  });
}

export function editsOf(pieces: Piece[]): FileEdit[] {
  return [...new Set(pieces.map(({ edit }) => edit))].map((edit) => {
    const [lines, after] = [linesWithEndings(edit.before ?? ''), linesWithEndings(edit.after)];
    const own = pieces.filter((piece) => piece.edit === edit).map(({ hunk }) => hunk);
    for (const { old, removed, at, added } of own.reverse())
      lines.splice(old, removed, after.slice(at, at + added).join(''));
    return { ...edit, after: lines.join('') };
  });
}

/** Drops each piece that `passes` can do without: a reworded comment, a tidied line, a needless branch. */
export async function cutDown(edits: FileEdit[], passes: (edits: FileEdit[]) => Promise<boolean>): Promise<FileEdit[]> {
  let kept = piecesOf(edits);
  for (const piece of kept.slice(0, MAX_RUNS)) {
    const rest = kept.filter((other) => other !== piece);
    if (rest.length && (await passes(editsOf(rest)))) kept = rest;
  }
  return editsOf(kept);
}

function lineByLine(hunk: Hunk): Hunk[] {
  if (hunk.removed !== hunk.added) return [hunk];
  return Array.from({ length: hunk.added }, (_, n) => ({ old: hunk.old + n, removed: 1, at: hunk.at + n, added: 1 }));
}
