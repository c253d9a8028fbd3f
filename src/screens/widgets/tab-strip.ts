import { textWidth } from '../terminal/graphemes.ts';
import { type Line, label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';

/** A row of names with one chosen, scrolled so that the chosen one shows. */
export class TabStrip {
  private ends: number[] = [];
  private first = 0;

  line(names: string[], chosen: number, width: number): Line {
    const tabs = names.map((name, index) =>
      index === chosen ? label(`[${name}]`, theme.heading) : label(` ${name} `, theme.faint),
    );
    const widthOf = (from: number, to: number) =>
      tabs.slice(from, to + 1).reduce((sum, tab) => sum + textWidth(tab.text), 0);
    this.first = 0;
    while (this.first < chosen && widthOf(this.first, chosen) >= width) this.first++;
    const more = this.first > 0 ? '…' : '';
    this.ends = tabs.map((_, index) => more.length + widthOf(this.first, index));
    return [span(more, theme.faint), ...tabs.slice(this.first)];
  }

  /** The tab at a cell, or -1. */
  indexAt(x: number): number {
    return x < 0 ? -1 : this.ends.findIndex((end, index) => index >= this.first && x < end);
  }
}
