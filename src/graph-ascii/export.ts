// A whole graph, with nothing folded, in the languages of two drawing programs. Labels stay text in both.
import { restricted } from './fold.ts';
import type { Graph, GraphEdge } from './graph.ts';

const DOT_HEADS = { calls: 'normal', imports: 'vee', extends: 'empty', contains: 'odot' };

export function toMermaid(given: Graph): string[] {
  const { nodes, edges, name } = numbered(given);
  // Mermaid reads quotes, entities, HTML and Markdown in a label, so all but the plainest characters are coded.
  const escaped = (label: string) => label.replace(/[^\p{L}\p{N} ./,+-]/gu, (one) => `#${one.codePointAt(0)};`) || ' ';
  const arrowOf = ({ kind, certain }: GraphEdge) => (certain ? (kind === 'extends' ? '==>' : '-->') : '-.->');
  return [
    'flowchart TD',
    ...nodes.map(({ id, label }) => `  ${name(id)}["${escaped(label)}"]`),
    ...edges.map((edge) => `  ${name(edge.from)} ${arrowOf(edge)}|${edge.kind}| ${name(edge.to)}`),
    ...(given.focus === undefined ? [] : [`  style ${name(given.focus)} stroke-width:3px`]),
  ];
}

export function toDot(given: Graph): string[] {
  const { nodes, edges, name } = numbered(given);
  const escaped = (label: string) =>
    label
      .replace(/["\\]/g, '\\$&')
      .replaceAll('&', '&amp;')
      .replace(/\p{Cc}/gu, ' ');
  const look = ({ kind, certain }: GraphEdge) =>
    `label="${kind}", arrowhead=${DOT_HEADS[kind]}${certain ? '' : ', style=dashed'}`;
  return [
    'digraph code {',
    '  node [shape=box];',
    ...nodes.map(
      ({ id, label }) => `  ${name(id)} [label="${escaped(label)}"${id === given.focus ? ', penwidth=3' : ''}];`,
    ),
    ...edges.map((edge) => `  ${name(edge.from)} -> ${name(edge.to)} [${look(edge)}];`),
    '}',
  ];
}

function numbered(given: Graph) {
  const graph = restricted(given);
  const numbers = new Map(graph.nodes.map(({ id }, index) => [id, index]));
  return { ...graph, name: (id: string) => `n${numbers.get(id)}` };
}
