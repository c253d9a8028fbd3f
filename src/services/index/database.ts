// A project's index database. It is a cache: when it is damaged or from another build of oaw, it is made anew.
import fs from 'node:fs';
import path from 'node:path';
import { assetPath } from '../assets.ts';
import { Failure, isDamage, messageOf } from '../errors.ts';
import { type Database, openSqlite } from '../store/database.ts';

/** A node's id is its file's id times this, plus its position among the file's symbols; 0 is the file itself. */
export const PER_FILE = 65_536;

const TABLES = {
  files: `TABLE files (
    id INTEGER PRIMARY KEY AUTOINCREMENT, path TEXT NOT NULL UNIQUE, stamp TEXT, hash TEXT, skipped TEXT,
    language TEXT, lines INTEGER, summary TEXT, entry TEXT, stale INTEGER NOT NULL DEFAULT 0)`,
  facts: 'TABLE facts (file INTEGER PRIMARY KEY, json TEXT NOT NULL)',
  // Hashes of all that the file's resolution looked at.
  reads: 'TABLE reads (file INTEGER PRIMARY KEY, keys BLOB NOT NULL)',
  // Keys that have changed since their readers were last marked stale.
  changes: 'TABLE changes (key INTEGER PRIMARY KEY)',
  names: 'TABLE names (key TEXT, file INTEGER, scope INTEGER, PRIMARY KEY (key, file, scope)) WITHOUT ROWID',
  symbols: `TABLE symbols (
    id INTEGER PRIMARY KEY, name TEXT NOT NULL, kind TEXT NOT NULL, owner TEXT, parent INTEGER NOT NULL,
    line INTEGER NOT NULL, end INTEGER NOT NULL, signature TEXT NOT NULL)`,
  edges: `TABLE edges (
    source INTEGER, kind TEXT, line INTEGER, target INTEGER, certain INTEGER NOT NULL,
    PRIMARY KEY (source, kind, line, target)) WITHOUT ROWID`,
  unresolved:
    'TABLE unresolved (source INTEGER, line INTEGER, name TEXT, PRIMARY KEY (source, line, name)) WITHOUT ROWID',
  // The certain edges between each two files, counted.
  links: `TABLE links (
    source INTEGER, target INTEGER, imports INTEGER, calls INTEGER, extends INTEGER,
    PRIMARY KEY (source, target)) WITHOUT ROWID`,
  chunks: 'TABLE chunks (id INTEGER PRIMARY KEY, start INTEGER, end INTEGER, symbol TEXT, hash TEXT NOT NULL)',
  chunk_terms: "VIRTUAL TABLE chunk_terms USING fts5 (name, body, tokenize = 'ascii')",
  file_terms: "VIRTUAL TABLE file_terms USING fts5 (name, folder, symbols, summary, tokenize = 'ascii')",
  // Answers that take long to work out. Any change to the index empties it.
  derived: 'TABLE derived (name TEXT PRIMARY KEY, json TEXT NOT NULL)',
  notes: 'TABLE notes (name TEXT PRIMARY KEY, text TEXT NOT NULL)',
};
const INDEXES = [
  'names_by_file ON names (file)',
  'symbols_by_name ON symbols (name COLLATE NOCASE)',
  'chunks_by_hash ON chunks (hash)',
  'edges_by_target ON edges (target)',
  'unresolved_by_name ON unresolved (name)',
  'links_by_target ON links (target)',
  'stale_files ON files (id) WHERE stale',
];

/** Opens a database in a folder of caches. Losing one is no loss, so it has the speed of WAL and never waits for the disk. */
export function openCache(file: string): Database {
  try {
    fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    const database = openSqlite(file);
    database.exec(
      'PRAGMA page_size = 16384; PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA temp_store = MEMORY',
    );
    return database;
  } catch (error) {
    if (!isDamage(error)) throw new Failure(`Cannot open ${file}: ${messageOf(error)}.`);
    removeCache(file);
    return openCache(file);
  }
}

export function removeCache(file: string): void {
  for (const suffix of ['', '-wal', '-shm']) fs.rmSync(file + suffix, { force: true });
}

/** Makes the tables where they are missing, outdated or to be cleared. */
export function prepareTables(database: Database, clear = false): void {
  // The build derives this number from the code that writes the index.
  const format = Number(fs.readFileSync(assetPath('index-format'), 'utf8'));
  const isCurrent = () => !clear && database.pragma('user_version', { simple: true }) === format;
  if (isCurrent()) return;
  const create = database.transaction(() => {
    if (isCurrent()) return;
    const names = "SELECT name FROM pragma_table_list WHERE type IN ('table', 'virtual') AND name NOT LIKE 'sqlite_%'";
    for (const name of database.prepare(names).pluck().all()) database.exec(`DROP TABLE "${name}"`);
    for (const table of Object.values(TABLES)) database.exec(`CREATE ${table}`);
    for (const index of INDEXES) database.exec(`CREATE INDEX ${index}`);
    database.pragma(`user_version = ${format}`);
  });
  create.immediate();
}

export function nodeId(file: number, symbol: number | undefined): number {
  return file * PER_FILE + (symbol ?? -1) + 1;
}

export function fileOf(node: number): number {
  return Math.floor(node / PER_FILE);
}

/** The first and last ids that a file's nodes and chunks can have. */
export function idRange(file: number): [number, number] {
  return [file * PER_FILE, (file + 1) * PER_FILE - 1];
}
