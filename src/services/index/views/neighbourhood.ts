// Views around one file or symbol.
import type { EdgeKind, GraphEdge } from '../../../graph-ascii/graph.ts';
import type { Sql } from '../../store/sql.ts';
import { count } from '../../text/wording.ts';
import { fileOf, PER_FILE } from '../database.ts';
import { isPeripheral } from '../file-kinds.ts';
import { impactOf, type Reached } from '../graph/impact.ts';
import { type CodeNode, childrenOf, fileNode, nodeById } from '../graph/nodes.ts';
import { incoming, oncePerNode, outgoing, type Related } from '../graph/relations.ts';
import { reachLine } from '../understanding/wording.ts';
import { idOf, subjectOf, toldApart, type View, type ViewRequest, viewNodeOf } from './view.ts';

interface Neighbour {
  node: CodeNode;
  kind: EdgeKind;
  certain: boolean;
  /** The edge starts at the neighbour. */
  isSource: boolean;
}

type Side = 'above' | 'below';

export interface Link {
  other: number;
  imports: number;
  calls: number;
  extends: number;
}

/** Of each node's neighbours of one kind, only so many are followed further, as the rest will be folded. */
const FOLLOWED = 10;
const MAX_FOLLOWED = 120;

const idOfNode = (node: CodeNode) => idOf(subjectOf(node));

export function neighbourhood(sql: Sql, centre: CodeNode, { depth, kinds }: ViewRequest): View {
  const nodes = new Map([[idOfNode(centre), centre]]);
  const edges: GraphEdge[] = [];
  const queue = (['above', 'below'] as const).map((side) => ({ node: centre, side, hops: 0 }));
  for (const { node, side, hops } of queue) {
    const around = node.kind === 'file' ? aroundFile(sql, node, side, kinds) : aroundSymbol(sql, node, side);
    const members = hops === 0 && side === 'below' ? membersOf(sql, node) : [];
    const wanted = [...members, ...around].filter(({ kind }) => kinds.includes(kind));
    for (const [index, { node: other, kind, certain, isSource }] of wanted.entries()) {
      const [own, theirs] = [idOfNode(node), idOfNode(other)];
      edges.push({ from: isSource ? theirs : own, to: isSource ? own : theirs, kind, certain });
      if (nodes.has(theirs)) continue;
      nodes.set(theirs, other);
      const isLeading = index - wanted.findIndex((one) => one.kind === kind) < FOLLOWED;
      const goesOn = hops + 1 < depth && certain && isLeading && (other.kind === 'file') === (centre.kind === 'file');
      if (goesOn && queue.length < MAX_FOLLOWED) queue.push({ node: other, side, hops: hops + 1 });
    }
  }
  const blind =
    centre.kind === 'function'
      ? incoming(sql, centre, 'calls').unresolved + outgoing(sql, centre, 'calls').unresolved
      : 0;
  return viewAround(centre, [...nodes.values()], edges, blind ? `${count(blind, 'call')} unresolved` : undefined);
}

/** What a change can reach. The ways that lead to tests come first, so that folding spares them. */
export function blastRadius(sql: Sql, centre: CodeNode): View {
  const impact = impactOf(sql, [centre]);
  const isFile = centre.kind === 'file';
  const inSymbols = new Set(impact.symbols.map(({ node }) => node.file));
  const files = [...impact.files, ...impact.tests].filter(({ node }) => isFile || !inSymbols.has(node.file));
  const reached = [...(isFile ? [] : impact.symbols), ...files];
  const byId = new Map(reached.map((one) => [one.node.id, one]));
  const nextOf = ({ through }: Reached) => byId.get(isFile ? fileOf(through) * PER_FILE : through);
  const toTests = new Set(reached.filter(({ node }) => impact.tests.some((test) => test.node.file === node.file)));
  for (const one of toTests) toTests.add(nextOf(one) ?? one);

  const edges = reached.map((one): GraphEdge => {
    const kind = one.node.kind === 'file' ? 'imports' : one.node.kind === 'class' ? 'extends' : 'calls';
    return {
      from: idOfNode(one.node),
      to: idOfNode(nextOf(one)?.node ?? centre),
      kind: isFile ? 'imports' : kind,
      certain: one.certain,
    };
  });
  const ordered = reached.toSorted((a, b) => Number(toTests.has(b)) - Number(toTests.has(a)));
  const view = viewAround(centre, [centre, ...ordered.map(({ node }) => node)], edges, reachLine(impact, isFile));
  return { ...view, title: `Reach of ${view.title}` };
}

