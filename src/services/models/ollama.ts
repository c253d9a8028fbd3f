import type { IncomingMessage } from 'node:http';
import { type ListResponse, Ollama, type ChatRequest as OllamaRequest, type ShowResponse } from 'ollama/browser';
import { isOwnNetwork } from '../http/address.ts';
import { chunksOf, jsonOf } from '../http/body.ts';
import { type Credential, Endpoint } from '../http/endpoint.ts';
import { lookupSignal } from '../http/http.ts';
import type { ModelSettings } from '../settings/schema.ts';
import { explainFailure, ModelFailure } from './failures.ts';
import { isCloudName, isSameModel, parametersIn } from './names.ts';
import { asFunctions, samplingOptions } from './request-parts.ts';
import {
  type ChatRequest,
  DEFAULT_WINDOW,
  type ListedModel,
  type Message,
  type Model,
  type ModelServer,
  type ReplyPart,
  replyLimit,
} from './types.ts';

export interface PullProgress {
  status: string;
  completed: number;
  total: number;
}

export class OllamaServer implements ModelServer {
  readonly provider = 'ollama';
  readonly local: boolean;
  private readonly endpoint: Endpoint;

  constructor(
    readonly url: string,
    private readonly keepAlive: string | number,
    credential?: Credential,
  ) {
    this.endpoint = new Endpoint(url, credential);
    this.local = isOwnNetwork(url);
  }

  async version(): Promise<string> {
    return (await this.lookUp((client) => client.version())).version;
  }

  probe(signal?: AbortSignal): Promise<unknown> {
    return this.installed(signal);
  }

  async list(signal?: AbortSignal): Promise<ListedModel[]> {
    const describing = (await this.tags(signal)).map(async (model) => {
      // One broken model should not hide the others.
      const shown = await this.show(model.name, signal).catch(() => undefined);
      const cloud = isCloudName(model.name) || 'remote_host' in model;
      return { ...(shown && details(shown)), name: model.name, bytes: model.size, cloud };
    });
    return Promise.all(describing);
  }

  async open(name: string, settings: ModelSettings, signal?: AbortSignal): Promise<Model> {
    const shown = await this.show(name, signal);
    const { capabilities = ['completion', 'tools'], trainedWindow = Infinity } = details(shown);
    if (!capabilities.includes('completion')) {
      throw new ModelFailure('no-model', `${name} cannot chat. Choose another from \`oaw models\`.`);
    }
    return {
      server: this,
      name,
      cloud: isCloudName(name) || 'remote_host' in shown,
      // Ollama would cap a larger window at the trained length without saying so.
      window: Math.min(settings.contextWindow ?? DEFAULT_WINDOW, trainedWindow),
      nativeTools: capabilities.includes('tools') && settings.toolCalls !== 'prompt',
      canThink: capabilities.includes('thinking'),
      canSee: capabilities.includes('vision'),
      parameters: parametersIn(shown.details?.parameter_size ?? name),
      // Ollama's default penalty makes a model misquote the text that an edit must match.
      settings: {
        ...settings,
        repeatPenalty: settings.repeatPenalty ?? (/^repeat_penalty/m.test(shown.parameters ?? '') ? undefined : 1),
      },
    };
  }

