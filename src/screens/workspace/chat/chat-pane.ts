import type { Answer } from '../../../agent/events.ts';
import { stripControls } from '../../../services/text/safe-text.ts';
import { oneLine } from '../../../services/text/wording.ts';
import type { Painter, Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, span, truncate, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { hintFor } from '../commands.ts';
import type { SetupPanel } from '../models/setup-panel.ts';
import { ApprovalBar } from './approval-bar.ts';
import type { Composer } from './composer.ts';
import type { ChatSession } from './session.ts';
import { TranscriptView } from './transcript-view.ts';

const MAX_COMPOSER_ROWS = 10;
const MAX_QUEUE_ROWS = 3;
const WELCOME = `Ask for a change, or about the code. Edits and commands wait for your approval.

Enter sends and Ctrl+J starts a new line. @path attaches a file. ${hintFor('palette')} lists the commands.`;

/** The transcript, then whatever awaits the user, then the composer. */
export class ChatPane implements Painter {
  readonly transcript: TranscriptView;
  private bar?: ApprovalBar;

  constructor(
    readonly session: ChatSession,
    private readonly composer: Composer,
    private readonly setup: SetupPanel,
    private readonly invalidate: () => void,
  ) {
    this.transcript = new TranscriptView(session.items, invalidate);
  }

  /** Offers a key to what stands above the composer. False if nothing there wants it. */
  intercept(key: Key): boolean {
    return this.approvalBar()?.onKey(key) ?? (!this.composer.text && this.setup.onKey(key));
  }

  answer(answer: Answer, reason?: string): void {
    const bar = this.approvalBar();
    if (!bar?.ready) return;
    this.session.approval = undefined;
    this.session.conversation.answer(bar.request.token, answer, reason);
  }

  scrollPages(pages: number): void {
    if (!this.approvalBar()?.scrollPages(pages)) this.transcript.scrollPages(pages);
  }

  paint(width: number, height: number): Picture {
    const composer = this.composer.paint(width, Math.max(1, Math.min(MAX_COMPOSER_ROWS, Math.floor(height / 3))));
    const queue = this.queueLines(width);
    const free = height - composer.lines.length - queue.length - 1;
    const panel = this.approvalBar()?.lines(width, Math.floor(free * 0.8)) ?? this.setup.lines(width);
    const note = this.transcript.following ? '' : ` more below: ${hintFor('pageDown')} `;
    const rule = (text = ''): Line => [span(`──${text}`.padEnd(width, '─'), theme.faint)];
    const bottom = [rule(note), ...(panel.length ? [...panel, rule()] : []), ...queue, ...composer.lines].slice(
      -height,
    );

    const rows = height - bottom.length;
    const top = this.session.items.length
      ? this.transcript.lines(width, rows, this.session.phase === 'writing' || this.session.phase === 'thinking')
      : wrap([span(WELCOME, theme.faint)], width).slice(0, rows);
    const padding: Line[] = new Array(rows - top.length).fill([]);
    const cursor = { x: composer.cursor.x, y: height - composer.lines.length + composer.cursor.y };
    return { lines: [...top, ...padding, ...bottom], cursor };
  }

  private approvalBar(): ApprovalBar | undefined {
    const request = this.session.approval;
    if (request !== this.bar?.request) {
      const answer = (given: Answer, reason?: string) => this.answer(given, reason);
      this.bar = request && new ApprovalBar(request, this.composer, answer, this.invalidate);
    }
    return this.bar;
  }

  private queueLines(width: number): Line[] {
    const { queue } = this.session;
    const hidden = Math.max(0, queue.length - MAX_QUEUE_ROWS);
    return queue.slice(hidden).map((text, index) => {
      const label = queue.length > 1 ? `queued ${hidden + index + 1}: ` : 'queued: ';
      return truncate([span(label, theme.warning), span(stripControls(oneLine(text, width)), theme.faint)], width);
    });
  }
}
