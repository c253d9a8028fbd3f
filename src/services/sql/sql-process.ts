// A process that runs one statement on a user's database. Nothing short of a kill stops a query.
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import type Sqlite from 'better-sqlite3';
import { clip } from '../text/wording.ts';
import { MAX_ROWS, type SqlAnswer, type SqlRequest } from './sql-client.ts';

const MAX_CELL = 200;
const BUSY_TIMEOUT_MS = 3000;

function answer({ file, query, mode, maxCell = MAX_CELL }: SqlRequest): SqlAnswer {
  const Driver: typeof Sqlite = createRequire(import.meta.url)('better-sqlite3');
  const database = new Driver(file, { readonly: mode !== 'write', fileMustExist: true, timeout: BUSY_TIMEOUT_MS });
  try {
    database.exec('PRAGMA trusted_schema = OFF; PRAGMA temp_store = MEMORY');
    const statement = database.prepare(query);
    if (!isExplained(statement) && reachesOut(database, query))
      throw new Error('ATTACH and VACUUM INTO are not allowed.');
    const verdict = { isRead: statement.readonly, columns: [], rows: [] };
    if (mode === 'judge') return verdict;
    if (mode === 'read' && !statement.readonly) throw new Error('The statement would now write.');
    if (!statement.reader) return { ...verdict, changes: statement.run().changes };

    const rows: string[][] = [];
    for (const row of statement.raw().safeIntegers().iterate() as Iterable<unknown[]>) {
      if (rows.push(row.map((value) => shown(value, maxCell))) > MAX_ROWS) break;
    }
    return { ...verdict, columns: statement.columns().map(({ name }) => name), rows };
  } finally {
    database.close();
  }
}

/** EXPLAIN runs nothing, and cannot be explained again. */
function isExplained(statement: Sqlite.Statement): boolean {
  return (
    statement.reader &&
    /^(addr,opcode,p1|id,parent,notused)/.test(
      statement
        .columns()
        .map(({ name }) => name)
        .join(),
    ) &&
    statement.readonly
  );
}

/** Goes by the compiled program, which no comment or spelling can disguise. */
function reachesOut(database: Sqlite.Database, query: string): boolean {
  const program = database.prepare<[], { opcode: string; p2: number; p4: unknown }>(`EXPLAIN ${query}`).all();
  return program.some(
    ({ opcode, p2, p4 }) =>
      (opcode === 'Vacuum' && p2 !== 0) || (opcode === 'Function' && /^sqlite_attach/.test(String(p4))),
  );
}

function shown(value: unknown, maxCell: number): string {
  return Buffer.isBuffer(value) ? `[blob, ${value.length} bytes]` : clip(String(value ?? 'NULL'), maxCell);
}

text(process.stdin)
  .then((request) => answer(JSON.parse(request)))
  .catch((error: Error) => ({ error: error.message }))
  .then((result) => process.stdout.write(JSON.stringify(result)));
