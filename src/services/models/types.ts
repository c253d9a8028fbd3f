import type { ModelSettings, Provider } from '../settings/schema.ts';

export interface ToolCall {
  id: string;
  name: string;
  arguments: Record<string, unknown>;
}

export interface Image {
  type: string;
  base64: string;
}

/** Thinking that a server has signed. That model must get it back as it was. */
export interface SealedThinking {
  model: string;
  blocks: object[];
}

export type Message =
  | { role: 'system' | 'user'; content: string; images?: Image[] }
  | { role: 'assistant'; content: string; thinking?: string; sealed?: SealedThinking; calls: ToolCall[] }
  | { role: 'tool'; content: string; callId: string; name: string };

export interface ToolSchema {
  name: string;
  description: string;
  parameters: { type: 'object'; properties: Record<string, ParameterSchema>; required?: string[] };
}

export interface ParameterSchema {
  type: string;
  description?: string;
  enum?: string[];
  items?: { type: string };
}

/** A call as the model wrote it: nothing about it has been checked. */
export interface RawCall {
  id?: string;
  name: string;
  /** An object, or the text of one. */
  arguments: unknown;
}

export interface TokenCounts {
  /** The whole prompt, where the server says. */
  input?: number;
  output?: number;
}

export type ReplyPart =
  | { type: 'text' | 'thinking'; text: string }
  /** As soon as it is whole. It has the thinking so far, as the reader may stop here. */
  | { type: 'call'; call: RawCall; sealed?: SealedThinking }
  | { type: 'end'; cutOff: boolean; tokens: TokenCounts; generationMs?: number; sealed?: SealedThinking };

export interface ChatRequest {
  messages: Message[];
  tools: ToolSchema[];
  maxTokens?: number;
  /** A JSON schema to hold the reply to, where the server can. */
  format?: object;
}

export interface ListedModel {
  name: string;
  /** Prompts leave the user's hardware. */
  cloud: boolean;
  bytes?: number;
  /** Unknown for OpenAI-compatible servers. */
  capabilities?: string[];
  trainedWindow?: number;
}

/** A model with everything fixed that its requests must share. */
export interface Model {
  server: ModelServer;
  name: string;
  cloud: boolean;
  window: number;
  nativeTools: boolean;
  /** Undefined when the server does not say. */
  canThink?: boolean;
  canSee?: boolean;
  parameters?: number;
  settings: ModelSettings;
}

export interface ModelServer {
  provider: Provider;
  url: string;
  /** On the user's own hardware, so that a request costs nothing. */
  local: boolean;
  list(signal?: AbortSignal): Promise<ListedModel[]>;
  /** The least request that needs the credential. */
  probe(signal?: AbortSignal): Promise<unknown>;
  open(name: string, settings: ModelSettings, signal?: AbortSignal): Promise<Model>;
  /** Ends with an `end` part, or throws. */
  chat(model: Model, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyPart>;
  /** The share of a loaded model that did not fit on the GPU. */
  spill?(name: string): Promise<number>;
}

export const DEFAULT_WINDOW = 32_768;
/** A server that starts more calls than this, and finishes none, is stuck. */
export const MAX_OPEN_CALLS = 200;
const MAX_REPLY_TOKENS = 16_384;

export function replyLimit({ window }: Model): number {
  return Math.min(MAX_REPLY_TOKENS, Math.floor(window / 2));
}
