import type { Picture } from '../terminal/canvas.tsx';
import type { Point } from '../terminal/grid.ts';
import { type Line, span, spread } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';

interface Parts {
  /** The rows that the list would like, when it stands above. */
  rows: number;
  list(width: number, height: number): Picture;
  details(width: number, height: number): Line[];
}

const SIDE_BY_SIDE_FROM = 100;

/** Lays a list out beside its details; or, where that is too narrow, above them. */
export class ListWithDetails {
  private size = { width: 0, height: 0 };

  /** `share` is the list's, of the width or the height. */
  constructor(private readonly share: number) {}

  isInList({ x, y }: Point): boolean {
    return x < this.size.width && y < this.size.height;
  }

  paint(width: number, height: number, parts: Parts): Picture {
    const isWide = width >= SIDE_BY_SIDE_FROM;
    const part = (whole: number) => Math.ceil(whole * this.share);
    this.size = isWide ? { width: part(width), height } : { width, height: Math.min(parts.rows, part(height)) };
    const { lines, cursor } = parts.list(this.size.width, this.size.height);
    const list = Array.from({ length: this.size.height }, (_, y) => spread(lines[y] ?? [], [], this.size.width));
    if (!isWide) {
      const details = parts.details(width, height - list.length - 1);
      return { lines: [...list, [span('─'.repeat(width), theme.faint)], ...details].slice(0, height), cursor };
    }
    const details = parts.details(width - this.size.width - 1, height);
    return { lines: list.map((line, y) => [...line, span('│', theme.faint), ...(details[y] ?? [])]), cursor };
  }
}
