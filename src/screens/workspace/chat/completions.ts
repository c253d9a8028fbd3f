import { rank } from '../../../services/text/rank.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import type { Line } from '../../terminal/line.ts';
import { type Choice, ChoiceList } from '../../widgets/choice-list.ts';
import type { TextBuffer } from '../../widgets/text-buffer.ts';
import { commands } from '../keymap.ts';

const MAX_ROWS = 6;
const MAX_CHOICES = 50;
const WORD_AT_CARET = /^\/[a-z]*$|(?<=^|\s)@[^\s"]*$/i;

/** Completes `/commands` and `@paths` at the caret, in a list above the composer. */
export class Completions {
  private word = '';
  private list?: ChoiceList<string>;

  constructor(
    private readonly buffer: TextBuffer,
    private readonly files: () => Promise<string[]>,
    private readonly invalidate: () => void,
  ) {}

  /** Follows the text, after each key. */
  update(): void {
    const { text, caret } = this.buffer;
    const word = WORD_AT_CARET.exec(text.slice(Math.max(0, caret - 300), caret))?.[0] ?? '';
    if (word === this.word) return;
    this.word = word;
    this.list = word.startsWith('/') && word === text ? new ChoiceList(commandChoices(word)) : undefined;
    if (word.startsWith('@')) void this.listFiles(word);
  }

  close(): void {
    this.list = undefined;
  }

  /** False for keys that are not its own. Enter completes a command and is then passed on, to run it. */
  onKey({ name, bytes }: Key): boolean {
    const choice = this.list?.selected;
    if (!choice) return false;
    if (name === 'up' || name === 'down') return this.list?.onKey(name) ?? false;
    const isTab = bytes === '\t';
    if (!isTab && name !== 'escape' && name !== 'enter') return false;
    const isComplete = choice.value.trim() === this.word;
    if (name !== 'escape' && (isTab || !isComplete)) this.buffer.replaceBefore(this.word.length, choice.value);
    const passesOn = name === 'enter' && (isComplete || this.word.startsWith('/'));
    this.close();
    return !passesOn;
  }

  lines(width: number): Line[] {
    return this.list?.lines(width, MAX_ROWS) ?? [];
  }

  private async listFiles(word: string): Promise<void> {
    const names = await this.files();
    if (word !== this.word) return;
    const found = rank(word.slice(1), names, (name) => name).slice(0, MAX_CHOICES);
    this.list = new ChoiceList(
      found.map((name) => ({ label: name, value: /\s/.test(name) ? `@"${name}" ` : `@${name} ` })),
    );
    this.invalidate();
  }
}

/** The shortest first, so that a name which is complete is the one that Enter runs. */
function commandChoices(word: string): Choice<string>[] {
  const fitting = commands().filter(({ slash }) => slash && `/${slash}`.startsWith(word.toLowerCase()));
  const choices = fitting.map(({ slash, title }) => ({ label: `/${slash}`, detail: title, value: `/${slash} ` }));
  return choices.sort((a, b) => (a.label < b.label ? -1 : 1));
}
