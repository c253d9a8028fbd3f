export const WHEEL_ROWS = 3;

/** The first row of a view that only scrolls. */
export class Scroller {
  top = 0;
  private height = 20;

  onKey(name: string): void {
    const page = this.height - 1;
    const steps: Record<string, number> = {
      up: -1,
      down: 1,
      pageup: -page,
      pagedown: page,
      wheelup: -WHEEL_ROWS,
      wheeldown: WHEEL_ROWS,
    };
    if (name.endsWith('home')) this.top = 0;
    else this.top += name.endsWith('end') ? Number.MAX_SAFE_INTEGER : (steps[name] ?? 0);
  }

  visible<Row>(rows: Row[], height: number): Row[] {
    this.height = height;
    this.top = Math.max(0, Math.min(this.top, rows.length - height));
    return rows.slice(this.top, this.top + height);
  }
}
