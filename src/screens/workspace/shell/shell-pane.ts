import path from 'node:path';
import { Debounce } from '../../../services/debounce.ts';
import { Failure, messageOf } from '../../../services/errors.ts';
import { findProgram } from '../../../services/processes/find-program.ts';
import { interactiveShells } from '../../../services/processes/shell.ts';
import type { Settings } from '../../../services/settings/settings.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { pick } from '../../widgets/picker.tsx';
import { WHEEL_ROWS } from '../../widgets/scroller.ts';
import type { Handlers, Scope } from '../commands.ts';
import { commandById, hintFor } from '../keymap.ts';
import type { Host, Pane } from '../pane.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { ShellSession } from './shell-session.ts';

const SENT_LINES = 60;
/** Output this soon after a key is its echo, and is drawn at once. */
const ECHO_MS = 30;
const COMMAND_QUIET_MS = 500;

/** A real shell. It starts when the pane first shows, and gets every key but the leader. */
export class ShellPane implements Pane {
  readonly handlers: Handlers<'shell'> = {
    scrollback: () => {
      this.scrolling = true;
    },
    sendOutput: () => this.sendOutput(),
    restartShell: () => this.restart(),
    killShell: () => this.session?.kill(),
    chooseShell: () => this.choose(),
    sendLeader: () => this.sendLeader(),
  };
  private session?: ShellSession;
  private started = false;
  private failure?: string;
  private name = '';
  private scrolling = false;
  private height = 10;
  private typedAt = 0;
  private enteredCommand = false;
  /** A command may have changed files in folders that are not watched. */
  private readonly afterCommand = new Debounce(() => this.files.changed('all'), COMMAND_QUIET_MS);

  constructor(
    private readonly files: ProjectFiles,
    private readonly settings: Settings,
    private readonly toChat: (text: string) => void,
    private readonly host: Host,
  ) {}

  title(): Line {
    const { session } = this;
    let state = this.scrolling || session?.scrolledBack ? `  ↑${session?.scrolledBack}: ↑↓ PgUp PgDn, Esc returns` : '';
    if (session?.exitCode !== undefined) state = `  exited with ${session.exitCode}: Enter restarts`;
    return [span(`Terminal${this.name && ` · ${this.name}`}`, theme.strong), span(state, theme.attention)];
  }

  scopes(): Scope[] {
    return ['shell'];
  }

  intercept(key: Key): boolean {
    const { session } = this;
    if (key.name === commandById('menu').key) return false;
    if (session?.exitCode !== undefined && key.name === 'enter') this.scrolling = false;
    if (this.scrolling) {
      this.onScrollKey(key.name);
    } else if (session && session.exitCode === undefined) {
      this.typedAt = performance.now();
      this.enteredCommand = key.text === undefined || key.name === 'paste';
      session.type(key);
    } else {
      return false;
    }
    return true;
  }

  onKey({ name }: Key): void {
    if (name === 'enter') this.restart();
  }

  onMouse(action: string): void {
    if (action !== 'click') this.session?.scroll(action === 'wheelup' ? -WHEEL_ROWS : WHEEL_ROWS);
  }

  paint(width: number, height: number): Picture {
    this.height = height;
    if (!this.started) void this.host.display.holdingKeys(this.start(width, height));
    return this.session?.paint(width, height) ?? { lines: wrap([span(this.failure ?? '', theme.warning)], width) };
  }

  close(): void {
    this.session?.kill();
  }

  private async start(width: number, height: number): Promise<void> {
    this.started = true;
    try {
      const chosen = this.settings.get('terminalShell');
      const program = chosen ? findProgram(chosen) : interactiveShells()[0];
      if (!program) throw new Failure(`${chosen ?? 'A shell'} was not found`);
      this.name = path.parse(program).name;
      const { ShellSession } = await import('./shell-session.ts');
      this.session = await ShellSession.start(program, this.files.folder.root, width, height, () => this.onOutput());
    } catch (error) {
      this.failure = `The shell did not start: ${messageOf(error)}. ${hintFor('chooseShell')} chooses another.`;
    }
    this.host.display.invalidate();
  }

  private onOutput(): void {
    const { display } = this.host;
    const isEcho = performance.now() - this.typedAt < ECHO_MS;
    if (isEcho) display.drawSoon();
    else display.invalidate();
    if (!isEcho || this.enteredCommand) this.afterCommand.call();
  }

  private restart(): void {
    this.close();
    this.session = undefined;
    this.failure = undefined;
    this.scrolling = false;
    this.started = false;
  }

  private onScrollKey(name: string): void {
    const page = this.height - 1;
    const steps: Record<string, number> = { up: -1, down: 1, pageup: -page, pagedown: page, home: -1e6, end: 1e6 };
    this.scrolling = name in steps;
    this.session?.scroll(steps[name] ?? 1e6);
  }

  private sendLeader(): void {
    const letter = /^ctrl\+([a-z])$/.exec(commandById('menu').key ?? '')?.[1];
    if (!letter) throw new Failure('Only a leader of Ctrl and a letter can be sent.');
    this.session?.write(String.fromCharCode(letter.charCodeAt(0) - 96));
  }

  private sendOutput(): void {
    const output = this.session?.recentOutput(SENT_LINES);
    if (!output) throw new Failure('The terminal has no output yet.');
    this.toChat(`From the terminal:\n\`\`\`\n${output}\n\`\`\`\n`);
  }

  private async choose(): Promise<void> {
    const shells = interactiveShells().map((file) => ({ label: path.parse(file).name, detail: file, value: file }));
    const program = await pick(this.host.display, 'Shell', shells);
    if (!program) return;
    this.settings.remember('terminalShell', program);
    this.restart();
  }
}
