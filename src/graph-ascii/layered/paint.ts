// Draws boxes and lines that have been given their places.
import { boxGlyphs, DOWN, headGlyph, LEFT, lineGlyph, RIGHT, type Style, UP } from '../glyphs.ts';
import type { GraphEdge, GraphNode, Place } from '../graph.ts';
import type { Sheet } from '../sheet.ts';
import { spanOf } from './channels.ts';
import type { Item, Link, Pin } from './nets.ts';

export const BOX_HEIGHT = 3;

const hasHead = ({ item, link }: Pin) => item.node !== undefined && link.net.heads.has(item.node.id);
const lookOf = ({ net }: Link) => net.edges[0] as GraphEdge;

export function paintBox(
  sheet: Sheet,
  item: Item & { node: GraphNode },
  y: number,
  label: string[],
  style: Style,
  isFocus: boolean,
): Place {
  const { node, x, width } = item;
  const glyphs = boxGlyphs(style, node.kind, isFocus);
  const border = { role: 'border', node } as const;
  sheet.write(x, y, glyphs.topLeft + glyphs.across.repeat(width - 2) + glyphs.topRight, border);
  sheet.write(x, y + 1, glyphs.side + ' '.repeat(width - 2) + glyphs.side, border);
  sheet.write(x, y + 2, glyphs.bottomLeft + glyphs.across.repeat(width - 2) + glyphs.bottomRight, border);
  const margin = Math.floor((width - 2 - label.length) / 2);
  sheet.label(x + 1, y + 1, [...' '.repeat(margin), ...label, ...' '.repeat(width - 2 - margin - label.length)], node);
  for (const pin of item.top.filter((one) => !hasHead(one))) sheet.put(pin.x, y, { ...border, text: glyphs.up });
  for (const pin of item.bottom.filter((one) => !hasHead(one)))
    sheet.put(pin.x, y + 2, { ...border, text: glyphs.down });
  return { node, x, y, width, height: BOX_HEIGHT };
}

export function paintPassage(sheet: Sheet, { x, top: [above], bottom: [below] }: Item, y: number, style: Style): void {
  if (!above || !below) return;
  const edges = above.link.edges.filter((edge) => below.link.edges.includes(edge));
  const text = lineGlyph(style, lookOf(above.link), UP | DOWN);
  for (let row = y; row < y + BOX_HEIGHT; row++) sheet.put(x, row, { text, role: 'edge', edges });
}

/** Draws the lines between two rows from `top` down, and gives their height. */
export function paintGap(sheet: Sheet, links: Link[], tracks: Map<Link, number>, top: number, style: Style): number {
  if (links.length === 0) return 0;
  // Heads have a row of their own, and a dashed line needs a straight piece to show its dashes.
  const needsLead = links.some((link) => link.above.some(hasHead) || (!lookOf(link).certain && tracks.has(link)));
  const firstTrack = top + Number(needsLead);
  const tracksEnd = firstTrack + Math.max(0, ...tracks.values()) + 1;
  const needsTail = links.some(
    (link) => link.below.some(hasHead) || (!lookOf(link).certain && link.above.some(hasHead)),
  );
  const last = tracksEnd - 1 + Number(needsTail);

  const strokes = links.flatMap((link) => strokesOf(link, top, firstTrack + (tracks.get(link) ?? 0), last));
  // Where two lines cross, the upright one is unbroken. Only a junction joins.
  for (const { x, y, sides, link, edges } of strokes.sort(
    (a, b) => Number(b.sides === (LEFT | RIGHT)) - Number(a.sides === (LEFT | RIGHT)),
  )) {
    sheet.put(x, y, { text: lineGlyph(style, lookOf(link), sides), role: 'edge', edges });
  }
  for (const link of links) {
    const head = (pin: Pin, y: number, direction: 'up' | 'down') =>
      sheet.put(pin.x, y, { text: headGlyph(style, lookOf(link).kind, direction), role: 'edge', edges: edgesAt(pin) });
    for (const pin of link.above.filter(hasHead)) head(pin, top, 'up');
    for (const pin of link.below.filter(hasHead)) head(pin, last, 'down');
  }
  return last - top + 1;
}

/** The edges that go through a pin. */
function edgesAt({ item, link }: Pin): GraphEdge[] {
  const id = item.node?.id;
  if (id !== undefined) return link.edges.filter(({ from, to }) => from === id || to === id);
  const onward = [...item.top, ...item.bottom].find((pin) => pin.link !== link);
  return link.edges.filter((edge) => onward?.link.edges.includes(edge));
}

function strokesOf(link: Link, top: number, track: number, last: number) {
  const strokes: { x: number; y: number; sides: number; link: Link; edges: GraphEdge[] }[] = [];
  const upright = (pin: Pin, from: number, to: number) => {
    const edges = edgesAt(pin);
    for (let y = from; y <= to; y++) strokes.push({ x: pin.x, y, sides: UP | DOWN, link, edges });
  };
  for (const pin of link.above) upright(pin, top, track - 1);
  for (const pin of link.below) upright(pin, track + 1, last);

  const [from, to] = spanOf(link);
  const pins = [...link.above, ...link.below].map((pin) => ({ x: pin.x, edges: edgesAt(pin) }));
  const runs = link.edges.map((edge) => ({
    edge,
    columns: pins.filter(({ edges }) => edges.includes(edge)).map(({ x }) => x),
  }));
  for (let x = from; x <= to; x++) {
    const meets = (side: Pin[]) => side.some((pin) => pin.x === x);
    const sides =
      (meets(link.above) ? UP : 0) | (meets(link.below) ? DOWN : 0) | (x > from ? LEFT : 0) | (x < to ? RIGHT : 0);
    const edges = runs
      .filter(({ columns }) => Math.min(...columns) <= x && x <= Math.max(...columns))
      .map(({ edge }) => edge);
    strokes.push({ x, y: track, sides, link, edges });
  }
  return strokes;
}
