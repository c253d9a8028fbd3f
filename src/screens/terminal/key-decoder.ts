// Turns what the terminal sends into keys. Ink's own reader loses function keys, pastes and batched keys.
import type { Point } from './grid.ts';

export interface Key {
  /** Such as `a`, `enter`, `ctrl+left` or `paste`. */
  name: string;
  /** What it types, if anything. */
  text?: string;
  /** It came with other characters faster than anyone types: probably a paste without markers. */
  burst?: boolean;
  /** What the terminal sent, for passing on to a shell. A marked paste has none. */
  bytes?: string;
  /** The cell under the mouse, for `click`, `wheelup` and `wheeldown`. */
  at?: Point;
}

const ESCAPE_WAIT_MS = 50;
const BURST_MS = 30;
/** A paste whose end marker is lost must not swallow the keyboard. */
const PASTE_WAIT_MS = 2000;
const PASTE_START = '\x1b[200~';
const PASTE_END = '\x1b[201~';

const CONTROL_KEYS: Record<string, string> = {
  '\r': 'enter',
  '\t': 'tab',
  '\x7f': 'backspace',
  '\b': 'backspace',
  '\x1b': 'escape',
  '\0': 'ctrl+space',
};
const FINAL_LETTERS: Record<string, string> = {
  A: 'up',
  B: 'down',
  C: 'right',
  D: 'left',
  H: 'home',
  F: 'end',
  P: 'f1',
  Q: 'f2',
  R: 'f3',
  S: 'f4',
  M: 'enter',
  Z: 'shift+tab',
};
/** The keys of `CSI number ~`, by number; a dash marks a number that is not used. */
const TILDE_KEYS =
  '- home insert delete end pageup pagedown home end - - f1 f2 f3 f4 f5 - f6 f7 f8 f9 f10 - f11 f12'.split(' ');

const MOUSE_BUTTONS: Record<string, string> = { 0: 'click', 64: 'wheelup', 65: 'wheeldown' };

