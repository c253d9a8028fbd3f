import { WHEEL_ROWS } from './scroller.ts';

/** The selected row of a list, and the window that keeps it in view. */
export class RowCursor {
  index = 0;
  private top = 0;
  private height = 10;

  /** False for keys that do not move it. The wheel counts as a key. */
  onKey(name: string, size: number): boolean {
    const steps: Record<string, number> = {
      up: -1,
      down: 1,
      pageup: -this.height,
      pagedown: this.height,
      wheelup: -WHEEL_ROWS,
      wheeldown: WHEEL_ROWS,
      'ctrl+home': -size,
      'ctrl+end': size,
    };
    const step = steps[name];
    if (step !== undefined) this.index = Math.max(0, Math.min(size - 1, this.index + step));
    return step !== undefined;
  }

  /** Scrolls up, if a row is above the window. */
  reveal(index: number): void {
    this.top = Math.max(0, Math.min(this.top, index));
  }

  /** Selects the row at a height in the window. False when there is none. */
  pointAt(y: number, size: number): boolean {
    if (y < 0 || this.top + y >= size) return false;
    this.index = this.top + y;
    return true;
  }

  visible<Row>(rows: Row[], height: number): Row[] {
    this.height = Math.max(1, height);
    this.index = Math.max(0, Math.min(this.index, rows.length - 1));
    this.top = Math.max(0, this.index - this.height + 1, Math.min(this.top, this.index, rows.length - this.height));
    return rows.slice(this.top, this.top + height);
  }
}
