import type { TranscriptItem } from '../../../agent/transcript.ts';
import type { Line } from '../../terminal/line.ts';
import { CodeColours } from '../../widgets/markdown/code-colours.ts';
import { MarkdownView } from '../../widgets/markdown/markdown.ts';
import { itemLines } from './item-lines.ts';

interface Place {
  item: number;
  line: number;
}

/** Scrolling repaints the whole pane, so a growing reply makes it jump by this share, not line by line. */
const JUMP = 1 / 3;

/** The visible part of a transcript. Only the items on screen are laid out, however long it is. */
export class TranscriptView {
  following = true;
  private expanded = false;
  private top: Place = { item: 0, line: 0 };
  private width = 0;
  private height = 0;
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
    this.forgetDrawings();
  }

  scrollPages(pages: number): void {
    const end = this.topShowingEnd(this.height);
    this.top = this.moved(this.top, pages * Math.max(1, this.height - 2));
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
    for (let item = this.top.item; item < this.items.length && visible.length < height; item++) {
      const start = item === this.top.item ? this.top.line : 0;
      visible.push(...this.drawing(item).slice(start, start + height - visible.length));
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
    const known = this.drawings.get(item);
    if (known) return known;
    const body =
      item.kind === 'answer' ? this.answerView(index).lines(item.text) : itemLines(item, this.width, this.expanded);
    const joinsPrevious = index === 0 || (item.kind === 'tool' && this.items[index - 1]?.kind === 'tool');
    const lines = joinsPrevious ? body : [[], ...body];
    this.drawings.set(item, lines);
    return lines;
  }

  private answerView(index: number): MarkdownView {
    if (this.growing?.index === index) return this.growing.view;
    const view = new MarkdownView(this.width, this.colours);
    if (index === this.items.length - 1) this.growing = { index, view };
    return view;
  }

  private forgetDrawings(): void {
    this.drawings = new WeakMap();
    this.growing = undefined;
  }
}

function isBefore(a: Place, b: Place): boolean {
  return a.item < b.item || (a.item === b.item && a.line < b.line);
}
