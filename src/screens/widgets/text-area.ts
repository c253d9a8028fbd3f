import { stripControls } from '../../services/text/safe-text.ts';
import { arrange, isRightToLeft } from '../terminal/bidi.ts';
import type { Picture } from '../terminal/canvas.tsx';
import { graphemesOf, graphemeWidth, textWidth } from '../terminal/graphemes.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { type Line, type Span, span } from '../terminal/line.ts';
import { TextBuffer } from './text-buffer.ts';

/** A row on screen, as a range of the text. */
interface Row {
  start: number;
  end: number;
}

/** Only this much text on either side of the caret is laid out, so that a huge paste costs no more a key. */
const LAYOUT_REACH = 2048;
const TAB_WIDTH = 4;

/** An editable text, wrapped at words, that keeps its caret in view. */
export class TextArea {
  readonly buffer = new TextBuffer();
  private width = 80;
  /** Where the first row on screen starts. */
  private top = 0;

  onKey(key: Key): void {
    this.buffer.onKey(key.text === undefined ? key : { ...key, text: stripControls(key.text) });
  }

  /** For a field of one line, which pasted breaks must not split. */
  onFieldKey(key: Key): void {
    this.onKey({
      ...key,
      text: key.text
        ?.split(/[\n\t]/)
        .filter(Boolean)
        .join(' '),
    });
  }

  /** One row, after a prompt. */
  paintField(prompt: Span, width: number): { line: Line; caret: number } {
    const indent = textWidth(prompt.text);
    const { lines, cursor } = this.paint(width - indent, 1);
    return { line: [prompt, ...(lines[0] ?? [])], caret: indent + cursor.x };
  }

  /** Moves the caret a row up or down. False at the first or last row. */
  moveRows(step: -1 | 1): boolean {
    const { rows, index } = this.layOut();
    const [current, target] = [rows[index], rows[index + step]];
    if (!current || !target) return false;
    let column = this.widthOf(current.start, this.buffer.caret);
    let caret = target.start;
    const wraps = rows[index + step + 1]?.start === target.end;
    for (const grapheme of graphemesOf(this.buffer.text.slice(target.start, target.end)).slice(
      0,
      wraps ? -1 : undefined,
    )) {
      column -= cellsOf(grapheme);
      if (column < 0) break;
      caret += grapheme.length;
    }
    this.buffer.caret = caret;
    return true;
  }

  /** As many rows as the text needs, up to `maxHeight`. */
  paint(width: number, maxHeight: number): Required<Picture> {
    this.width = Math.max(2, width - 1);
    const { rows, index } = this.layOut();
    const remembered = Math.max(
      0,
      rows.findLastIndex((row) => row.start <= this.top),
    );
    const first = Math.max(0, index - maxHeight + 1, Math.min(remembered, index, rows.length - maxHeight));
    this.top = rows[first]?.start ?? 0;
    const drawn = rows.slice(first, first + maxHeight).map((row) => this.draw(row, row === rows[index]));
    const x = Math.min(width - 1, drawn[index - first]?.caret ?? 0);
    return { lines: drawn.map(({ line }) => line), cursor: { x, y: index - first } };
  }

  private draw({ start, end }: Row, hasCaret: boolean): { line: Line; caret: number } {
    const { text, caret } = this.buffer;
    const line = [span(text.slice(start, end))];
    const before = hasCaret ? span(text.slice(start, caret)).text : '';
    const paragraphStart = Math.max(this.buffer.lineStart(start), start - LAYOUT_REACH);
    const rightToLeft = isRightToLeft(
      text.slice(paragraphStart, Math.min(this.buffer.lineEnd(start), end + LAYOUT_REACH)),
    );
    return arrange(line, { rightToLeft, width: this.width + 1, caret: before.length });
  }

  private widthOf(start: number, end: number): number {
    return textWidth(span(this.buffer.text.slice(start, end)).text);
  }

  /** The rows round the caret, and the index of the one that holds it. */
  private layOut(): { rows: Row[]; index: number } {
    const { text, caret } = this.buffer;
    // The start moves in whole steps, so that rows do not shift as the caret does.
    const from = Math.max(0, Math.floor(caret / LAYOUT_REACH - 1) * LAYOUT_REACH);
    const rows: Row[] = [];
    let row = { start: from, end: from };
    let used = 0;
    let wordStart = from;
    for (const grapheme of graphemesOf(text.slice(from, caret + LAYOUT_REACH))) {
      const cells = cellsOf(grapheme);
      const overflows = used + cells > this.width + Number(grapheme === ' ');
      if (grapheme === '\n' || overflows) {
        const breakAt = grapheme !== '\n' && wordStart > row.start ? wordStart : row.end;
        rows.push({ start: row.start, end: breakAt });
        row = { start: grapheme === '\n' ? row.end + 1 : breakAt, end: row.end };
        used = grapheme === '\n' ? 0 : this.widthOf(row.start, row.end);
      }
      row.end += grapheme.length;
      used += cells;
      if (grapheme === ' ') wordStart = row.end;
    }
    rows.push(row);
    return { rows, index: rows.findLastIndex(({ start }) => start <= caret) };
  }
}

function cellsOf(grapheme: string): number {
  if (grapheme === '\n') return 0;
  return grapheme === '\t' ? TAB_WIDTH : graphemeWidth(grapheme);
}
