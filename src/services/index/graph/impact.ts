// What a change to some files or definitions can reach.
import { baseName } from '../../files/paths.ts';
import type { Sql } from '../../store/sql.ts';
import { fileOf, idRange, PER_FILE } from '../database.ts';
import { isTest } from '../file-kinds.ts';
import { type CodeNode, childrenOf, nodeById, symbolsIn } from './nodes.ts';
import { incoming, oncePerNode } from './relations.ts';

export interface Reached {
  node: CodeNode;
  hops: number;
  certain: boolean;
  /** The id of the node through which it was reached. */
  through: number;
}

export interface Impact {
  /** Callers and heirs, the nearest first. */
  symbols: Reached[];
  /** The files that are no tests, and then those that are; each the nearest first. */
  files: Reached[];
  tests: Reached[];
  unresolved: number;
  /** False when there were too many symbols to follow them all. */
  complete: boolean;
}

export const IMPACT_HOPS = 4;
const MAX_SYMBOLS = 1000;

export function impactOf(sql: Sql, changed: CodeNode[], maxHops = IMPACT_HOPS): Impact {
  const seeds = changed.flatMap((node) =>
    node.kind === 'file' ? symbolsIn(sql, node) : [node, ...membersOf(sql, node)],
  );
  const { reached, unresolved, complete } = callersOf(sql, seeds, maxHops);
  const own = new Set(changed.map(({ file }) => file));
  const files = new Map<string, Reached>();
  const dependents = dependentsOf(sql, changed, maxHops);
  for (const one of [...dependents, ...reached].sort(
    (a, b) => a.hops - b.hops || Number(b.certain) - Number(a.certain),
  )) {
    const node = !own.has(one.node.file) && !files.has(one.node.file) && nodeById(sql, fileOf(one.node.id) * PER_FILE);
    if (node) files.set(node.file, { ...one, node });
  }
  for (const test of changed.flatMap((node) => (node.kind === 'file' ? testsNamedAfter(sql, node) : []))) {
    if (!files.has(test.node.file)) files.set(test.node.file, test);
  }
  const all = [...files.values()].sort((a, b) => a.hops - b.hops || (a.node.file < b.node.file ? -1 : 1));
  return {
    symbols: reached.filter(({ node }) => node.kind !== 'file'),
    files: all.filter(({ node }) => !isTest(node.file)),
    tests: all.filter(({ node }) => isTest(node.file)),
    unresolved,
    complete,
  };
}

function membersOf(sql: Sql, node: CodeNode): CodeNode[] {
  return node.kind === 'class' ? childrenOf(sql, node) : [];
}

/** Follows calls and inheritance backwards. A guess is listed, but is not followed further. */
function callersOf(sql: Sql, seeds: CodeNode[], maxHops: number) {
  const seen = new Set(seeds.map(({ id }) => id));
  const queue: Reached[] = seeds.map((node) => ({ node, hops: 0, certain: true, through: node.id }));
  let unresolved = 0;
  let complete = true;
  for (const { node, hops, certain } of queue) {
    if (hops >= maxHops || !certain || node.kind === 'file') continue;
    complete = hops === 0 || queue.length - seeds.length < MAX_SYMBOLS;
    if (!complete) break;
    const calls = incoming(sql, node, 'calls');
    const heirs = node.kind === 'class' ? incoming(sql, node, 'extends').related : [];
    if (hops === 0) unresolved += calls.unresolved;
    for (const one of oncePerNode([...heirs, ...calls.related]).filter((caller) => !seen.has(caller.node.id))) {
      seen.add(one.node.id);
      queue.push({ node: one.node, hops: hops + 1, certain: one.certain, through: node.id });
    }
  }
  return { reached: queue.slice(seeds.length), unresolved, complete };
}

/** The files that import what changed; and for a whole file, those that depend on them in turn. */
function dependentsOf(sql: Sql, changed: CodeNode[], maxHops: number): Reached[] {
  const importers = changed
    .filter(({ kind }) => kind !== 'file')
    .flatMap((symbol) =>
      incoming(sql, symbol, 'imports').related.map(({ node }) => ({
        node,
        hops: 1,
        certain: true,
        through: symbol.id,
      })),
    );
  const queue = changed
    .filter(({ kind }) => kind === 'file')
    .map((node) => ({ node, hops: 0, certain: true, through: node.id }));
  const seen = new Set(queue.map(({ node }) => fileOf(node.id)));
  for (const { node, hops } of queue) {
    // Imports are linked straight to their definitions, so a file that only passes names on adds nothing.
    if (hops >= maxHops || (hops > 0 && onlyPassesOn(sql, node))) continue;
    for (const source of sql.column<number>('SELECT source FROM links WHERE target = ?', fileOf(node.id))) {
      const dependent = !seen.has(source) && nodeById(sql, source * PER_FILE);
      seen.add(source);
      if (dependent) queue.push({ node: dependent, hops: hops + 1, certain: true, through: node.id });
    }
  }
  return [...importers, ...queue];
}

function onlyPassesOn(sql: Sql, { id, file }: CodeNode): boolean {
  const isFront = /^(index|mod|lib|__init__|internal)\./.test(baseName(file));
  return (
    isFront && !sql.one("SELECT 1 FROM symbols WHERE id BETWEEN ? AND ? AND name != '__all__'", ...idRange(fileOf(id)))
  );
}

/** A test may reach its subject in a way that no edge shows, as through a command. */
function testsNamedAfter(sql: Sql, subject: CodeNode): Reached[] {
  const stemOf = (file: string) => baseName(file).replace(/\.\w+$/, '');
  const stem = stemOf(subject.file);
  if (/^(index|mod|lib|main|base|utils?|__init__)$/.test(stem)) return [];
  const names = [
    `test_${stem}`,
    `${stem}_test`,
    `${stem}.test`,
    `${stem}.spec`,
    `${stem}_spec`,
    `${stem}Test`,
    `${stem}Tests`,
  ];
  const likely = sql.tuples<[number, string]>(
    'SELECT id, path FROM files WHERE language IS NOT NULL AND instr(path, ?)',
    stem,
  );
  return likely
    .filter(([, path]) => names.includes(stemOf(path)))
    .flatMap(([id]) => nodeById(sql, id * PER_FILE) ?? [])
    .map((node) => ({ node, hops: 1, certain: false, through: subject.id }));
}
