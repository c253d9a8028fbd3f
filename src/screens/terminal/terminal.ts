import fs from 'node:fs';
import os from 'node:os';
import { setImmediate } from 'node:timers/promises';
import { Failure } from '../../services/errors.ts';
import { stripControls } from '../../services/text/safe-text.ts';
import { type Key, KeyDecoder } from './key-decoder.ts';
import { ENTER, LEAVE } from './modes.ts';

const ENDING_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT', 'SIGBREAK'] as const;

/** Owns the real terminal: takes it over, and gives it back on every way out. */
export class Terminal {
  private active = false;
  private optionalModes = '';

  constructor(
    private readonly onKey: (key: Key) => void,
    private readonly onReport: (report: string) => void,
    /** The screen's content is gone, or its size has changed. */
    private readonly onReset: () => void,
  ) {}

  start(): void {
    const decoder = new KeyDecoder(this.onKey, this.onReport);
    process.on('exit', () => this.restore());
    process.on('uncaughtException', (error) => this.crash(error));
    // While another program has the terminal, Ctrl+C is meant for it.
    for (const name of ENDING_SIGNALS) process.on(name, () => (this.active || name !== 'SIGINT') && exitAsIfBy(name));
    if (process.platform !== 'win32') {
      process.on('SIGTSTP', () => this.suspend());
      process.on('SIGCONT', () => this.resume());
    }
    process.stdout.on('resize', this.onReset);
    process.stdin.setEncoding('utf8').on('data', (data: string) => decoder.feed(data));
    process.stdin.on('end', () => exitAsIfBy('SIGHUP')).on('error', () => exitAsIfBy('SIGHUP'));
    this.enter();
  }

  write(data: string): void {
    if (this.active && data) process.stdout.write(data);
  }

  /** Modes that depend on settings. They are set again whenever the terminal is taken back. */
  setModes(modes: string): void {
    this.optionalModes = modes;
    this.write(modes);
  }

  /** Hands the terminal to a program that blocks until it is done. */
  async lend(use: () => void): Promise<void> {
    this.restore();
    process.stdin.pause();
    try {
      use();
    } finally {
      // Signals that came meanwhile are handled before the terminal counts as oaw's again.
      await setImmediate();
      await setImmediate();
      process.stdin.resume();
      this.resume();
    }
  }

  /** Returns to the shell until `fg`. */
  suspend(): void {
    if (process.platform === 'win32') throw new Failure('Windows cannot suspend a program.');
    this.restore();
    // The whole group stops, so that a launcher such as npm hands the terminal back too.
    process.kill(0, 'SIGSTOP');
  }

  /** Synchronous, and safe to call twice. */
  restore(): void {
    if (!this.active) return;
    this.active = false;
    try {
      fs.writeSync(process.stdout.fd, LEAVE);
      process.stdin.setRawMode(false);
    } catch {
      // The terminal has gone.
    }
  }

  private enter(): void {
    this.active = true;
    process.stdin.setRawMode(true);
    this.write(ENTER + this.optionalModes);
  }

  private resume(): void {
    if (!this.active) this.enter();
    this.onReset();
  }

  private crash(error: Error): void {
    this.restore();
    process.stderr.write(`oaw stopped on an unexpected error.\n${stripControls(error.stack ?? String(error))}\n`);
    process.exit(1);
  }
}

function exitAsIfBy(signal: (typeof ENDING_SIGNALS)[number]): void {
  process.exit(128 + (os.constants.signals[signal] ?? 0));
}
