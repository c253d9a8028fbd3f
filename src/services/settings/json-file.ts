import { Failure, messageOf } from '../errors.ts';
import { writeAtomically } from '../files/atomic-write.ts';
import { readTextIfPresent } from '../files/text-file.ts';
import { isRecord } from '../records.ts';

/** The object in a JSON file; empty when the file is missing or blank. */
export function readJsonObject(file: string): Record<string, unknown> {
  const text = readTextIfPresent(file)?.text.trim() || '{}';
  let parsed: unknown;
  try {
    parsed = JSON.parse(text);
  } catch (error) {
    // The parser's message can quote the text, which may be a key.
    const position = /at position (\d+)/.exec(messageOf(error))?.[1];
    const where = position ? ` near line ${text.slice(0, Number(position)).split('\n').length}` : '';
    throw new Failure(
      `${file} is not valid JSON${where}. JSON takes double quotes, and no comments or trailing commas.`,
    );
  }
  if (!isRecord(parsed)) throw new Failure(`${file} must hold one JSON object.`);
  return parsed;
}

export function writeJsonObject(file: string, value: Record<string, unknown>): void {
  writeAtomically(file, `${JSON.stringify(value, null, 2)}\n`, 0o600);
}
