// Puts nodes into rows, so that edges point one way where they can and no row is too wide.
import { flowOrder } from '../flow-order.ts';
import { type Graph, type GraphNode, groupBy } from '../graph.ts';

/** The space between two things in a row. */
export const GAP = 1;

/** For each rank, the rows that it is broken into. `room` is the width that the boxes of one row may take. */
export function layersOf(graph: Graph, widthOf: (node: GraphNode) => number, room: number): GraphNode[][][] {
  const edges = graph.edges.filter(({ from, to }) => from !== to);
  const order = flowOrder(graph);
  const position = new Map(order.map((id, index) => [id, index]));
  const pairs = edges.map(
    ({ from, to }) => [from, to].sort((a, b) => (position.get(a) ?? 0) - (position.get(b) ?? 0)) as [string, string],
  );
  const [below, above] = [groupBy(pairs, ([upper]) => upper), groupBy(pairs, ([, lower]) => lower)];

  const depth = new Map<string, number>();
  const depthOf = (id: string) => depth.get(id) ?? 0;
  for (const id of order) depth.set(id, Math.max(-1, ...(above.get(id) ?? []).map(([upper]) => depthOf(upper))) + 1);
  // A node that has more edges below than above shortens them by sinking.
  for (const id of order.toReversed()) {
    const lowers = (below.get(id) ?? []).map(([, lower]) => depthOf(lower));
    if (lowers.length > (above.get(id)?.length ?? 0)) depth.set(id, Math.min(...lowers) - 1);
  }

  const isAlone = ({ id }: GraphNode) => !below.has(id) && !above.has(id);
  const ranks = groupBy(graph.nodes, (node) => (isAlone(node) ? graph.nodes.length : depthOf(node.id)));
  const focusDepth = graph.focus === undefined ? -1 : depthOf(graph.focus);
  return [...ranks]
    .sort(([a], [b]) => a - b)
    .map(([rank, nodes]) => {
      // When a row wraps, the nodes that lead on are best in the part nearest to where they lead.
      const isAbove = rank < focusDepth;
      const leadsOn = ({ id }: GraphNode) => Number((isAbove ? above : below).has(id));
      const parts = wrapped(
        nodes.toSorted((a, b) => leadsOn(a) - leadsOn(b)),
        widthOf,
        room,
      );
      return isAbove ? parts.reverse() : parts;
    });
}

/** Rows of about equal width. */
function wrapped(nodes: GraphNode[], widthOf: (node: GraphNode) => number, room: number): GraphNode[][] {
  const fill = (limit: number) => {
    const rows: GraphNode[][] = [];
    let used = Number.POSITIVE_INFINITY;
    for (const node of nodes) {
      used += GAP + widthOf(node);
      if (used > limit) {
        rows.push([]);
        used = widthOf(node);
      }
      rows.at(-1)?.push(node);
    }
    return rows;
  };
  const fewest = fill(room).length;
  let limit = room;
  while (fewest > 1 && limit > 1 && fill(limit - 1).length === fewest) limit--;
  return fill(limit);
}
