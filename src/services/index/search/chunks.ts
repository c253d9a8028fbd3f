// Cuts a file into the pieces that a search finds: its definitions, or in a document its sections.
import { hash } from 'node:crypto';
import { baseName, parentOf } from '../../files/paths.ts';
import { headingsOf } from '../../syntax/headings.ts';
import { termText } from '../../text/terms.ts';
import type { SymbolFacts } from '../facts/facts.ts';
import { isDocument } from '../file-kinds.ts';
import { qualifiedName } from '../graph/names.ts';

export interface Chunk {
  start: number;
  end: number;
  symbol?: string;
  hash: string;
  nameTerms: string;
  bodyTerms: string;
}

export type FileTerms = [name: string, folder: string, symbols: string, summary: string];

/** Where a piece starts, and what it is about. It runs to the start of the next. */
type Cut = [line: number, symbol?: string];

/** A longer class is cut into its members, and anything else that is longer into equal parts. */
const MAX_LINES = 70;
/** A shorter variable stays with its neighbours. */
const MIN_VARIABLE_LINES = 4;
const LEADS_IN = /^\s*(\/\/|\/?\*|#(?!include|if|endif|else|define)|@|\[[A-Z]|template\b|\[\[)/;

export function chunksOf(file: string, lines: string[], symbols: SymbolFacts[]): Chunk[] {
  const cuts: Cut[] = [[1], ...(isDocument(file) ? headingCuts(lines) : definitionCuts(lines, symbols))];
  return cuts.flatMap(([first, symbol], index) => {
    let [start, end] = [first, (cuts[index + 1]?.[0] ?? lines.length + 1) - 1];
    while (start <= end && !/[\p{L}\d/]/u.test(lines[start - 1] ?? '')) start++;
    while (end >= start && !lines[end - 1]?.trim()) end--;
    const parts = Math.ceil((end - start + 1) / MAX_LINES);
    const edge = (part: number) => start + Math.round((part * (end - start + 1)) / parts);
    return Array.from({ length: Math.max(0, parts) }, (_, part) =>
      chunk(file, lines, edge(part), edge(part + 1) - 1, symbol),
    );
  });
}

export function fileTermsOf(file: string, symbols: SymbolFacts[], summary: string): FileTerms {
  const names = symbols.map(({ name }) => name).join(' ');
  return [
    termText(baseName(file).replace(/(.)\.\w+$/, '$1')),
    termText(parentOf(file)),
    termText(names),
    termText(summary),
  ];
}

export function chunkHash(file: string, text: string): string {
  return hash('sha1', `${file}\n${text}`, 'base64url').slice(0, 16);
}

function chunk(file: string, lines: string[], start: number, end: number, symbol?: string): Chunk {
  const text = lines.slice(start - 1, end).join('\n');
  return {
    start,
    end,
    symbol,
    hash: chunkHash(file, text),
    nameTerms: termText(symbol ?? ''),
    bodyTerms: termText(text),
  };
}

function definitionCuts(lines: string[], symbols: SymbolFacts[]): Cut[] {
  const cuts: Cut[] = [];
  /** The classes that are being cut into their members, the innermost last. */
  const open: SymbolFacts[] = [];
  let done = 0;
  const closeUpTo = (line: number) => {
    while (open.length && (open.at(-1)?.end ?? 0) < line) {
      done = Math.max(done, open.pop()?.end ?? 0);
      cuts.push([done + 1, open.at(-1)?.name]);
    }
  };
  for (const symbol of symbols.toSorted((a, b) => a.line - b.line || b.end - a.end)) {
    const length = symbol.end - symbol.line + 1;
    if (symbol.line <= done || (symbol.kind === 'variable' && length < MIN_VARIABLE_LINES)) continue;
    closeUpTo(symbol.line);
    let start = symbol.line;
    while (start > done + 1 && LEADS_IN.test(lines[start - 2] ?? '')) start--;
    cuts.push([start, qualifiedName(symbol)]);
    const isCutUp = length > MAX_LINES && symbol.kind !== 'function';
    done = isCutUp ? symbol.line : symbol.end;
    if (isCutUp) open.push(symbol);
    else cuts.push([done + 1, open.at(-1)?.name]);
  }
  closeUpTo(Number.POSITIVE_INFINITY);
  return cuts;
}

function headingCuts(lines: string[]): Cut[] {
  return headingsOf(lines).map(({ number, text }) => [number, text.replace(/^#+\s*/, '').trim()]);
}
