import type { Picture } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import type { Point } from '../terminal/grid.ts';
import type { Key } from '../terminal/key-decoder.ts';
import type { Line } from '../terminal/line.ts';
import type { CommandId, Scope } from './commands.ts';

export type PaneId = 'sidebar' | 'graph' | 'editor' | 'shell' | 'chat' | 'git';

export interface View {
  paint(width: number, height: number, focused: boolean): Picture;
  /** The scopes whose keys apply now, the most particular first. */
  scopes(): Scope[];
  /** Sees a key before the commands do. True if it took it. */
  intercept?(key: Key): boolean;
  /** Gets the keys that are no command. */
  onKey(key: Key): unknown;
  onMouse?(action: string, at: Point): unknown;
}

export interface Pane extends View {
  title(width: number): Line;
  onTitleClick?(x: number): unknown;
}

/** What the workspace does for its panes. */
export interface Host {
  display: Display;
  /** Shows a line in the footer until the next key. It never takes the keyboard. */
  toast(text: string): void;
  /** Runs an action and shows its failure. */
  attempt(action: () => unknown): void;
  run(id: CommandId, argument?: string): unknown;
  focus(pane: PaneId): void;
  /** Those of whatever has the keyboard. */
  scopes(): Scope[];
  copy(text: string): Promise<void>;
  /** What was last copied in oaw. */
  copied: string;
}
