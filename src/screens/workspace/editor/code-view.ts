import { redo, undo } from '@codemirror/commands';
import { UsageFailure } from '../../../services/errors.ts';
import { indentOf } from '../../../services/text/indentation.ts';
import { count, escapeRegExp } from '../../../services/text/wording.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, span } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { askText } from '../../widgets/question.tsx';
import { WHEEL_ROWS } from '../../widgets/scroller.ts';
import type { Handlers } from '../commands.ts';
import type { Host } from '../pane.ts';
import { codeRow, columnAt, offsetAt, plainCodeRow } from './code-row.ts';
import type { Document } from './document.ts';
import { Editing } from './editing.ts';
import { FindBar } from './find-bar.ts';
import { GitGutter } from './git-gutter.ts';
import { LineColours } from './line-colours.ts';

const CONTEXT_ROWS = 3;
const DELETIONS: Record<string, string> = {
  backspace: 'left',
  delete: 'right',
  'alt+backspace': 'ctrl+left',
  'ctrl+backspace': 'ctrl+left',
  'ctrl+delete': 'ctrl+right',
};

/** A document being edited: its window on the text, and its keys. */
export class CodeView {
  readonly editing: Editing;
  readonly findBar: FindBar;
  readonly gutter: GitGutter;
  readonly handlers: Handlers<'text'> = {
    find: () => this.findBar.open(false),
    findNext: () => this.findBar.find(1),
    findPrevious: () => this.findBar.find(-1),
    replace: () => this.findBar.open(true),
    goToLine: () => this.askLine(),
    undo: () => undo(this.document),
    redo: () => redo(this.document),
    selectAll: () => this.editing.select(0, this.document.doc.length),
    copy: () => (this.editing.selection.empty ? this.host.run('cancel') : this.host.copy(this.editing.selectedText)),
    cut: () => this.cut(),
    paste: () => this.editing.insert(this.host.copied, 'input.paste'),
    indent: () =>
      this.editing.selection.empty ? this.editing.insert(this.document.indent) : this.editing.shiftLines(1),
    outdent: () => this.editing.shiftLines(-1),
    fold: () => this.fold(),
  };
  private readonly colours: LineColours;
  private top = 1;
  private left = 0;
  private rows = 20;
  /** The state for which the caret was last brought into view; the wheel may scroll away from it. */
  private revealed?: object;
  /** Highlighted lines, and a name in them. They last while the state does. */
  private spot?: { state: object; first: number; last: number; from: number; to: number };

  constructor(
    private readonly document: Document,
    private readonly host: Host,
  ) {
    this.editing = new Editing(document);
    this.findBar = new FindBar(document, this.editing);
    this.gutter = new GitGutter(host.display.invalidate);
    this.colours = new LineColours(document.name, host.display.invalidate);
  }

  private get gutterWidth(): number {
    return Math.max(3, String(this.document.doc.lines).length) + 2;
  }

  goTo(line: number, column = 0): void {
    const { doc } = this.document;
    const target = doc.line(Math.max(1, Math.min(doc.lines, line)));
    this.editing.select(target.from + offsetAt(target.text, column));
  }

  /** Scrolls to some lines and highlights them, with the cursor on a name there. */
  spotlight(firstLine: number, lastLine: number, name: string): void {
    const { doc, folds } = this.document;
    const [first = 1, last = 1] = [firstLine, lastLine].map((line) => Math.min(line, doc.lines));
    const { from: start, text, number } = doc.line(first);
    const found = new RegExp(`(?<![\\w$])${escapeRegExp(name)}(?![\\w$])`).exec(text);
    const from = start + (found?.index ?? indentOf(text).length);
    this.editing.select(from);
    this.spot = { state: this.document.state, first, last, from, to: found ? from + name.length : start + text.length };
    if (first < this.top || last >= this.top + this.rows) this.top = folds.step(doc, number, -CONTEXT_ROWS);
  }

  onKey({ name, text }: Key): void {
    const { editing } = this;
    if (name === 'paste') editing.insert(text ?? '', 'input.paste');
    else if (text !== undefined) editing.type(text);
    else if (name === 'enter') editing.newLine();
    else if (name === 'escape') editing.select(editing.selection.head);
    else if (DELETIONS[name]) editing.delete(DELETIONS[name]);
    else editing.move(name, this.rows - 1);
  }

  onMouse(action: string, { x, y }: Point): void {
    const { doc, folds } = this.document;
    if (action === 'click') {
      this.findBar.isOpen = false;
      this.goTo(folds.step(doc, this.top, y), Math.max(0, x - this.gutterWidth + this.left));
    } else {
      this.top = folds.step(doc, this.top, action === 'wheelup' ? -WHEEL_ROWS : WHEEL_ROWS);
    }
  }

