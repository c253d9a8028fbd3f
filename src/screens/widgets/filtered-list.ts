import type { Picture } from '../terminal/canvas.tsx';
import type { Key } from '../terminal/key-decoder.ts';
import { type Line, restyled, span, wrap } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { RowCursor } from './row-cursor.ts';
import { TextArea } from './text-area.ts';

/** What a list needs to know of its rows. */
export interface RowSource<Row> {
  rows(filter: string): Row[];
  draw(row: Row, width: number): Line;
  activate(row: Row): unknown;
  /** What to say when there is no row. */
  empty(): string;
}

interface Entry {
  prompt: string;
  field: TextArea;
  /** Undefined for the filter, which applies as it is typed. */
  accept?: (text: string) => unknown;
}

/** A list in a pane, with one line above it for a filter or a name that is being typed. */
export class FilteredList<Row> {
  readonly cursor = new RowCursor();
  private entry?: Entry;

  constructor(private readonly source: RowSource<Row>) {}

  get selected(): Row | undefined {
    return this.rows()[this.cursor.index];
  }

  get isTyping(): boolean {
    return this.entry !== undefined;
  }

  startFilter(): void {
    this.entry = { prompt: '/ ', field: new TextArea() };
  }

  ask(prompt: string, initial: string, accept: (text: string) => unknown): void {
    this.entry = { prompt, field: new TextArea(), accept };
    this.entry.field.buffer.set(initial);
  }

  select(isWanted: (row: Row) => boolean): void {
    const index = this.rows().findIndex(isWanted);
    if (index >= 0) this.cursor.index = index;
  }

  onKey(key: Key): unknown {
    const { entry } = this;
    if (key.name === 'enter') return this.accept();
    if (key.name === 'escape') return this.endEntry();
    if (
      !entry?.accept &&
      this.cursor.onKey(entry ? key.name : key.name.replace(/^(home|end)$/, 'ctrl+$1'), this.rows().length)
    ) {
      return undefined;
    }
    entry?.field.onFieldKey(key);
    if (entry && !entry.accept) this.cursor.index = 0;
    return undefined;
  }

  onMouse(action: string, y: number): unknown {
    const { length } = this.rows();
    if (this.entry?.accept || this.cursor.onKey(action, length)) return undefined;
    return this.cursor.pointAt(y - Number(this.isTyping), length) && this.accept();
  }

  paint(width: number, height: number, focused: boolean): Picture {
    const field = this.entry?.field.paintField(span(this.entry.prompt, theme.accent), width);
    const rows = this.rows();
    const lines = this.cursor.visible(rows, height - Number(this.isTyping)).map((row) => {
      const line = this.source.draw(row, width);
      if (row !== rows[this.cursor.index]) return line;
      return focused ? line.map(({ text }) => span(text, theme.selected)) : restyled(line, theme.strong);
    });
    if (rows.length === 0)
      lines.push(...wrap([span(field ? 'Nothing matches.' : this.source.empty(), theme.faint)], width));
    return field ? { lines: [field.line, ...lines], cursor: { x: field.caret, y: 0 } } : { lines };
  }

  private rows(): Row[] {
    return this.source.rows(this.entry && !this.entry.accept ? this.entry.field.buffer.text.trim() : '');
  }

  /** The row that a filter found stays selected. */
  private endEntry(): void {
    const { selected } = this;
    this.entry = undefined;
    this.select((row) => row === selected);
  }

  private accept(): unknown {
    const { entry, selected } = this;
    const text = entry?.field.buffer.text.trim();
    // A name that is refused stays, to be mended.
    const outcome = entry?.accept && text ? entry.accept(text) : undefined;
    this.endEntry();
    return entry?.accept ? outcome : selected && this.source.activate(selected);
  }
}
