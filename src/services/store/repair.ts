// Replaces a damaged oaw.db with what can be read of it, and keeps the damaged one beside it.
import fs from 'node:fs';
import path from 'node:path';
import { isDamage } from '../errors.ts';
import { count } from '../text/wording.ts';
import { type Database, openSqlite } from './database.ts';
import { whileLocked } from './lock.ts';
import { MIGRATIONS } from './migrations.ts';
import { registerNoted } from './project-notes.ts';
import { copyReadable, dropFragments, garbledRows } from './salvage.ts';

/** Gives a report, or nothing when the database is sound. */
export function repairDatabase(file: string): string | undefined {
  // Another oaw may have mended it meanwhile.
  return whileLocked(`${file}.lock`, () => (isSound(file) ? undefined : replace(file)));
}

export function isSound(file: string): boolean {
  const database = openSqlite(file);
  try {
    if (database.pragma('integrity_check(1)', { simple: true }) !== 'ok') return false;
    return garbledRows(database).every((rows) => !database.prepare(`SELECT 1 FROM ${rows}`).get());
  } catch (error) {
    if (isDamage(error)) return false;
    throw error;
  } finally {
    database.close();
  }
}

export function asideName(file: string): string {
  return `${file}.damaged-${new Date().toISOString().replace(/\D/g, '')}`;
}

/** The new one takes its place in one step, so a kill at any point loses nothing. */
function replace(file: string): string {
  const aside = asideName(file);
  const next = `${file}.new`;
  fs.copyFileSync(file, aside, fs.constants.COPYFILE_EXCL);
  fs.rmSync(next, { force: true });
  const [damaged, fresh] = [openSqlite(file), openSqlite(next)];
  let saved: string;
  try {
    saved = rebuild(damaged, fresh, path.dirname(file));
  } finally {
    damaged.close();
    fresh.close();
  }
  fs.rmSync(`${file}-journal`, { force: true });
  fs.renameSync(next, file);
  return `oaw.db was damaged, and is kept as ${aside}. A new one holds what could be read of it: ${saved}.`;
}

function rebuild(damaged: Database, fresh: Database, dataFolder: string): string {
  const version = readableVersion(damaged);
  fresh.exec('PRAGMA journal_mode = MEMORY; PRAGMA foreign_keys = OFF; BEGIN');
  for (const script of MIGRATIONS.slice(0, version ?? MIGRATIONS.length)) fresh.exec(script);
  fresh.pragma(`user_version = ${version ?? MIGRATIONS.length}`);
  if (version) copyReadable(damaged, fresh);
  registerNoted(fresh, dataFolder);
  dropFragments(fresh);
  fresh.exec('COMMIT');
  const rows = (table: string) => fresh.prepare(`SELECT count(*) FROM ${table}`).pluck().get() as number;
  return `${count(rows('projects'), 'project')} and ${count(rows('conversations'), 'conversation')}`;
}

function readableVersion(damaged: Database): number | undefined {
  try {
    // With this, SQLite reads a file that was cut short, or part of whose schema is lost.
    damaged.unsafeMode().pragma('writable_schema = ON');
    const version = damaged.pragma('user_version', { simple: true }) as number;
    return version > 0 && version <= MIGRATIONS.length ? version : undefined;
  } catch {
    return undefined;
  }
}
