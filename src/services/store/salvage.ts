// Copies what can still be read of a damaged oaw.db into an empty one of the same version.
import { isJson } from '../records.ts';
import type { Database } from './database.ts';

type Row = Record<string, unknown>;

export function copyReadable(damaged: Database, fresh: Database): void {
  const listing = "SELECT name, wr FROM pragma_table_list WHERE schema = 'main' AND name NOT LIKE 'sqlite_%'";
  for (const { name, wr } of fresh.prepare<[], { name: string; wr: number }>(listing).all()) {
    const columns = fresh.prepare<[string], string>('SELECT name FROM pragma_table_info(?)').pluck().all(name);
    const insert = fresh.prepare(`INSERT OR IGNORE INTO ${name} VALUES (${columns.map((column) => `@${column}`)})`);
    const copy = (row: Row) => insert.run(row);
    if (wr) readUntilDamage(() => damaged.prepare<[], Row>(`SELECT * FROM ${name}`).iterate(), copy);
    else readAroundDamage(damaged, name, copy);
  }
}

/** For each table that holds JSON, the end of a statement that picks the rows whose JSON cannot be read. */
export function garbledRows(database: Database): string[] {
  // SQLite's own check is quick, but also refuses what is merely nested deeply.
  database.function('parses', (json: string) => Number(isJson(json)));
  const query = `SELECT tables.name FROM sqlite_schema AS tables, pragma_table_info(tables.name) AS columns
    WHERE tables.type = 'table' AND columns.name = 'json'`;
  const tables = database.prepare<[], string>(query).pluck().all();
  return tables.map((table) => `${table} WHERE NOT json_valid(json) AND NOT parses(json)`);
}

/** A conversation ends before its first lost event, and rows that have lost their owner go. */
export function dropFragments(fresh: Database): void {
  for (const rows of garbledRows(fresh)) fresh.exec(`DELETE FROM ${rows}`);
  fresh.exec(`DELETE FROM events WHERE rowid IN (SELECT id FROM (
      SELECT rowid AS id, position, row_number() OVER (PARTITION BY conversation_id ORDER BY position) AS place
      FROM events) WHERE position >= place)`);
  const orphans = () => fresh.pragma('foreign_key_check') as { table: string; rowid: number | null }[];
  for (let found = orphans(); found.some(({ rowid }) => rowid !== null); found = orphans()) {
    for (const { table, rowid } of found.filter((one) => one.rowid !== null))
      fresh.prepare(`DELETE FROM ${table} WHERE rowid = ?`).run(rowid);
  }
}

/** Goes on past a bad page by skipping ever more rows. */
function readAroundDamage(damaged: Database, table: string, take: (row: Row) => void): void {
  let last = 0;
  for (let skip = 0; skip < 2 ** 32; skip = Math.ceil(skip * 1.25) + 1) {
    const query = `SELECT rowid AS at_row, * FROM ${table} WHERE rowid > ? ORDER BY rowid`;
    const isWhole = readUntilDamage(
      () => damaged.prepare<[number], Row>(query).iterate(last + skip),
      (row) => {
        take(row);
        // A garbled page may hold its rows out of order.
        if (Number(row.at_row) <= last) return;
        last = Number(row.at_row);
        skip = 0;
      },
    );
    if (isWhole) return;
  }
}

function readUntilDamage(rows: () => Iterable<Row>, take: (row: Row) => void): boolean {
  let isWriting = false;
  try {
    for (const row of rows()) {
      isWriting = true;
      take(row);
      isWriting = false;
    }
    return true;
  } catch (error) {
    if (isWriting) throw error;
    return false;
  }
}
