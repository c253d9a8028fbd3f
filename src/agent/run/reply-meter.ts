import type { ReplyPart, SealedThinking } from '../../services/models/types.ts';
import type { ModelSettings } from '../../services/settings/schema.ts';
import type { ContextWindow } from '../context/context-window.ts';
import type { Entry } from '../context/history.ts';
import type { ReplyEvent } from '../events.ts';

export type Ending = Extract<ReplyPart, { type: 'end' }>;

/** No reply is longer than this many characters a token. */
const MOST_CHARACTERS_A_TOKEN = 8;

/** Counts what one reply costs. Where the server gives no figures, as for a reply that oaw ends, it estimates. */
export class ReplyMeter {
  /** Undefined until the server has ended the reply. */
  ending?: Ending;
  private readonly started = performance.now();
  private firstTokenMs = 0;
  private received = '';
  private calls = '';
  private sealed?: SealedThinking;

  constructor(
    private readonly window: ContextWindow,
    private readonly sent: Entry[],
  ) {}

  isLongerThan(tokens: number): boolean {
    return this.received.length > tokens * MOST_CHARACTERS_A_TOKEN;
  }

  add(part: ReplyPart): void {
    this.firstTokenMs ||= performance.now() - this.started;
    if (part.type === 'end') this.ending = part;
    else if (part.type === 'call') this.calls += JSON.stringify(part.call);
    else this.received += part.text;
    if ('sealed' in part) this.sealed = part.sealed;
  }

  event(): ReplyEvent {
    const { window, ending } = this;
    const input = ending?.tokens.input ?? window.size(this.sent);
    const output = ending?.tokens.output ?? window.meter.text(this.received + this.calls);
    const durationMs = performance.now() - this.started;
    // Without the server's timing, a reply that arrived in one piece tells nothing about speed.
    const generationMs = ending?.generationMs ?? (this.received ? durationMs - this.firstTokenMs : 0);
    return {
      type: 'reply',
      model: window.model.name,
      tokens: { input, output },
      tokensPerSecond: generationMs > 0 ? (output * 1000) / generationMs : undefined,
      durationMs: Math.round(durationMs),
      cost: costOf(window.model.settings, input, output),
      sealed: this.sealed,
    };
  }
}

function costOf({ inputPrice, outputPrice }: ModelSettings, input: number, output: number): number | undefined {
  if (inputPrice === undefined && outputPrice === undefined) return undefined;
  return (input * (inputPrice ?? 0) + output * (outputPrice ?? 0)) / 1e6;
}
