// Styled text, measured in cells.

import { showControls } from '../../services/text/safe-text.ts';
import { graphemesOf, graphemeWidth, textWidth } from './graphemes.ts';
import { combine, type Style } from './theme.ts';

export interface Span {
  text: string;
  style: Style;
}

export type Line = Span[];

export function span(text: string, style: Style = ''): Span {
  return { text: text.includes('\t') ? text.replaceAll('\t', '    ') : text, style };
}

export function lineWidth(line: Line): number {
  return line.reduce((sum, { text }) => sum + textWidth(text), 0);
}

/** The longest start of a text that fits. */
function fittingStart(text: string, width: number): string {
  let taken = '';
  let left = width;
  for (const grapheme of graphemesOf(text.slice(0, Math.max(0, width) * 16))) {
    left -= graphemeWidth(grapheme);
    if (left < 0) break;
    taken += grapheme;
  }
  return taken;
}

export function truncate(line: Line, width: number): Line {
  if (lineWidth(line) <= width) return line;
  const kept: Line = [];
  for (const { text, style } of line) {
    const part = fittingStart(text, width - 1 - lineWidth(kept));
    kept.push({ text: part, style });
    if (part !== text) return [...kept, { text: '…', style }];
  }
  return kept;
}

/** Breaks a line at spaces, or with `anywhere` at the edge, so that no character is lost. `\n` always breaks. */
export function wrap(line: Line, width: number, breakAt: 'words' | 'anywhere' = 'words'): Line[] {
  const rows: Line[] = [];
  let row: Line = [];
  let used = 0;
  const endRow = () => {
    rows.push(row);
    row = [];
    used = 0;
  };
  const put = (text: string, style: Style, size: number) => {
    const last = row.at(-1);
    if (last?.style === style) last.text += text;
    else row.push({ text, style });
    used += size;
  };

  for (const word of wordsOf(line, breakAt)) {
    const first = word[0]?.text ?? '';
    const size = first === '\n' ? 0 : lineWidth(word);
    if (first === '\n') {
      endRow();
    } else if (breakAt === 'words' && first.startsWith(' ') && used + size >= width && used > 0) {
      used = width;
    } else {
      if (breakAt === 'words' && used > 0 && used + size > width && size <= width) endRow();
      for (const { text, style } of word) {
        for (const piece of used + size <= width ? [text] : graphemesOf(text)) {
          const pieceSize = textWidth(piece);
          if (used > 0 && used + pieceSize > width) endRow();
          put(piece, style, pieceSize);
        }
      }
    }
  }
  endRow();
  return rows;
}

/** Words, runs of spaces and line breaks. A word may change style part of the way through. */
function wordsOf(line: Line, breakAt: 'words' | 'anywhere'): Line[] {
  const words: Line[] = [];
  let open = false;
  for (const { text, style } of line) {
    for (const piece of text.match(breakAt === 'words' ? /\n| +|[^ \n]+/g : /\n|[^\n]+/g) ?? []) {
      const isWord = piece !== '\n' && !piece.startsWith(' ');
      if (open && isWord) words.at(-1)?.push({ text: piece, style });
      else words.push([{ text: piece, style }]);
      open = isWord;
    }
  }
  return words;
}

/** Puts `first` before the first line and `rest` before the others. */
export function indent(lines: Line[], first: Span, rest = span(' '.repeat(textWidth(first.text)))): Line[] {
  return lines.map((line, index) => [index === 0 ? first : rest, ...line]);
}

/** Wrapped text after a marker, with its later lines aligned under its first. */
export function hanging(marker: Span, line: Line, width: number, breakAt?: 'words' | 'anywhere'): Line[] {
  return indent(wrap(line, width - textWidth(marker.text), breakAt), marker);
}

/** A line with `right` at the far end of it. `left` gives way. */
export function spread(left: Line, right: Line, width: number): Line {
  const start = truncate(left, Math.max(1, width - lineWidth(right) - (right.length ? 1 : 0)));
  return [...start, span(' '.repeat(Math.max(0, width - lineWidth(start) - lineWidth(right)))), ...right];
}

/** A line with one more style throughout. */
export function restyled(line: Line, style: Style): Line {
  return line.map((part) => ({ text: part.text, style: combine(part.style, style) }));
}

/** A name on one line, with nothing in it hidden. */
export function label(text: string, style: Style = ''): Span {
  return span(showControls(text).replaceAll('\n', '␊'), style);
}
