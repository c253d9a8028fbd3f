// The built program in a real pseudo-terminal, read through a headless terminal emulator.
import { setTimeout as sleep } from 'node:timers/promises';
import pty from '@lydell/node-pty';
import xterm from '@xterm/headless';
import { OAW } from './sandbox.js';

export const KEYS = {
  escape: '\x1b',
  up: '\x1b[A',
  down: '\x1b[B',
  left: '\x1b[D',
  right: '\x1b[C',
  end: '\x1b[F',
  shiftRight: '\x1b[1;2C',
  shiftDown: '\x1b[1;2B',
  ctrlUp: '\x1b[1;5A',
  ctrlEnd: '\x1b[1;5F',
  backspace: '\x7f',
  alt: (key) => `\x1b${key}`,
  mouse: (button, x, y) => `\x1b[<${button};${x + 1};${y + 1}M`,
  home: '\x1b[H',
  pageUp: '\x1b[5~',
  pageDown: '\x1b[6~',
  shiftTab: '\x1b[Z',
  f1: '\x1bOP',
  f4: '\x1bOS',
  f6: '\x1b[17~',
  f12: '\x1b[24~',
  shiftF12: '\x1b[24;2~',
  ctrl: (letter) => String.fromCharCode(letter.charCodeAt(0) - 96),
  paste: (text) => `\x1b[200~${text}\x1b[201~`,
};

/** oaw takes keys that come within 30 ms of a character for a paste, so a typist is slower than that. */
const TYPIST_MS = 45;
const ECHO_MS = 2000;
const IDLE_KEY_MS = 10;

export class Screen {
  /** Every byte that the program has written. */
  output = '';
  /** Whether the last key's text has shown. */
  #typed;
  #watchers = new Set();

  constructor(sandbox, args = [], { columns = 100, rows = 30, env, command = [process.execPath, OAW] } = {}) {
    const [program, ...leading] = command;
    this.terminal = new xterm.Terminal({ cols: columns, rows, allowProposedApi: true });
    this.child = pty.spawn(program, [...leading, ...args], {
      name: 'xterm-256color',
      cols: columns,
      rows,
      cwd: sandbox.project,
      env: { ...sandbox.env, ...env },
    });
    this.terminal.onData((answer) => this.child.write(answer));
    this.child.onData((data) => {
      const arrived = performance.now();
      this.output += data;
      this.terminal.write(data, () => {
        for (const watch of this.#watchers) watch(arrived);
      });
    });
    this.exited = new Promise((resolve) => {
      this.child.onExit(({ exitCode }) => {
        this.ended = true;
        this.terminal.write('', () => resolve(exitCode));
      });
    });
  }

  get lines() {
    const buffer = this.terminal.buffer.active;
    const row = (y) => buffer.getLine(buffer.baseY + y).translateToString(true);
    return Array.from({ length: this.terminal.rows }, (_, y) => row(y));
  }

  get text() {
    return this.lines.join('\n');
  }

  /** The cell where some text starts. */
  cellAt(text) {
    const y = this.lines.findLastIndex((line) => line.includes(text));
    return this.terminal.buffer.active.getLine(y)?.getCell(this.lines[y].indexOf(text));
  }

  /** Waits for text, a pattern or a condition. Resolves to when the bytes that met it arrived. */
  see(wanted, timeoutMs = 15_000) {
    const holds = () => {
      if (typeof wanted === 'function') return wanted(this);
      return typeof wanted === 'string' ? this.text.includes(wanted) : wanted.test(this.text);
    };
    return new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        this.#watchers.delete(watch);
        reject(new Error(`Never saw ${wanted} on:\n${this.text}`));
      }, timeoutMs);
      const watch = (arrived) => {
        if (!holds()) return;
        clearTimeout(timer);
        this.#watchers.delete(watch);
        resolve(arrived);
      };
      this.#watchers.add(watch);
      watch(performance.now());
    });
  }

  /** Waits until the approval bar takes answers, which it shows by making its keys bold. */
  async seeApproval(text) {
    await this.see(text);
    await this.see(() => this.cellAt('y yes')?.isBold());
  }

  /** Waits for the next output, or as long as a key that changes nothing takes. */
  drawn() {
    const before = this.output.length;
    return this.see(() => this.output.length > before, IDLE_KEY_MS).catch(() => {});
  }

  /** Waits until some text has gone. */
  lose(text) {
    return this.see(() => !this.text.includes(text));
  }

  /** Presses the leader, then a key of its menu. */
  leader(key) {
    return this.press(KEYS.ctrl('g'), key);
  }

  /** Opens a file through the finder. */
  async open(name) {
    await this.press(KEYS.ctrl('p'), name, '\r');
    await this.see(new RegExp(`━ .*\\[${name.split(/[/:]/).findLast((part) => /\D/.test(part))}`));
  }

  click(text) {
    const y = this.lines.findIndex((line) => line.includes(text));
    return this.press(KEYS.mouse(0, this.lines[y].indexOf(text), y));
  }

  /** What the program last asked the terminal to copy. */
  get clipboard() {
    const requests = [...this.output.matchAll(/\x1b\]52;c;([^\x07]*)\x07/g)];
    return Buffer.from(requests.at(-1)?.[1] ?? '', 'base64').toString();
  }

  write(bytes) {
    this.child.write(bytes);
  }

  async press(...keys) {
    for (const key of keys) {
      // A busy program would read text and Enter together, as it does a paste. Secrets never show.
      if (/^[\r\t]$/.test(key) && this.#typed) await this.see(this.#typed, ECHO_MS).catch(() => {});
      await sleep(TYPIST_MS);
      const before = this.text;
      const isText = /^[^\x00-\x1f\x7f]+$/.test(key);
      this.#typed = isText ? () => this.text !== before && this.text.includes(key.slice(-6).trim()) : undefined;
      this.write(key);
    }
  }

  /** Types a message, and sends it once it shows. */
  async send(text) {
    await this.press(text);
    const end = text.slice(-20);
    await this.see(() => this.lines[this.terminal.buffer.active.cursorY].includes(end));
    await this.press('\r');
  }

  resize(columns, rows) {
    this.terminal.resize(columns, rows);
    this.child.resize(columns, rows);
  }

  async close() {
    if (!this.ended) this.child.kill('SIGKILL');
    await this.exited;
  }
}