const SEQUENCE = /\x1b(?:\[\[([A-E])|\[([0-?]*)[ -/]*([@-~])|O(\d*)([A-Z]))/y;
/** A terminal's answer to a query. */
const REPORT = /\x1b[\]P_^][^\x07\x1b]*(?:\x07|\x1b\\)/y;
const UNFINISHED = /\x1b(?:\x1b?|\[\[|\x1b?\[[0-?]*[ -/]*|O\d*|[\]P_^][^\x07\x1b]*\x1b?)$/y;
const PRINTABLE_RUN = /[^\x00-\x1f\x7f]+/y;
/** Longer runs are not typing, however the network batched them. */
const LONGEST_TYPED_RUN = 32;

export class KeyDecoder {
  private buffer = '';
  private paste?: string[];
  private timer?: NodeJS.Timeout;
  private lastTextAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly onKey: (key: Key) => void,
    private readonly onReport: (report: string) => void,
    private readonly now = () => performance.now(),
  ) {}

  feed(data: string): void {
    clearTimeout(this.timer);
    this.buffer += data;
    this.drain(false);
    if (this.buffer || this.paste) {
      this.timer = setTimeout(() => this.drain(true), this.paste ? PASTE_WAIT_MS : ESCAPE_WAIT_MS);
    }
  }

  /** `overdue` means that no more is coming, so what is there is taken as it stands. */
  private drain(overdue: boolean): void {
    // Everything in one read arrived together, however long its keys take to handle.
    const arrived = this.now();
    while (this.buffer || (this.paste && overdue)) {
      const progressed = this.paste ? this.readPaste(this.paste, overdue) : this.readKey(overdue, arrived);
      if (!progressed) return;
    }
  }

  private readPaste(pieces: string[], overdue: boolean): boolean {
    const end = this.buffer.indexOf(PASTE_END);
    if (end < 0 && !overdue) {
      pieces.push(this.take(Math.max(0, this.buffer.length - PASTE_END.length)));
      return false;
    }
    pieces.push(this.take(end < 0 ? this.buffer.length : end));
    this.take(PASTE_END.length);
    this.paste = undefined;
    this.onKey({ name: 'paste', text: pieces.join('').replace(/\r\n?/g, '\n') });
    return true;
  }

  private readKey(overdue: boolean, arrived: number): boolean {
    if (this.buffer.startsWith(PASTE_START)) {
      this.take(PASTE_START.length);
      this.paste = [];
      return true;
    }
    if (!overdue && this.match(UNFINISHED)) return false;
    const report = this.match(REPORT)?.[0];
    if (report) {
      this.onReport(this.take(report.length));
      return true;
    }
    const unread = this.buffer;
    const key = this.nextKey(arrived);
    if (key) this.onKey({ ...key, bytes: unread.slice(0, unread.length - this.buffer.length) });
    return true;
  }

  /** Undefined for a sequence that is no key. */
  private nextKey(arrived: number): Key | undefined {
    const sequence = this.match(SEQUENCE);
    if (sequence) {
      this.take(sequence[0].length);
      const name = sequenceName(sequence);
      return name ? { name } : mouseKey(sequence[0]);
    }
    if (!/^\x1b[^\x1b]/.test(this.buffer)) return this.nextCharacters(arrived);
    this.take(1);
    return { name: `alt+${characterName(this.takeCharacter())}` };
  }

  private nextCharacters(arrived: number): Key {
    const afterText = arrived - this.lastTextAt < BURST_MS;
    const run = this.match(PRINTABLE_RUN)?.[0] ?? '';
    const character = run.length > LONGEST_TYPED_RUN ? this.take(run.length) : this.takeCharacter();
    const textFollows = /^[^\x00-\x09\x0b\x0c\x0e-\x1f\x7f]/.test(this.buffer);
    const isBreak = character === '\r' || character === '\t' || character === '\n';
    if (isBreak && (afterText || (textFollows && character !== '\t'))) {
      if (character === '\r' && this.buffer.startsWith('\n')) this.take(1);
      this.lastTextAt = arrived;
      return { name: 'paste', text: character === '\t' ? '\t' : '\n' };
    }
    if (!run) return { name: characterName(character) };
    this.lastTextAt = arrived;
    return {
      name: run.length > LONGEST_TYPED_RUN ? 'paste' : character,
      text: character,
      burst: afterText || textFollows,
    };
  }

  private match(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = 0;
    return pattern.exec(this.buffer);
  }

  private takeCharacter(): string {
    return this.take((this.buffer.codePointAt(0) ?? 0) > 0xffff ? 2 : 1);
  }

  private take(length: number): string {
    const taken = this.buffer.slice(0, length);
    this.buffer = this.buffer.slice(length);
    return taken;
  }
}

function characterName(character: string): string {
  const code = character.charCodeAt(0);
  return (
    CONTROL_KEYS[character] ?? (code < 0x20 ? `ctrl+${String.fromCharCode(code + 0x40).toLowerCase()}` : character)
  );
}

function mouseKey(sequence: string): Key | undefined {
  const [, button = '', x, y] = /<(\d+);(\d+);(\d+)M/.exec(sequence) ?? [];
  const name = MOUSE_BUTTONS[button];
  return name ? { name, at: { x: Number(x) - 1, y: Number(y) - 1 } } : undefined;
}

function sequenceName([, consoleKey, parameters = '', final, ss3Modifier, ss3Final]: RegExpExecArray) {
  if (consoleKey) return `f${consoleKey.charCodeAt(0) - 0x40}`;
  if (/^[<-?]/.test(parameters)) return undefined;
  const [first = 0, modifier = Number(ss3Modifier), third] = parameters
    .split(';')
    .map((part) => Number.parseInt(part, 10));
  // The kitty protocol and xterm's modifyOtherKeys name a key by its character.
  const code = final === 'u' ? first : final === '~' && first === 27 ? third : undefined;
  let base = final === '~' ? TILDE_KEYS[first] : FINAL_LETTERS[final ?? ss3Final ?? ''];
  if (code && code <= 0x10ffff) base = characterName(String.fromCodePoint(code));
  if (!base || base === '-') return undefined;
  const held = (modifier || 1) - 1;
  return (held & 4 ? 'ctrl+' : '') + (held & 2 ? 'alt+' : '') + (held & 1 ? 'shift+' : '') + base;
}
