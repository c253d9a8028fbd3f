// Gathers what speaks for each file as the answer to a query.

import type { Sql } from '../../store/sql.ts';
import { fileOf } from '../database.ts';
import { type CodeNode, symbolsNamed } from '../graph/nodes.ts';
import type { Query } from './query.ts';

/** Every measure runs from 0 to 1. */
export interface Evidence {
  /** How well each of its chunks matches, by the chunks' ids. */
  chunks: Map<number, number>;
  /** How well its name, its definitions' names and its summary match. */
  outline: number;
  /** A definition that the query names. */
  definition?: { node: CodeNode; strength: number };
}

const MAX_CHUNKS = 400;
const MAX_FILES = 60;
const MAX_DEFINITIONS = 20;
/** BM25 costs about a microsecond for each row and term, so the commonest terms do not get to add rows beyond this. */
const MAX_SCORED_ROWS = 12_000;
/** Below 1, it narrows the lead of the best chunk, which is often only the shortest. */
const FLATTENING = 0.6;
/** The share of a chunk's score that its meaning has, when there are vectors. */
const MEANING_SHARE = 0.3;

/** `similar` holds chunks with their similarity to the query's meaning, the most similar first. */
export function gather(sql: Sql, query: Query, similar: [chunk: number, similarity: number][]): Map<number, Evidence> {
  const files = new Map<number, Evidence>();
  const evidenceOf = (file: number) => {
    const evidence: Evidence = files.get(file) ?? { chunks: new Map(), outline: 0 };
    files.set(file, evidence);
    return evidence;
  };

  const chunks = fused(bestRows(sql, 'chunk_terms', '1.5, 1', query.terms, MAX_CHUNKS), similar);
  for (const [id, score] of chunks) evidenceOf(fileOf(id)).chunks.set(id, score);
  for (const [id, score] of bestRows(sql, 'file_terms', '4, 1, 1, 3', query.terms, MAX_FILES))
    evidenceOf(id).outline = score;
  for (const name of query.identifiers) {
    for (const node of symbolsNamed(sql, name).slice(0, MAX_DEFINITIONS)) {
      const evidence = evidenceOf(fileOf(node.id));
      const strength = strengthOf(node, name);
      if (strength > (evidence.definition?.strength ?? 0)) evidence.definition = { node, strength };
    }
  }
  return files;
}

/** Each chunk's score by keywords and by meaning together, as a share of the best. */
function fused(matching: [number, number][], similar: [number, number][]): [number, number][] {
  const scores = new Map(matching.map(([id, score]) => [id, (1 - MEANING_SHARE) * score ** FLATTENING]));
  const [most, least] = [similar[0]?.[1] ?? 0, similar.at(-1)?.[1] ?? 0];
  for (const [id, similarity] of similar) {
    const closeness = most > least ? (similarity - least) / (most - least) : 1;
    scores.set(id, (scores.get(id) ?? 0) + MEANING_SHARE * closeness);
  }
  const best = Math.max(...scores.values());
  return [...scores].map(([id, score]) => [id, score / best]);
}

function strengthOf({ name, owner, kind }: CodeNode, written: string): number {
  const caseFactor = written.endsWith(name) ? 1 : 0.5;
  const isLesser = kind === 'variable' || (kind === 'function' && owner !== null && written.length === name.length);
  return caseFactor * (isLesser ? 0.7 : 1);
}

/** Rows with their BM25 scores as shares of the best. */
function bestRows(sql: Sql, table: string, weights: string, terms: string[], limit: number): [number, number][] {
  if (terms.length === 0) return [];
  const frequency = (term: string) =>
    sql.count(
      `SELECT count(*) FROM (SELECT 1 FROM ${table} WHERE ${table} MATCH ? LIMIT ${MAX_SCORED_ROWS + 1})`,
      `"${term}"`,
    );
  const counted = terms.map((term) => ({ term, rows: frequency(term) })).sort((a, b) => a.rows - b.rows);
  let rows = 0;
  const rare = counted.filter((one) => {
    const isFirst = rows === 0;
    rows += one.rows;
    return isFirst || rows <= MAX_SCORED_ROWS;
  });
  const anyOf = (list: typeof counted) => list.map(({ term }) => `"${term}"`).join(' OR ');
  const common = counted.slice(rare.length);
  // The common terms still count in the rows that a rare one has found.
  const match = common.length ? `(${anyOf(rare)}) AND (${anyOf(common)}) OR ${anyOf(rare.slice(0, 1))}` : anyOf(rare);
  const found = sql.tuples<[number, number]>(
    `SELECT rowid, -bm25(${table}, ${weights}) AS score FROM ${table} WHERE ${table} MATCH ? ORDER BY score DESC LIMIT ?`,
    match,
    limit + 1,
  );
  // Rows that tie across the limit all go, or the order in which they were indexed would decide.
  const floor = found[limit]?.[1] ?? 0;
  const kept = found.filter(([, score]) => score > floor);
  return (kept.length ? kept : found).map(([id, score]) => [id, score / (found[0]?.[1] ?? 1)]);
}
