import type { ReactNode } from 'react';
import { Compositor } from './compositor.ts';
import { Grid, type Point } from './grid.ts';
import type { Key } from './key-decoder.ts';
import { Layer } from './layer.tsx';
import { Terminal } from './terminal.ts';

/** What a layer shows, and what it does with the keys while it is on top. */
export interface Surface {
  view(width: number, height: number): ReactNode;
  onKey(key: Key, layer: Layer): void;
}

/** Streamed text is drawn at most this often. Keys are drawn at once. */
const FRAME_MS = 50;

/** The stack of layers on the terminal. It draws only when told that something changed. */
export class Display {
  readonly terminal = new Terminal(
    (key) => this.deliver(key),
    () => this.relayout(),
  );
  private readonly compositor = new Compositor(!process.env.NO_COLOR);
  private stack: { surface: Surface; layer: Layer }[] = [];
  private timer?: NodeJS.Timeout;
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
      this.drawSoon();
    };
  }

  /** Asks for a frame, at the pace that suits streamed text. */
  readonly invalidate = (): void => {
    const wait = this.lastDrawnAt + FRAME_MS - performance.now();
    if (wait <= 0) this.drawSoon();
    else this.timer ??= setTimeout(() => this.draw(), wait);
  };

  relayout(): void {
    this.compositor.reset();
    for (const { layer } of this.stack) layer.render(...size());
    this.drawSoon();
  }

  private deliver(key: Key): void {
    const top = this.stack.at(-1);
    top?.surface.onKey(key, top.layer);
    this.drawSoon();
  }

  /** One frame serves all the keys or tokens that arrived together. */
  private drawSoon(): void {
    if (this.drawQueued) return;
    this.drawQueued = true;
    setImmediate(() => this.draw());
  }

  private draw(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
    this.drawQueued = false;
    this.lastDrawnAt = performance.now();
    const grid = new Grid(...size());
    let caret: Point | undefined;
    for (const { layer } of this.stack) caret = layer.paint(grid);
    this.terminal.write(this.compositor.render(grid, caret));
  }
}

function size(): [width: number, height: number] {
  return [process.stdout.columns || 80, process.stdout.rows || 24];
}
