import { type ParseError, parse, visit } from 'jsonc-parser';
import { Failure } from '../errors.ts';
import { writeAtomically } from '../files/atomic-write.ts';
import { readTextIfPresent } from '../files/text-file.ts';
import { isRecord } from '../records.ts';

/** The object in a JSON file; empty when the file is missing or blank. */
export function readJsonObject(file: string): Record<string, unknown> {
  const text = readTextIfPresent(file)?.text ?? '';
  let parsed: unknown;
  try {
    parsed = JSON.parse(text.trim() || '{}');
  } catch {
    // Node's message may quote the text, which may be a key, and often gives no position.
    const errors: ParseError[] = [];
    parse(text, errors, { disallowComments: true });
    const line = text.slice(0, errors[0]?.offset).split('\n').length;
    throw new Failure(
      `${file} is not valid JSON near line ${line}. JSON takes double quotes, and no comments or trailing commas.`,
    );
  }
  if (!isRecord(parsed)) throw new Failure(`${file} must hold one JSON object.`);
  return parsed;
}

/** Parsing keeps only the last of two, and the next write would lose the other for good. */
export function refuseRepeatedKeys(file: string): void {
  const seen = new Set<string>();
  for (const { key, line } of keysIn(readTextIfPresent(file)?.text ?? '')) {
    if (seen.has(key)) throw new Failure(`In ${file}, line ${line}: ${key} is given twice. Keep one.`);
    seen.add(key);
  }
}

export function writeJsonObject(file: string, value: Record<string, unknown>, mode?: number): void {
  writeAtomically(file, `${JSON.stringify(value, null, 2)}\n`, 0o600, mode);
}

/** Names the line of `key` in the file. */
export function mistakeAt(file: string, key: string, problem: string): Failure {
  const place = keysIn(readTextIfPresent(file)?.text ?? '').find((one) => one.key === key);
  return new Failure(`In ${file}, line ${place?.line ?? 1}: ${problem}`);
}

/** A nested key is given as it would be written with dots. */
function keysIn(text: string): { key: string; line: number }[] {
  const keys: { key: string; line: number }[] = [];
  visit(text, {
    onObjectProperty(name, _offset, _length, line, _column, pathOf) {
      keys.push({ key: [...pathOf(), name].join('.'), line: line + 1 });
    },
  });
  return keys;
}
