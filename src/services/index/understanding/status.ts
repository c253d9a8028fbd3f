import type { Sql } from '../../store/sql.ts';
import { derived } from '../derived.ts';

export interface Status {
  files: number;
  symbols: number;
  chunks: number;
  calls: { certain: number; uncertain: number };
  /** Each reason for leaving things out, with how many and the first few. */
  skipped: { reason: string; count: number; paths: string[] }[];
}

const SKIPPED_EXAMPLES = 50;

export function statusOf(sql: Sql): Status {
  const reasons = sql.tuples<[string, number]>(
    'SELECT skipped, count(*) FROM files WHERE skipped IS NOT NULL GROUP BY 1 ORDER BY 2 DESC, 1',
  );
  const examples = (reason: string) =>
    sql.column<string>(`SELECT path FROM files WHERE skipped = ? ORDER BY path LIMIT ${SKIPPED_EXAMPLES}`, reason);
  const counts = derived(sql, 'counts', () => ({
    files: sql.count('SELECT count(*) FROM files WHERE skipped IS NULL'),
    symbols: sql.count('SELECT count(*) FROM symbols'),
    chunks: sql.count('SELECT count(*) FROM chunks'),
    calls: {
      certain: sql.count("SELECT count(*) FROM edges WHERE kind = 'calls' AND certain"),
      // A call on an unknown receiver is the project's concern only if the project has a function of that name.
      uncertain:
        sql.count("SELECT count(*) FROM edges WHERE kind = 'calls' AND NOT certain") +
        sql.count("SELECT count(*) FROM unresolved WHERE name IN (SELECT name FROM symbols WHERE kind = 'function')"),
    },
  }));
  return { ...counts, skipped: reasons.map(([reason, count]) => ({ reason, count, paths: examples(reason) })) };
}
