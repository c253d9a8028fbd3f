import { type Graph, type GraphEdge, groupBy, lowerOf, upperOf } from './graph.ts';

/** An order in which few and light edges point backwards (Eades, Lin and Smyth, 1993). */
export function flowOrder({ nodes, edges, focus }: Graph): string[] {
  const left = new Set(nodes.map(({ id }) => id));
  const [down, up] = [groupBy(edges, upperOf), groupBy(edges, lowerOf)];
  const weightOf = (list: GraphEdge[] = []) =>
    list.reduce((sum, { from, to, weight = 1 }) => {
      const importance = from === focus || to === focus ? 1000 : 1;
      return from !== to && left.has(from) && left.has(to) ? sum + importance * Math.max(1, weight) : sum;
    }, 0);
  const [first, last]: [string[], string[]] = [[], []];
  while (left.size) {
    const flows = [...left].map((id) => ({ id, out: weightOf(down.get(id)), into: weightOf(up.get(id)) }));
    const sinks = flows.filter(({ out }) => out === 0);
    const sources = flows.filter(({ into }) => into === 0);
    const strongest = flows.toSorted((a, b) => b.out - b.into - (a.out - a.into)).slice(0, 1);
    const taken = (sinks.length ? sinks : sources.length ? sources : strongest).map(({ id }) => id);
    if (sinks.length) last.unshift(...taken);
    else first.push(...taken);
    for (const id of taken) left.delete(id);
  }
  return [...first, ...last];
}
