import type { ReactNode } from 'react';
import { Appearance, type Preferences } from './appearance.ts';
import { reordersText } from './bidi.ts';
import { Compositor } from './compositor.ts';
import type { Point } from './grid.ts';
import type { Key } from './key-decoder.ts';
import { Layer } from './layer.tsx';
import { ASK_BACKGROUND, MOUSE_OFF, MOUSE_ON, OWN_BIDI, TERMINAL_BIDI } from './modes.ts';
import { Terminal } from './terminal.ts';

/** What a layer shows, and what it does with the keys while it is on top. */
export interface Surface {
  view(width: number, height: number): ReactNode;
  onKey(key: Key, layer: Layer): void;
}

/** Streamed text is drawn at most this often. Keys are drawn at once. */
const FRAME_MS = 80;

/** The stack of layers on the terminal. It draws only when told that something changed. */
export class Display {
  readonly terminal = new Terminal(
    (key) => this.deliver(key),
    (report) => this.onReport(report),
    () => this.redraw(),
  );
  private readonly appearance = new Appearance(!process.env.NO_COLOR);
  private readonly compositor = new Compositor(this.appearance);
  private stack: { surface: Surface; layer: Layer }[] = [];
  private timer?: NodeJS.Timeout;
  private holds = 0;
  private readonly held: Key[] = [];
  private drawQueued = false;
  private lastDrawnAt = 0;

  /** Puts a surface on top, and gives the function that takes it away. */
  show(surface: Surface): () => void {
    const layer = new Layer(
      (width, height) => surface.view(width, height),
      () => this.drawSoon(),
    );
    this.stack.push({ surface, layer });
    layer.render(...size());
    return () => {
      this.stack = this.stack.filter((entry) => entry.layer !== layer);
      layer.close();
      // Keys that came with the closing one must wait for what the dialog's answer does.
      void this.holdingKeys(Promise.resolve());
      this.drawSoon();
    };
  }

  /** Asks for a frame, at the pace that suits streamed text. */
  readonly invalidate = (): void => {
    const wait = this.lastDrawnAt + FRAME_MS - performance.now();
    if (wait <= 0) this.drawSoon();
    else this.timer ??= setTimeout(() => this.draw(), wait);
  };

  configure(preferences: Preferences, mouse: boolean): void {
    this.appearance.set(preferences);
    this.terminal.setModes((mouse ? MOUSE_ON : MOUSE_OFF) + (reordersText() ? OWN_BIDI : TERMINAL_BIDI));
    // The answer, if one comes, arrives with the keys. Nothing waits for it.
    if (preferences.theme === 'auto') this.terminal.write(ASK_BACKGROUND);
    this.redraw();
  }

  /** Has Ink lay the layers out again, after a change to what their views give. */
  relayout(): void {
    for (const { layer } of this.stack) layer.render(...size());
    this.drawSoon();
  }

  /** Draws every cell again, as the terminal may no longer show what it was sent. */
  redraw(): void {
    this.compositor.reset();
    this.relayout();
  }

  private onReport(report: string): void {
    if (this.appearance.learnBackground(report)) this.redraw();
  }

  /** Keeps keys waiting while the thing that they are meant for is being made ready. */
  async holdingKeys<Result>(work: Promise<Result>): Promise<Result> {
    this.holds++;
    try {
      return await work;
    } finally {
      // A tick later, so that whatever follows on the work has happened too.
      setImmediate(() => {
        this.holds--;
        for (const key of this.held.splice(0)) this.deliver(key);
      });
    }
  }

  /** Draws once some work is done. Keys typed ahead are meant for that frame, and wait for it. */
  drawnAfter<Result>(work: Promise<Result>): Promise<Result> {
    return this.holdingKeys(work.finally(() => this.drawSoon()));
  }

  private deliver(key: Key): void {
    if (this.holds > 0) {
      this.held.push(key);
      return;
    }
    const top = this.stack.at(-1);
    if (key.at) top?.layer.onMouse(key.name, key.at);
    else top?.surface.onKey(key, top.layer);
    this.drawSoon();
  }

  /** One frame serves all the keys or tokens that arrived together. */
  drawSoon(): void {
    if (this.drawQueued) return;
    this.drawQueued = true;
    setImmediate(() => this.draw());
  }

  private draw(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.drawQueued = false;
    this.lastDrawnAt = performance.now();
    const grid = this.compositor.blank(...size());
    let caret: Point | undefined;
    for (const { layer } of this.stack) caret = layer.paint(grid);
    this.terminal.write(this.compositor.render(grid, caret));
  }
}

function size(): [width: number, height: number] {
  return [process.stdout.columns || 80, process.stdout.rows || 24];
}
