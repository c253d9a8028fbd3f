// Finds old_text in a file: exactly if possible, then with more and more tolerance of white space.

export interface Range {
  start: number;
  end: number;
}

export interface Matches {
  ranges: Range[];
  /** The match differs from old_text in more than its line endings. */
  loose: boolean;
}

const MAX_MATCHES = 50;
const WORD = /[\p{L}\p{N}_$]/u;

/** The matches of the strictest kind that has any. */
export function findMatches(text: string, wanted: string): Matches {
  const plain = wanted.replaceAll('\r\n', '\n');
  // In a file of mixed endings, the same lines may stand twice with different ones.
  const exact = text.includes('\r\n') ? findIgnoring(/\r(?=\n)/g, text, plain) : findAll(text, plain);
  const [only, another] = exact;
  const exactly = { ranges: exact.map((range) => keepingCrLf(text, range)), loose: false };
  if (another || (only && !cuts(text, only, /\w\w/))) return exactly;
  // Whole words come first: `retries = 3` is `retries=3` rather than part of `max_retries = 3`.
  const lines = findLines(text, wanted);
  const ranges = lines.length ? lines : findRewrapped(text, wanted);
  // Part of a name may be meant, but never half a number.
  return only && ranges.length === 0 && !cuts(text, only, /\d\d/) ? exactly : { ranges, loose: true };
}

function cuts(text: string, { start, end }: Range, pair: RegExp): boolean {
  return [start, end].some((at) => at > 0 && pair.test(text.slice(at - 1, at + 1)));
}

function findAll(text: string, wanted: string): Range[] {
  const ranges: Range[] = [];
  for (let at = text.indexOf(wanted); at >= 0 && ranges.length < MAX_MATCHES; at = text.indexOf(wanted, at + 1)) {
    ranges.push({ start: at, end: at + wanted.length });
  }
  return ranges;
}

/** Searches the text as if it had no `ignored` runs, and gives positions in the real text. */
function findIgnoring(ignored: RegExp, text: string, wanted: string): Range[] {
  const found = findAll(text.replace(ignored, ''), wanted);
  const gaps = found.length ? [...text.matchAll(ignored)] : [];
  const real = (position: number) => {
    let shifted = position;
    for (const gap of gaps) {
      if (gap.index > shifted) break;
      shifted += gap[0].length;
    }
    return shifted;
  };
  return found.map(({ start, end }) => ({ start: real(start), end: real(end - 1) + 1 }));
}

function keepingCrLf(text: string, { start, end }: Range): Range {
  return { start: text.startsWith('\r\n', start - 1) && start > 0 ? start - 1 : start, end };
}

/** Whole lines, whatever their indentation and the blank lines between them. */
function findLines(text: string, wanted: string): Range[] {
  const goal = wanted.split('\n').flatMap((line) => line.trim() || []);
  const lines = [...text.matchAll(/\S(?:[^\n]*\S)?/g)];
  const ranges: Range[] = [];
  for (const [index, first] of lines.entries()) {
    const last = lines[index + goal.length - 1];
    if (!last || ranges.length === MAX_MATCHES) break;
    if (goal.every((line, offset) => lines[index + offset]?.[0] === line)) {
      ranges.push({ start: first.index, end: last.index + last[0].length });
    }
  }
  return ranges;
}

/** The same words and signs, however they are spaced or wrapped. */
function findRewrapped(text: string, wanted: string): Range[] {
  const words = (part: string) => part.match(/[\p{L}\p{N}_$]+/gu)?.join(' ');
  const splitsWord = (at: number) => WORD.test(text[at - 1] ?? '') && WORD.test(text[at] ?? '');
  return findIgnoring(/\s+/g, text, wanted.replace(/\s+/g, '')).filter(
    ({ start, end }) => !splitsWord(start) && !splitsWord(end) && words(text.slice(start, end)) === words(wanted),
  );
}
