// Bundles edges. Edges of one kind that share an end, and lie on one side of it, are drawn as one branching line.
// As a net has only one hub, any path along it from a spoke to the hub is a real edge.
import { type GraphEdge, type GraphNode, groupBy } from '../graph.ts';

export interface Net {
  edges: GraphEdge[];
  hub: string;
  /** The nodes at which it has a head. */
  heads: Set<string>;
}

/** A node's box, or the place where a net passes through a row. */
export interface Item {
  node?: GraphNode;
  layer: number;
  width: number;
  x: number;
  top: Pin[];
  bottom: Pin[];
}

/** Where a net meets an item. */
export interface Pin {
  item: Item;
  link: Link;
  x: number;
}

/** The part of a net between two neighbouring rows. */
export interface Link {
  net: Net;
  above: Pin[];
  below: Pin[];
  /** The edges that use it. */
  edges: GraphEdge[];
}

/** An edge, with the one that runs the other way if there is one. */
type Strand = [GraphEdge, GraphEdge?];

export function netsOf(edges: GraphEdge[], layerOf: (id: string) => number): Net[] {
  const pairs = groupBy(edges, ({ from, to, kind, certain }) => JSON.stringify([[from, to].sort(), kind, certain]));
  const left = new Set([...pairs.values()] as Strand[]);
  const keyAt = (hub: string, [edge, back]: Strand) => {
    const isAbove = layerOf(hub) < layerOf(edge.from === hub ? edge.to : edge.from);
    return JSON.stringify([hub, isAbove, back ? 'both' : edge.from === hub, edge.kind, edge.certain]);
  };
  const ends = [...left].flatMap((strand) => [strand[0].from, strand[0].to].map((hub) => ({ hub, strand })));
  const offers = [...groupBy(ends, ({ hub, strand }) => keyAt(hub, strand)).values()];

  const nets: Net[] = [];
  while (left.size) {
    const open = offers.map((offer) => offer.filter(({ strand }) => left.has(strand)));
    const largest = open.reduce((best, offer) => (offer.length > best.length ? offer : best));
    for (const { strand } of largest) left.delete(strand);
    const bundled = largest.flatMap(({ strand }) => strand.flatMap((edge) => edge ?? []));
    nets.push({ edges: bundled, hub: largest[0]?.hub ?? '', heads: new Set(bundled.map(({ to }) => to)) });
  }
  return nets;
}

/** Joins a net's nodes row by row, adding an item to each row that it passes. Gives its links, by the row above each. */
export function thread(net: Net, boxes: Map<string, Item>, layers: Item[][]): Map<number, Link> {
  const boxOf = (id: string) => boxes.get(id) as Item;
  const spokeOf = ({ from, to }: GraphEdge) => boxOf(from === net.hub ? to : from);
  const spokes = [...new Set(net.edges.map(spokeOf))];
  const links = new Map<number, Link>();
  let trunk: Item | undefined = boxOf(net.hub);
  const step = Math.sign((spokes[0]?.layer ?? 0) - trunk.layer);
  while (trunk) {
    const layer: number = trunk.layer + step;
    const isBeyond = (spoke: Item) => (spoke.layer - layer) * step > 0;
    const passage: Item | undefined = spokes.some(isBeyond)
      ? { layer, width: 1, x: 0, top: [], bottom: [] }
      : undefined;
    if (passage) layers[layer]?.push(passage);
    const edges = net.edges.filter((edge) => spokeOf(edge).layer === layer || isBeyond(spokeOf(edge)));
    const link: Link = { net, above: [], below: [], edges };
    for (const item of [trunk, ...spokes.filter((spoke) => spoke.layer === layer), ...(passage ? [passage] : [])]) {
      const pin = { item, link, x: 0 };
      const isAbove = (item === trunk) === step > 0;
      (isAbove ? link.above : link.below).push(pin);
      (isAbove ? item.bottom : item.top).push(pin);
    }
    links.set(Math.min(layer, trunk.layer), link);
    trunk = passage;
  }
  return links;
}
