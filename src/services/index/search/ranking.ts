// The rules that turn evidence into a file's score. docs/performance.md says how the weights were chosen.
import { baseName, parentOf } from '../../files/paths.ts';
import type { Sql } from '../../store/sql.ts';
import { termsOf } from '../../text/terms.ts';
import { idRange } from '../database.ts';
import { isPeripheral, isTest } from '../file-kinds.ts';
import type { Evidence } from './evidence.ts';
import type { Query } from './query.ts';

export interface RankedFile extends Evidence {
  id: number;
  path: string;
  score: number;
}

const WEIGHT = {
  furtherChunks: 0.4,
  outline: 0.45,
  /** The query holds the file's whole name; and the name holds much of the query. */
  wholeName: 0.35,
  nameInQuery: 0.3,
  /** The query is a definition's name; or mentions one. */
  definition: 1,
  mention: 0.4,
  /** For each tenfold of its lines, and of the files that depend on it. */
  size: 0.15,
  dependents: 0.08,
};
const FACTOR = { peripheral: 0.4, notCode: 0.6, noDefinitions: 0.7, header: 0.9, usedByBest: 1.05 };
/** Each further matching chunk of a file counts this much of the one before. */
const DECAY = 0.8;
/** The best files lend a little to those that they use. */
const LENDERS = 2;
const FOLDER_FILE = /^(index|mod|__init__)$/;

export function rankFiles(sql: Sql, query: Query, evidence: Map<number, Evidence>): RankedFile[] {
  const files = [...evidence].flatMap(([id, found]) => {
    const row = sql.one<FileRow>(
      `SELECT path, language, lines, (SELECT count(*) FROM links WHERE target = files.id) AS dependents,
       EXISTS (SELECT 1 FROM symbols WHERE id BETWEEN ? AND ? AND kind != 'variable') AS defines FROM files WHERE id = ?`,
      ...idRange(id),
      id,
    );
    return row ? [{ ...found, id, path: row.path, score: merit(query, found, row) * factor(query, row) }] : [];
  });
  files.sort(byScore);
  for (const lender of files.slice(0, LENDERS)) {
    const used = new Set(sql.column<number>('SELECT target FROM links WHERE source = ?', lender.id));
    for (const file of files.filter(({ id, score }) => used.has(id) && score < lender.score)) {
      file.score = Math.min(lender.score * 0.99, file.score * FACTOR.usedByBest);
    }
  }
  return files.sort(byScore);
}

interface FileRow {
  path: string;
  language: string | null;
  lines: number;
  dependents: number;
  defines: number;
}

function byScore(a: RankedFile, b: RankedFile): number {
  return b.score - a.score || (a.path < b.path ? -1 : 1);
}

function merit(query: Query, { chunks, outline, definition }: Evidence, { path, lines, dependents }: FileRow): number {
  const [best = 0, ...rest] = [...chunks.values()].sort((a, b) => b - a);
  const further = rest.reduce((sum, score, index) => sum + score * (1 - DECAY) * DECAY ** (index + 1), 0);
  const name = nameTerms(path);
  const named = name.filter((part) => query.terms.some((term) => isAlike(term, part))).length;
  return (
    best +
    WEIGHT.furtherChunks * further +
    WEIGHT.outline * outline +
    WEIGHT.wholeName * (named / (name.length || 1)) ** 2 +
    WEIGHT.nameInQuery * (named / (query.terms.length || 1)) +
    (query.isName ? WEIGHT.definition : WEIGHT.mention) * (definition?.strength ?? 0) +
    WEIGHT.size * Math.log10(lines + 10) +
    WEIGHT.dependents * Math.log10(dependents + 1)
  );
}

function factor({ terms }: Query, { path, language, defines }: FileRow): number {
  const isWanted = isTest(path) ? terms.includes('test') : terms.includes('exampl');
  const place = isPeripheral(path) && !isWanted ? FACTOR.peripheral : 1;
  if (!language) return place * FACTOR.notCode;
  return place * (defines ? 1 : FACTOR.noDefinitions) * (path.endsWith('.h') ? FACTOR.header : 1);
}

/** The parts of a file's name. One that stands for its folder has the folder's. */
function nameTerms(path: string): string[] {
  const stem = baseName(path).replace(/\.\w+$/, '');
  const terms = termsOf(FOLDER_FILE.test(stem) ? baseName(parentOf(path)) : stem);
  // The last of several is their whole.
  return terms.length > 1 ? terms.slice(0, -1) : terms;
}

/** Names are often shortened, as `auth` is. */
function isAlike(a: string, b: string): boolean {
  return a === b || (Math.min(a.length, b.length) >= 3 && (a.startsWith(b) || b.startsWith(a)));
}
