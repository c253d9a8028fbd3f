import type { Request } from '../../../agent/context/user-message.ts';
import type { Conversation } from '../../../agent/conversation.ts';
import {
  type AgentEvent,
  type Answer,
  type ApprovalEvent,
  isLasting,
  type NoticeLevel,
  type Phase,
  type UserEvent,
} from '../../../agent/events.ts';
import { applyEvent, type TranscriptItem, transcriptOf } from '../../../agent/transcript.ts';
import type { Model } from '../../../services/models/types.ts';
import { oneLine } from '../../../services/text/wording.ts';

export interface SessionListener {
  onChange(event?: AgentEvent): void;
  /** Queued messages that will not be sent after all. */
  onUnsent(texts: string[]): void;
}

/** What went with each message of this run. A copy of a conversation shares its events. */
const requests = new WeakMap<UserEvent, Request>();

export function requestBehind(message: UserEvent): Request | undefined {
  return requests.get(message);
}

/** One conversation as the screen knows it, with the messages that wait their turn. */
export class ChatSession {
  readonly items: TranscriptItem[];
  queue: Request[] = [];
  approval?: ApprovalEvent;
  phase: Phase = 'idle';
  /** What oaw is doing by itself, until something else happens. */
  progress?: string;
  /** When the turn began. */
  busySince = 0;
  context?: { used: number; window: number };
  tokensPerSecond?: number;
  warming = false;
  private sending?: Request;
  private wasInterrupted = false;
  private connected = false;
  private readonly unsubscribe: () => void;

  constructor(
    readonly conversation: Conversation,
    private readonly listener: SessionListener,
    private storedTitle?: string,
  ) {
    this.items = transcriptOf(conversation.events);
    this.unsubscribe = conversation.subscribe((event) => this.onEvent(event));
  }

  get title(): string {
    const first = this.items.find((item) => item.kind === 'user');
    return this.storedTitle ?? (first ? oneLine(first.text, 60) : 'New chat');
  }

  setTitle(title: string): void {
    this.storedTitle = title;
  }

  /** Without a model, messages wait in the queue. */
  setModel(model: Model | undefined): void {
    this.connected = model !== undefined;
    if (model) this.conversation.setModel(model);
    this.sendNext();
  }

  submit(request: Request): void {
    this.queue.push(request);
    this.sendNext();
  }

  answer(token: string, answer: Answer, reason?: string): void {
    if (!this.conversation.answer(token, answer, reason)) return;
    this.approval = undefined;
    this.listener.onChange();
  }

  /** Runs work other than a turn, and then whatever was queued meanwhile. */
  async perform(work: (conversation: Conversation) => Promise<void>): Promise<void> {
    if (!this.conversation.busy) this.busySince = performance.now();
    this.wasInterrupted = false;
    await work(this.conversation);
    if (this.wasInterrupted) this.returnQueue();
    this.sendNext();
  }

  async warmUp(): Promise<void> {
    this.warming = true;
    this.listener.onChange();
    await this.conversation.warmUp();
    this.warming = false;
    this.listener.onChange();
  }

  /** Shows a line in the chat without storing it. */
  notify(level: NoticeLevel, text: string): void {
    applyEvent(this.items, { type: 'notice', level, text });
    this.listener.onChange();
  }

  interrupt(): void {
    this.wasInterrupted = true;
    if (this.conversation.busy) this.conversation.interrupt();
    else this.returnQueue();
  }

  close(): void {
    this.unsubscribe();
    this.returnQueue();
    this.conversation.close();
  }

  private returnQueue(): void {
    if (this.queue.length) this.listener.onUnsent(this.queue.splice(0).map(({ text }) => text));
  }

  private sendNext(): void {
    const request = this.connected && !this.conversation.busy ? this.queue.shift() : undefined;
    if (!request) return;
    this.busySince = performance.now();
    this.sending = request;
    const shown = this.items.length;
    void this.conversation.send(request).then(({ status }) => {
      this.sending = undefined;
      const refused = !this.items.slice(shown).some((item) => item.kind === 'user');
      if (refused) this.queue.unshift(request);
      // What was queued rested on this turn going well.
      if (status === 'interrupted' || status === 'error') this.returnQueue();
      this.sendNext();
      this.listener.onChange();
    });
    this.listener.onChange();
  }

  private onEvent(event: AgentEvent): void {
    applyEvent(this.items, event);
    if (event.type === 'user' && this.sending) requests.set(event, this.sending);
    if (event.type === 'approval') this.approval = event;
    if (event.type === 'tool_result' || event.type === 'result') this.approval = undefined;
    if (event.type === 'progress') this.progress = event.text;
    else if (isLasting(event) && event.type !== 'reply') this.progress = undefined;
    if (event.type === 'context') this.context = event;
    if (event.type === 'phase') this.phase = event.phase;
    if (event.type === 'reply' && event.aside !== 'question')
      this.tokensPerSecond = event.tokensPerSecond ?? this.tokensPerSecond;
    this.listener.onChange(event);
  }
}
