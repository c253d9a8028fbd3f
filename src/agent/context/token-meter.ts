import { estimateTokenCount } from 'tokenx';
import type { Message } from '../../services/models/types.ts';

/** What a chat template wraps round each message. */
const MESSAGE_OVERHEAD = 6;
const IMAGE_TOKENS = 800;
const SAMPLE_CHARACTERS = 200_000;
/** A server's count below this share of the estimate has left out cached tokens. */
const LEAST_CREDIBLE = 0.5;

/** Estimates tokens, and corrects the estimates from the counts that the server reports. */
export class TokenMeter {
  private readonly estimates = new WeakMap<Message, number>();
  private scale = 1;
  /** The part of the server's count that scaling does not explain, such as a template's own text. */
  private offset = 0;

  text(text: string): number {
    return Math.ceil(estimate(text) * this.scale);
  }

  messages(messages: Message[]): number {
    return Math.ceil(this.estimateAll(messages) * this.scale);
  }

  /** The size of a whole prompt. */
  prompt(messages: Message[]): number {
    return Math.max(0, Math.round(this.estimateAll(messages) * this.scale + this.offset));
  }

  correct(messages: Message[], counted: number): void {
    const estimated = this.estimateAll(messages);
    if (counted < estimated * LEAST_CREDIBLE) return;
    this.scale = Math.min(3, Math.max(0.7, counted / estimated));
    this.offset = counted - estimated * this.scale;
  }

  private estimateAll(messages: Message[]): number {
    let total = 0;
    for (const message of messages) {
      const size = this.estimates.get(message) ?? estimate(textOf(message)) + overheadOf(message);
      this.estimates.set(message, size);
      total += size;
    }
    return total;
  }
}

function estimate(text: string): number {
  if (text.length <= SAMPLE_CHARACTERS) return estimateTokenCount(text);
  return (estimateTokenCount(text.slice(0, SAMPLE_CHARACTERS)) * text.length) / SAMPLE_CHARACTERS;
}

function overheadOf(message: Message): number {
  return MESSAGE_OVERHEAD + (message.role === 'user' ? (message.images?.length ?? 0) * IMAGE_TOKENS : 0);
}

function textOf(message: Message): string {
  if (message.role !== 'assistant') return message.content;
  return (message.thinking ?? '') + message.content + (message.calls.length ? JSON.stringify(message.calls) : '');
}
