// A drawing on screen: its colours, the selected node, and the part that is in view.
import type { Drawing } from '../../../graph-ascii/draw.ts';
import type { Cell, NodeKind, Place } from '../../../graph-ascii/graph.ts';
import type { Point } from '../../terminal/grid.ts';
import { type Line, span } from '../../terminal/line.ts';
import { combine, type Style, theme } from '../../terminal/theme.ts';
import { Scroller } from '../../widgets/scroller.ts';

const LABELS: Record<NodeKind, Style> = {
  community: theme.keyword,
  folder: combine(theme.strong, theme.name),
  file: theme.name,
  class: theme.type,
  function: theme.plain,
  variable: theme.number,
  test: theme.success,
  more: theme.faint,
};
const STEPS: Record<string, Point> = {
  up: { x: 0, y: -1 },
  down: { x: 0, y: 1 },
  left: { x: -1, y: 0 },
  right: { x: 1, y: 0 },
};
/** Up and Down go to the next row before they look sideways. */
const ROW_COST = 1000;

export class GraphWindow {
  selected?: Place;
  private readonly scroller = new Scroller();
  private readonly margin: Point;
  private painted?: { key: string; selected?: Place; lines: Line[] };

  /** `wanted` are ids of the node to select, the likeliest first. */
  constructor(
    readonly drawing: Drawing,
    private readonly focus: string | undefined,
    private readonly size: { width: number; height: number },
    wanted: (string | undefined)[],
  ) {
    const { places, rows } = drawing;
    const isBoxed = (places[0]?.height ?? 1) > 1;
    const spare = { x: size.width - Math.max(0, ...rows.map((row) => row.length)), y: size.height - rows.length };
    const centred = (room: number) => (isBoxed ? Math.max(0, Math.floor(room / 2)) : 0);
    this.margin = { x: centred(spare.x), y: centred(spare.y) };
    this.selected = wanted.flatMap((id) => places.filter(({ node }) => node.id === id))[0] ?? places[0];
    this.scroller.top = (this.selected?.y ?? 0) - Math.floor((size.height - 1) / 2);
  }

  /** Whether there are rows out of view, above and below. */
  get hidden(): [above: boolean, below: boolean] {
    return [this.scroller.top > 0, this.scroller.top + this.size.height < this.drawing.rows.length];
  }

  /** Arrows move the selection; with Shift they pan, as the other scrolling keys do. */
  onKey(name: string): void {
    const step = STEPS[name];
    const next = step && this.selected && this.neighbour(this.selected, step);
    if (next) this.select(next);
    else this.scroller.onKey(name.replace('shift+', ''));
  }

  /** False when no node is there. */
  selectAt(at: Point): boolean {
    const [x, y] = [at.x - this.margin.x, at.y - this.margin.y + this.scroller.top];
    const inRow = this.drawing.places.filter((place) => place.y <= y && y < place.y + place.height);
    const place = inRow.find((one) => one.height === 1 || (one.x <= x && x < one.x + one.width));
    if (place && at.y < this.size.height) this.select(place);
    return place !== undefined && at.y < this.size.height;
  }

  lines(focused: boolean): Line[] {
    const rows = this.scroller.visible(this.drawing.rows, this.size.height);
    const key = `${this.scroller.top} ${focused}`;
    if (this.painted?.key !== key || this.painted.selected !== this.selected) {
      const selected = focused ? this.selected : undefined;
      const lines = rows.map((row, y) => this.line(row, y + this.scroller.top, selected));
      this.painted = { key, selected: this.selected, lines: [...new Array(this.margin.y).fill([]), ...lines] };
    }
    return this.painted.lines;
  }

  private select(place: Place): void {
    this.selected = place;
    const { scroller } = this;
    scroller.top = Math.min(place.y, Math.max(scroller.top, place.y + place.height - this.size.height));
  }

  private neighbour(from: Place, step: Point): Place | undefined {
    const centre = ({ x, width }: Place) => x + width / 2;
    const isThatWay = (to: Place) =>
      step.y ? (to.y - from.y) * step.y > 0 : to.y === from.y && (to.x - from.x) * step.x > 0;
    const distance = (to: Place) => Math.abs(to.y - from.y) * ROW_COST + Math.abs(centre(to) - centre(from));
    return this.drawing.places.filter(isThatWay).sort((a, b) => distance(a) - distance(b))[0];
  }

  private line(row: Cell[], y: number, selected?: Place): Line {
    const line = [span(' '.repeat(this.margin.x))];
    const inSelected = selected !== undefined && selected.y <= y && y < selected.y + selected.height;
    for (const cell of row) {
      const style = this.styleOf(cell, selected?.node.id, inSelected && cell.node === selected.node);
      const last = line.at(-1);
      if (last?.style === style) last.text += cell.text;
      else line.push(span(cell.text, style));
    }
    return line;
  }

  private styleOf({ role, node, edges }: Cell, selectedId: string | undefined, isSelected: boolean): Style {
    if (edges?.some(({ from, to }) => from === selectedId || to === selectedId)) return theme.heading;
    if (!node) return role === 'edge' ? theme.faint : theme.plain;
    const isFocus = node.id === this.focus;
    if (role === 'border') return isSelected ? theme.heading : isFocus ? theme.accent : theme.faint;
    const own = isFocus ? theme.heading : LABELS[node.kind];
    return isSelected ? combine(node.kind === 'more' ? theme.plain : own, theme.selected) : own;
  }
}
