// The build puts this in place of the sheet that Ink draws on, whose object for every cell costs 15 ms a layout.
import { parseStyled } from './ansi.ts';
import { Grid } from './grid.ts';

interface Clip {
  x2?: number;
  y1?: number;
  y2?: number;
}

type Transformer = (line: string, index: number) => string;

export default class InkOutput {
  private readonly grid: Grid;
  private readonly clips: Clip[] = [];

  constructor({ width, height }: { width: number; height: number }) {
    this.grid = new Grid(width, height);
  }

  write(x: number, y: number, text: string, { transformers }: { transformers: Transformer[] }): void {
    const { x2 = this.grid.width, y1 = 0, y2 = this.grid.height } = this.clips.at(-1) ?? {};
    const rows = text.split('\n').map((row, index) => transformers.reduce((line, next) => next(line, index), row));
    for (const [index, line] of parseStyled(rows.join('\n')).entries()) {
      if (x >= 0 && y + index >= y1 && y + index < y2) this.grid.overlay(line, { x, y: y + index }, x2);
    }
  }

  clip(clip: Clip): void {
    this.clips.push(clip);
  }

  unclip(): void {
    this.clips.pop();
  }

  get(): { output: string; height: number } {
    const { height } = this.grid;
    return { output: Array.from({ length: height }, (_, y) => this.styledRow(y)).join('\n'), height };
  }

  private styledRow(y: number): string {
    const { glyphs, styles, width } = this.grid;
    let row = '';
    let style = '';
    for (let cell = y * width; cell < (y + 1) * width; cell++) {
      if (styles[cell] !== style) row += styles[cell] ? `\x1b[0;${styles[cell]}m` : '\x1b[0m';
      style = styles[cell] ?? '';
      row += glyphs[cell];
    }
    return style ? `${row}\x1b[0m` : row.trimEnd();
  }
}
