import { type Line, label, lineWidth, span, spread } from '../terminal/line.ts';
import { combine, theme } from '../terminal/theme.ts';
import { RowCursor } from './row-cursor.ts';

export interface Choice<Value> {
  label: string;
  detail?: string;
  value: Value;
}

/** A list with one selected row, which it keeps in view. */
export class ChoiceList<Value> {
  readonly cursor = new RowCursor();

  constructor(readonly choices: Choice<Value>[]) {}

  get selected(): Choice<Value> | undefined {
    return this.choices[this.cursor.index];
  }

  /** False for keys that do not move the selection. */
  onKey(name: string): boolean {
    return this.cursor.onKey(name, this.choices.length);
  }

  /** True when a click has selected a row. `y` is counted from the list's first row. */
  onMouse(action: string, y: number): boolean {
    return !this.onKey(action) && this.cursor.pointAt(y, this.choices.length);
  }

  /** Details stand in one column, after the longest label in sight, and take half the width if they need it. */
  lines(width: number, height: number): Line[] {
    const visible = this.cursor.visible(this.choices, height);
    const widest = (texts: string[]) => Math.max(0, ...texts.map((text) => lineWidth([label(text)])));
    const spare = width - widest(visible.map((choice) => `▸ ${choice.label}  `));
    const room = Math.min(widest(visible.map(({ detail = '' }) => detail)), Math.max(spare, Math.floor(width / 2)));
    return visible.map((choice) => {
      const selected = choice === this.selected;
      const style = selected ? theme.heading : theme.plain;
      const detail = choice.detail ? spread([label(choice.detail, combine(style, theme.faint))], [], room) : [];
      return spread([span(selected ? '▸ ' : '  ', style), label(choice.label, style)], detail, width);
    });
  }
}
