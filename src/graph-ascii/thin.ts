// Shows less: of a tangle of edges, those that hold the graph together and then the heaviest that add something.
import { flowOrder } from './flow-order.ts';
import { type Graph, type GraphEdge, groupBy, lowerOf, upperOf } from './graph.ts';

/** So few extra edges never make a tangle, and are all drawn. */
const HARMLESS_EXTRAS = 3;
/** An edge is a main one when it has this share of the weight of the heaviest at either of its ends. */
const MAIN_SHARE = 0.4;
/** A longer way stands for an edge only if all of it has this share of that edge's weight. */
const DETOUR_SHARE = 0.25;

const weightOf = ({ weight = 1 }: GraphEdge) => weight;

/** `spare` is how many edges may be drawn beyond those needed to join the nodes, for each node. */
export function thin(graph: Graph, spare: number): Graph {
  const { focus, nodes } = graph;
  const isOwn = ({ from, to }: GraphEdge) => from === focus || to === focus;
  const backbone = backboneOf(graph);
  // Containment says least about two nodes that have another edge too.
  const standing = (edge: GraphEdge) =>
    Number(isOwn(edge)) * 8 +
    Number(edge.certain) * 4 +
    Number(edge.kind !== 'contains') * 2 +
    Number(backbone.has(edge));
  const ranked = graph.edges.toSorted((a, b) => standing(b) - standing(a) || weightOf(b) - weightOf(a));

  const partOf = new Map(nodes.map(({ id }) => [id, id]));
  const rootOf = (id: string): string => (partOf.get(id) === id ? id : rootOf(partOf.get(id) as string));
  const kept = new Set<GraphEdge>();
  for (const edge of ranked) {
    const [a, b] = [rootOf(edge.from), rootOf(edge.to)];
    if (a !== b || edge.from === edge.to) kept.add(edge);
    partOf.set(a, b);
  }

  const extras = ranked.filter((edge) => !kept.has(edge));
  const isHarmless = spare > 0 && extras.length <= HARMLESS_EXTRAS;
  const telling = extras.filter((edge) => isOwn(edge) || backbone.has(edge)).slice(0, Math.floor(spare * nodes.length));
  for (const edge of isHarmless ? extras : telling) kept.add(edge);
  return { ...graph, edges: graph.edges.filter((edge) => kept.has(edge)) };
}

/** The main edges that follow the flow, without those that a longer way through the others implies. */
function backboneOf(graph: Graph): Set<GraphEdge> {
  const order = flowOrder(graph);
  const position = new Map(order.map((id, index) => [id, index]));
  const isForward = (edge: GraphEdge) => (position.get(upperOf(edge)) ?? 0) < (position.get(lowerOf(edge)) ?? 0);
  const mainAt = (end: (edge: GraphEdge) => string) =>
    [...groupBy(graph.edges, end).values()].flatMap((edges) => {
      const heaviest = Math.max(...edges.map(weightOf));
      return edges.filter((edge) => isForward(edge) && weightOf(edge) >= heaviest * MAIN_SHARE);
    });
  const down = groupBy(new Set([...mainAt(upperOf), ...mainAt(lowerOf)]), upperOf);

  const backbone = new Set<GraphEdge>();
  /** For each node, the weight of the weakest edge on its best way to each node below it. */
  const ways = new Map<string, Map<string, number>>();
  for (const id of order.toReversed()) {
    const edges = down.get(id) ?? [];
    const own = new Map<string, number>();
    const offer = (to: string, weight: number) => own.set(to, Math.max(own.get(to) ?? 0, weight));
    for (const edge of edges) {
      for (const [to, weakest] of ways.get(lowerOf(edge)) ?? []) offer(to, Math.min(weakest, weightOf(edge)));
    }
    for (const edge of edges) if ((own.get(lowerOf(edge)) ?? 0) < weightOf(edge) * DETOUR_SHARE) backbone.add(edge);
    for (const edge of edges) offer(lowerOf(edge), weightOf(edge));
    ways.set(id, own);
  }
  return backbone;
}
