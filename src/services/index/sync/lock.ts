import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Failure } from '../../errors.ts';
import { openSqlite } from '../../store/database.ts';

const RETRY_MS = 40;
const PATIENCE_MS = 300_000;

/** Runs work while no other process does. The lock is SQLite's, so the system frees it when its holder dies. */
export async function exclusively<Result>(
  file: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const lock = openSqlite(file, 0);
  try {
    for (
      const deadline = Date.now() + PATIENCE_MS;
      !tryLock(() => lock.exec('BEGIN IMMEDIATE'));
      await sleep(RETRY_MS)
    ) {
      signal.throwIfAborted();
      if (Date.now() > deadline)
        throw new Failure('Another oaw has been indexing this project for five minutes. Is it suspended?');
    }
    return await work();
  } finally {
    lock.close();
  }
}

function tryLock(take: () => void): boolean {
  try {
    take();
    return true;
  } catch (error) {
    if (codeOf(error) === 'SQLITE_BUSY') return false;
    throw error;
  }
}
