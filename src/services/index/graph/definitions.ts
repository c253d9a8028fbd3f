// Finds definitions for the editor: of the name at a place, and by a part of a name.

import type { Sql } from '../../store/sql.ts';
import { rank } from '../../text/rank.ts';
import { fileOf, idRange } from '../database.ts';
import { isPeripheral, languageFamily } from '../file-kinds.ts';
import { qualifiedName } from './names.ts';
import { type CodeNode, fileNode, nodeById, SYMBOLS, symbolsIn, symbolsNamed } from './nodes.ts';

export interface Spot {
  file: string;
  line: number;
  word: string;
  /** Every word of the line. */
  words: string[];
}

const MAX_CANDIDATES = 2000;
const MAX_FOUND = 200;

/** `certain` is false when only the name speaks for them. */
export function definitionsAt(sql: Sql, { file, line, word, words }: Spot): { nodes: CodeNode[]; certain: boolean } {
  const home = word ? fileNode(sql, file) : undefined;
  if (!home) return { nodes: [], certain: false };
  const targets = (condition: string, value: string | number) =>
    sql
      .column<number>(
        `SELECT DISTINCT target FROM edges WHERE source BETWEEN ? AND ? AND certain AND ${condition}`,
        ...[...idRange(fileOf(home.id)), value],
      )
      .flatMap((id) => nodeById(sql, id) ?? []);
  const isNamed = ({ name }: CodeNode) => name.replace(/^#|[?!=]$/g, '') === word;
  const own = symbolsIn(sql, home).filter(isNamed);
  const onLine = targets('line = ?', line);
  const tiers = [
    () => onLine.filter(isNamed),
    () => own.filter((symbol) => symbol.line === line),
    () => own.filter(({ owner }) => owner === null),
    () => targets('kind = ?', 'imports').filter(isNamed),
    () => onLine.filter(({ kind, file: path }) => kind === 'file' && path.split(/[/.]/).includes(word)),
  ];
  for (const tier of tiers) {
    const nodes = tier();
    if (nodes.length) return { nodes, certain: true };
  }
  // What the line uses without naming it has been imported under another name, which may be this one.
  const renamed = onLine.filter(({ kind, name }) => kind !== 'file' && !words.includes(name));
  const namesakes = symbolsNamed(sql, word).filter((one) => languageFamily(one.file) === languageFamily(file));
  return { nodes: [...new Set([...renamed, ...namesakes])], certain: false };
}

/** The best first, and those of `near` before others. With nothing typed, that file's own in their order. */
export function symbolsLike(sql: Sql, typed: string, near?: string): CodeNode[] {
  const letters = [...typed.replace(/\s/g, '')].map((letter) => letter.replace(/[\\%_]/, '\\$&'));
  if (letters.length === 0) {
    const home = fileNode(sql, near ?? '');
    return home ? symbolsIn(sql, home) : [];
  }
  const matching = (pattern: string) =>
    sql.all<CodeNode>(
      `${SYMBOLS} WHERE coalesce(owner || '.', '') || name LIKE ? ESCAPE '\\'
       ORDER BY path IS NOT ?, length(name) LIMIT ${MAX_CANDIDATES}`,
      ...[`%${pattern}%`, near ?? null],
    );
  const whole = matching(letters.join(''));
  const ranked = rank(typed, whole.length ? whole : matching(letters.join('%')), qualifiedName);
  const isExact = ({ name }: CodeNode) => name.toLowerCase() === typed.trim().toLowerCase();
  const standing = (node: CodeNode) =>
    (isExact(node) ? 0 : 3) + (node.file === near ? 0 : isPeripheral(node.file) ? 2 : 1);
  return ranked.sort((a, b) => standing(a) - standing(b)).slice(0, MAX_FOUND);
}
