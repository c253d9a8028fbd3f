// The narrow form: one node to a row, as a tree. What leads to the focus grows upwards from it, and the rest downwards.
import { arrow, DOWN, lineGlyph, RIGHT, type Style, signGlyph, UP } from './glyphs.ts';
import { type Graph, type GraphEdge, type GraphNode, groupBy, lowerOf, type Picture, upperOf } from './graph.ts';
import { labelCells, Sheet } from './sheet.ts';

interface Row {
  node: GraphNode;
  edge?: GraphEdge;
  /** For each level down to its own, whether the trunk goes on past this row. */
  trunks: boolean[];
  /** The side on which its parent is. */
  toward: typeof UP | typeof DOWN;
}

const INDENT = 4;
/** Branches end where labels would get less room than this. Around a focus, the depth was asked for. */
const MIN_LABEL = { focused: 8, whole: 22 };
const TRUNK = { kind: 'calls', certain: true } as const;

export function drawCompact(graph: Graph, width: number, style: Style): Picture {
  const room = width - MIN_LABEL[graph.focus === undefined ? 'whole' : 'focused'];
  const rows = rowsOf(graph, Math.max(1, Math.floor(room / INDENT)));
  const loops = graph.edges.filter(({ from, to }) => from === to);
  const sheet = new Sheet();
  const places = rows.map(({ node, edge, trunks, toward }, y) => {
    for (const [level, goesOn] of trunks.slice(0, -1).entries()) {
      if (goesOn) sheet.put(level * INDENT, y, { text: lineGlyph(style, TRUNK, UP | DOWN), role: 'edge' });
    }
    const x = trunks.length * INDENT;
    if (edge) {
      const corner = lineGlyph(style, TRUNK, (trunks.at(-1) ? UP | DOWN : toward) | RIGHT);
      sheet.write(x - INDENT, y, corner + arrow(style, edge, edge.to === node.id ? 'right' : 'left'), {
        role: 'edge',
        edges: [edge],
      });
    }
    const marks = loops.some(({ from }) => from === node.id) ? [' ', signGlyph(style, 'loop')] : [];
    const isFocus = node.id === graph.focus && !edge;
    const name = labelCells(node.label, width - x - marks.length - (isFocus ? 2 : 0), style);
    const texts = [...(isFocus ? ['[', ...name, ']'] : name), ...marks];
    sheet.label(x, y, texts, node);
    return { node, x, y, width: texts.length, height: 1 };
  });
  const shownLoops = loops.filter(({ from }) => places.some(({ node }) => node.id === from));
  const edges = [...new Set(rows.flatMap(({ edge }) => edge ?? [])), ...shownLoops];
  return { rows: sheet.rows, places, edges, clutter: 0 };
}

function rowsOf({ nodes, edges, focus }: Graph, maxDepth: number): Row[] {
  const order = new Map(nodes.map((node, index) => [node.id, index]));
  const between = edges.filter(({ from, to }) => from !== to);
  const [above, below] = [groupBy(between, lowerOf), groupBy(between, upperOf)];
  /** Each node's branches are listed once, at its shallowest place. */
  const listed = new Set<string>();

  function branches(id: string, toward: Row['toward'], trunks: boolean[]): Row[] {
    const otherEnd = toward === DOWN ? upperOf : lowerOf;
    const at = (edge: GraphEdge) => order.get(otherEnd(edge)) ?? 0;
    const onward = [...groupBy((toward === DOWN ? above : below).get(id) ?? [], ({ kind }) => kind).values()];
    const sorted = trunks.length < maxDepth ? onward.flatMap((crowd) => crowd.toSorted((a, b) => at(a) - at(b))) : [];
    const fresh = sorted.map(
      (edge) => trunks.length + 1 < maxDepth && !listed.has(otherEnd(edge)) && listed.add(otherEnd(edge)),
    );
    return sorted.flatMap((edge, index) => {
      const row = { node: nodes[at(edge)] as GraphNode, edge, trunks: [...trunks, index < sorted.length - 1], toward };
      return [row, ...(fresh[index] ? branches(otherEnd(edge), toward, row.trunks) : [])];
    });
  }

  const top = (node: GraphNode): Row => ({ node, trunks: [], toward: UP });
  const centre = nodes.find(({ id }) => id === focus);
  if (centre) {
    listed.add(centre.id);
    const down = branches(centre.id, UP, []);
    return [...branches(centre.id, DOWN, []).reverse(), top(centre), ...down];
  }
  const rows: Row[] = [];
  const rank = ({ id, kind }: GraphNode) => (kind === 'more' ? 3 : above.has(id) ? 1 : below.has(id) ? 0 : 2);
  for (const node of nodes.toSorted((a, b) => rank(a) - rank(b))) {
    if (listed.has(node.id) || (!below.has(node.id) && rows.some((row) => row.node === node))) continue;
    listed.add(node.id);
    rows.push(top(node), ...branches(node.id, UP, []));
  }
  return rows;
}
