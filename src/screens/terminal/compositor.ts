import type { Appearance } from './appearance.ts';
import { isSimple } from './graphemes.ts';
import { CONTINUATION, Grid, type Point } from './grid.ts';
import type { Style } from './theme.ts';

/** Rewriting this many unchanged cells is no dearer than moving the cursor past them. */
const SHORT_GAP = 4;
/** Larger frames are bracketed, so that a terminal which can shows them at once. */
const SMALL_FRAME = 200;

/** Turns each frame into the fewest bytes that change the last one into it: none when nothing changed. */
export class Compositor {
  private shown?: Grid;
  private spare?: Grid;
  /** Undefined when the terminal may have moved the cursor differently than we count. */
  private position?: Point;
  private style: Style = '';
  private cursorVisible = true;
  private output = '';

  constructor(private readonly appearance: Appearance) {}

  /** Forgets what is on screen, so that the next frame draws everything. */
  reset(): void {
    this.shown = undefined;
  }

  /** An empty grid for the next frame. That of the frame before last is used again, to spare the collector. */
  blank(width: number, height: number): Grid {
    const { spare } = this;
    if (spare?.width !== width || spare.height !== height) return new Grid(width, height);
    spare.glyphs.fill(' ');
    spare.styles.fill('');
    return spare;
  }

  render(frame: Grid, cursor?: Point): string {
    this.output = '';
    const shown =
      this.shown?.width === frame.width && this.shown.height === frame.height ? this.shown : this.clear(frame);
    for (let y = 0; y < frame.height; y++) if (!frame.hasSameRow(shown, y)) this.renderRow(frame, shown, y);
    this.spare = shown;
    this.shown = frame;

    const large = this.output.length > SMALL_FRAME;
    if (this.cursorVisible && (large || !cursor)) {
      this.output = `\x1b[?25l${this.output}`;
      this.cursorVisible = false;
    }
    if (cursor) this.moveTo(cursor.x, cursor.y);
    if (cursor && !this.cursorVisible) this.output += '\x1b[?25h';
    this.cursorVisible = cursor !== undefined;
    return large ? `\x1b[?2026h${this.output}\x1b[?2026l` : this.output;
  }

  private clear({ width, height }: Grid): Grid {
    this.output = '\x1b[0m\x1b[2J';
    this.style = '';
    this.position = undefined;
    this.cursorVisible = true;
    return new Grid(width, height);
  }

  private renderRow(frame: Grid, shown: Grid, y: number): void {
    const row = y * frame.width;
    // Some Windows consoles scroll when the very last cell is written.
    const width = y === frame.height - 1 ? frame.width - 1 : frame.width;
    const differs = (x: number) =>
      frame.glyphs[row + x] !== shown.glyphs[row + x] || frame.styles[row + x] !== shown.styles[row + x];
    const isBlank = (x: number) => frame.glyphs[row + x] === ' ' && frame.styles[row + x] === '';

    for (let x = 0; x < width; x++) {
      if (!differs(x) || frame.glyphs[row + x] === CONTINUATION) continue;
      let blanks = 0;
      while (x + blanks < width && isBlank(x + blanks)) blanks++;
      if (blanks > SHORT_GAP * 2) {
        this.moveTo(x, y);
        this.setStyle('');
        this.output += `\x1b[${blanks}X`;
        x += blanks - 1;
        continue;
      }
      const from = this.position?.y === y ? this.position.x : x;
      const gap = frame.glyphs.slice(row + from, row + x);
      const isCheapGap =
        from < x && gap.length <= SHORT_GAP && /^[ -~]+$/.test(gap.join('')) && !gap.includes(CONTINUATION);
      for (let cell = isCheapGap ? from : x; cell <= x; cell++) this.renderCell(frame, cell, y);
    }
  }

  private renderCell(frame: Grid, x: number, y: number): void {
    const index = y * frame.width + x;
    const glyph = frame.glyphs[index] ?? ' ';
    this.moveTo(x, y);
    this.setStyle(frame.styles[index] ?? '');
    // Terminals disagree about the width of emoji. Blanking first leaves no stale letter if this one is narrow.
    if (frame.glyphs[index + 1] === CONTINUATION) this.output += '\x1b[2X';
    this.output += this.appearance.glyph(glyph);
    this.position = isSimple(glyph) && x + 1 < frame.width ? { x: x + 1, y } : undefined;
  }

  private moveTo(x: number, y: number): void {
    const { position } = this;
    if (position?.y !== y) this.output += `\x1b[${y + 1};${x + 1}H`;
    else if (position.x !== x) this.output += `\x1b[${x + 1}G`;
    this.position = { x, y };
  }

  private setStyle(wanted: Style): void {
    const style = this.appearance.style(wanted);
    if (style !== this.style) this.output += style ? `\x1b[0;${style}m` : '\x1b[m';
    this.style = style;
  }
}
