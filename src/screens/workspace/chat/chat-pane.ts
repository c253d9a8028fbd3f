import type { Answer } from '../../../agent/events.ts';
import { invocationIn } from '../../../agent/skills/invocation.ts';
import type { Skill } from '../../../agent/skills/skill.ts';
import { Failure } from '../../../services/errors.ts';
import { stripControls } from '../../../services/text/safe-text.ts';
import { clipStart, oneLine } from '../../../services/text/wording.ts';
import { wrapProse } from '../../terminal/bidi.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { hanging, type Line, label, span, spread, truncate, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { WHEEL_ROWS } from '../../widgets/scroller.ts';
import type { Scope } from '../commands.ts';
import type { FileChip } from '../editor/editor-pane.ts';
import { commands, hintFor } from '../keymap.ts';
import type { SetupPanel } from '../models/setup-panel.ts';
import type { Host, Pane } from '../pane.ts';
import { ApprovalBar } from './approval-bar.ts';
import type { Composer } from './composer.ts';
import type { ChatSession } from './session.ts';
import { TranscriptView } from './transcript-view.ts';

/** What a chat pane needs from around it. */
export interface ChatSurroundings {
  setup: SetupPanel;
  chip(): FileChip | undefined;
  skills(): Skill[];
  onTyping(): void;
  /** Keeps a message for Up to recall. */
  remember(text: string): void;
}

const MAX_COMPOSER_ROWS = 10;
const MAX_QUEUE_ROWS = 3;

/** The transcript, then whatever awaits the user, then the composer. */
export class ChatPane implements Pane {
  readonly transcript: TranscriptView;
  private bar?: ApprovalBar;
  /** The chip that the user removed. It comes back when the editor's file or selection changes. */
  private droppedChip?: string;

  constructor(
    readonly session: ChatSession,
    readonly composer: Composer,
    private readonly around: ChatSurroundings,
    private readonly host: Host,
  ) {
    this.transcript = new TranscriptView(session.items, host.display.invalidate);
  }

  title(width: number): Line {
    const [first = []] = wrapProse(truncate([label(this.session.title, theme.strong)], width), width);
    return first.filter(({ text }, index) => index > 0 || text.trim());
  }

  scopes(): Scope[] {
    return this.transcript.selected === undefined ? ['chat'] : ['review', 'chat'];
  }

  intercept(key: Key): boolean {
    if (this.transcript.selected !== undefined) return key.burst === true;
    if (this.composer.completions.onKey(key)) return true;
    return this.approvalBar()?.onKey(key) ?? (!this.composer.text && this.around.setup.onKey(key));
  }

  onKey(key: Key): unknown {
    if (this.transcript.selected !== undefined) {
      if (key.name === 'up' || key.name === 'down') this.transcript.moveSelection(key.name === 'up' ? -1 : 1);
      return undefined;
    }
    if (key.text) this.around.onTyping();
    return key.name === 'enter' ? this.submit() : this.composer.onKey(key);
  }

  onMouse(action: string, { y }: Point): void {
    if (action === 'click') this.transcript.toggleAtRow(y);
    else this.transcript.scroll(action === 'wheelup' ? -WHEEL_ROWS : WHEEL_ROWS);
  }

  /** Only a request that has been on screen long enough can be answered. */
  answer(answer: Answer, reason?: string): void {
    const bar = this.approvalBar();
    if (bar?.guard.ready) this.session.answer(bar.request.token, answer, reason);
    else if (bar) this.host.focus('chat');
  }

  scrollPages(pages: number): void {
    if (!this.approvalBar()?.scrollPages(pages)) this.transcript.scrollPages(pages);
  }

  toggleDetails(): void {
    if (!this.approvalBar()?.toggleReach()) this.transcript.toggleDetails();
  }

  dropChip(): void {
    this.droppedChip = this.around.chip()?.label;
  }

  send(text: string): void {
    this.transcript.following = true;
    this.session.submit({ text, editor: this.chip()?.read() });
  }