  paint(width: number, height: number): Picture {
    const { doc, folds } = this.document;
    const bar = this.findBar.isOpen ? this.findBar.paint(width) : undefined;
    const rows = Math.max(1, height - (bar?.lines.length ?? 0));
    const textWidth = Math.max(1, width - this.gutterWidth);
    this.top = folds.step(doc, Math.min(this.top, doc.lines), 0);
    if (this.revealed !== this.document.state || rows !== this.rows) this.reveal(textWidth, rows);

    const numbers: number[] = [];
    for (let line = this.top; line <= doc.lines && numbers.length < rows; line += folds.hiddenAfter(doc, line) + 1) {
      numbers.push(line);
    }
    const coloured = this.colours.lines((line) => doc.line(line).text, numbers);
    const drawn = numbers.map((number, index) => this.row(number, coloured[index] ?? [], textWidth));
    const lines = drawn.map(({ line }) => line);
    if (bar) {
      const padding: Line[] = new Array(rows - lines.length).fill([]);
      return { lines: [...lines, ...padding, ...bar.lines], cursor: { x: bar.caret.x, y: rows + bar.caret.y } };
    }
    const y = numbers.indexOf(this.editing.line.number);
    return { lines, cursor: y < 0 ? undefined : { x: this.gutterWidth + (drawn[y]?.caret ?? 0), y } };
  }

  private row(number: number, source: Line, width: number): { line: Line; caret: number } {
    const { doc, folds } = this.document;
    const { from, to, text } = doc.line(number);
    const { selection } = this.editing;
    const marks = [{ from: selection.from - from, to: selection.to - from, style: theme.selected as string }];
    if (this.findBar.isOpen) marks.push(...this.findBar.matchesIn(text));
    const spot = this.spot?.state === this.document.state ? this.spot : undefined;
    if (spot?.first === number) marks.push({ from: spot.from - from, to: spot.to - from, style: theme.found });
    const viewport = { left: this.left, width };
    const isPlain = marks.length === 1 && (selection.to < from || selection.from > to);
    const { line, caret } = isPlain
      ? { line: plainCodeRow(source, viewport), caret: 0 }
      : codeRow(source, viewport, marks, selection.head - from);

    const hidden = folds.hiddenAfter(doc, number);
    const ending = selection.from <= to && to < selection.to ? span(' ', theme.selected) : span('');
    const isCurrent = from <= selection.head && selection.head <= to;
    const isLit = spot && spot.first <= number && number <= spot.last;
    const numberStyle = isLit ? theme.attention : isCurrent ? theme.plain : theme.faint;
    const gutter = [span(String(number).padStart(this.gutterWidth - 2), numberStyle)];
    gutter.push(this.gutter.markFor(doc, number), span(hidden ? '▸' : ' ', theme.accent));
    return { line: [...gutter, ...line, hidden ? span(` … ${count(hidden, 'line')}`, theme.faint) : ending], caret };
  }

  private reveal(width: number, rows: number): void {
    const { doc, folds, state } = this.document;
    const { line, selection } = this.editing;
    const highest = folds.step(doc, line.number, 1 - rows);
    const isFar = line.number < this.top - rows || highest > this.top + rows;
    this.top = isFar
      ? folds.step(doc, line.number, -Math.floor(rows / 2))
      : Math.max(highest, Math.min(this.top, line.number));
    const column = columnAt(line.text, selection.head - line.from);
    // Sideways it jumps, since every row must be sent again.
    if (column < this.left || column >= this.left + width)
      this.left = column < width ? 0 : column - Math.floor(width * 0.7);
    this.rows = rows;
    this.revealed = state;
  }

  private async askLine(): Promise<void> {
    const typed = await askText(
      this.host.display,
      'Go to line',
      `From 1 to ${this.document.doc.lines}, or LINE:COLUMN`,
    );
    if (!typed) return;
    const [, line, column = 1] = /^(\d+)(?::(\d+))?$/.exec(typed) ?? [];
    if (!line) throw new UsageFailure(`"${typed}" is not a line number.`);
    this.goTo(Number(line), Number(column) - 1);
  }

  private async cut(): Promise<void> {
    const { editing } = this;
    if (editing.selection.empty)
      editing.select(editing.line.from, Math.min(editing.line.to + 1, this.document.doc.length));
    const text = editing.selectedText;
    editing.insert('', 'delete.cut');
    await this.host.copy(text);
  }

  private fold(): void {
    const { doc, folds } = this.document;
    const first = folds.toggle(doc, this.editing.line.number);
    if (first === undefined) this.host.toast('There is no indented block here.');
    else if (first !== this.editing.line.number) this.goTo(first);
  }
}
