import type { TranscriptItem } from '../../../agent/transcript.ts';
import { type Line, label, restyled, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { CodeColours } from '../../widgets/markdown/code-colours.ts';
import { MarkdownView } from '../../widgets/markdown/markdown.ts';
import { type Detail, itemLines } from './item-lines.ts';
import { isFinishedRead, runFrom, runSummary } from './read-runs.ts';
import { replyFigures } from './reports.ts';

interface Place {
  item: number;
  line: number;
}

/** Scrolling repaints the whole pane, so a growing reply makes it jump by this share, not line by line. */
const JUMP = 1 / 3;

/** The visible part of a transcript. Only the items on screen are laid out, however long it is. */
export class TranscriptView {
  following = true;
  /** The item that the user has moved onto. */
  selected?: number;
  private expanded = false;
  /** Items that the user has folded or unfolded one by one. */
  private readonly toggled = new Set<number>();
  private top: Place = { item: 0, line: 0 };
  private width = 0;
  private height = 0;
  private itemOfRow: number[] = [];
  private drawings = new WeakMap<TranscriptItem, Line[]>();
  /** The answer that is still arriving. */
  private growing?: { index: number; view: MarkdownView };
  private readonly colours: CodeColours;

  constructor(
    private readonly items: TranscriptItem[],
    invalidate: () => void,
  ) {
    this.colours = new CodeColours(() => {
      this.forgetDrawings();
      invalidate();
    });
  }

  toggleDetails(): void {
    this.expanded = !this.expanded;
    this.toggled.clear();
    this.forgetDrawings();
  }

  toggle(index: number): void {
    if (!this.toggled.delete(index)) this.toggled.add(index);
    this.forgetDrawings();
  }

  toggleAtRow(row: number): void {
    const index = this.itemOfRow[row];
    if (index !== undefined) this.toggle(index);
  }

  /** Moves the selection by one item that shows. Past the last, it ends. */
  moveSelection(step: -1 | 1): void {
    let index = (this.selected ?? this.items.length) + step;
    while (this.items[index] && this.drawing(index).length === 0) index += step;
    if (index >= this.items.length) this.endSelection();
    if (!this.items[index]) return;
    this.selected = index;
    this.following = false;
    const start = { item: index, line: 0 };
    const showingItsEnd = this.moved({ item: index + 1, line: 0 }, -this.height);
    if (isBefore(this.top, showingItsEnd)) this.top = showingItsEnd;
    if (isBefore(start, this.top)) this.top = start;
  }

  endSelection(): void {
    this.selected = undefined;
    this.following = true;
  }

  scrollPages(pages: number): void {
    this.scroll(pages * Math.max(1, this.height - 2));
  }

  scroll(rows: number): void {
    const end = this.topShowingEnd(this.height);
    this.top = this.moved(this.top, rows);
    this.following = !isBefore(this.top, end);
    if (this.following) this.top = end;
  }

  lines(width: number, height: number, streaming: boolean): Line[] {
    if (width !== this.width) this.forgetDrawings();
    this.width = width;
    this.height = height;
    this.top = this.moved(this.top, 0);
    if (this.following) {
      const snug = this.topShowingEnd(height);
      const roomy = this.topShowingEnd(Math.ceil(height * (1 - JUMP)));
      if (isBefore(this.top, snug)) this.top = streaming ? roomy : snug;
      else if (isBefore(roomy, this.top)) this.top = snug;
    }
    const visible: Line[] = [];
    this.itemOfRow = [];
    for (let item = this.top.item; item < this.items.length && visible.length < height; item++) {
      const start = item === this.top.item ? this.top.line : 0;
      const lines = this.drawing(item).slice(start, start + height - visible.length);
      const first = item === this.selected ? lines.findIndex((line) => line.length) : -1;
      visible.push(...lines.map((line, row) => (row === first ? restyled(line, theme.selected) : line)));
      this.itemOfRow.push(...lines.map(() => item));
    }
    return visible;
  }

  private topShowingEnd(rows: number): Place {
    return this.moved({ item: this.items.length, line: 0 }, -rows);
  }

  private moved(from: Place, rows: number): Place {
    let item = Math.min(from.item, this.items.length);
    let line = Math.min(from.line, this.drawing(item).length) + rows;
    while (line < 0 && item > 0) line += this.drawing(--item).length;
    while (item < this.items.length - 1 && line >= this.drawing(item).length) line -= this.drawing(item++).length;
    return { item, line: Math.max(0, line) };
  }

  private drawing(index: number): Line[] {
    const item = this.items[index];
    if (!item) return [];
    const joinsPrevious = index === 0 || (item.kind === 'tool' && this.items[index - 1]?.kind === 'tool');
    const gap: Line[] = joinsPrevious ? [] : [[]];
    if (isFinishedRead(item) && !this.expanded) {
      // The first call of a run draws all of it.
      if (isFinishedRead(this.items[index - 1])) return [];
      const run = runFrom(this.items, index);
      const calls = this.toggled.has(index) ? run.flatMap((call) => itemLines(call, this.width, 'usual')) : undefined;
      return [...gap, ...(calls ?? [runSummary(run, this.width)])];
    }
    const lines = this.drawings.get(item) ?? [...gap, ...this.body(item, index)];
    this.drawings.set(item, lines);
    return lines;
  }

  private body(item: TranscriptItem, index: number): Line[] {
    if (item.kind !== 'answer') return itemLines(item, this.width, this.detailOf(item, index));
    const figures = item.reply ? wrap([label(replyFigures(item.reply), theme.faint)], this.width) : [];
    return [...this.answerView(index).lines(item.text), ...figures];
  }

  /** A diff starts open and folds; everything else starts short and opens. */
  private detailOf(item: TranscriptItem, index: number): Detail {
    const isToggled = this.toggled.has(index);
    if (isToggled && item.kind === 'tool' && item.diff) return 'least';
    return isToggled === this.expanded ? 'usual' : 'all';
  }

  private answerView(index: number): MarkdownView {
    if (this.growing?.index === index) return this.growing.view;
    const view = new MarkdownView(this.width, this.colours);
    if (index === this.items.length - 1) this.growing = { index, view };
    return view;
  }

  forgetDrawings(): void {
    this.drawings = new WeakMap();
    this.growing = undefined;
  }
}

function isBefore(a: Place, b: Place): boolean {
  return a.item < b.item || (a.item === b.item && a.line < b.line);
}
