import { Failure } from '../../../services/errors.ts';
import { findMatches, type Range } from './find-match.ts';
import { nearestLines } from './nearest-lines.ts';
import { replaceRange } from './replace-range.ts';

const LINE_NUMBER = /^ *\d+(?:\t|[:|→] ?| \| ?|$)/;
const SPACED_LINE_NUMBER = /^ *\d+(?: |$)/;

/** Replaces the one place that `oldText` matches. Throws a `Failure` that helps the model try again. */
export function applyEdit(text: string, oldText: string, newText: string): string {
  for (const [wanted, replacement] of readings(oldText, newText)) {
    const { ranges, loose } = findMatches(text, wanted);
    const [range, another] = ranges;
    if (another) throw new Failure(ambiguity(text, ranges));
    if (range) return replaceRange(text, range, { wanted, replacement, loose });
  }
  const nearest = nearestLines(text, oldText);
  const help = nearest ? `The nearest lines are:\n${nearest}` : 'Read the file and copy the text exactly.';
  throw new Failure(`old_text was not found in the file. ${help}`);
}

/** The edit as written, then without what a model may have added by mistake. */
function* readings(oldText: string, newText: string): Iterable<[string, string]> {
  yield [oldText, newText];
  for (const number of [LINE_NUMBER, SPACED_LINE_NUMBER]) {
    const lines = oldText.split(/\r?\n/).filter((line) => line.trim());
    const bare = withoutNumbers(oldText, number);
    if (!lines.every((line) => number.test(line)) || !bare.trim()) continue;
    // Lines that the model inserted may have no number, so the first one decides.
    yield [bare, number.test(newText.trimStart().split(/\r?\n/)[0] ?? '') ? withoutNumbers(newText, number) : newText];
  }
  // Escaped twice on the way through JSON.
  if (oldText.includes('\\n') && !oldText.includes('\n') && !newText.includes('\n')) {
    yield [unescaped(oldText), unescaped(newText)];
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
