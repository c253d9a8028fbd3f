import { safeJson, showControls, stripControls } from '../services/text/safe-text.ts';

export const EXIT = { done: 0, failed: 1, usage: 2, stoppedShort: 3, interrupted: 130 } as const;

export function print(text: string): void {
  process.stdout.write(`${stripControls(text)}\n`);
}

export function printError(text: string): void {
  process.stderr.write(`${stripControls(text)}\n`);
}

export function printJson(value: unknown, indent?: number): void {
  process.stdout.write(`${safeJson(value, indent)}\n`);
}

/** Prints data as JSON, or as aligned columns. `whenEmpty` goes to stderr, as it is no result. */
export function printList<Item>(
  items: Item[],
  json: boolean | undefined,
  row: (item: Item) => string[],
  whenEmpty = '',
) {
  if (json) return printJson(items, 2);
  if (items.length === 0) return printError(whenEmpty);
  const rows = items.map((item) => row(item).map((cell) => showControls(cell).replaceAll('\n', ' ')));
  const widths = rows.reduce<number[]>(
    (widest, cells) => cells.map((cell, i) => Math.max(widest[i] ?? 0, cell.length)),
    [],
  );
  const lines = rows.map((cells) => cells.map((cell, i) => cell.padEnd(widths[i] ?? 0)).join('  '));
  print(lines.map((line) => line.trimEnd()).join('\n'));
}

/** A signal that aborts on Ctrl+C or termination, so that work can stop in order. A second one ends the process. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  for (const name of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(name, () => (controller.signal.aborted ? process.exit(EXIT.interrupted) : controller.abort()));
  }
  return controller.signal;
}

/** For a command with nothing to report when it is interrupted. The work stops in order, and then oaw exits. */
export function interruptibly<Result>(work: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const signal = interruption();
  return work(signal).catch((error) => {
    if (signal.aborted) process.exit(EXIT.interrupted);
    throw error;
  });
}

const QUIET_MS = 400;

/** Progress on stderr, for a person who is kept waiting. */
export class ProgressLine {
  private due = performance.now() + QUIET_MS;
  private isShown = false;

  show(text: string): void {
    if (!process.stderr.isTTY || performance.now() < this.due) return;
    this.due = performance.now() + QUIET_MS / 4;
    this.isShown = true;
    process.stderr.write(`\r${text}\x1b[K`);
  }

  clear(): void {
    if (this.isShown) process.stderr.write('\r\x1b[K');
  }
}
