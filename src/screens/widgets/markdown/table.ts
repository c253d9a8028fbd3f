import type { Tokens } from 'marked';
import { wrapProse } from '../../terminal/bidi.ts';
import { type Line, lineWidth, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { inlineSpans } from './inline.ts';

const MIN_COLUMN = 4;
const SEPARATOR = ' │ ';

export function tableLines(table: Tokens.Table, width: number): Line[] {
  const header = table.header.map((cell) => inlineSpans(cell.tokens, theme.strong));
  const rows = table.rows.map((row) => row.map((cell) => inlineSpans(cell.tokens)));
  const room = width - SEPARATOR.length * (header.length - 1);
  if (room < header.length * MIN_COLUMN) return asRecords(header, rows, width);

  const natural = header.map((title, column) =>
    rows.reduce((widest, row) => Math.max(widest, lineWidth(row[column] ?? [])), Math.max(1, lineWidth(title))),
  );
  const widths = fitted(natural, room);
  const draw = (cells: Line[]): Line[] => {
    const wrapped = widths.map((size, column) => wrapProse(cells[column] ?? [], size));
    return Array.from({ length: Math.max(...wrapped.map((lines) => lines.length)) }, (_, row) =>
      widths.flatMap((size, column) => [
        span(column === 0 ? '' : SEPARATOR, theme.faint),
        ...aligned(wrapped[column]?.[row] ?? [], size, table.align[column]),
      ]),
    );
  };
  const rule = [span(widths.map((size) => '─'.repeat(size)).join('─┼─'), theme.faint)];
  return [...draw(header), rule, ...rows.flatMap(draw)];
}

/** Narrow columns keep their width; the wide ones share what is left. */
function fitted(natural: number[], room: number): number[] {
  let cap = Math.min(room, Math.max(...natural));
  while (natural.reduce((sum, size) => sum + Math.min(size, cap), 0) > room) cap--;
  return natural.map((size) => Math.min(size, cap));
}

function aligned(line: Line, width: number, align?: string | null): Line {
  const spare = Math.max(0, width - lineWidth(line));
  const before = align === 'right' ? spare : align === 'center' ? Math.floor(spare / 2) : 0;
  return [span(' '.repeat(before)), ...line, span(' '.repeat(spare - before))];
}

/** With too many columns for the pane, each row becomes a list of fields. */
function asRecords(header: Line[], rows: Line[][], width: number): Line[] {
  const record = (row: Line[]) =>
    header.flatMap((title, column) => wrap([...title, span(': '), ...(row[column] ?? [])], width));
  return (rows.length ? rows : [[]]).flatMap((row, index) => (index === 0 ? record(row) : [[], ...record(row)]));
}
