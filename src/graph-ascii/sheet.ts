// A grid of cells to draw on, and labels measured in those cells.
import stringWidth from 'string-width';
import { type Style, signGlyph } from './glyphs.ts';
import type { Cell, GraphNode } from './graph.ts';

const SPACE: Cell = { text: ' ', role: 'space' };
/** Control characters, and those that would reorder the text around them. */
const UNSAFE = /[\p{Cc}\p{Zl}\p{Zp}\u202a-\u202e\u2066-\u2069]/gu;
const PLAIN = /^[ -~]*$/;
const MAX_LABEL_CHARACTERS = 400;

let segmenter: Intl.Segmenter | undefined;

/** A label as the text of each of its cells. One that is too long loses its middle, as both ends of a name tell. */
export function labelCells(label: string, room: number, style: Style): string[] {
  const cells = cellsOf(label.slice(0, MAX_LABEL_CHARACTERS).replace(UNSAFE, '?'));
  if (cells.length <= room) return cells.length ? cells : ['?'];
  let head = Math.floor((room - 1) * 0.4);
  if (cells[head] === '') head--;
  let tail = cells.length - (room - 1 - head);
  if (cells[tail] === '') tail++;
  return [...cells.slice(0, head), signGlyph(style, 'cut'), ...cells.slice(tail)];
}

function cellsOf(text: string): string[] {
  if (PLAIN.test(text)) return [...text];
  segmenter ??= new Intl.Segmenter();
  return [...segmenter.segment(text)].flatMap(({ segment }) =>
    [segment, ''].slice(0, Math.min(2, stringWidth(segment))),
  );
}

export class Sheet {
  readonly rows: Cell[][] = [];
  /** How often a line was drawn across another. */
  crossings = 0;

  put(x: number, y: number, cell: Cell): void {
    while (this.rows.length <= y) this.rows.push([]);
    const row = this.rows[y] as Cell[];
    while (row.length < x) row.push(SPACE);
    if (row[x]?.edges?.some((edge) => cell.edges?.includes(edge)) === false) this.crossings++;
    row[x] = cell;
  }

  write(x: number, y: number, texts: Iterable<string>, look: Omit<Cell, 'text'>): void {
    for (const [offset, text] of [...texts].entries()) this.put(x + offset, y, { ...look, text });
  }

  label(x: number, y: number, texts: string[], node: GraphNode): void {
    this.write(x, y, texts, { role: 'label', node });
  }
}
