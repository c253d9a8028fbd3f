import type { Sql } from '../store/sql.ts';

/** An answer that is worked out once, and kept until the index changes. */
export function derived<Answer>(sql: Sql, name: string, work: () => Answer): Answer {
  const [json] = sql.column<string>('SELECT json FROM derived WHERE name = ?', name);
  if (json !== undefined) return JSON.parse(json);
  const version = () => sql.database.pragma('data_version', { simple: true });
  const before = version();
  const answer = work();
  sql.write(() => {
    // Another process may have changed the index meanwhile.
    if (version() === before) sql.run('INSERT OR REPLACE INTO derived VALUES (?, ?)', name, JSON.stringify(answer));
  });
  return answer;
}
