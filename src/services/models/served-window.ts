// These protocols cannot set a window, so oaw asks each known kind of server for the one it has.
import type { Endpoint } from '../http/endpoint.ts';
import { lookupSignal } from '../http/http.ts';
import { isSameModel } from './names.ts';

export interface ModelCard {
  id: string;
  owned_by?: string;
  /** vLLM */
  max_model_len?: number;
  /** OpenRouter and others */
  context_length?: number;
  /** Anthropic */
  max_input_tokens?: number;
  /** llama.cpp */
  meta?: { n_params?: number };
}

type Ask = <Body>(path: string, body?: object) => Promise<Body>;

const LOAD_TIMEOUT_MS = 600_000;

export async function servedWindow(
  endpoint: Endpoint,
  name: string,
  cards: ModelCard[],
  signal?: AbortSignal,
): Promise<number | undefined> {
  const card = cardOf(name, cards);
  if (!card) return undefined;
  const root = new URL(endpoint.url).pathname.replace(/\/v1\b.*$|\/$/, '');
  const ask: Ask = (path, body) =>
    endpoint.json(`${root}/${path}`, body, lookupSignal(signal, body ? LOAD_TIMEOUT_MS : undefined));
  try {
    return (
      card.max_model_len ?? card.context_length ?? (card.max_input_tokens || undefined) ?? (await askServer(card, ask))
    );
  } catch {
    signal?.throwIfAborted();
    return undefined;
  }
}

/** llama.cpp serves its one model under any name. */
export function cardOf(name: string, cards: ModelCard[]): ModelCard | undefined {
  return cards.find(({ id }) => isSameModel(id, name)) ?? cards.find(isLlamaCpp);
}

function isLlamaCpp(card: ModelCard): boolean {
  return card.owned_by === 'llamacpp';
}

async function askServer(card: ModelCard, ask: Ask): Promise<number | undefined> {
  if (isLlamaCpp(card)) {
    const props = await ask<{ default_generation_settings: { n_ctx: number } }>('props');
    return props.default_generation_settings.n_ctx || undefined;
  }
  if (card.owned_by === 'organization_owner') {
    type LmStudio = { models: { key: string; loaded_instances: { config: { context_length: number } }[] }[] };
    const { models } = await ask<LmStudio>('api/v1/models');
    return models.find((model) => model.key === card.id)?.loaded_instances[0]?.config.context_length;
  }
  if (card.owned_by === 'library' || card.id.startsWith(`${card.owned_by}/`)) {
    // Ollama's /v1 truncates silently, and tells its window only once the model is loaded with its defaults.
    await ask('api/version');
    await ask('api/chat', { model: card.id, messages: [], stream: false });
    const { models } = await ask<{ models: { name: string; context_length?: number }[] }>('api/ps');
    return models.find((model) => model.name === card.id)?.context_length;
  }
  return undefined;
}
