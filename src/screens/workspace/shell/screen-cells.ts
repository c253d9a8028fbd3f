// Reads an emulator's cells. Only these reach the real terminal, never a program's own escape sequences.
import type { IBufferCell, IBufferLine } from '@xterm/headless';
import type { Line } from '../../terminal/line.ts';

export function rowOf(row: IBufferLine | undefined, scratch: IBufferCell): Line {
  const line: Line = [];
  for (let x = 0; row && x < row.length; x++) {
    const cell = row.getCell(x, scratch);
    if (!cell || cell.getWidth() === 0) continue;
    const text = (!cell.isInvisible() && cell.getChars()) || ' ';
    const style = cell.isAttributeDefault() ? '' : styleOf(cell);
    const last = line.at(-1);
    if (last?.style === style) last.text += text;
    else line.push({ text, style });
  }
  return line;
}

function styleOf(cell: IBufferCell): string {
  return [
    cell.isBold() && '1',
    cell.isDim() && '2',
    cell.isItalic() && '3',
    cell.isUnderline() && '4',
    cell.isInverse() && '7',
    cell.isStrikethrough() && '9',
    !cell.isFgDefault() && colour(30, cell.getFgColor(), cell.isFgRGB()),
    !cell.isBgDefault() && colour(40, cell.getBgColor(), cell.isBgRGB()),
  ]
    .filter(Boolean)
    .join(';');
}

/** `base` is 30 for the foreground and 40 for the background. */
function colour(base: number, value: number, isRgb: boolean): string {
  if (isRgb) return `${base + 8};2;${value >> 16};${(value >> 8) & 255};${value & 255}`;
  if (value < 8) return String(base + value);
  return value < 16 ? String(base + 52 + value) : `${base + 8};5;${value}`;
}
