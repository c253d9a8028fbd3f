// The wide form: boxes in rows, joined by routed lines.
import { type Style, signGlyph } from '../glyphs.ts';
import type { Graph, GraphNode, Picture, Place } from '../graph.ts';
import { labelCells, Sheet } from '../sheet.ts';
import { arrange, rowWidth } from './arrange.ts';
import { placePins, tracksOf } from './channels.ts';
import { layersOf } from './layers.ts';
import { type Item, type Link, netsOf, thread } from './nets.ts';
import { BOX_HEIGHT, paintBox, paintGap, paintPassage } from './paint.ts';

/** The border and a space, on each side of a label. */
const FRAME = 4;
const MAX_LABEL = 36;
/** The shares of the width that boxes may fill, tried in turn. The rest is for lines that pass. */
const FILLS = [0.97, 0.85, 0.7, 0.5];

/** Undefined when the graph cannot be drawn cleanly in this width. */
export function drawLayered(graph: Graph, width: number, style: Style): Picture | undefined {
  const loops = new Set(graph.edges.filter(({ from, to }) => from === to).map(({ from }) => from));
  const room = Math.min(MAX_LABEL, Math.floor(width / 2) - FRAME - 2);
  const labels = new Map(
    graph.nodes.map((node) => [
      node,
      [...labelCells(node.label, room, style), ...(loops.has(node.id) ? [' ', signGlyph(style, 'loop')] : [])],
    ]),
  );
  const labelOf = (node: GraphNode) => labels.get(node) ?? [];
  const widthOf = (node: GraphNode) => labelOf(node).length + FRAME;
  for (const fill of FILLS) {
    const ranks = layersOf(graph, widthOf, Math.floor(width * fill));
    const plan = planOf(graph, ranks.flat(), widthOf, width);
    if (!plan) continue;
    const sheet = new Sheet();
    const places: Place[] = [];
    let y = 0;
    for (const { items, links, tracks } of plan) {
      for (const item of items) {
        const { node } = item;
        if (node) places.push(paintBox(sheet, { ...item, node }, y, labelOf(node), style, node.id === graph.focus));
        else paintPassage(sheet, item, y, style);
      }
      y += BOX_HEIGHT + paintGap(sheet, links, tracks, y + BOX_HEIGHT, style);
    }
    return { rows: sheet.rows, places, edges: graph.edges, clutter: sheet.crossings + plan.length - ranks.length };
  }
  return undefined;
}

/** Each row's items, with the lines under it. */
function planOf(graph: Graph, rows: GraphNode[][], widthOf: (node: GraphNode) => number, width: number) {
  const layers = rows.map((nodes, layer) =>
    nodes.map((node): Item => ({ node, layer, width: widthOf(node), x: 0, top: [], bottom: [] })),
  );
  const boxes = new Map(layers.flat().map((item) => [item.node?.id ?? '', item]));
  const gaps: Link[][] = layers.map(() => []);
  const between = graph.edges.filter(({ from, to }) => from !== to);
  for (const net of netsOf(between, (id) => boxes.get(id)?.layer ?? 0)) {
    for (const [layer, link] of thread(net, boxes, layers)) gaps[layer]?.push(link);
  }
  for (const box of boxes.values())
    box.width = Math.max(box.width, 2 * Math.max(box.top.length, box.bottom.length) + FRAME - 1);
  if (layers.some((row) => rowWidth(row) > width)) return undefined;

  arrange(layers, gaps, width);
  const margin = Math.min(...layers.flat().map(({ x }) => x));
  for (const item of layers.flat()) item.x -= margin;
  const plan = [];
  for (const [layer, items] of layers.entries()) {
    const links = gaps[layer] ?? [];
    placePins(items, layers[layer + 1] ?? []);
    const tracks = tracksOf(links);
    if (!tracks) return undefined;
    plan.push({ items, links, tracks });
  }
  return plan;
}
