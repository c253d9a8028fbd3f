import fs from 'node:fs';
import * as z from 'zod/mini';
import { Failure } from '../../services/errors.ts';
import { askDatabase, MAX_ROWS, type SqlRequest } from '../../services/sql/sql-client.ts';
import { count } from '../../services/text/wording.ts';
import { fitted } from './code/code-tool.ts';
import { requiredText } from './schema.ts';
import { defineTool, type Workplace } from './tool.ts';

const CUE = /\b(sql(ite3?)?|database)\b|\.db\b/i;
const SCHEMA_QUERY =
  "SELECT sql FROM sqlite_schema WHERE sql IS NOT NULL AND name NOT LIKE 'sqlite\\_%' ESCAPE '\\' ORDER BY type != 'table', name";
const MAX_DEFINITION = 4000;

function ask(database: string, request: Omit<SqlRequest, 'file'>, workplace: Workplace & { signal?: AbortSignal }) {
  const { real, name } = workplace.folder.resolve(database);
  if (!fs.statSync(real, { throwIfNoEntry: false })?.isFile())
    throw new Failure(`${name} is not a file. Name an SQLite file in the project.`);
  return askDatabase({ ...request, file: real }, workplace.commandTimeoutMs, workplace.signal);
}

const executeSqlQuery = defineTool({
  name: 'execute_sql_query',
  description: 'Run one statement on an SQLite file',
  effect: 'execute',
  cue: CUE,
  schema: z.object({ database: requiredText, query: requiredText }),
  reach: ({ database }) => ({ paths: [database] }),
  onlyReads: async ({ database, query }, workplace) =>
    (await ask(database, { query, mode: 'judge' }, workplace)).isRead,
  preview: async ({ database, query }, { folder }) => ({
    title: `Run SQL on ${folder.resolve(database).name}`,
    details: [query],
  }),
  async run({ database, query }, context) {
    const { columns, rows, changes } = await ask(database, { query, mode: context.isRead ? 'read' : 'write' }, context);
    if (changes !== undefined)
      return { ok: true, output: context.isRead ? 'Done; nothing was changed.' : `${count(changes, 'row')} changed.` };
    const lines = [columns, ...rows.slice(0, MAX_ROWS)].map((row) => row.join(' | ').replace(/\r?\n/g, '\\n'));
    const shown = context.share.part(0.9).take(lines);
    const isCut = shown.length <= rows.length;
    const ending = isCut
      ? `[More rows follow these ${Math.max(0, shown.length - 1)}. Narrow the query.]`
      : `(${count(rows.length, 'row')})`;
    return { ok: true, output: [...shown, ending].join('\n') };
  },
});

const getDatabaseSchema = defineTool({
  name: 'get_database_schema',
  description: 'The tables of an SQLite file',
  effect: 'read',
  cue: CUE,
  schema: z.object({ database: requiredText }),
  reach: ({ database }) => ({ paths: [database] }),
  preview: async ({ database }) => ({ title: `Read the schema of ${database}` }),
  async run({ database }, context) {
    const { rows } = await ask(database, { query: SCHEMA_QUERY, mode: 'read', maxCell: MAX_DEFINITION }, context);
    const lines = rows.map(([sql = '']) => sql.replace(/('[^']*'|"[^"]*")|--.*/g, '$1').replace(/\s+/g, ' '));
    if (rows.length > MAX_ROWS) lines.push('[More are in sqlite_schema]');
    return { ok: true, output: fitted(lines, context.share).join('\n') || 'It has no tables.' };
  },
});

export const SQL_TOOLS = [executeSqlQuery, getDatabaseSchema];
