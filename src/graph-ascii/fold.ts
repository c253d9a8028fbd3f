// Shows less: a crowd of nodes becomes its leading members and one "+14 more" node.
import { type Graph, type GraphEdge, type GraphNode, groupBy, lowerOf, upperOf } from './graph.ts';

/** How many times each fold has been opened, by its id. */
export type Opened = ReadonlyMap<string, number>;

type Sides = Record<'above' | 'below', Map<string, GraphEdge[]>>;

const REVEALED_AT_ONCE = 12;
const ALL_FOLDED = 'more';
/** Away from the focus, crowds are folded at this share of the limit. */
const FAR_SHARE = 0.4;

const sidesByGraph = new WeakMap<Graph, Sides>();

/** `limit` is the largest crowd that is left whole. */
export function fold(graph: Graph, limit: number, opened: Opened): Graph {
  const roomIn = (id: string, usual: number) => usual + (opened.get(id) ?? 0) * REVEALED_AT_ONCE;
  if (graph.focus === undefined) {
    const [nodes, more] = split(graph.nodes, roomIn(ALL_FOLDED, limit), ALL_FOLDED);
    return restricted({ nodes: [...nodes, ...more], edges: graph.edges });
  }

  const sides = sidesOf(graph);
  const kept = new Set([graph.focus]);
  const folds: GraphNode[] = [];
  const foldEdges: GraphEdge[] = [];
  const queue = (['above', 'below'] as const).map((side) => ({ id: graph.focus as string, side, isNear: true }));
  for (const { id, side, isNear } of queue) {
    const otherEnd = side === 'above' ? upperOf : lowerOf;
    const onward = (sides[side].get(id) ?? []).filter((edge) => !kept.has(otherEnd(edge)));
    const crowds = groupBy(onward, ({ kind }) => kind);
    for (const [kind, crowd] of crowds) {
      const foldId = `more ${side} ${kind} ${id}`;
      const usual = Math.max(2, Math.round((isNear ? limit : limit * FAR_SHARE) / Math.sqrt(crowds.size)));
      const [shown, [more]] = split(crowd, roomIn(foldId, usual), foldId);
      for (const other of shown.map(otherEnd).filter((one) => !kept.has(one))) {
        kept.add(other);
        queue.push({ id: other, side, isNear: false });
      }
      const hidden = crowd.slice(shown.length);
      if (!more || !hidden[0]) continue;
      folds.push(more);
      const ends = hidden[0].from === id ? { from: id, to: more.id } : { from: more.id, to: id };
      foldEdges.push({ ...ends, kind, certain: hidden.some(({ certain }) => certain) });
    }
  }
  const nodes = [...graph.nodes.filter(({ id }) => kept.has(id)), ...folds];
  return restricted({ nodes, edges: [...graph.edges, ...foldEdges], focus: graph.focus });
}

/** Each node's edges, in the order of their other ends. Kept, as a drawing folds one graph many times. */
function sidesOf(graph: Graph): Sides {
  const known = sidesByGraph.get(graph);
  if (known) return known;
  const order = new Map(graph.nodes.map((node, index) => [node.id, index]));
  const side = (ownEnd: typeof upperOf, otherEnd: typeof upperOf) => {
    const placed = graph.edges.map((edge) => ({ edge, place: order.get(otherEnd(edge)) ?? 0 }));
    const sorted = placed.sort((a, b) => a.place - b.place).map(({ edge }) => edge);
    return groupBy(sorted, ownEnd);
  };
  const sides = { above: side(lowerOf, upperOf), below: side(upperOf, lowerOf) };
  sidesByGraph.set(graph, sides);
  return sides;
}

/** A fold takes a place itself, so it never stands for just one. */
function split<Item>(crowd: Item[], room: number, id: string): [shown: Item[], more: GraphNode[]] {
  if (crowd.length <= room) return [crowd, []];
  return [crowd.slice(0, room - 1), [{ id, kind: 'more', label: `+${crowd.length - room + 1} more` }]];
}

/** Without repeated nodes, repeated edges, or edges to nodes that are not there. */
export function restricted({ nodes, edges, focus }: Graph): Graph {
  const byId = groupBy(nodes, ({ id }) => id);
  const joined = edges.filter(({ from, to }) => byId.has(from) && byId.has(to));
  const same = groupBy(joined, ({ from, to, kind }) => `${kind}\0${from}\0${to}`);
  return {
    nodes: [...byId.values()].flatMap((group) => group.slice(0, 1)),
    edges: [...same.values()].flatMap((group) => group.find(({ certain }) => certain) ?? group.slice(0, 1)),
    focus: focus !== undefined && byId.has(focus) ? focus : undefined,
  };
}
