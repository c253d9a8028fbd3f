// Resolves files against the facts in the index, and gives their edges as rows.
import { crc32 } from 'node:zlib';
import type { Sql } from '../../store/sql.ts';
import { nodeId } from '../database.ts';
import { edgesOf, type ResolvedEdge } from '../resolve/edges.ts';
import { Units } from '../resolve/units.ts';

export interface Resolution {
  file: number;
  edges: [source: number, kind: ResolvedEdge['kind'], line: number, target: number, certain: number][];
  unresolved: [source: number, line: number, name: string][];
  reads: Uint8Array;
}

/** The facts in the index. `fresh` holds some files' facts, as JSON, to be used in their place. */
export function unitsIn(sql: Sql, projectName: string, fresh?: Map<string, string>): Units {
  const ids = new Map(sql.tuples<[string, number]>('SELECT path, id FROM files WHERE skipped IS NULL'));
  return new Units(projectName, {
    idOf: (file) => ids.get(file),
    factsOf: (file) =>
      fresh?.get(file) ?? sql.column<string>('SELECT json FROM facts WHERE file = ?', ids.get(file))[0],
    holdersOf: (key) =>
      sql.tuples(
        'SELECT path, scope FROM names JOIN files ON id = file WHERE key = ? ORDER BY length(path), 1, 2',
        key,
      ),
  });
}

/** The facts must not change while it is in use. */
export class Resolutions {
  private readonly units: Units;

  constructor(sql: Sql, projectName: string) {
    this.units = unitsIn(sql, projectName);
  }

  of(path: string): Resolution {
    const { units } = this;
    const [found, keys] = units.recording(() => {
      const unit = units.unit(path);
      return unit ? edgesOf(units, unit) : [];
    });
    const file = units.idOf(path) as number;
    const reads = Buffer.alloc(keys.size * 4);
    for (const [index, key] of [...keys].entries()) reads.writeUInt32LE(crc32(key), index * 4);

    const resolution: Resolution = { file, edges: [], unresolved: [], reads };
    for (const { kind, symbol, line, target, name = '', certain } of found) {
      const source = nodeId(file, symbol);
      if (target) resolution.edges.push([source, kind, line, nodeId(target.file, target.symbol), Number(certain)]);
      else resolution.unresolved.push([source, line, name]);
    }
    return resolution;
  }
}
