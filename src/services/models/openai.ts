import type { ChatCompletionChunk, ChatCompletionMessageParam } from 'openai/resources/chat/completions';
import { bearer, type Credential, Endpoint } from '../http/endpoint.ts';
import { CUT_SHORT, EMPTY_STREAM, ModelFailure } from './failures.ts';
import { ListingServer } from './listing-server.ts';
import { CallAssembler } from './openai-calls.ts';
import { asFunctions, samplingOptions } from './request-parts.ts';
import { eventsOf } from './server-events.ts';
import type { ChatRequest, Message, Model, ReplyPart, TokenCounts } from './types.ts';

const EFFORTS = { on: 'medium', off: 'none', low: 'low', medium: 'medium', high: 'high', max: 'high' } as const;

export class OpenAiServer extends ListingServer {
  readonly provider = 'openai';

  constructor(url: string, credential?: Credential) {
    const { hostname, searchParams } = new URL(url);
    const isAzure = hostname.endsWith('.azure.com') || searchParams.has('api-version');
    const keyHeaders = (key: string) => ({ ...bearer(key), ...(isAzure && { 'api-key': key }) });
    super(new Endpoint(url, credential, keyHeaders), credential !== undefined);
  }

  async *chat(model: Model, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyPart> {
    const body = {
      model: model.name,
      messages: joinUserMessages(request.messages).map(toOpenAiMessage),
      tools: request.format ? undefined : asFunctions(request.tools),
      response_format: request.format && {
        type: 'json_schema',
        json_schema: { name: 'answer', schema: request.format },
      },
      ...samplingOptions(model.settings),
      reasoning_effort: model.settings.think && EFFORTS[model.settings.think],
      max_tokens: request.maxTokens,
      stream: true,
      stream_options: { include_usage: true },
    };

    const calls = new CallAssembler();
    let tokens: TokenCounts | undefined;
    let finishReason: string | undefined;
    let empty = true;
    for await (const chunk of eventsOf<ChatCompletionChunk>(
      await this.endpoint.send('chat/completions', body, signal),
    )) {
      empty = false;
      const choice = chunk.choices?.[0];
      const delta = choice?.delta ?? {};
      const { reasoning, reasoning_content } = delta as Record<string, string | undefined>;
      const thinking = reasoning || reasoning_content;
      if (thinking) yield { type: 'thinking', text: thinking };
      if (delta.content) yield { type: 'text', text: delta.content };
      for (const fragment of delta.tool_calls ?? []) calls.add(fragment);
      for (const call of calls.finished()) yield { type: 'call', call };
      if (chunk.usage) tokens = { input: chunk.usage.prompt_tokens, output: chunk.usage.completion_tokens };
      finishReason = choice?.finish_reason || finishReason;
    }
    if (!finishReason) throw new Error(empty ? EMPTY_STREAM : CUT_SHORT);
    if (finishReason === 'content_filter')
      throw new ModelFailure('other', "The server's content filter stopped the reply.");
    for (const call of calls.rest()) yield { type: 'call', call };
    yield { type: 'end', cutOff: finishReason === 'length', tokens: tokens ?? {} };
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
