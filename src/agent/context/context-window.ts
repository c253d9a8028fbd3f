import type { ChatRequest, Message, Model } from '../../services/models/types.ts';
import type { Entry, History } from './history.ts';
import type { Prefix } from './prefix.ts';
import { describeTools, withCallsAsText } from './prompted-tools.ts';
import { type Share, shareOf } from './share.ts';
import { TokenMeter } from './token-meter.ts';

const MAX_REPLY_RESERVE = 8192;

/** Builds requests for one model, and accounts for the room in its window. */
export class ContextWindow {
  readonly meter = new TokenMeter();
  /** How many facts went with the newest message. */
  facts = 0;
  /** The texts of this turn's skills that only an earlier message holds. */
  keptSkills: string[] = [];
  private nativeTools: boolean;
  /** The prefix as messages, for measuring; the tool schemas stand in as one. */
  private fixed: Message[] = [];

  constructor(
    readonly model: Model,
    readonly history: History,
    readonly prefix: Prefix,
  ) {
    this.nativeTools = model.nativeTools;
    this.measurePrefix();
  }

  request(entries = this.history.entries): ChatRequest {
    const sent = entries.filter((entry) => entry.role !== 'assistant' || entry.content || entry.calls.length);
    // An earlier model may have been able to see.
    const visible = this.model.canSee === false ? sent.map((entry) => ({ ...entry, images: undefined })) : sent;
    const messages = [{ role: 'system', content: this.systemText() } as const, ...visible];
    if (this.nativeTools) return { messages, tools: this.prefix.tools };
    return { messages: messages.map(withCallsAsText), tools: [] };
  }

  /** Stops sending schemas. False if that was so already. */
  describeToolsInPrompt(): boolean {
    if (!this.nativeTools) return false;
    this.nativeTools = false;
    this.measurePrefix();
    return true;
  }

  size(entries = this.history.entries): number {
    return this.meter.prompt([...this.fixed, ...entries]);
  }

  /** Learns from the server's count for a prompt that held these entries. */
  correct(entries: Entry[], counted: number): void {
    this.meter.correct([...this.fixed, ...entries], counted);
  }

  /** The largest prompt that leaves room for a reply. */
  get limit(): number {
    return this.model.window - Math.min(MAX_REPLY_RESERVE, Math.floor(this.model.window / 8));
  }

  /** The tokens that the history may take. */
  get room(): number {
    return this.limit - this.size([]);
  }

  share(): Share {
    return shareOf(this.room, this.meter);
  }

  /** Where the tokens go. */
  breakdown(): [label: string, tokens: number][] {
    const of = (keep: (entry: Entry) => unknown) => this.meter.messages(this.history.entries.filter(keep));
    const system = this.meter.text(this.prefix.system);
    const instructions = this.meter.text(this.prefix.instructions);
    const preferences = this.meter.text(this.prefix.preferences);
    return [
      ['System prompt', system],
      ['AGENTS.md', instructions],
      ['Preferences', preferences],
      ['Tools', Math.max(0, this.size([]) - system - instructions - preferences)],
      ['Digest', of((entry) => entry.digest)],
      ['Messages', of((entry) => entry.role === 'user' && !entry.digest)],
      ['Replies', of((entry) => entry.role === 'assistant')],
      ['Tool results', of((entry) => entry.role === 'tool')],
    ];
  }

  private systemText(): string {
    const { system, instructions, preferences, tools } = this.prefix;
    const described = this.nativeTools ? '' : describeTools(tools);
    return [system, described, instructions && `Project instructions:\n${instructions}`, preferences]
      .filter(Boolean)
      .join('\n\n');
  }

  private measurePrefix(): void {
    const schemas = this.nativeTools ? JSON.stringify(this.prefix.tools) : '';
    this.fixed = [{ role: 'system', content: schemas + this.systemText() }];
  }
}
