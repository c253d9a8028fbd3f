import { Failure } from '../../../services/errors.ts';
import { findMatches, type Range } from './find-match.ts';
import { nearestLines } from './nearest-lines.ts';
import { replaceRange } from './replace-range.ts';

/** Each way of setting a line's number apart. Another number, set apart in another way, is part of new_text. */
const LINE_NUMBERS = ['\t', ': ?', ' ?\\| ?', '→ ?', ' '].map((separator) => new RegExp(`^ *\\d+(?:${separator}|$)`));

interface Reading {
  wanted: string;
  replacement: string;
  isNumbered?: boolean;
}

/** Replaces the one place that `oldText` matches. Throws a `Failure` that helps the model try again. */
export function applyEdit(text: string, oldText: string, newText: string): string {
  for (const { wanted, replacement, isNumbered } of readings(oldText, newText)) {
    const { ranges: all, loose } = findMatches(text, wanted);
    // Where the file's own line starts with a number, old_text had that one wrong.
    const ranges = all.filter(
      ({ start }) => !isNumbered || !/\d/.test(text.slice(text.lastIndexOf('\n', start) + 1, start)),
    );
    const [range, another] = ranges;
    if (another) throw new Failure(ambiguity(text, ranges));
    if (range) return replaceRange(text, range, { wanted, replacement, loose });
  }
  const nearest = nearestLines(text, oldText);
  const help = nearest ? `The nearest lines are:\n${nearest}` : 'Read the file and copy the text exactly.';
  const where = text.includes(oldText) ? ', except as part of a longer number' : '';
  throw new Failure(`old_text was not found in the file${where}. ${help}`);
}

/** The edit as written, then without what a model may have added by mistake. */
function* readings(oldText: string, newText: string): Iterable<Reading> {
  yield { wanted: oldText, replacement: newText };
  const lines = oldText.split(/\r?\n/).filter((line) => line.trim());
  // Lines that the model inserted may have no number, so the first one decides.
  const first = newText.trimStart().split(/\r?\n/)[0] ?? '';
  const isSameNumber = Number.parseInt(first, 10) === Number.parseInt(oldText, 10);
  for (const number of LINE_NUMBERS) {
    const bare = withoutNumbers(oldText, number);
    if (!lines.every((line) => number.test(line)) || !bare.trim()) continue;
    const own = (isSameNumber ? LINE_NUMBERS : [number]).find((one) => one.test(first));
    yield { wanted: bare, replacement: own ? withoutNumbers(newText, own) : newText, isNumbered: true };
  }
  // Escaped twice on the way through JSON.
  if (oldText.includes('\\n') && !oldText.includes('\n') && !newText.includes('\n')) {
    yield { wanted: unescaped(oldText), replacement: unescaped(newText) };
  }
}

function withoutNumbers(text: string, number: RegExp): string {
  const lines = text.split(/\r?\n/);
  return lines.map((line) => line.replace(number, '')).join('\n');
}

function unescaped(text: string): string {
  const meanings: Record<string, string> = { n: '\n', t: '\t' };
  return text.replace(/\\([nt"\\])/g, (_, character) => meanings[character] ?? character);
}

function ambiguity(text: string, ranges: Range[]): string {
  const lines = new Set(ranges.map((range) => text.slice(0, range.start).split('\n').length));
  return (
    `old_text matches ${ranges.length} places, at lines ${[...lines].join(', ')}. ` +
    'Add neighbouring text so that it matches one.'
  );
}
