// What goes into a drawing, and what comes out.

export const EDGE_KINDS = ['calls', 'imports', 'extends', 'contains'] as const;
export type EdgeKind = (typeof EDGE_KINDS)[number];

/** `more` stands for nodes that were folded away. */
export type NodeKind = 'community' | 'folder' | 'file' | 'class' | 'function' | 'variable' | 'test' | 'more';

export interface GraphNode {
  id: string;
  label: string;
  kind: NodeKind;
}

export interface GraphEdge {
  from: string;
  to: string;
  kind: EdgeKind;
  certain: boolean;
  /** Where not all edges can be shown, the heavier are. */
  weight?: number;
}

export interface Graph<Node extends GraphNode = GraphNode> {
  /** The most important first. */
  nodes: Node[];
  edges: GraphEdge[];
  /** The node whose neighbourhood this is. */
  focus?: string;
}

export interface Cell {
  /** Empty for the second half of a wide character. */
  text: string;
  role: 'space' | 'label' | 'border' | 'edge';
  /** The node that it belongs to. */
  node?: GraphNode;
  /** The edges that run through it. */
  edges?: GraphEdge[];
}

export interface Place {
  node: GraphNode;
  x: number;
  y: number;
  width: number;
  height: number;
}

export interface Picture {
  rows: Cell[][];
  /** In the compact form, a node may have several. */
  places: Place[];
  /** The edges that are drawn. */
  edges: GraphEdge[];
  /** Crossings, and rows that had to be broken. */
  clutter: number;
}

/** A base class stands above its heirs. Every other edge points down, unless it closes a cycle. */
export function upperOf(edge: GraphEdge): string {
  return edge.kind === 'extends' ? edge.to : edge.from;
}

export function lowerOf(edge: GraphEdge): string {
  return edge.kind === 'extends' ? edge.from : edge.to;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const group = groups.get(keyOf(item));
    if (group) group.push(item);
    else groups.set(keyOf(item), [item]);
  }
  return groups;
}
