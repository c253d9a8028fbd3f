// The things that facts name, as a graph to draw.
import type { Graph, GraphEdge, GraphNode } from '../../graph-ascii/graph.ts';
import { keyOf, wordsIn } from './language/terms.ts';
import { entityTerm, type Row, type Shelf } from './shelf.ts';

export interface EntityNode extends GraphNode {
  /** The sentences that name it. */
  facts: Pick<Row, 'id' | 'kind' | 'text'>[];
}

export const ENTITY_LEGEND = "An arrow leads from a fact's subject. A hollow one is from the project's files.";

const LATEST = 80;
const PER_ENTITY = 40;
const HOPS = 2;
const MAX_ROWS = 300;

/** The neighbourhood of one thing, by any of its names; or else the latest facts. */
export function entityGraph(shelf: Shelf, resolve: (key: string) => string, name?: string): Graph<EntityNode> {
  const focus = name === undefined ? undefined : resolve(keyOf(wordsIn(name).filter((word) => !word.isFunction)));
  const rows =
    focus === undefined
      ? [...shelf.current('fact', LATEST), ...shelf.current('scanned', LATEST)]
      : around(shelf, focus, resolve);

  const nodes = new Map<string, EntityNode>();
  const edges: GraphEdge[] = [];
  const subjects = new Set<string>();
  for (const { id, kind, text, entities } of rows.sort((a, b) => a.id - b.id)) {
    const named = new Map(entities.map(({ key, name }) => [resolve(key), name]));
    const [subject = '', ...objects] = named.keys();
    subjects.add(subject);
    for (const [key, label] of named) {
      const node = nodes.get(key) ?? { id: key, label, kind: kind === 'fact' ? 'class' : 'file', facts: [] };
      node.facts.unshift({ id, kind, text });
      nodes.set(key, node);
    }
    for (const to of objects)
      edges.push({ from: subject, to, kind: kind === 'fact' ? 'calls' : 'imports', certain: true });
  }
  const weight = ({ facts }: EntityNode) => facts.reduce((sum, { kind }) => sum + (kind === 'fact' ? 1 : 0.2), 0);
  // A plain word that one fact mentions joins nothing, and would crowd out what does.
  const isWorthABox = ({ id, label, facts }: EntityNode) =>
    id === focus || subjects.has(id) || facts.length > 1 || facts[0]?.kind !== 'fact' || !/^[a-z ]+$/.test(label);
  const kept = [...nodes.values()].filter(isWorthABox).sort((a, b) => weight(b) - weight(a));
  const ids = new Set(kept.map(({ id }) => id));
  return { nodes: kept, edges: edges.filter(({ to }) => ids.has(to)), focus: nodes.size ? focus : undefined };
}

function around(shelf: Shelf, focus: string, resolve: (key: string) => string): Row[] {
  const rows = new Map<number, Row>();
  const seen = new Set<string>();
  let keys = [focus];
  for (let hop = 0; hop < HOPS; hop++) {
    for (const key of keys) {
      seen.add(key);
      for (const id of rows.size < MAX_ROWS ? shelf.holding('facts', entityTerm(key), PER_ENTITY) : []) {
        const row = shelf.get(id);
        if (row && shelf.valueAt(row)?.id === id) rows.set(id, row);
      }
    }
    const named = [...rows.values()].flatMap(({ entities }) => entities.flatMap(({ key }) => [key, resolve(key)]));
    keys = [...new Set(named)].filter((key) => !seen.has(key));
  }
  return [...rows.values()];
}
