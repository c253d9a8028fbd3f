import { OpenAI } from 'openai/client';
import type {
  ChatCompletionCreateParamsStreaming,
  ChatCompletionMessageParam,
} from 'openai/resources/chat/completions';
import type { ModelSettings } from '../settings/schema.ts';
import { isOwnNetwork } from './address.ts';
import { CUT_SHORT, EMPTY_STREAM, explainFailure, ModelFailure } from './failures.ts';
import { fetchUntil, lookupSignal } from './http.ts';
import { isCloudName } from './names.ts';
import { CallAssembler } from './openai-calls.ts';
import { type ModelCard, servedWindow } from './openai-window.ts';
import { samplingOptions } from './sampling.ts';
import {
  type ChatRequest,
  DEFAULT_WINDOW,
  type ListedModel,
  type Message,
  type Model,
  type ModelServer,
  type ReplyPart,
  type TokenCounts,
} from './types.ts';

/** The longest delay that a timer can hold: in effect, none. */
const NO_TIMEOUT_MS = 2 ** 31 - 1;
const MODELS_TIMEOUT_MS = 3000;
const EFFORTS = { on: 'medium', off: 'none', low: 'low', medium: 'medium', high: 'high', max: 'high' } as const;

export class OpenAiServer implements ModelServer {
  readonly provider = 'openai';
  readonly local: boolean;

  constructor(
    readonly url: string,
    private readonly key?: string,
  ) {
    // A nearby server that wants a key may be a gateway to a paid service.
    this.local = isOwnNetwork(url) && !key;
  }

  async list(signal?: AbortSignal): Promise<ListedModel[]> {
    const cards = await this.cards(signal);
    return cards.map((card) => ({ name: card.id, cloud: this.isCloud(card.id) }));
  }

  async open(name: string, settings: ModelSettings, signal?: AbortSignal): Promise<Model> {
    const served = await servedWindow(this.url, name, await this.cards(signal), this.key, signal);
    return {
      server: this,
      name,
      cloud: this.isCloud(name),
      window: Math.min(settings.contextWindow ?? DEFAULT_WINDOW, served ?? Infinity),
      nativeTools: settings.toolCalls !== 'prompt',
      settings,
    };
  }

  async *chat(model: Model, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyPart> {
    const body = {
      model: model.name,
      messages: joinUserMessages(request.messages).map(toOpenAiMessage),
      tools: request.tools.length ? request.tools.map((tool) => ({ type: 'function', function: tool })) : undefined,
      ...samplingOptions(model.settings),
      reasoning_effort: model.settings.think && EFFORTS[model.settings.think],
      max_tokens: request.maxTokens,
      stream: true,
      stream_options: { include_usage: true },
    } as ChatCompletionCreateParamsStreaming;

    const calls = new CallAssembler();
    let tokens: TokenCounts | undefined;
    let finishReason: string | undefined;
    let empty = true;
    for await (const chunk of await this.client(signal).chat.completions.create(body)) {
      empty = false;
      const choice = chunk.choices?.[0];
      const delta = choice?.delta ?? {};
      const { reasoning, reasoning_content } = delta as Record<string, string | undefined>;
      const thinking = reasoning || reasoning_content;
      if (thinking) yield { type: 'thinking', text: thinking };
      if (delta.content) yield { type: 'text', text: delta.content };
      for (const fragment of delta.tool_calls ?? []) calls.add(fragment);
      if (chunk.usage) tokens = { input: chunk.usage.prompt_tokens, output: chunk.usage.completion_tokens };
      finishReason = choice?.finish_reason || finishReason;
    }
    // The client ends quietly on an abort or an early close.
    signal.throwIfAborted();
    if (!finishReason) throw new Error(empty ? EMPTY_STREAM : CUT_SHORT);
    if (finishReason === 'content_filter')
      throw new ModelFailure('other', "The server's content filter stopped the reply.");
    for (const call of calls.finish()) yield { type: 'call', call };
    yield { type: 'end', cutOff: finishReason === 'length', tokens: tokens ?? {} };
  }

  private isCloud(name: string): boolean {
    return isCloudName(name) || !isOwnNetwork(this.url);
  }

  /** `/models` is optional, and some keys may chat without being allowed to list. */
  private async cards(signal?: AbortSignal): Promise<ModelCard[]> {
    try {
      const page = await this.client(lookupSignal(signal, MODELS_TIMEOUT_MS)).models.list();
      return page.data.filter((card) => typeof card.id === 'string');
    } catch (error) {
      signal?.throwIfAborted();
      const failure = explainFailure(error, this);
      if (failure.kind === 'unreachable' && !failure.message.includes('no answer in')) throw failure;
      return [];
    }
  }

  private client(signal: AbortSignal): OpenAI {
    const { origin, pathname, hostname, searchParams } = new URL(this.url);
    const azure = hostname.endsWith('.azure.com') || searchParams.has('api-version');
    // These replace the client's headers, which it would fill from OPENAI_* variables meant for another server.
    const headers: Record<string, string> = { 'Content-Type': 'application/json', 'User-Agent': 'oaw' };
    if (this.key) headers.Authorization = `Bearer ${this.key}`;
    if (this.key && azure) headers['api-key'] = this.key;
    return new OpenAI({
      baseURL: origin + pathname,
      defaultQuery: Object.fromEntries(searchParams),
      apiKey: 'unused',
      fetch: (url, init) => fetchUntil(signal)(url, { ...init, headers }),
      maxRetries: 0,
      timeout: NO_TIMEOUT_MS,
    });
  }
}

/** Several chat templates refuse two user messages in a row. */
function joinUserMessages(messages: Message[]): Message[] {
  const joined: Message[] = [];
  for (const message of messages) {
    const last = joined.at(-1);
    if (last?.role === 'user' && message.role === 'user' && !last.images) {
      joined[joined.length - 1] = { ...message, content: `${last.content}\n\n${message.content}` };
    } else {
      joined.push(message);
    }
  }
  return joined;
}

function toOpenAiMessage(message: Message): ChatCompletionMessageParam {
  const { content } = message;
  if (message.role === 'tool') return { role: 'tool', content, tool_call_id: message.callId };
  if (message.role === 'user' && message.images) {
    const urls = message.images.map(({ type, base64 }) => `data:${type};base64,${base64}`);
    const images = urls.map((url) => ({ type: 'image_url' as const, image_url: { url } }));
    return { role: 'user', content: [{ type: 'text', text: content }, ...images] };
  }
  if (message.role !== 'assistant') return { role: message.role, content };
  const calls = message.calls.map((call) => ({
    id: call.id,
    type: 'function' as const,
    function: { name: call.name, arguments: JSON.stringify(call.arguments) },
  }));
  return { role: 'assistant', content, tool_calls: calls.length ? calls : undefined };
}
