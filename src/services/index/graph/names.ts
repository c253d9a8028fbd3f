// How the graph's nodes are named in answers.
import type { CodeNode } from './nodes.ts';

export function qualifiedName({ owner, name }: { owner?: string | null; name: string }): string {
  return owner ? `${owner}.${name}` : name;
}

/** Such as `src/cart.ts:12 Cart.total`. `line` is a place in the node other than its start. */
export function placeOf(node: CodeNode, line = node.line): string {
  return node.kind === 'file' ? `${node.file}:${line}` : `${node.file}:${line} ${qualifiedName(node)}`;
}
