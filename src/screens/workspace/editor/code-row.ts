// A line of a file as cells: tab stops, wide characters and visible control characters.
import { showControls } from '../../../services/text/safe-text.ts';
import { arrange } from '../../terminal/bidi.ts';
import { graphemesOf, graphemeWidth, textWidth } from '../../terminal/graphemes.ts';
import type { Line } from '../../terminal/line.ts';
import type { Style } from '../../terminal/theme.ts';

/** Offsets in a line that are drawn in another style. */
export interface Mark {
  from: number;
  to: number;
  style: Style;
}

export interface Viewport {
  /** The first column on screen. */
  left: number;
  width: number;
}

const TAB_STOP = 4;

function drawn(grapheme: string, column: number): string {
  if (grapheme === '\t') return ' '.repeat(TAB_STOP - (column % TAB_STOP));
  if (grapheme >= ' ' && grapheme <= '~') return grapheme;
  const shown = showControls(grapheme);
  // Something that takes no room could not be seen or deleted.
  return shown === grapheme && graphemeWidth(grapheme) === 0 ? '·' : shown;
}

export function columnAt(text: string, offset: number): number {
  return graphemesOf(text.slice(0, offset)).reduce((column, one) => column + textWidth(drawn(one, column)), 0);
}

export function offsetAt(text: string, wanted: number): number {
  let [offset, column] = [0, 0];
  for (const grapheme of graphemesOf(text)) {
    column += textWidth(drawn(grapheme, column));
    if (column > wanted) break;
    offset += grapheme.length;
  }
  return offset;
}

/** The visible part of a line. `caret` is an offset, and comes back as a cell. */
export function codeRow(
  source: Line,
  { left, width }: Viewport,
  marks: Mark[] = [],
  caret = 0,
): { line: Line; caret: number } {
  const line: Line = [];
  let [offset, column, beforeCaret] = [0, 0, 0];
  for (const part of source) {
    for (const grapheme of graphemesOf(part.text.slice(0, (left + width) * 8))) {
      if (column >= left + width) break;
      const whole = drawn(grapheme, column);
      const end = column + textWidth(whole);
      const text = column < left ? ' '.repeat(Math.max(0, end - left)) : whole;
      const style = marks.find((mark) => mark.from <= offset && offset < mark.to)?.style ?? part.style;
      const last = line.at(-1);
      if (last?.style === style) last.text += text;
      else line.push({ text, style });
      if (offset < caret) beforeCaret += text.length;
      offset += grapheme.length;
      column = end;
    }
  }
  return arrange(line, { rightToLeft: false, caret: beforeCaret });
}

const plainRows = new WeakMap<Line, Viewport & { line: Line }>();

/** `codeRow` for a line with no marks and no caret, which on most frames is as it was. */
export function plainCodeRow(source: Line, { left, width }: Viewport): Line {
  const known = plainRows.get(source);
  if (known?.left === left && known.width === width) return known.line;
  const { line } = codeRow(source, { left, width });
  plainRows.set(source, { left, width, line });
  return line;
}
