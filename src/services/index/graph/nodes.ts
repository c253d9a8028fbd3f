// The graph's files and symbols, and ways to find them.
import { baseName } from '../../files/paths.ts';
import type { Sql } from '../../store/sql.ts';
import { PER_FILE } from '../database.ts';
import type { SymbolKind } from '../facts/facts.ts';
import { isPeripheral } from '../file-kinds.ts';

export interface CodeNode {
  id: number;
  kind: SymbolKind | 'file';
  name: string;
  owner: string | null;
  file: string;
  line: number;
  end: number;
  signature: string;
}

export const SYMBOLS = `SELECT symbols.id, kind, name, owner, path AS file, line, end, signature
  FROM symbols JOIN files ON files.id = symbols.id / ${PER_FILE}`;
const FILES = `SELECT id * ${PER_FILE} AS id, 'file' AS kind, path AS name, NULL AS owner, path AS file, 1 AS line,
  lines AS end, summary AS signature FROM files WHERE skipped IS NULL`;
const MAX_NAMESAKES = 500;

export function nodeById(sql: Sql, id: number): CodeNode | undefined {
  return id % PER_FILE
    ? sql.one(`${SYMBOLS} WHERE symbols.id = ?`, id)
    : sql.one(`${FILES} AND files.id = ?`, id / PER_FILE);
}

export function fileNode(sql: Sql, file: string): CodeNode | undefined {
  return sql.one(`${FILES} AND path = ?`, file);
}

/** The indexed files at or under a path. The root is the empty string. */
export function filesUnder(sql: Sql, folder: string): CodeNode[] {
  if (!folder) return sql.all(`${FILES} ORDER BY path`);
  return sql.all(`${FILES} AND (path = ? OR path > ? AND path < ?) ORDER BY path`, folder, `${folder}/`, `${folder}0`);
}

/** The paths that end in one of some names, the shortest first. */
export function filesNamed(sql: Sql, names: string[]): string[] {
  return sql.column(
    `SELECT files.path FROM files, json_each(?) WHERE skipped IS NULL AND substr('/' || files.path, -length(value) - 1) = '/' || value
     ORDER BY length(files.path), files.path`,
    JSON.stringify(names),
  );
}

export function symbolsIn(sql: Sql, file: CodeNode): CodeNode[] {
  return sql.all(`${SYMBOLS} WHERE symbols.id BETWEEN ? AND ? ORDER BY line`, file.id, file.id + PER_FILE - 1);
}

export function symbolsInFile(sql: Sql, path: string): CodeNode[] {
  const file = fileNode(sql, path);
  return file ? symbolsIn(sql, file) : [];
}

export function childrenOf(sql: Sql, { id }: CodeNode): CodeNode[] {
  const first = id - (id % PER_FILE);
  return sql.all(
    `${SYMBOLS} WHERE symbols.id BETWEEN ? AND ? AND parent = ? ORDER BY line`,
    first,
    first + PER_FILE - 1,
    id,
  );
}

export function parentOfNode(sql: Sql, { id }: CodeNode): CodeNode | undefined {
  const [parent] = sql.column<number>('SELECT parent FROM symbols WHERE id = ?', id);
  return parent === undefined ? undefined : nodeById(sql, parent);
}

/** The innermost definition around a line, or else its file. */
export function nodeAt(sql: Sql, path: string, line: number): CodeNode | undefined {
  const file = fileNode(sql, path);
  return file && (symbolsIn(sql, file).findLast((symbol) => symbol.line <= line && line <= symbol.end) ?? file);
}

/** The definitions called `name` or `Owner.name`, the likeliest first. Letter case counts only where it tells some apart. */
export function symbolsNamed(sql: Sql, written: string): CodeNode[] {
  const [name = '', owner] = written
    .replace(/\(\)$/, '')
    .split(/\.|::|#|->/)
    .reverse();
  const all = sql.all<CodeNode>(
    `${SYMBOLS} WHERE name = ? COLLATE NOCASE ORDER BY path, line LIMIT ${MAX_NAMESAKES}`,
    name,
  );
  const isOwned = (node: CodeNode) =>
    (node.owner ?? baseName(node.file).replace(/\.\w+$/, '')).toLowerCase() === owner?.toLowerCase();
  const owned = all.filter(owner === undefined ? (node) => !isConstructorOf(all, node) : isOwned);
  const exact = owned.filter((node) => node.name === name);
  const rank = (node: CodeNode) => Number(isPeripheral(node.file)) * 2 + Number(node.kind === 'variable');
  return (exact.length ? exact : owned).sort((a, b) => rank(a) - rank(b));
}

function isConstructorOf(classes: CodeNode[], { name, owner }: CodeNode): boolean {
  return name === owner && classes.some(({ kind }) => kind === 'class');
}

/** What a person may mean: a file by its path or the end of it, `file:line`, `file:name`, or a symbol. */
export function findNodes(sql: Sql, written: string): CodeNode[] {
  const text = written.trim().replaceAll('\\', '/').replace(/^\.\//, '');
  const whole = fileNode(sql, text);
  if (whole) return [whole];
  const [, path, detail] = /^(.+?\.\w+)(?:::?|#)([^/]+)$/.exec(text) ?? [];
  const files = sql.all<CodeNode>(`${FILES} AND substr('/' || path, -length(@end)) = @end ORDER BY path`, {
    end: `/${path ?? text}`,
  });
  if (files.length === 0) return symbolsNamed(sql, text);
  if (detail === undefined) return files;
  if (/^\d+$/.test(detail)) return files.flatMap(({ file }) => nodeAt(sql, file, Number(detail)) ?? []);
  return symbolsNamed(sql, detail).filter((symbol) => files.some(({ file }) => file === symbol.file));
}

/** The innermost definitions that some runs of a file's lines lie in. */
export function touched(sql: Sql, file: CodeNode, ranges: [first: number, last: number][]): CodeNode[] {
  const symbols = symbolsIn(sql, file);
  const found = ranges.flatMap(([first, last]) => {
    const hit = symbols.filter(({ line, end }) => line <= last && end >= first);
    const holdsAnother = (outer: CodeNode) =>
      hit.some((inner) => inner !== outer && inner.line > outer.line && inner.end <= outer.end);
    // A function answers for the helpers inside it, but a class only for its own header.
    return hit.filter((symbol) => symbol.kind === 'function' || symbol.line >= first || !holdsAnother(symbol));
  });
  return [...new Set(found)];
}
