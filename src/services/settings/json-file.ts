import { type ParseError, parse, visit } from 'jsonc-parser';
import { Failure } from '../errors.ts';
import { writeAtomically } from '../files/atomic-write.ts';
import { readTextIfPresent } from '../files/text-file.ts';
import { isRecord } from '../records.ts';

/** The object in a JSON file; empty when the file is missing or blank. */
export function readJsonObject(file: string): Record<string, unknown> {
  return objectIn(textOf(file), file);
}

/** The same, with no key twice: parsing keeps only the last, and the next write would lose the other for good. */
export function readWithoutRepeats(file: string): Record<string, unknown> {
  const text = textOf(file);
  const values = objectIn(text, file);
  const seen = new Set<string>();
  for (const { key, line } of keysIn(text)) {
    if (seen.has(key)) throw atLine(file, line, `${key} is given twice. Keep one.`);
    seen.add(key);
  }
  return values;
}

function textOf(file: string): string {
  return readTextIfPresent(file)?.text ?? '';
}

function objectIn(text: string, file: string): Record<string, unknown> {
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

export function writeJsonObject(file: string, value: Record<string, unknown>, mode?: number): void {
  writeAtomically(file, `${JSON.stringify(value, null, 2)}\n`, 0o600, mode);
}

/** Names the line of `key` in the file. */
export function mistakeAt(file: string, key: string, problem: string): Failure {
  const place = keysIn(textOf(file)).find((one) => one.key === key);
  return atLine(file, place?.line ?? 1, problem);
}

function atLine(file: string, line: number, problem: string): Failure {
  return new Failure(`In ${file}, line ${line}: ${problem}`);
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
