// Finds the chunks that answer a query. Files are ranked first, on all their evidence, and then give their best chunks.

import type { Sql } from '../../store/sql.ts';
import { idRange } from '../database.ts';
import { qualifiedName } from '../graph/names.ts';
import { gather } from './evidence.ts';
import { parseQuery } from './query.ts';
import { type RankedFile, rankFiles } from './ranking.ts';

export interface Hit {
  file: string;
  start: number;
  end: number;
  symbol: string | null;
  score: number;
}

type Span = Pick<Hit, 'start' | 'end' | 'symbol'>;

/** Each further hit in one file counts this much of the one before. */
const REPEAT = 0.4;

/** A few lines before a definition are imports, which would seem as near in meaning as what they name. */
const MEANINGFUL_CHUNKS = `SELECT id FROM chunks WHERE hash = ? AND (symbol NOT NULL OR end - start >= 3
  OR NOT EXISTS (SELECT 1 FROM chunks AS next WHERE next.id = chunks.id + 1))`;

/** `similar` holds chunks' hashes with their similarity to the query's meaning, the most similar first. */
export function search(
  sql: Sql,
  text: string,
  limit: number,
  similar: [hash: string, similarity: number][] = [],
): Hit[] {
  const query = parseQuery(text);
  if (query.terms.length === 0 && query.identifiers.length === 0) return [];
  const chunks = similar.flatMap(([hash, similarity]) =>
    sql.column<number>(MEANINGFUL_CHUNKS, hash).map((id): [number, number] => [id, similarity]),
  );
  const files = rankFiles(sql, query, gather(sql, query, chunks)).slice(0, limit);
  const hits = files.flatMap((file) =>
    spansOf(sql, file, limit).map(([span, share], index) => ({
      file: file.path,
      ...span,
      score: Number((file.score * share * REPEAT ** index).toPrecision(4)),
    })),
  );
  return hits.sort((a, b) => b.score - a.score).slice(0, limit);
}

/** A file's best places, each with its match as a share of the best. A definition that the query names comes whole. */
function spansOf(sql: Sql, { id, chunks, definition }: RankedFile, limit: number): [Span, number][] {
  const ranked = [...chunks].sort(([a, first], [b, second]) => second - first || a - b).slice(0, limit);
  const best = ranked[0]?.[1] || 1;
  const spans = (ranked.length ? ranked : [[idRange(id)[0], 1] as const]).flatMap(
    ([chunk, score]): [Span, number][] => {
      const span = sql.one<Span>('SELECT start, end, symbol FROM chunks WHERE id = ?', chunk);
      return span ? [[span, score / best]] : [];
    },
  );
  if (!definition) return spans;
  const { line, end } = definition.node;
  const others = spans.filter(([span]) => span.end < line || span.start > end);
  return [[{ start: line, end, symbol: qualifiedName(definition.node) }, 1], ...others];
}
