import path from 'node:path';
import { codePath } from '../assets.ts';
import { Failure } from '../errors.ts';
import { runWatched } from '../processes/shell.ts';

export interface SqlRequest {
  file: string;
  query: string;
  /** `judge` only compiles it. */
  mode: 'judge' | 'read' | 'write';
  maxCell?: number;
}

export interface SqlAnswer {
  /** SQLite's own verdict. */
  isRead: boolean;
  columns: string[];
  /** One more than `MAX_ROWS` means that there are more. */
  rows: string[][];
  changes?: number;
}

export const MAX_ROWS = 200;
const TIME_LIMIT_MS = 30_000;

export async function askDatabase(request: SqlRequest, timeoutMs: number, signal?: AbortSignal): Promise<SqlAnswer> {
  let output = '';
  const limit = Math.min(timeoutMs, TIME_LIMIT_MS);
  const { timedOut } = await runWatched([process.execPath, codePath('sql-process')], {
    cwd: path.dirname(request.file),
    env: { NODE_NO_WARNINGS: '1' },
    timeoutMs: limit,
    signal,
    input: JSON.stringify(request),
    onOutput: (text) => (output += text),
  });
  signal?.throwIfAborted();
  if (timedOut) throw new Failure(`The query was stopped after ${limit / 1000} s.`);
  const answer: SqlAnswer | { error: string } = output.startsWith('{')
    ? JSON.parse(output)
    : { error: 'SQLite ended abnormally.' };
  if ('error' in answer)
    throw new Failure(answer.error.replace(/^The supplied SQL.*more than one.*/, 'Send one statement in each call.'));
  return answer;
}
