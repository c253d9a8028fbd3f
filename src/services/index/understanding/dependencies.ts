// The files' dependencies as a tree, one level at a time.

import type { Sql } from '../../store/sql.ts';
import { isPeripheral } from '../file-kinds.ts';
import { overviewOf } from './overview.ts';

export interface Dependency {
  path: string;
  /** How many files it uses in turn. */
  uses: number;
}

const MAX_ROOTS = 8;
const USES = '(SELECT count(*) FROM links WHERE source = files.id) AS uses';

/** The files that one uses, the most used first. With none given: the entry points, then the files that nothing uses. */
export function dependenciesOf(sql: Sql, file?: string): Dependency[] {
  if (file !== undefined) {
    return sql.all(
      `SELECT path, ${USES} FROM links JOIN files ON files.id = target
       WHERE source = (SELECT id FROM files WHERE path = ?) ORDER BY imports + calls + extends DESC, path`,
      file,
    );
  }
  const entries = new Set(overviewOf(sql).entryPoints.map(([path]) => path));
  const users = sql.all<Dependency & { used: number }>(
    `SELECT path, ${USES}, EXISTS (SELECT 1 FROM links WHERE target = files.id) AS used
     FROM files WHERE uses > 0 ORDER BY uses DESC, path`,
  );
  const standing = ({ path, used }: (typeof users)[number]) =>
    entries.has(path) ? 0 : isPeripheral(path) ? 3 : 1 + used;
  users.sort((a, b) => standing(a) - standing(b));
  const roots = users.filter((one) => standing(one) < 2);
  return (roots.length ? roots : users).slice(0, MAX_ROOTS).map(({ path, uses }) => ({ path, uses }));
}
