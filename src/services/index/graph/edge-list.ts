// Every edge of the graph, as `oaw graph --format jsonl` prints them.
import { baseName, foldersAbove } from '../../files/paths.ts';
import type { Sql } from '../../store/sql.ts';
import { PER_FILE } from '../database.ts';
import { namesakes } from './relations.ts';

export interface ListedEdge {
  kind: 'calls' | 'imports' | 'contains' | 'extends';
  file: string;
  line: number;
  /** The definition that the edge starts in. */
  name: string | null;
  target_file: string;
  target_name: string;
  certain: boolean;
}

/** The edges that start in a run of files in the order of their paths. `previous` is the file before that run. */
export function listEdges(sql: Sql, files: string[], previous = ''): ListedEdge[] {
  const listed = new Set(foldersAbove(previous));
  return files.flatMap((file) => {
    const id = sql.count('SELECT id FROM files WHERE path = ?', file) * PER_FILE;
    const range = [id, id + PER_FILE - 1];
    const way = [file, ...foldersAbove(file)];
    const containing = way.slice(1).flatMap((folder, index): ListedEdge[] => {
      const inner = way[index] ?? '';
      if (listed.has(inner)) return [];
      listed.add(inner);
      return [
        {
          kind: 'contains',
          file: folder || '.',
          line: 0,
          name: null,
          target_file: inner,
          target_name: baseName(inner),
          certain: true,
        },
      ];
    });
    const edges = sql.all<ListedEdge>(
      `SELECT 'contains' AS kind, @file AS file, own.line, holder.name, @file AS target_file, own.name AS target_name, 1 AS certain
       FROM symbols own LEFT JOIN symbols holder ON holder.id = own.parent WHERE own.id BETWEEN @first AND @last
       UNION ALL
       SELECT edges.kind, @file, edges.line, caller.name, path, callee.name, certain FROM edges
       JOIN files ON files.id = target / ${PER_FILE}
       LEFT JOIN symbols caller ON caller.id = source LEFT JOIN symbols callee ON callee.id = target
       WHERE source BETWEEN @first AND @last ORDER BY 3, 1, 5, 6`,
      { file, first: range[0], last: range[1] },
    );
    const unresolved = sql.all<{ line: number; name: string | null; callee: string }>(
      `SELECT unresolved.line, symbols.name, unresolved.name AS callee FROM unresolved LEFT JOIN symbols ON id = source
       WHERE source BETWEEN ? AND ? ORDER BY 1, 3`,
      ...range,
    );
    const guesses = unresolved.flatMap(({ line, name, callee }) =>
      (namesakes(sql, callee, file) ?? []).map(
        (target): ListedEdge => ({
          kind: 'calls',
          file,
          line,
          name,
          target_file: target.file,
          target_name: callee,
          certain: false,
        }),
      ),
    );
    const known = edges.map((edge) => ({
      ...edge,
      target_name: edge.target_name ?? baseName(edge.target_file),
      certain: Boolean(edge.certain),
    }));
    return [...containing.reverse(), ...known, ...guesses];
  });
}
