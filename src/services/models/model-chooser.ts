import { messageOf, UsageFailure } from '../errors.ts';
import type { KeyStore } from '../settings/keys.ts';
import { type ModelSettings, modelKey, type Provider } from '../settings/schema.ts';
import type { Settings } from '../settings/settings.ts';
import { ollamaUrl, openAiUrl, shownUrl } from './address.ts';
import { ModelFailure } from './failures.ts';
import { isCloudName } from './names.ts';
import type { OllamaServer } from './ollama.ts';
import { bestModel, canChat, suggestedModels } from './ranking.ts';
import type { Model, ModelServer } from './types.ts';

/** What the command line and the environment say, over the settings. */
export interface ModelOverrides {
  provider?: Provider;
  baseUrl?: string;
  ollamaHost?: string;
  key?: string;
  model?: string;
  contextWindow?: number;
}

/** Decides which server and model to use, and remembers the user's choices. */
export class ModelChooser {
  constructor(
    private readonly settings: Settings,
    private readonly keys: KeyStore,
    private overrides: ModelOverrides,
  ) {}

  get provider(): Provider {
    return this.overrides.provider ?? this.settings.get('provider');
  }

  /** The name to show before the server has been asked anything. */
  get expectedName(): string | undefined {
    return this.overrides.model ?? this.settings.get(`${this.provider}.model`);
  }

  async server(): Promise<ModelServer> {
    if (this.provider === 'ollama') return this.ollama();
    const { baseUrl, key } = this.overrides;
    const address = baseUrl ?? this.settings.get('openai.baseUrl');
    if (!address)
      throw new UsageFailure('The openai provider needs an address. Give --base-url, or set openai.baseUrl.');
    const { OpenAiServer } = await import('./openai.ts');
    const url = openAiUrl(address);
    return new OpenAiServer(url, key ?? this.keys.get(url));
  }

  /** The Ollama that is configured, whichever provider serves the chat. */
  async ollama(): Promise<OllamaServer> {
    const { OllamaServer } = await import('./ollama.ts');
    const { ollamaHost, key } = this.overrides;
    const baseUrl = this.provider === 'ollama' ? this.overrides.baseUrl : undefined;
    const url = ollamaUrl(baseUrl ?? ollamaHost ?? this.settings.get('ollama.baseUrl'));
    // A key in the environment was given for the address beside it, not for the usual Ollama.
    const ownKey = baseUrl ? key : undefined;
    return new OllamaServer(url, this.settings.get('ollama.keepAlive'), ownKey ?? this.keys.get(url));
  }

  /** The model that was asked for; else the last one used; else the best one installed. */
  async open(signal?: AbortSignal): Promise<Model> {
    const server = await this.server();
    const name = this.expectedName;
    try {
      if (name) return await this.openOn(server, name, signal);
    } catch (error) {
      const removedSince = !this.overrides.model && error instanceof ModelFailure && error.kind === 'no-model';
      if (!removedSince) throw error;
    }
    return this.openOn(server, await defaultName(server, signal), signal);
  }

  /** Makes a model that has answered the one to use next time. A cloud model is never kept this way. */
  rememberUse(model: Model, warn: (message: string) => void): void {
    const { contextWindow } = this.overrides;
    // A remote endpoint is itself the user's choice; an Ollama mixes cloud models with local ones.
    const mixedIn = this.provider === 'ollama' ? model.cloud : isCloudName(model.name);
    try {
      if (!mixedIn) this.settings.remember(`${this.provider}.model`, model.name);
      if (contextWindow) this.settings.remember(modelKey(model.name, 'contextWindow'), contextWindow);
    } catch (error) {
      warn(`The model could not be remembered: ${messageOf(error)}`);
    }
  }

  async choose(name: string): Promise<Model> {
    const model = await (await this.server()).open(name, this.settings.forModel(name));
    this.overrides = { ...this.overrides, model: name, contextWindow: undefined };
    this.settings.remember(`${this.provider}.model`, name);
    return model;
  }

  /** Changes one of a model's settings for good, and gives the model as it is now. */
  adjust<Key extends keyof ModelSettings>(model: Model, key: Key, value: ModelSettings[Key]): Promise<Model> {
    this.settings.remember(modelKey(model.name, key), value);
    if (key === 'contextWindow') this.overrides = { ...this.overrides, contextWindow: undefined };
    return this.openOn(model.server, model.name);
  }

  useEndpoint(provider: Provider, address: string, key?: string): void {
    const url = provider === 'ollama' ? ollamaUrl(address) : openAiUrl(address);
    if (key) this.keys.set(url, key);
    this.settings.remember('provider', provider);
    this.settings.remember(`${provider}.baseUrl`, url);
    this.overrides = {};
  }

  private openOn(server: ModelServer, name: string, signal?: AbortSignal): Promise<Model> {
    const stored = this.settings.forModel(name);
    const contextWindow = this.overrides.contextWindow ?? stored.contextWindow;
    return server.open(name, { ...stored, contextWindow }, signal);
  }
}

async function defaultName(server: ModelServer, signal?: AbortSignal): Promise<string> {
  const models = await server.list(signal);
  const best = bestModel(models);
  if (best) return best.name;
  const where = shownUrl(server.url);
  if (server.provider === 'ollama') {
    const pull = `ollama pull ${suggestedModels()[0]?.name}`;
    throw new ModelFailure('no-model', `Ollama at ${where} has no local chat model. Get one with \`${pull}\`.`);
  }
  const names = models.filter(canChat).map((model) => model.name);
  const listed = names.length ? ` It lists ${names.slice(0, 5).join(', ')}.` : '';
  throw new ModelFailure('no-model', `No model is chosen for ${where}.${listed} Name one with --model.`);
}
