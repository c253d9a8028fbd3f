// What OpenAI's and Anthropic's protocols share: models are listed at /models, and a window cannot be set.
import { isOwnNetwork } from '../http/address.ts';
import type { Endpoint } from '../http/endpoint.ts';
import { lookupSignal } from '../http/http.ts';
import type { ModelSettings, Provider } from '../settings/schema.ts';
import { explainFailure } from './failures.ts';
import { isCloudName, parametersIn } from './names.ts';
import { cardOf, type ModelCard, servedWindow } from './served-window.ts';
import {
  type ChatRequest,
  DEFAULT_WINDOW,
  type ListedModel,
  type Model,
  type ModelServer,
  type ReplyPart,
} from './types.ts';

const MODELS_TIMEOUT_MS = 3000;

export abstract class ListingServer implements ModelServer {
  abstract readonly provider: Provider;
  readonly url: string;
  readonly local: boolean;

  constructor(
    protected readonly endpoint: Endpoint,
    hasCredential: boolean,
  ) {
    this.url = endpoint.url;
    // A nearby server that wants a key may be a gateway to a paid service.
    this.local = isOwnNetwork(this.url) && !hasCredential;
  }

  abstract chat(model: Model, request: ChatRequest, signal: AbortSignal): AsyncIterable<ReplyPart>;

  async list(signal?: AbortSignal): Promise<ListedModel[]> {
    const cards = await this.cards(signal);
    return cards.map((card) => ({ name: card.id, cloud: this.isCloud(card.id) }));
  }

  async open(name: string, settings: ModelSettings, signal?: AbortSignal): Promise<Model> {
    const cards = await this.cards(signal);
    const served = await servedWindow(this.endpoint, name, cards, signal);
    return {
      server: this,
      name,
      cloud: this.isCloud(name),
      window: Math.min(settings.contextWindow ?? DEFAULT_WINDOW, served ?? Infinity),
      nativeTools: settings.toolCalls !== 'prompt',
      parameters: cardOf(name, cards)?.meta?.n_params ?? parametersIn(name),
      settings,
    };
  }

  async probe(signal?: AbortSignal): Promise<ModelCard[]> {
    const listing = this.endpoint.json<{ data?: ModelCard[] }>(
      'models',
      undefined,
      lookupSignal(signal, MODELS_TIMEOUT_MS),
    );
    return ((await listing).data ?? []).filter((card) => typeof card.id === 'string');
  }

  private isCloud(name: string): boolean {
    return isCloudName(name) || !isOwnNetwork(this.url);
  }

  /** `/models` is optional, and some keys may chat without being allowed to list. */
  private async cards(signal?: AbortSignal): Promise<ModelCard[]> {
    try {
      return await this.probe(signal);
    } catch (error) {
      signal?.throwIfAborted();
      const failure = explainFailure(error, this);
      if (failure.kind === 'unreachable' && !failure.message.includes('no answer in')) throw failure;
      return [];
    }
  }
}
