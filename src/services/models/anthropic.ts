// The Anthropic Messages protocol.
import { bearer, type Credential, Endpoint } from '../http/endpoint.ts';
import { HttpError } from '../http/http.ts';
import { toAnthropicPrompt } from './anthropic-prompt.ts';
import { CUT_SHORT, EMPTY_STREAM, ModelFailure } from './failures.ts';
import { ListingServer } from './listing-server.ts';
import { eventsOf } from './server-events.ts';
import { type ChatRequest, type Model, type ReplyPart, replyLimit, type SealedThinking } from './types.ts';

/** A content block as it is put together. */
interface Block {
  type: string;
  id?: string;
  name?: string;
  input?: object;
  thinking?: string;
  signature?: string;
  partial_json?: string;
}

interface Usage {
  input_tokens?: number;
  cache_read_input_tokens?: number;
  cache_creation_input_tokens?: number;
  output_tokens?: number;
}

interface StreamEvent {
  type: string;
  index?: number;
  message?: { usage?: Usage };
  content_block?: Block & { text?: string };
  delta?: Pick<Block, 'thinking' | 'signature' | 'partial_json'> & { text?: string; stop_reason?: string };
  usage?: Usage;
}

/** Of the reply's limit. */
const THINKING_SHARES = { low: 0.125, on: 0.25, medium: 0.25, high: 0.5, max: 0.75 };
const MIN_THINKING = 1024;

export class AnthropicServer extends ListingServer {
  readonly provider = 'anthropic';
  /** The models that have refused a budget for thinking, and take an effort instead. */
  private readonly adaptive = new Set<string>();

  constructor(url: string, credential?: Credential) {
    // Gateways differ in the header that they read.
    const isOrigin = new URL(url).hostname === 'api.anthropic.com';
    const keyHeaders = (key: string) => ({ 'x-api-key': key, ...(!isOrigin && bearer(key)) });
    super(new Endpoint(url, credential, keyHeaders, { 'anthropic-version': '2023-06-01' }), credential !== undefined);
  }

  async *chat(model: Model, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyPart> {
    const blocks = new Map<number | undefined, Block>();
    let usage: Usage | undefined;
    let stopReason: string | undefined;
    for await (const event of eventsOf<StreamEvent>(await this.send(model, request, signal))) {
      const { content_block: started, delta = {} } = event;
      if (started) {
        yield* takeCalls(model, blocks);
        blocks.set(event.index, started);
      }
      const block = blocks.get(event.index);
      for (const field of ['thinking', 'signature', 'partial_json'] as const) {
        if (block && delta[field]) block[field] = (block[field] ?? '') + delta[field];
      }
      const { text, thinking } = started ?? delta;
      if (thinking) yield { type: 'thinking', text: thinking };
      if (text) yield { type: 'text', text };
      const counted = Object.entries(event.message?.usage ?? event.usage ?? {}).filter(([, value]) => value !== null);
      usage = { ...usage, ...Object.fromEntries(counted) };
      stopReason = delta.stop_reason ?? stopReason;
    }
    if (!stopReason) throw new Error(usage ? CUT_SHORT : EMPTY_STREAM);
    if (stopReason === 'refusal') throw new ModelFailure('other', 'The model refused the request.');
    yield* takeCalls(model, blocks);
    const cutOff = stopReason === 'max_tokens' || stopReason === 'model_context_window_exceeded';
    yield { type: 'end', cutOff, tokens: tokensOf(usage), sealed: sealedOf(model, [...blocks.values()]) };
  }

  private async send(model: Model, request: ChatRequest, signal: AbortSignal) {
    const limit = request.maxTokens ?? replyLimit(model);
    const attempt = () => {
      const thinking = this.thinkingOptions(model, limit);
      const { temperature, topP, topK } = model.settings;
      // Sampling cannot be set while it thinks.
      const sampling = thinking ? {} : { temperature, top_p: topP, top_k: topK };
      const body = { model: model.name, max_tokens: limit, ...toAnthropicPrompt(request, model.name) };
      return this.endpoint.send('messages', { ...body, ...sampling, ...thinking, stream: true }, signal);
    };
    return attempt().catch((error) => {
      const wantsEffort = error instanceof HttpError && error.status === 400 && /adaptive/.test(error.message);
      if (!wantsEffort || this.adaptive.has(model.name)) throw error;
      this.adaptive.add(model.name);
      return attempt();
    });
  }

  private thinkingOptions({ name, settings: { think } }: Model, limit: number): object | undefined {
    if (!think || limit <= MIN_THINKING) return undefined;
    if (think === 'off') return this.local ? { thinking: { type: 'disabled' } } : undefined;
    if (this.adaptive.has(name))
      return { thinking: { type: 'adaptive' }, output_config: think === 'on' ? undefined : { effort: think } };
    const budget = Math.max(MIN_THINKING, Math.floor(limit * THINKING_SHARES[think]));
    return { thinking: { type: 'enabled', budget_tokens: budget } };
  }
}

/** Blocks come one after another, so the calls among those so far are whole. */
function* takeCalls(model: Model, blocks: Map<number | undefined, Block>): Iterable<ReplyPart> {
  for (const [index, { type, id, name = '', partial_json, input }] of blocks) {
    if (type !== 'tool_use') continue;
    blocks.delete(index);
    const call = { id, name, arguments: partial_json || input };
    yield { type: 'call', call, sealed: sealedOf(model, [...blocks.values()]) };
  }
}

/** What is read from the cache, or written to it, is counted apart. */
function tokensOf(usage: Usage = {}) {
  const parts = [usage.input_tokens, usage.cache_read_input_tokens, usage.cache_creation_input_tokens];
  return { input: parts.reduce<number>((sum, part) => sum + (part ?? 0), 0) || undefined, output: usage.output_tokens };
}

function sealedOf({ name }: Model, all: Block[]): SealedThinking | undefined {
  const blocks = all.filter(({ type, signature }) => type === 'redacted_thinking' || signature);
  return blocks.length ? { model: name, blocks } : undefined;
}
