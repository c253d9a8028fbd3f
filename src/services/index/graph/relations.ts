// A node's neighbours along each kind of edge.

import type { Sql } from '../../store/sql.ts';
import { fileOf, idRange, PER_FILE } from '../database.ts';
import { languageFamily } from '../file-kinds.ts';
import { type CodeNode, childrenOf, nodeById, parentOfNode, SYMBOLS } from './nodes.ts';

export type EdgeKind = 'calls' | 'imports' | 'extends';

export interface Related {
  node: CodeNode;
  /** The line where the edge starts. */
  line: number;
  certain: boolean;
}

export interface Relations {
  related: Related[];
  /** Calls that may belong among them, but whose receivers are unknown and whose name is too common to go by. */
  unresolved: number;
}

type Row = [node: number, line: number, certain: number];

/** A name that more methods than this have says nothing of which one is called. */
const MAX_NAMESAKES = 3;
const CONSTRUCTOR = /^(constructor|__init__|__new__|initialize|__construct)$/;
const MAX_ANCESTORS = 30;

/** The edges that start in a node: for a file or a class, in anything that it holds. */
export function outgoing(sql: Sql, node: CodeNode, kind: EdgeKind): Relations {
  const sources = kind === 'extends' && node.kind !== 'file' ? [node.id] : within(sql, node);
  const rows = sources.flatMap((id) =>
    sql.tuples<Row>('SELECT target, line, certain FROM edges WHERE source = ? AND kind = ?', id, kind),
  );
  const related = relatedBy(sql, rows);
  let unresolved = 0;
  for (const id of kind === 'calls' ? sources : []) {
    for (const [name, line] of sql.tuples<[string, number]>('SELECT name, line FROM unresolved WHERE source = ?', id)) {
      const guesses = namesakes(sql, name, node.file);
      if (guesses) related.push(...guesses.map((guess) => ({ node: guess, line, certain: false })));
      else unresolved++;
    }
  }
  return { related: related.sort((a, b) => Number(b.certain) - Number(a.certain) || a.line - b.line), unresolved };
}

/** The edges that end in a node: for a file, in anything that it holds. */
export function incoming(sql: Sql, node: CodeNode, kind: EdgeKind): Relations {
  const [first, last] = node.kind === 'file' ? idRange(fileOf(node.id)) : [node.id, node.id];
  const into = (from: number, to: number) =>
    sql.tuples<Row>(
      'SELECT source, line, certain FROM edges WHERE target BETWEEN ? AND ? AND kind = ?',
      from,
      to,
      kind,
    );
  let rows = into(first, last);
  let unresolved = 0;
  const owner = kind === 'calls' && node.kind === 'function' && node.owner ? parentOfNode(sql, node) : undefined;
  if (owner?.kind === 'class' && (CONSTRUCTOR.test(node.name) || node.name === owner.name)) {
    rows = rows.concat(into(owner.id, owner.id));
  } else if (owner) {
    // A call of the method that this one overrides may land here, and so may a call on an unknown receiver.
    const through = overridden(sql, node, owner).flatMap(({ id }) => into(id, id));
    const blind = sql.tuples<Row>('SELECT source, line, 0 FROM unresolved WHERE name = ?', node.name);
    const isTelling = namesakes(sql, node.name, node.file) !== undefined;
    rows = rows.concat(
      through.map(([source, line]) => [source, line, 0]),
      isTelling ? blind : [],
    );
    unresolved = isTelling ? 0 : blind.length;
  }
  const family = languageFamily(node.file);
  const related = relatedBy(sql, rows).filter((one) => one.certain || languageFamily(one.node.file) === family);
  return { related: related.sort(byPlace), unresolved };
}

/** The methods that a call on an unknown receiver may reach. Undefined when they are too many to be a guess. */
export function namesakes(sql: Sql, name: string, from: string): CodeNode[] | undefined {
  const methods = sql.all<CodeNode>(
    `${SYMBOLS} WHERE name = @name COLLATE NOCASE AND name = @name AND kind = 'function' AND owner IS NOT NULL LIMIT ${MAX_NAMESAKES + 1}`,
    { name },
  );
  if (methods.length > MAX_NAMESAKES) return undefined;
  const reachable = methods.filter(({ file }) => languageFamily(file) === languageFamily(from));
  return reachable.sort((a, b) => (a.file === b.file ? a.line - b.line : a.file < b.file ? -1 : 1));
}

/** One for each neighbour: its first edge, and a certain one if there is any. */
export function oncePerNode(related: Related[]): Related[] {
  const seen = new Set<number>();
  return related.filter(({ node }) => !seen.has(node.id) && seen.add(node.id));
}

function overridden(sql: Sql, method: CodeNode, owner: CodeNode): CodeNode[] {
  const ancestors = new Map([[owner.id, owner]]);
  for (const ancestor of ancestors.values()) {
    if (ancestors.size > MAX_ANCESTORS || ancestor.kind !== 'class') break;
    for (const { node } of outgoing(sql, ancestor, 'extends').related) ancestors.set(node.id, node);
  }
  const bases = [...ancestors.values()].slice(1);
  return bases.flatMap((base) => childrenOf(sql, base)).filter(({ name }) => name === method.name);
}

/** The ids of a node and of all that is defined inside it. */
function within(sql: Sql, { id, line, end }: CodeNode): number[] {
  const [first, last] = idRange(fileOf(id));
  const inner = sql.column<number>(
    'SELECT id FROM symbols WHERE id > ? AND id <= ? AND line >= ? AND end <= ?',
    id,
    last,
    line,
    end,
  );
  return id % PER_FILE ? [id, ...inner] : [first, ...inner];
}

function relatedBy(sql: Sql, rows: Row[]): Related[] {
  const nodes = new Map([...new Set(rows.map(([id]) => id))].map((id) => [id, nodeById(sql, id)]));
  return rows.flatMap(([id, line, certain]) => {
    const node = nodes.get(id);
    return node ? [{ node, line, certain: certain === 1 }] : [];
  });
}

function byPlace(a: Related, b: Related): number {
  const byFile = Number(a.node.file > b.node.file) - Number(a.node.file < b.node.file);
  return Number(b.certain) - Number(a.certain) || byFile || a.line - b.line;
}
