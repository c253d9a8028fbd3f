import { EventEmitter } from 'node:events';
import { PassThrough } from 'node:stream';
import { setImmediate } from 'node:timers/promises';
import chalk from 'chalk';
import { type DOMElement, type Instance, render } from 'ink';
import type { ReactNode } from 'react';
import { parseStyled } from './ansi.ts';
import { Canvases, type Painter, rectangleOf } from './canvas.tsx';
import type { Grid, Point, Rectangle } from './grid.ts';
import { type Line, lineWidth } from './line.ts';

// Ink sees no terminal, so it would not style at all. The compositor drops colour where that is wanted.
chalk.level = 1;

/** A screen or a dialog: an Ink root of its own, which draws into memory. */
export class Layer {
  private lines: Line[] = [];
  private readonly canvases = new Map<Painter, DOMElement>();
  private readonly stdout;
  private readonly stdin = Object.assign(new PassThrough(), { isTTY: true, setRawMode() {}, ref() {}, unref() {} });
  private ink?: Instance;
  /** Within the layer, until Ink next lays it out. */
  private readonly places = new Map<DOMElement, Rectangle>();
  private areas = new Map<Painter, Rectangle>();

  constructor(
    private readonly view: (width: number, height: number) => ReactNode,
    onChange: () => void,
  ) {
    const write = (frame: string, done?: () => void) => {
      // In debug mode every write is a whole frame.
      if (frame) this.lines = parseStyled(frame);
      this.places.clear();
      done?.();
      onChange();
    };
    this.stdout = Object.assign(new EventEmitter(), { columns: 0, rows: 0, write });
  }

  render(width: number, height: number): void {
    Object.assign(this.stdout, { columns: width, rows: height });
    this.places.clear();
    const tree = <Canvases value={this.canvases}>{this.view(width, height)}</Canvases>;
    if (this.ink) {
      this.ink.rerender(tree);
      return;
    }
    this.ink = render(tree, {
      stdout: this.stdout as unknown as NodeJS.WriteStream,
      stdin: this.stdin as unknown as NodeJS.ReadStream,
      debug: true,
      patchConsole: false,
      exitOnCtrlC: false,
    });
    // Ink would otherwise stay alive on its error page. As a rejection, a render error ends the program.
    void this.ink.waitUntilExit();
  }

  /** Hands one key's bytes to an Ink component that reads input itself, and resolves when it is ready for the next. */
  async type(bytes: string): Promise<void> {
    this.stdin.write(bytes);
    await setImmediate();
    this.render(this.stdout.columns, this.stdout.rows);
  }

  onMouse(action: string, at: Point): void {
    for (const [painter, area] of this.areas) {
      const [x, y] = [at.x - area.x, at.y - area.y];
      if (x >= 0 && y >= 0 && x < area.width && y < area.height) painter.onMouse?.(action, { x, y });
    }
  }

  close(): void {
    this.ink?.unmount();
    this.ink?.cleanup();
  }

  /** Paints the layer, opaque and centred, and gives the place of its caret. */
  paint(grid: Grid): Point | undefined {
    const width = lineWidth(this.lines[0] ?? []);
    const fullScreen = this.lines.length >= grid.height;
    const x = fullScreen ? 0 : Math.max(0, Math.floor((grid.width - width) / 2));
    const y = fullScreen ? 0 : Math.min(2, grid.height - this.lines.length);
    grid.paint(this.lines, { x, y, width: fullScreen ? grid.width : width, height: this.lines.length });

    let caret: Point | undefined;
    this.areas = new Map();
    for (const [painter, element] of this.canvases) {
      const inner = this.places.get(element) ?? rectangleOf(element);
      this.places.set(element, inner);
      if (inner.width < 1 || inner.height < 1) continue;
      const area = { ...inner, x: x + inner.x, y: y + inner.y };
      const { lines, cursor } = painter.paint(area.width, area.height);
      this.areas.set(painter, area);
      grid.paint(lines, area);
      if (cursor) caret = { x: area.x + cursor.x, y: area.y + cursor.y };
    }
    return caret;
  }
}
