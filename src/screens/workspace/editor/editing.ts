// The editor's motions and edits.
import { isolateHistory } from '@codemirror/commands';
import { EditorSelection, type Line as TextLine } from '@codemirror/state';
import { indentOf } from '../../../services/text/indentation.ts';
import { nextCharacter, nextWord, previousCharacter, previousWord } from '../../widgets/text-steps.ts';
import { columnAt, offsetAt } from './code-row.ts';
import type { Document } from './document.ts';

type Step = (text: string, caret: number) => number;

const OPENS_BLOCK = /[{[(:]\s*$/;
const CLOSERS: Record<string, string> = { '{': '}', '[': ']', '(': ')' };

export class Editing {
  /** The column that Up and Down aim for, across shorter lines. */
  private goalColumn?: number;

  constructor(private readonly document: Document) {}

  get selection() {
    return this.document.state.selection.main;
  }

  get line(): TextLine {
    return this.document.doc.lineAt(this.selection.head);
  }

  get offsetInLine(): number {
    return this.selection.head - this.line.from;
  }

  get selectedText(): string {
    return this.document.doc.sliceString(this.selection.from, this.selection.to);
  }

  select(anchor: number, head = anchor): void {
    this.goalColumn = undefined;
    this.document.dispatch({ selection: EditorSelection.single(anchor, head) });
  }

  /** Moves for a key, selecting with Shift. False when the key is no motion. */
  move(key: string, pageRows: number): boolean {
    const extend = key.includes('shift+');
    const name = key.replace('shift+', '');
    const { anchor, head, from, to, empty } = this.selection;
    const rows = { up: -1, down: 1, pageup: -pageRows, pagedown: pageRows }[name];
    const goal = this.goalColumn ?? columnAt(this.line.text, head - this.line.from);
    const collapsed = empty || extend ? undefined : { left: from, right: to }[name];
    const target = rows === undefined ? (collapsed ?? this.target(name)) : this.rowsAway(rows, goal);
    if (target === undefined) return false;
    this.select(extend ? anchor : target, target);
    if (rows !== undefined) this.goalColumn = goal;
    return true;
  }

  insert(text: string, userEvent = 'input.type'): void {
    this.goalColumn = undefined;
    // Undo goes back a word at a time.
    const annotations = /^\s/.test(text) ? isolateHistory.of('before') : [];
    this.document.dispatch({ ...this.document.state.replaceSelection(text), userEvent, annotations });
  }

  /** A closing bracket at the start of a line steps back out of its block. */
  type(text: string): void {
    const { line, selection } = this;
    const lead = line.text.slice(0, selection.head - line.from);
    const above = line.number > 1 ? this.document.doc.line(line.number - 1).text : '';
    const isInside = OPENS_BLOCK.test(above) || indentOf(above) === lead;
    if (/^[}\])]$/.test(text) && selection.empty && /^\s+$/.test(lead) && isInside) this.shiftLines(-1);
    this.insert(text);
  }

  newLine(): void {
    const { from, to } = this.selection;
    const line = this.document.doc.lineAt(from);
    const before = line.text.slice(0, from - line.from);
    const indent = indentOf(before);
    const inner = OPENS_BLOCK.test(before) ? indent + this.document.indent : indent;
    const closes = CLOSERS[before.at(-1) ?? ''] === this.document.doc.sliceString(to, to + 1);
    // A line that held nothing but its indentation is left empty.
    if (!line.text.trim()) this.select(line.from, Math.max(to, line.to));
    this.insert(`\n${inner}${closes ? `\n${indent}` : ''}`);
    if (closes) this.select(this.selection.head - indent.length - 1);
  }

  /** Deletes the selection, or as far as a motion goes. */
  delete(motion: string): void {
    const { head, empty } = this.selection;
    const lead = this.line.text.slice(0, head - this.line.from);
    const level = this.document.indent.length;
    const target = motion === 'left' && /^ +$/.test(lead) ? head - (lead.length % level || level) : this.target(motion);
    const range = empty ? EditorSelection.range(head, target ?? head) : this.selection;
    this.goalColumn = undefined;
    this.document.dispatch({ changes: { from: range.from, to: range.to }, userEvent: 'delete.backward' });
  }

  /** Indents or outdents every selected line. */
  shiftLines(direction: 1 | -1): void {
    const { doc, indent } = this.document;
    const { from, to, empty } = this.selection;
    const changes = [];
    for (let number = doc.lineAt(from).number; number <= doc.lineAt(empty ? to : to - 1).number; number++) {
      const line = doc.line(number);
      const removed = line.text.startsWith('\t')
        ? 1
        : Math.min(indentOf(line.text).length, indent === '\t' ? 4 : indent.length);
      if (direction < 0) changes.push({ from: line.from, to: line.from + removed });
      else if (line.text) changes.push({ from: line.from, insert: indent });
    }
    this.document.dispatch({ changes, userEvent: 'input.indent' });
  }

  private target(motion: string): number | undefined {
    const { line, selection } = this;
    const textStart = line.from + indentOf(line.text).length;
    const targets: Record<string, () => number> = {
      left: () => this.backward(previousCharacter),
      right: () => this.forward(nextCharacter),
      'ctrl+left': () => this.backward(previousWord),
      'ctrl+right': () => this.forward(nextWord),
      home: () => (selection.head === textStart ? line.from : textStart),
      end: () => line.to,
      'ctrl+home': () => 0,
      'ctrl+end': () => this.document.doc.length,
    };
    return targets[motion]?.();
  }

  private backward(step: Step): number {
    const { line, selection } = this;
    return selection.head === line.from
      ? Math.max(0, line.from - 1)
      : line.from + step(line.text, selection.head - line.from);
  }

  private forward(step: Step): number {
    const { line, selection } = this;
    if (selection.head === line.to) return Math.min(this.document.doc.length, line.to + 1);
    return line.from + step(line.text, selection.head - line.from);
  }

  private rowsAway(rows: number, column: number): number {
    const { doc, folds } = this.document;
    const line = doc.line(folds.step(doc, this.line.number, rows));
    if (line.number === this.line.number) return rows < 0 ? 0 : line.to;
    return line.from + offsetAt(line.text, column);
  }
}
