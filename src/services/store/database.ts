import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import type Sqlite from 'better-sqlite3';
import { Failure, isDamage, messageOf } from '../errors.ts';
import { MIGRATIONS } from './migrations.ts';
import { registerNoted } from './project-notes.ts';

export type Database = Sqlite.Database;

const BUSY_TIMEOUT_MS = 15_000;

/** Opens a database that only its owner can read. */
export function openSqlite(file: string, timeout = BUSY_TIMEOUT_MS): Database {
  // `require` spares the scan for named exports that importing CommonJS costs.
  const Driver: typeof Sqlite = createRequire(import.meta.url)('better-sqlite3');
  // Closing a descriptor drops every lock that the process has on the file, so one that exists is left alone.
  if (!fs.existsSync(file)) fs.closeSync(fs.openSync(file, 'a', 0o600));
  return new Driver(file, { timeout });
}

/** Damage is thrown as SQLite reports it. `onLost` is told of one that had to be made anew though it had been used. */
export function openDatabase(dataFolder: string, onLost?: () => void): Database {
  const file = path.join(dataFolder, 'oaw.db');
  let database: Database | undefined;
  try {
    fs.mkdirSync(dataFolder, { recursive: true, mode: 0o700 });
    database = openSqlite(file);
    // A rollback journal, as WAL corrupts on network homes.
    database.exec('PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON');
    migrate(database, file, onLost);
    // Every command needs these.
    database.exec('SELECT count(*) FROM projects; SELECT count(*) FROM projects NOT INDEXED');
    return database;
  } catch (error) {
    database?.close();
    if (error instanceof Failure || isDamage(error)) throw error;
    throw new Failure(`Cannot open ${file}: ${messageOf(error)}. Set OAW_DATA_DIR to a folder that you can write to.`);
  }
}

function migrate(database: Database, file: string, onLost?: () => void): void {
  const version = () => database.pragma('user_version', { simple: true }) as number;
  if (version() > MIGRATIONS.length) throw new Failure(`${file} was written by a newer oaw. Upgrade oaw to open it.`);
  if (version() === MIGRATIONS.length) return;
  // The version is read again under the lock, as another process may have got there first.
  const upgrade = database.transaction(() => {
    const from = version();
    for (const script of MIGRATIONS.slice(from)) database.exec(script);
    if (from === 0 && registerNoted(database, path.dirname(file)) > 0) onLost?.();
    database.pragma(`user_version = ${MIGRATIONS.length}`);
  });
  upgrade.immediate();
}