  async *chat(model: Model, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyPart> {
    const body = {
      model: model.name,
      messages: request.messages.map(toOllamaMessage),
      // Held to a format, a model could not call them.
      tools: request.format ? undefined : asFunctions(request.tools),
      format: request.format,
      think: thinkOption(model),
      keep_alive: this.keepAlive,
      // Without these two, Ollama drops the oldest messages silently.
      truncate: false,
      shift: false,
      options: {
        ...samplingOptions(model.settings),
        num_ctx: model.window,
        // Calls are not streamed, so only the server can stop one that never ends.
        num_predict: request.maxTokens ?? replyLimit(model),
      },
    };
    for await (const chunk of await this.client(signal).chat({ ...(body as OllamaRequest), stream: true })) {
      const { thinking, content, tool_calls: calls } = chunk.message ?? {};
      if (thinking) yield { type: 'thinking', text: thinking };
      if (content) yield { type: 'text', text: content };
      for (const call of calls ?? []) {
        const { name, arguments: args } = call.function;
        yield { type: 'call', call: { id: (call as { id?: string }).id, name: String(name), arguments: args } };
      }
      if (chunk.done) {
        const tokens = { input: chunk.prompt_eval_count, output: chunk.eval_count };
        const generationMs = chunk.eval_duration ? chunk.eval_duration / 1e6 : undefined;
        yield { type: 'end', cutOff: chunk.done_reason === 'length', tokens, generationMs };
      }
    }
  }

  async spill(name: string): Promise<number> {
    const loaded = (await this.loaded()).find((model) => isSameModel(model.name, name));
    // With nothing on the GPU there is no GPU to spill from.
    return loaded?.size_vram ? Math.max(0, 1 - loaded.size_vram / loaded.size) : 0;
  }

  /** The installed models' names and digests, without asking about each. */
  async installed(signal?: AbortSignal): Promise<{ name: string; digest: string; size: number }[]> {
    return (await this.tags(signal)).filter((model) => !isCloudName(model.name) && !('remote_host' in model));
  }

  /** The models in memory, with the bytes of each that are on the GPU. */
  async loaded(signal?: AbortSignal): Promise<{ name: string; size: number; size_vram: number }[]> {
    return (await this.lookUp((client) => client.ps(), signal)).models ?? [];
  }

  async embed(model: string, input: string[], onGpu: boolean, signal: AbortSignal): Promise<number[][]> {
    try {
      const options = onGpu ? undefined : { num_gpu: 0 };
      const { embeddings } = await this.client(signal).embed({ model, input, options, keep_alive: this.keepAlive });
      if (embeddings?.length !== input.length) throw new Error('It gave the wrong number of vectors.');
      return embeddings;
    } catch (error) {
      signal.throwIfAborted();
      throw explainFailure(error, this, model);
    }
  }

  async *pull(name: string, signal: AbortSignal): AsyncIterable<PullProgress> {
    const layers = new Map<string, { completed: number; total: number }>();
    try {
      for await (const part of await this.client(signal, Infinity).pull({ model: name, stream: true })) {
        if (part.digest) layers.set(part.digest, { completed: part.completed ?? 0, total: part.total ?? 0 });
        const sum = (field: 'completed' | 'total') =>
          [...layers.values()].reduce((all, layer) => all + layer[field], 0);
        yield { status: part.status, completed: sum('completed'), total: sum('total') };
      }
    } catch (error) {
      signal.throwIfAborted();
      throw explainFailure(error, this, name);
    }
  }

  private tags(signal?: AbortSignal) {
    const named = ({ models }: ListResponse) => (models ?? []).filter((model) => typeof model.name === 'string');
    return this.lookUp((client) => client.list().then(named), signal);
  }

  private show(name: string, signal?: AbortSignal): Promise<ShowResponse> {
    return this.lookUp((client) => client.show({ model: name }), signal, name);
  }

  private async lookUp<Result>(ask: (client: Ollama) => Promise<Result>, signal?: AbortSignal, model?: string) {
    try {
      return await ask(this.client(lookupSignal(signal)));
    } catch (error) {
      signal?.throwIfAborted();
      throw explainFailure(error, this, model);
    }
  }

  /** One client a request, since its own `abort` does nothing until the first byte arrives. */
  private client(signal: AbortSignal, maxBytes?: number): Ollama {
    const send = async (url: string, init: RequestInit) =>
      forClient(await this.endpoint.send(new URL(url).pathname, init.body as string | undefined, signal), maxBytes);
    return new Ollama({ host: this.url, fetch: send as typeof fetch });
  }
}

/** What the client uses of a Response. A real one would load Node's fetch, which takes 15 ms. */
function forClient(response: IncomingMessage, maxBytes?: number): Response {
  const chunks = chunksOf(response, { separators: ['\n'], maxBytes });
  const reader = { read: () => chunks.next(), releaseLock() {} };
  return { ok: true, json: () => jsonOf(response), body: { getReader: () => reader } } as unknown as Response;
}

function details(shown: ShowResponse): Pick<ListedModel, 'capabilities' | 'trainedWindow'> {
  const info = (shown.model_info ?? {}) as unknown as Record<string, unknown>;
  const trainedWindow = Number(info[`${info['general.architecture']}.context_length`]) || undefined;
  return { capabilities: shown.capabilities, trainedWindow };
}

function thinkOption({ canThink, settings: { think } }: Model): boolean | string | undefined {
  if (!canThink || !think) return undefined;
  return think === 'on' || think === 'off' ? think === 'on' : think;
}

function toOllamaMessage(message: Message) {
  const { role, content } = message;
  if (message.role === 'tool') return { role, content, tool_name: message.name, tool_call_id: message.callId };
  if (message.role !== 'assistant') return { role, content, images: message.images?.map((image) => image.base64) };
  const calls = message.calls.map(({ id, ...call }) => ({ id, function: call }));
  return { role, content, thinking: message.thinking, tool_calls: calls.length ? calls : undefined };
}
