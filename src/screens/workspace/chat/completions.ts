import { type Skill, usable } from '../../../agent/skills/skill.ts';
import { rank } from '../../../services/text/rank.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import type { Line } from '../../terminal/line.ts';
import { type Choice, ChoiceList } from '../../widgets/choice-list.ts';
import type { TextBuffer } from '../../widgets/text-buffer.ts';
import { commands } from '../keymap.ts';

const MAX_ROWS = 6;
const MAX_CHOICES = 50;
const WORD_AT_CARET = /^\/[^\s/]*$|(?<=^|\s)@[^\s"]*$/i;

export interface Names {
  files(): Promise<string[]>;
  skills(): Skill[];
}

/** Completes `/commands`, `/skills` and `@paths` at the caret, in a list above the composer. */
export class Completions {
  private word = '';
  private list?: ChoiceList<string>;

  constructor(
    private readonly buffer: TextBuffer,
    private readonly names: Names,
    private readonly invalidate: () => void,
  ) {}

  /** Follows the text, after each key. */
  update(): void {
    const { text, caret } = this.buffer;
    const word = WORD_AT_CARET.exec(text.slice(Math.max(0, caret - 300), caret))?.[0] ?? '';
    if (word === this.word) return;
    this.word = word;
    this.list =
      word.startsWith('/') && word === text ? new ChoiceList(slashChoices(word, this.names.skills())) : undefined;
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
    // A skill that was only just completed still waits for its arguments.
    const isCommand = commands().some(({ slash }) => choice.label === `/${slash}`);
    const passesOn = name === 'enter' && (isComplete || isCommand);
    this.close();
    return !passesOn;
  }

  lines(width: number): Line[] {
    return this.list?.lines(width, MAX_ROWS) ?? [];
  }

  private async listFiles(word: string): Promise<void> {
    const names = await this.names.files();
    if (word !== this.word) return;
    const found = rank(word.slice(1), names, (name) => name).slice(0, MAX_CHOICES);
    this.list = new ChoiceList(
      found.map((name) => ({ label: name, value: /\s/.test(name) ? `@"${name}" ` : `@${name} ` })),
    );
    this.invalidate();
  }
}

/** A command has the first claim to a name. */
export function callFor(skill: string): string {
  return commands().some(({ slash }) => slash === skill) ? `/skill:${skill}` : `/${skill}`;
}

/** A bare `/` lists the skills first. A name that is complete comes first, as it is the one that Enter runs. */
function slashChoices(word: string, skills: Skill[]): Choice<string>[] {
  const typed = word.toLowerCase();
  const fitting = (choices: { label: string; detail: string }[]) =>
    choices.filter(({ label }) => label.startsWith(typed)).sort((a, b) => (a.label < b.label ? -1 : 1));
  const ofSkills = fitting(
    usable(skills).map(({ name, description }) => ({ label: callFor(name), detail: description })),
  );
  const ofCommands = fitting(
    commands().flatMap(({ slash, title }) => (slash ? { label: `/${slash}`, detail: title } : [])),
  );
  const ordered = typed === '/' ? [...ofSkills, ...ofCommands] : [...ofCommands, ...ofSkills];
  const exactFirst = ordered.sort((a, b) => Number(b.label === typed) - Number(a.label === typed));
  return exactFirst.map((choice) => ({ ...choice, value: `${choice.label} ` }));
}
