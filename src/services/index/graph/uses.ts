// The places where definitions are used, and whether those places still lead to one.

import type { Sql } from '../../store/sql.ts';
import { fileOf, idRange } from '../database.ts';
import { qualifiedName } from './names.ts';
import { type CodeNode, fileNode, nodeById, symbolsIn } from './nodes.ts';
import { type EdgeKind, incoming } from './relations.ts';

export interface Use {
  /** The definition's name with its owner, and alone. */
  of: string;
  name: string;
  kind: EdgeKind;
  file: string;
  line: number;
  certain: boolean;
}

/** Of the definitions in a file that have some names. */
export function usesOf(sql: Sql, file: string, names: string[]): Use[] {
  const home = fileNode(sql, file);
  const wanted = new Set(names);
  const symbols = home ? symbolsIn(sql, home).filter((symbol) => wanted.has(qualifiedName(symbol))) : [];
  const usesBy = (symbol: CodeNode, kind: EdgeKind) =>
    incoming(sql, symbol, kind).related.map(({ node, line, certain }) => {
      return { of: qualifiedName(symbol), name: symbol.name, kind, file: node.file, line, certain };
    });
  return symbols.flatMap((symbol) =>
    (['imports', 'extends', 'calls'] as const).flatMap((kind) => usesBy(symbol, kind)),
  );
}

/** Those that lead to no definition of their name, as they would if it had only moved. */
export function strandedUses(sql: Sql, uses: Use[]): Use[] {
  return uses.filter(({ file, line, name, kind }) => {
    const home = fileNode(sql, file);
    if (!home) return false;
    const targets = sql.column<number>(
      'SELECT target FROM edges WHERE source BETWEEN ? AND ? AND line = ? AND kind = ? AND certain',
      ...[...idRange(fileOf(home.id)), line, kind],
    );
    return !targets.some((id) => nodeById(sql, id)?.name === name);
  });
}
