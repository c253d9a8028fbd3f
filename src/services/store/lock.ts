// Locks between processes. They are SQLite's, so the system frees one when its holder dies.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf, Failure, isDamage } from '../errors.ts';
import { openSqlite } from './database.ts';

export interface FileLock {
  release(): void;
}

const RETRY_MS = 40;
const PATIENCE_MS = 300_000;
const BRIEF_PATIENCE_MS = 15_000;

/** Undefined when another holds it. */
export function tryLock(file: string, waitMs = 0): FileLock | undefined {
  const database = openSqlite(file, waitMs);
  try {
    database.exec('BEGIN IMMEDIATE');
    return { release: () => database.close() };
  } catch (error) {
    database.close();
    if (codeOf(error) === 'SQLITE_BUSY') return undefined;
    if (!isDamage(error)) throw error;
    // It holds nothing.
    fs.truncateSync(file);
    return tryLock(file, waitMs);
  }
}

/** For brief work, which waits without letting anything else run. */
export function whileLocked<Result>(file: string, work: () => Result): Result {
  const lock = tryLock(file, BRIEF_PATIENCE_MS);
  if (!lock) throw new Failure(`Another oaw holds ${file}. Is it suspended?`);
  try {
    return work();
  } finally {
    lock.release();
  }
}

/** Runs work while no other process does. */
export async function exclusively<Result>(
  file: string,
  signal: AbortSignal,
  work: () => Promise<Result>,
): Promise<Result> {
  const deadline = Date.now() + PATIENCE_MS;
  let lock = tryLock(file);
  for (; !lock; lock = tryLock(file)) {
    signal.throwIfAborted();
    if (Date.now() > deadline)
      throw new Failure('Another oaw has been at work on this project for five minutes. Is it suspended?');
    await sleep(RETRY_MS);
  }
  return work().finally(lock.release);
}