  paint(width: number, height: number, focused: boolean): Picture {
    const composer = this.composer.paint(width, Math.max(1, Math.min(MAX_COMPOSER_ROWS, Math.floor(height / 3))));
    const extras = [...this.queueLines(width), ...this.composer.completions.lines(width), ...this.chipLines(width)];
    const free = height - composer.lines.length - extras.length - 1;
    const takesAnswers = focused && this.transcript.selected === undefined;
    const panel =
      this.approvalBar()?.lines(width, Math.floor(free * 0.8), takesAnswers) ?? this.around.setup.lines(width);
    const note = this.transcript.following ? '' : ` more below: ${hintFor('pageDown')} `;
    const rule = (text = ''): Line => [span(`──${text}`.padEnd(width, '─'), theme.faint)];
    const bottom = [
      ...this.progressLines(width),
      rule(note),
      ...(panel.length ? [...panel, rule()] : []),
      ...extras,
      ...composer.lines,
    ].slice(-height);

    const rows = height - bottom.length;
    const top = this.history(width, rows);
    const padding: Line[] = new Array(rows - top.length).fill([]);
    const cursor = { x: composer.cursor.x, y: height - composer.lines.length + composer.cursor.y };
    return {
      lines: [...top, ...padding, ...bottom],
      cursor: this.transcript.selected === undefined ? cursor : undefined,
    };
  }

  /** The welcome stays above notices, while there is room for both. */
  private history(width: number, rows: number): Line[] {
    const { phase, items } = this.session;
    const lines = this.transcript.lines(width, rows, phase === 'writing' || phase === 'thinking');
    if (items.some(({ kind }) => kind !== 'notice')) return lines;
    const greeted = [...welcome(width), [], ...lines];
    return greeted.length <= rows || items.length === 0 ? greeted.slice(0, rows) : lines;
  }

  private progressLines(width: number): Line[] {
    const { progress, approval } = this.session;
    return progress && !approval ? hanging(span('▸ ', theme.accent), [label(progress, theme.accent)], width) : [];
  }

  private submit(): unknown {
    const text = this.composer.text.trim();
    if (!text) return undefined;
    // A path such as /etc/hosts starts a message, not a command.
    const [, name, argument = ''] = /^\/([a-z][a-z-]*)(?:\s+(.*))?$/is.exec(text) ?? [];
    const command = commands().find(({ slash }) => name && slash === name.toLowerCase());
    const isSkill = !command && text.startsWith('/') && invocationIn(text, this.around.skills());
    if (name && !command && !isSkill) throw new Failure(`There is no command /${name}. Type / to list them.`);
    const shellCommand = /^!\s*(\S.*)/s.exec(text)?.[1];
    if (shellCommand && this.session.conversation.busy)
      throw new Failure('The agent is working. Use the terminal pane meanwhile.');

    this.composer.take();
    setImmediate(() => this.around.remember(text));
    if (command) return this.host.run(command.id, argument);
    this.transcript.following = true;
    return shellCommand
      ? this.session.perform((conversation) => conversation.runUserCommand(shellCommand))
      : this.send(text);
  }

  private chip(): FileChip | undefined {
    const chip = this.around.chip();
    if (chip && chip.label !== this.droppedChip) this.droppedChip = undefined;
    return this.droppedChip === undefined ? chip : undefined;
  }

  private approvalBar(): ApprovalBar | undefined {
    const request = this.session.approval;
    if (request !== this.bar?.request) {
      const answer = (given: Answer, reason?: string) => this.answer(given, reason);
      this.bar = request && new ApprovalBar(request, this.composer, answer, this.host.display.invalidate);
    }
    return this.bar;
  }

  private chipLines(width: number): Line[] {
    const chip = this.chip();
    if (!chip) return [];
    const removal = `${hintFor('dropFile')} removes`;
    const name = clipStart(chip.label, width - removal.length - 3);
    return [spread([label(`[${name}]`, theme.accent)], [span(removal, theme.faint)], width)];
  }

  private queueLines(width: number): Line[] {
    const { queue } = this.session;
    const hidden = Math.max(0, queue.length - MAX_QUEUE_ROWS);
    return queue.slice(hidden).map(({ text }, index) => {
      const place = queue.length > 1 ? `queued ${hidden + index + 1}: ` : 'queued: ';
      const line = truncate(
        [span(place, theme.warning), span(stripControls(oneLine(text, width)), theme.faint)],
        width,
      );
      return wrapProse(line, width)[0] ?? [];
    });
  }
}

function welcome(width: number): Line[] {
  const text = `Ask for a change, or about the code. Edits and commands wait for your approval.

/ lists skills and commands, @ attaches a file, and ! runs a command of your own.`;
  return wrap([span(text, theme.faint)], width);
}
