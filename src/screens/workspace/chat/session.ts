import type { Conversation } from '../../../agent/conversation.ts';
import type { AgentEvent, ApprovalEvent, NoticeLevel, Phase } from '../../../agent/events.ts';
import { applyEvent, type TranscriptItem, transcriptOf } from '../../../agent/transcript.ts';
import type { Model } from '../../../services/models/types.ts';

export interface SessionListener {
  onChange(): void;
  /** The model has loaded or answered. */
  onModelUsed(answered: boolean): void;
  /** Queued messages that will not be sent after all. */
  onUnsent(texts: string[]): void;
}

const COLD_AFTER_MS = 5 * 60_000;

/** One conversation as the screen knows it, with the messages that wait their turn. */
export class ChatSession {
  readonly items: TranscriptItem[];
  queue: string[] = [];
  approval?: ApprovalEvent;
  phase: Phase = 'idle';
  /** When the turn began. */
  busySince = 0;
  context?: { used: number; window: number };
  tokensPerSecond?: number;
  warming = false;
  private connected = false;
  private lastUsedAt = 0;
  private readonly unsubscribe: () => void;

  constructor(
    readonly conversation: Conversation,
    private readonly listener: SessionListener,
    private readonly warmUpWanted: boolean,
  ) {
    this.items = transcriptOf(conversation.events);
    this.unsubscribe = conversation.subscribe((event) => this.onEvent(event));
  }

  /** Without a model, messages wait in the queue. */
  setModel(model: Model | undefined): void {
    this.connected = model !== undefined;
    if (!model) return;
    this.conversation.setModel(model);
    this.sendNext();
    void this.warmUp();
  }

  submit(text: string): void {
    this.queue.push(text);
    this.sendNext();
  }

  async compact(): Promise<void> {
    this.busySince = performance.now();
    await this.conversation.compact();
    this.sendNext();
    await this.warmUp();
  }

  /** Shows a line in the chat without storing it. */
  notify(level: NoticeLevel, text: string): void {
    applyEvent(this.items, { type: 'notice', level, text });
    this.listener.onChange();
  }

  returnQueue(): void {
    if (this.queue.length) this.listener.onUnsent(this.queue.splice(0));
  }

  close(): void {
    this.unsubscribe();
    this.returnQueue();
    this.conversation.close();
  }

  /** After a long pause the server may have unloaded the model, or served someone else. */
  onTyping(): void {
    if (performance.now() - this.lastUsedAt > COLD_AFTER_MS) void this.warmUp();
  }

  async warmUp(): Promise<void> {
    this.lastUsedAt = performance.now();
    if (!this.warmUpWanted || !this.connected || this.conversation.busy) return;
    this.warming = true;
    await this.conversation.warmUp();
    this.warming = false;
    this.listener.onModelUsed(false);
    this.listener.onChange();
  }

  private sendNext(): void {
    const text = this.connected && !this.conversation.busy ? this.queue.shift() : undefined;
    if (text === undefined) return;
    this.busySince = performance.now();
    const shown = this.items.length;
    void this.conversation.send(text).then(({ status }) => {
      const refused = !this.items.slice(shown).some((item) => item.kind === 'user');
      if (refused) this.queue.unshift(text);
      // What was queued rested on this turn going well.
      if (status === 'interrupted' || status === 'error') this.returnQueue();
      this.sendNext();
      this.listener.onChange();
    });
  }

  private onEvent(event: AgentEvent): void {
    applyEvent(this.items, event);
    if (event.type === 'approval') this.approval = event;
    if (event.type === 'tool_result') this.approval = undefined;
    if (event.type === 'context') this.context = event;
    if (event.type === 'phase') this.phase = event.phase;
    if (event.type === 'reply') {
      this.tokensPerSecond = event.tokensPerSecond ?? this.tokensPerSecond;
      this.lastUsedAt = performance.now();
      this.listener.onModelUsed(true);
    }
    this.listener.onChange();
  }
}
