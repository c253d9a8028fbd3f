// What embedding needs of the index: the chunks that have no vector yet, and their text.
import { readTextFile } from '../../files/text-file.ts';
import type { Sql } from '../../store/sql.ts';
import { linesOf } from '../../text/wording.ts';
import { PER_FILE } from '../database.ts';
import { isPeripheral } from '../file-kinds.ts';
import { chunkHash } from '../search/chunks.ts';
import type { VectorStore } from './vector-store.ts';

export interface ChunkText {
  hash: string;
  title: string;
  text: string;
}

const CHUNKS = `SELECT chunks.hash, path, start, end, symbol FROM chunks JOIN files ON files.id = chunks.id / ${PER_FILE}`;

/** Drops the vectors of chunks that are gone, and gives the hashes that lack one, the project's own code first. */
export function missingVectors(sql: Sql, store: VectorStore): { missing: string[]; total: number } {
  const chunks = new Map(
    sql
      .tuples<[string, string]>(`${CHUNKS} ORDER BY language IS NULL, path, start`)
      .map(([hash, path]) => [hash, path]),
  );
  const stored = new Set(store.hashes());
  store.remove([...stored].filter((hash) => !chunks.has(hash)));
  const missing = [...chunks].filter(([hash]) => !stored.has(hash));
  const ordered = [false, true].flatMap((late) => missing.filter(([, path]) => isPeripheral(path) === late));
  return { missing: ordered.map(([hash]) => hash), total: chunks.size };
}

/** A chunk whose file has changed since it was indexed is left out. */
export function chunkTexts(sql: Sql, root: string, hashes: string[]): ChunkText[] {
  return hashes.flatMap((hash) => {
    const [row] = sql.all<{ path: string; start: number; end: number; symbol: string | null }>(
      `${CHUNKS} WHERE chunks.hash = ?`,
      hash,
    );
    if (!row) return [];
    try {
      const text = linesOf(readTextFile(`${root}/${row.path}`).text)
        .slice(row.start - 1, row.end)
        .join('\n');
      return chunkHash(row.path, text) === hash
        ? [{ hash, title: `${row.path} ${row.symbol ?? ''}`.trim(), text }]
        : [];
    } catch {
      return [];
    }
  });
}
