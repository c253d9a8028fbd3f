// A three-way merge of lines. Each keeps its own ending, so nothing that a side did not change is altered.
import { type Hunk, hunksBetween } from './diff.ts';
import { linesWithEndings } from './line-endings.ts';

/** What goes where both sides changed the same lines. */
export type Preference = 'ours' | 'theirs' | 'markers';

export interface Merged {
  text: string;
  conflicts: number;
}

type Side = 'ours' | 'theirs';
type SidedHunk = Hunk & { side: Side };

/** Makes in `ours` the changes that lead from `base` to `theirs`. Changes to neighbouring lines do not conflict. */
export function mergeTexts(
  base: string,
  ours: string,
  theirs: string,
  prefer: Preference,
  names = ['ours', 'theirs'],
): Merged {
  const ending = endingOf(ours);
  // Git or an editor may have converted every ending since.
  const isConverted = ending !== undefined && endingOf(base) !== undefined && endingOf(base) !== ending;
  const split = (text: string) => linesWithEndings(isConverted ? text.replace(/\r?\n/g, ending) : text);
  const old: string[] = split(base);
  const sides: Record<Side, string[]> = { ours: split(ours), theirs: split(theirs) };
  const hunks = (['ours', 'theirs'] as const).flatMap((side) =>
    hunksBetween(old, sides[side]).map((hunk) => ({ ...hunk, side })),
  );

  const pieces: string[] = [];
  let [next, conflicts] = [0, 0];
  for (const { start, end, members } of overlapping(hunks)) {
    const version = (side: Side) => {
      const own = members.filter((hunk) => hunk.side === side);
      const [first, last] = [own[0], own.at(-1)];
      if (!first || !last) return undefined;
      return sides[side]
        .slice(first.at - (first.old - start), last.at + last.added + end - last.old - last.removed)
        .join('');
    };
    const [mine, other] = [version('ours'), version('theirs')];
    pieces.push(old.slice(next, start).join(''));
    next = end;
    const isConflict = mine !== undefined && other !== undefined && mine !== other;
    conflicts += Number(isConflict);
    if (!isConflict) pieces.push(mine ?? other ?? '');
    else if (prefer === 'markers')
      pieces.push(`<<<<<<< ${names[0]}`, mine, '=======', other, `>>>>>>> ${names[1]}${ending ?? '\n'}`);
    else pieces.push(prefer === 'ours' ? mine : other);
  }
  const filled = [...pieces, old.slice(next).join('')].filter(Boolean);
  // What ended the file on one side may now have lines after it.
  const ended = filled.map((piece, index) =>
    piece.endsWith('\n') || index === filled.length - 1 ? piece : piece + (ending ?? '\n'),
  );
  return { text: ended.join(''), conflicts };
}

/** Groups hunks that share a line of the base, or insert at one place. */
function overlapping(hunks: SidedHunk[]) {
  const groups: { start: number; end: number; members: SidedHunk[] }[] = [];
  for (const hunk of hunks.toSorted((a, b) => a.old - b.old || a.removed - b.removed)) {
    const last = groups.at(-1);
    const isSameGap = last?.start === hunk.old && last.end === hunk.old && hunk.removed === 0;
    if (last && (hunk.old < last.end || isSameGap)) {
      last.members.push(hunk);
      last.end = Math.max(last.end, hunk.old + hunk.removed);
    } else groups.push({ start: hunk.old, end: hunk.old + hunk.removed, members: [hunk] });
  }
  return groups;
}

/** Undefined when a text has no line ending, or both kinds. */
function endingOf(text: string): string | undefined {
  const [hasCrLf, hasLf] = [text.includes('\r\n'), /(?<!\r)\n/.test(text)];
  return hasCrLf === hasLf ? undefined : hasCrLf ? '\r\n' : '\n';
}
