import type { Key } from '../terminal/key-decoder.ts';
import { nextCharacter, nextWord, previousCharacter, previousWord } from './text-steps.ts';

type Motion = (buffer: TextBuffer) => number;

const left: Motion = ({ text, caret }) => previousCharacter(text, caret);
const right: Motion = ({ text, caret }) => nextCharacter(text, caret);
const wordLeft: Motion = ({ text, caret }) => previousWord(text, caret);
const wordRight: Motion = ({ text, caret }) => nextWord(text, caret);
const lineStart: Motion = (buffer) => buffer.lineStart(buffer.caret);
const lineEnd: Motion = (buffer) => buffer.lineEnd(buffer.caret);

const MOVES: Record<string, Motion> = {
  left,
  right,
  'ctrl+left': wordLeft,
  'alt+b': wordLeft,
  'ctrl+right': wordRight,
  'alt+f': wordRight,
  home: lineStart,
  'ctrl+a': lineStart,
  end: lineEnd,
  'ctrl+e': lineEnd,
};
const DELETIONS: Record<string, Motion> = { backspace: left, delete: right, 'ctrl+d': right };
/** What these remove, Ctrl+Y puts back. */
const CUTS: Record<string, Motion> = {
  'ctrl+w': wordLeft,
  'alt+backspace': wordLeft,
  'ctrl+backspace': wordLeft,
  'alt+d': wordRight,
  'ctrl+delete': wordRight,
  'ctrl+u': (buffer) => Math.min(lineStart(buffer), left(buffer)),
  'ctrl+k': (buffer) => Math.max(lineEnd(buffer), right(buffer)),
};

/** Text with a caret, edited by grapheme with the usual keys. */
export class TextBuffer {
  text = '';
  caret = 0;
  private cut = '';

  lineStart(position: number): number {
    return position === 0 ? 0 : this.text.lastIndexOf('\n', position - 1) + 1;
  }

  lineEnd(position: number): number {
    const end = this.text.indexOf('\n', position);
    return end < 0 ? this.text.length : end;
  }

  set(text: string): void {
    this.text = text;
    this.caret = text.length;
  }

  insert(text: string): void {
    this.text = this.text.slice(0, this.caret) + text + this.text.slice(this.caret);
    this.caret += text.length;
  }

  replaceBefore(length: number, text: string): void {
    this.removeTo(this.caret - length);
    this.insert(text);
  }

  onKey({ name, text }: Key): void {
    if (text !== undefined) this.insert(text);
    else if (name === 'ctrl+y') this.insert(this.cut);
    else if (MOVES[name]) this.caret = MOVES[name](this);
    else if (DELETIONS[name]) this.removeTo(DELETIONS[name](this));
    else if (CUTS[name]) this.cut = this.removeTo(CUTS[name](this)) || this.cut;
  }

  private removeTo(position: number): string {
    const [from, to] = [Math.min(position, this.caret), Math.max(position, this.caret)];
    const removed = this.text.slice(from, to);
    this.text = this.text.slice(0, from) + this.text.slice(to);
    this.caret = from;
    return removed;
  }
}
