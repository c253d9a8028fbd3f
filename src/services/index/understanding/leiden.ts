// The Leiden algorithm (Traag, Waltman and van Eck, 2019), maximising modularity. It makes no random choice, so one
// graph always gives one result.

export type WeightedEdge = [a: number, b: number, weight: number];

interface Graph {
  /** Without self-loops, which moving a node never changes. */
  neighbours: Map<number, number>[];
  degrees: number[];
  /** Twice the weight of all edges. */
  total: number;
}

/** Each further run starts from the last one's result. */
const RUNS = 3;
const MIN_GAIN = 1e-9;

/** Each node's community, numbered from 0. Every community is connected. */
export function leiden(size: number, edges: WeightedEdge[]): number[] {
  const graph = graphOf(size, edges);
  let communities = graph.degrees.map((_, node) => node);
  for (let run = 0; run < RUNS && graph.total > 0; run++) communities = improve(graph, communities);
  return connectedParts(graph, communities);
}

function graphOf(size: number, edges: WeightedEdge[]): Graph {
  const graph: Graph = {
    neighbours: Array.from({ length: size }, () => new Map()),
    degrees: Array(size).fill(0),
    total: 0,
  };
  for (const [a, b, weight] of edges) {
    for (const [from, to] of [
      [a, b],
      [b, a],
    ] as const) {
      if (from !== to) add(graph.neighbours[from] as Map<number, number>, to, weight);
      graph.degrees[from] = at(graph.degrees, from) + weight;
      graph.total += weight;
    }
  }
  return graph;
}

function improve(graph: Graph, start: number[]): number[] {
  const communities = renumbered(moveNodes(graph, start));
  const parts = renumbered(refine(graph, communities));
  const count = parts.reduce((most, part) => Math.max(most, part + 1), 0);
  if (count === parts.length) return communities;

  // Each part becomes one node, which starts in the community that the part came from.
  const edges: WeightedEdge[] = [];
  const [degrees, homes] = [Array(count).fill(0), Array(count).fill(0)];
  for (const [node, part] of parts.entries()) {
    degrees[part] += at(graph.degrees, node);
    homes[part] = at(communities, node);
    for (const [other, weight] of graph.neighbours[node] ?? [])
      if (node < other) edges.push([part, at(parts, other), weight]);
  }
  const coarse = improve({ ...graphOf(count, edges), degrees, total: graph.total }, homes);
  return parts.map((part) => at(coarse, part));
}

/** Moves single nodes to the neighbouring community that gains most, until none gains. */
function moveNodes(graph: Graph, start: number[]): number[] {
  const communities = [...start];
  const totals = totalsOf(graph, communities);
  const queue = new Set(communities.keys());
  for (const node of queue) {
    queue.delete(node);
    const [own, degree] = [at(communities, node), at(graph.degrees, node)];
    add(totals, own, -degree);
    const best = bestFor(graph, node, linksOf(graph, node, communities), totals, own);
    add(totals, best, degree);
    if (best === own) continue;
    communities[node] = best;
    for (const other of graph.neighbours[node]?.keys() ?? []) if (communities[other] !== best) queue.add(other);
  }
  return communities;
}

/** Splits each community into parts that hang together, by merging lone nodes into the parts beside them. */
function refine(graph: Graph, communities: number[]): number[] {
  const parts = communities.map((_, node) => node);
  const totals = totalsOf(graph, parts);
  const joined = new Set<number>();
  for (const [node, community] of communities.entries()) {
    if (joined.has(node)) continue;
    const links = linksOf(graph, node, parts, (other) => communities[other] === community);
    add(totals, node, -at(graph.degrees, node));
    const best = bestFor(graph, node, links, totals, node);
    add(totals, best, at(graph.degrees, node));
    parts[node] = best;
    if (best !== node) joined.add(best).add(node);
  }
  return parts;
}

function bestFor(
  graph: Graph,
  node: number,
  links: Map<number, number>,
  totals: Map<number, number>,
  own: number,
): number {
  const gain = (group: number) =>
    (links.get(group) ?? 0) - (at(graph.degrees, node) * (totals.get(group) ?? 0)) / graph.total;
  return [...links.keys()].reduce((best, group) => (gain(group) > gain(best) + MIN_GAIN ? group : best), own);
}

/** The weight from a node to each group around it. */
function linksOf(graph: Graph, node: number, groups: number[], counts = (_: number) => true): Map<number, number> {
  const links = new Map<number, number>();
  for (const [other, weight] of graph.neighbours[node] ?? []) if (counts(other)) add(links, at(groups, other), weight);
  return links;
}

function totalsOf(graph: Graph, groups: number[]): Map<number, number> {
  const totals = new Map<number, number>();
  for (const [node, group] of groups.entries()) add(totals, group, at(graph.degrees, node));
  return totals;
}

function connectedParts(graph: Graph, communities: number[]): number[] {
  const parts: number[] = Array(communities.length).fill(-1);
  for (const first of communities.keys()) {
    const reached = new Set(parts[first] === -1 ? [first] : []);
    for (const node of reached) {
      parts[node] = first;
      for (const other of graph.neighbours[node]?.keys() ?? [])
        if (communities[other] === communities[node]) reached.add(other);
    }
  }
  return renumbered(parts);
}

function renumbered(groups: number[]): number[] {
  const numbers = new Map([...new Set(groups)].map((group, index) => [group, index]));
  return groups.map((group) => numbers.get(group) as number);
}

function add(sums: Map<number, number>, key: number, amount: number): void {
  sums.set(key, (sums.get(key) ?? 0) + amount);
}

function at(values: number[], index: number): number {
  return values[index] as number;
}
