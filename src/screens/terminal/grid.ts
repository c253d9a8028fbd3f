import { graphemesOf, graphemeWidth, isSimple } from './graphemes.ts';
import type { Line } from './line.ts';
import type { Style } from './theme.ts';

export interface Point {
  x: number;
  y: number;
}

export interface Rectangle extends Point {
  width: number;
  height: number;
}

/** Stands in the second cell of a wide character. */
export const CONTINUATION = '';
const CONTROL = /[\x00-\x1f\x7f-\x9f]/;

/** One frame's cells, row after row. */
export class Grid {
  readonly glyphs: string[];
  readonly styles: Style[];

  constructor(
    readonly width: number,
    readonly height: number,
  ) {
    this.glyphs = new Array(width * height).fill(' ');
    this.styles = new Array(width * height).fill('');
  }

  hasSameRow(other: Grid, y: number): boolean {
    const { glyphs, styles, width } = this;
    for (let cell = y * width; cell < (y + 1) * width; cell++)
      if (glyphs[cell] !== other.glyphs[cell] || styles[cell] !== other.styles[cell]) return false;
    return true;
  }

  /** Covers a rectangle with lines, clipped to it. What they leave empty is blanked. */
  paint(lines: Line[], area: Rectangle): void {
    const right = Math.min(this.width, area.x + area.width);
    const bottom = Math.min(this.height, area.y + area.height);
    if (area.x >= right) return;
    for (let y = area.y; y < bottom; y++) {
      const start = y * this.width + area.x;
      const end = y * this.width + right;
      // Half of a wide character cannot stay.
      if (this.glyphs[start] === CONTINUATION) this.glyphs[start - 1] = ' ';
      if (this.glyphs[end] === CONTINUATION) this.glyphs[end] = ' ';
      this.glyphs.fill(' ', start, end);
      this.styles.fill('', start, end);
      this.paintLine(lines[y - area.y] ?? [], start, end);
    }
  }

  /** Covers only the cells that a line takes, up to the column `right`. */
  overlay(line: Line, { x, y }: Point, right: number): void {
    if (y < this.height) this.paintLine(line, y * this.width + x, y * this.width + Math.min(right, this.width));
  }

  private paintLine(line: Line, start: number, end: number): void {
    let cell = start;
    for (const { text, style } of line) {
      const simple = isSimple(text);
      for (const glyph of simple ? text : graphemesOf(text)) {
        // Whatever a pane hands over, no control character reaches the terminal.
        const width = simple ? 1 : CONTROL.test(glyph) ? 0 : graphemeWidth(glyph);
        if (cell + width > end) return;
        for (let part = 0; part < width; part++) {
          this.glyphs[cell] = part === 0 ? glyph : CONTINUATION;
          this.styles[cell++] = style;
        }
      }
    }
  }
}
