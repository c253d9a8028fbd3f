import type { Sql } from '../../store/sql.ts';
import { isPeripheral } from '../file-kinds.ts';

export interface SourceFile {
  id: number;
  path: string;
  lines: number;
  /** How many of the project's own files use it. */
  dependents: number;
}

export interface FileLink {
  source: SourceFile;
  target: SourceFile;
  /** The number of edges between them. */
  edges: number;
}

/** The project's own code, without its tests and examples unless they are all there is. It is in the order of the paths. */
export function fileGraph(sql: Sql): { files: SourceFile[]; links: FileLink[] } {
  const all = sql.all<SourceFile>(
    'SELECT id, path, lines, 0 AS dependents FROM files WHERE language IS NOT NULL ORDER BY path',
  );
  const own = all.filter(({ path }) => !isPeripheral(path));
  const files = own.length ? own : all;
  const byId = new Map(files.map((file, order) => [file.id, { file, order }]));
  const rows = sql.tuples<[number, number, number]>('SELECT source, target, imports + calls + extends FROM links');
  const links = rows.flatMap(([from, to, edges]) => {
    const [source, target] = [byId.get(from), byId.get(to)];
    return source && target
      ? [{ source: source.file, target: target.file, edges, order: source.order * files.length + target.order }]
      : [];
  });
  for (const { target } of links) target.dependents++;
  return { files, links: links.sort((a, b) => a.order - b.order) };
}