function viewAround(centre: CodeNode, nodes: CodeNode[], edges: GraphEdge[], note?: string): View {
  const owner = centre.kind === 'class' ? centre.name : centre.owner;
  const shown = toldApart(
    nodes.map((node) => viewNodeOf(node, node === centre || node.file !== centre.file ? undefined : owner)),
  );
  return {
    subject: subjectOf(centre),
    title: viewNodeOf(centre).label,
    focus: idOfNode(centre),
    nodes: shown,
    edges,
    note,
  };
}

/** The largest first. */
function membersOf(sql: Sql, node: CodeNode): Neighbour[] {
  const all = node.kind === 'function' ? [] : childrenOf(sql, node);
  // Go, Rust and C++ define methods beside their type.
  const beside =
    node.kind === 'class'
      ? childrenOf(sql, fileNode(sql, node.file) ?? node).filter(({ owner }) => owner === node.name)
      : [];
  const members = [
    ...all.filter(({ owner }) => node.kind !== 'file' || !all.some(({ name }) => name === owner)),
    ...beside,
  ];
  members.sort((a, b) => b.end - b.line - (a.end - a.line));
  return members.map((member) => ({ node: member, kind: 'contains', certain: true, isSource: false }));
}

function aroundSymbol(sql: Sql, node: CodeNode, side: Side): Neighbour[] {
  const as = (related: Related[], kind: EdgeKind, isSource: boolean) => {
    const rank = (one: Related) => Number(!one.certain) * 2 + Number(isPeripheral(one.node.file));
    return oncePerNode(related)
      .sort((a, b) => rank(a) - rank(b))
      .map((one) => ({ ...one, kind, isSource }));
  };
  if (side === 'above') {
    const bases = node.kind === 'class' ? as(outgoing(sql, node, 'extends').related, 'extends', false) : [];
    return [...bases, ...as(incoming(sql, node, 'calls').related, 'calls', true)];
  }
  if (node.kind === 'class') return as(incoming(sql, node, 'extends').related, 'extends', true);
  return as(outgoing(sql, node, 'calls').related, 'calls', false);
}

/** The closest ties first. */
function aroundFile(sql: Sql, file: CodeNode, side: Side, kinds: readonly EdgeKind[]): Neighbour[] {
  const [own, other] = side === 'above' ? ['target', 'source'] : ['source', 'target'];
  const links = sql.all<Link & { path: string }>(
    `SELECT ${other} AS other, imports, calls, extends, path FROM links JOIN files ON id = ${other}
     WHERE ${own} = ? ORDER BY imports + calls + extends DESC, path`,
    fileOf(file.id),
  );
  links.sort((a, b) => Number(isPeripheral(a.path)) - Number(isPeripheral(b.path)));
  return links.flatMap((link) => {
    const [kind, node] = [kindOf(link, kinds), nodeById(sql, link.other * PER_FILE)];
    return kind && node ? [{ node, kind, certain: true, isSource: side === 'above' }] : [];
  });
}

/** One line stands for all that joins two files. */
export function kindOf(link: Omit<Link, 'other'>, kinds: readonly EdgeKind[]): EdgeKind | undefined {
  return (['imports', 'calls', 'extends'] as const).find((kind) => link[kind] > 0 && kinds.includes(kind));
}
