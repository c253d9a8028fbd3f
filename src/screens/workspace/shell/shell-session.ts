import type { IPty } from '@lydell/node-pty';
import { Unicode11Addon } from '@xterm/addon-unicode11';
import xterm from '@xterm/headless';
import { killTree } from '../../../services/processes/kill-tree.ts';
import { startOnTerminal } from '../../../services/processes/run.ts';
import { stripControls } from '../../../services/text/safe-text.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import type { Line } from '../../terminal/line.ts';
import { rowOf } from './screen-cells.ts';

const SCROLLBACK_LINES = 5000;
/** Output is parsed in slices this long, with a turn for the keyboard between them. */
const SLICE = 8192;
/** With more than this waiting, the program is made to wait too. */
const BACKLOG = 32_768;
const CURSOR_KEY = /^\x1b[[O]([A-DHF])$/;

/** A shell on a pseudo-terminal, with the emulator that holds its screen. */
export class ShellSession {
  exitCode?: number;
  private readonly terminal;
  private backlog = '';
  private parsing = false;
  private lines?: Line[];

  static async start(program: string, cwd: string, columns: number, rows: number, onOutput: () => void) {
    return new ShellSession(await startOnTerminal(program, cwd, columns, rows), onOutput);
  }

  private constructor(
    private readonly pty: IPty,
    private readonly onOutput: () => void,
  ) {
    this.terminal = new xterm.Terminal({
      cols: pty.cols,
      rows: pty.rows,
      scrollback: SCROLLBACK_LINES,
      allowProposedApi: true,
    });
    this.terminal.loadAddon(new Unicode11Addon());
    this.terminal.unicode.activeVersion = '11';
    this.terminal.onData((answer) => this.write(answer));
    pty.onData((data) => {
      this.backlog += data;
      if (this.backlog.length > BACKLOG) pty.pause();
      if (!this.parsing) this.parse();
    });
    pty.onExit(({ exitCode, signal }) => {
      this.exitCode = signal ? 128 + signal : exitCode;
      onOutput();
    });
  }

  get scrolledBack(): number {
    const { baseY, viewportY } = this.terminal.buffer.active;
    return baseY - viewportY;
  }

  type({ bytes, text = '' }: Key): void {
    const { applicationCursorKeysMode, bracketedPasteMode } = this.terminal.modes;
    this.scroll(this.scrolledBack);
    if (bytes !== undefined) {
      this.write(bytes.replace(CURSOR_KEY, applicationCursorKeysMode ? '\x1bO$1' : '\x1b[$1'));
      return;
    }
    const pasted = stripControls(text).replaceAll('\n', '\r');
    this.write(bracketedPasteMode ? `\x1b[200~${pasted}\x1b[201~` : pasted);
  }

  write(bytes: string): void {
    if (this.exitCode === undefined) this.pty.write(bytes);
  }

  scroll(rows: number): void {
    if (rows === 0) return;
    this.terminal.scrollLines(rows);
    this.lines = undefined;
  }

  paint(width: number, height: number): Picture {
    const { terminal } = this;
    if (width !== terminal.cols || height !== terminal.rows) {
      terminal.resize(width, height);
      if (this.exitCode === undefined) this.pty.resize(width, height);
      this.lines = undefined;
    }
    const buffer = terminal.buffer.active;
    const scratch = buffer.getNullCell();
    this.lines ??= Array.from({ length: height }, (_, y) => rowOf(buffer.getLine(buffer.viewportY + y), scratch));
    const cursor = { x: Math.min(width - 1, buffer.cursorX), y: buffer.cursorY };
    return { lines: this.lines, cursor: this.scrolledBack || this.exitCode !== undefined ? undefined : cursor };
  }

  /** The last lines, as the program wrote them: rows that only the pane's width broke are joined. */
  recentOutput(lineCount: number): string {
    const buffer = this.terminal.buffer.active;
    let text = '';
    for (let y = 0; y < buffer.length; y++) {
      const continues = buffer.getLine(y + 1)?.isWrapped;
      text += (buffer.getLine(y)?.translateToString(!continues) ?? '') + (continues ? '' : '\n');
    }
    return text.trimEnd().split('\n').slice(-lineCount).join('\n');
  }

  kill(): void {
    if (this.exitCode === undefined) killTree(this.pty.pid);
  }

  private parse(): void {
    const slice = this.backlog.slice(0, SLICE);
    this.backlog = this.backlog.slice(SLICE);
    this.parsing = slice !== '';
    if (this.backlog.length <= BACKLOG) this.pty.resume();
    if (!slice) return;
    this.terminal.write(slice, () => {
      this.lines = undefined;
      this.onOutput();
      setImmediate(() => this.parse());
    });
  }
}
