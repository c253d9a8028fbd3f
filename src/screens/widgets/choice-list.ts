import { showControls } from '../../services/text/safe-text.ts';
import { type Line, lineWidth, span, truncate } from '../terminal/line.ts';
import { combine, theme } from '../terminal/theme.ts';

export interface Choice<Value> {
  label: string;
  detail?: string;
  value: Value;
}

const PAGE = 10;

/** A list with one selected row, which it keeps in view. */
export class ChoiceList<Value> {
  private index = 0;
  private top = 0;

  constructor(readonly choices: Choice<Value>[]) {}

  get selected(): Choice<Value> | undefined {
    return this.choices[this.index];
  }

  /** False for keys that do not move the selection. */
  onKey(name: string): boolean {
    const size = Math.max(1, this.choices.length);
    if (name === 'up' || name === 'down') this.index = (this.index + (name === 'up' ? size - 1 : 1)) % size;
    else if (name === 'pageup') this.index = Math.max(0, this.index - PAGE);
    else if (name === 'pagedown') this.index = Math.min(size - 1, this.index + PAGE);
    else return false;
    return true;
  }

  lines(width: number, height: number): Line[] {
    this.top = Math.max(this.index - height + 1, Math.min(this.top, this.index));
    return this.choices.slice(this.top, this.top + height).map((choice) => {
      const selected = choice === this.selected;
      const style = selected ? theme.heading : theme.plain;
      const detail = truncate([span(showControls(choice.detail ?? ''), combine(style, theme.faint))], width / 2);
      const label = [span(`${selected ? '▸' : ' '} ${showControls(choice.label)}`, style)];
      const left = truncate(label, width - lineWidth(detail) - 1);
      return [...left, span(' '.repeat(Math.max(0, width - lineWidth(left) - lineWidth(detail)))), ...detail];
    });
  }
}
