import path from 'node:path';
import type { AnswerShape } from '../../agent/answer-shape.ts';
import { messageOf, UsageFailure } from '../../services/errors.ts';
import { readTextFile } from '../../services/files/text-file.ts';
import { isRecord } from '../../services/records.ts';

/** What `--json-schema` gives: the schema itself, or its file. */
export async function readShape(given: string | undefined): Promise<AnswerShape | undefined> {
  if (given === undefined) return undefined;
  let schema: unknown;
  try {
    schema = JSON.parse(given.trimStart().startsWith('{') ? given : readTextFile(path.resolve(given), given).text);
  } catch (error) {
    throw new UsageFailure(`--json-schema cannot be read: ${messageOf(error)}`);
  }
  if (!isRecord(schema)) throw new UsageFailure('--json-schema must be a JSON object.');
  return new (await import('../../agent/answer-shape.ts')).AnswerShape(schema);
}
