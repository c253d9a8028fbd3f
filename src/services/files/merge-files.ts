import { Failure } from '../errors.ts';
import { mergeTexts, type Preference } from '../text/merge.ts';
import { decodeText, encodeText } from './text-file.ts';

/** Undefined stands for a file that is not there. */
export type Bytes = Buffer | undefined;

export function isSame(a: Bytes, b: Bytes): boolean {
  return a && b ? a.equals(b) : a === b;
}

/** Makes in `ours` the change that leads from `base` to `theirs`. What is no text is taken whole, from one side. */
export function mergeFiles(
  base: Bytes,
  ours: Bytes,
  theirs: Bytes,
  prefer: Preference,
  names?: string[],
): { bytes: Bytes; isConflict: boolean } {
  if (isSame(ours, base)) return { bytes: theirs, isConflict: false };
  if (isSame(ours, theirs) || isSame(base, theirs)) return { bytes: ours, isConflict: false };
  try {
    const [old, mine, other] = [base, ours, theirs].map((bytes) => bytes && decodeText(bytes, ''));
    // A file that has only had its line endings converted has not been changed.
    if (old && mine && !other && mine.text.replaceAll('\r\n', '\n') === old.text.replaceAll('\r\n', '\n'))
      return { bytes: undefined, isConflict: false };
    if (mine && other) {
      const { text, conflicts } = mergeTexts(old?.text ?? '', mine.text, other.text, prefer, names);
      const form = mine.encoding === old?.encoding ? { ...mine, encoding: other.encoding } : mine;
      return { bytes: encodeText({ ...form, text }, ''), isConflict: conflicts > 0 };
    }
  } catch (error) {
    if (!(error instanceof Failure)) throw error;
  }
  return { bytes: prefer === 'theirs' ? theirs : ours, isConflict: true };
}
