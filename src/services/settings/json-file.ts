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

export function writeJsonObject(file: string, value: Record<string, unknown>, mode?: number): void {
  writeAtomically(file, `${JSON.stringify(value, null, 2)}\n`, 0o600, mode);
}

/** The line of a key, whether it is written with dots or nested. */
export function lineOfKey(file: string, key: string): number {
  let found = 0;
  visit(readTextIfPresent(file)?.text ?? '', {
    onObjectProperty(name, _offset, _length, line, _column, pathOf) {
      if ([...pathOf(), name].join('.') === key) found = line;
    },
  });
  return found + 1;
}
