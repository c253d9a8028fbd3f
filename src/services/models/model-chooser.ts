import { type Credentials, keyCredential } from '../auth/credentials.ts';
import { Failure, messageOf, UsageFailure } from '../errors.ts';
import { ollamaUrl, shownUrl } from '../http/address.ts';
import { type ModelSettings, modelKey, type Provider } from '../settings/schema.ts';
import type { Settings } from '../settings/settings.ts';
import { ModelFailure } from './failures.ts';
import { isCloudName } from './names.ts';
import type { OllamaServer } from './ollama.ts';
import { Profiles } from './profiles.ts';
import { bestModel, canChat, suggestedModels } from './ranking.ts';
import { createServer, urlFor } from './servers.ts';
import type { Model, ModelServer } from './types.ts';

/** What the command line and the environment say, over the settings. */
export interface ModelOverrides {
  profile?: string;
  provider?: Provider;
  baseUrl?: string;
  ollamaHost?: string;
  model?: string;
  contextWindow?: number;
}

/** Decides which server and model to use, and remembers the user's choices. */
export class ModelChooser {
  readonly profiles: Profiles;

  constructor(
    private readonly settings: Settings,
    readonly credentials: Credentials,
    private overrides: ModelOverrides,
  ) {
    this.profiles = new Profiles(settings);
  }

  /** The one in the settings gives way to a server that is named for this run. */
  get profile(): string | undefined {
    const { profile, provider, baseUrl } = this.overrides;
    return profile ?? (provider || baseUrl ? undefined : this.settings.get('profile'));
  }

  get provider(): Provider {
    const { profile } = this;
    return this.overrides.provider ?? (profile ? this.profiles.providerOf(profile) : this.settings.get('provider'));
  }

  /** The name to show before the server has been asked anything. */
  get expectedName(): string | undefined {
    return this.overrides.model ?? (this.settings.entry(this.keyOf('model')).value as string | undefined);
  }

  get url(): string {
    const { provider, profile, overrides } = this;
    if (profile) this.profiles.require(profile);
    const usual = provider === 'ollama' && !profile ? overrides.ollamaHost : undefined;
    const address = overrides.baseUrl ?? usual ?? this.settings.entry(this.keyOf('baseUrl')).value;
    if (typeof address !== 'string')
      throw new UsageFailure(
        `The ${provider} provider needs an address. Give --base-url, or set ${this.keyOf('baseUrl')}.`,
      );
    return urlFor(provider, address);
  }

  async server(): Promise<ModelServer> {
    return this.serverAt(this.provider, this.url);
  }

  /** The Ollama that is configured, whichever provider serves the chat. */
  async ollama(): Promise<OllamaServer> {
    const usual = () => ollamaUrl(this.overrides.ollamaHost ?? this.settings.get('ollama.baseUrl'));
    return (await this.serverAt('ollama', this.provider === 'ollama' ? this.url : usual())) as OllamaServer;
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
      if (!mixedIn) this.settings.remember(this.keyOf('model'), model.name);
      if (contextWindow) this.settings.remember(modelKey(model.name, 'contextWindow'), contextWindow);
    } catch (error) {
      warn(`The model could not be remembered: ${messageOf(error)}`);
    }
  }

  async choose(name: string): Promise<Model> {
    const server = await this.server();
    const model = await server.open(name, this.settings.forModel(name));
    this.overrides = { ...this.overrides, model: name, contextWindow: undefined };
    // Only Ollama refuses a wrong name at once. One that another server does not list has to answer first.
    const listed = server.provider === 'ollama' ? [] : await server.list();
    if (listed.length === 0 || listed.some((one) => one.name === name))
      this.settings.remember(this.keyOf('model'), name);
    return model;
  }

  /** Changes one of a model's settings for good, and gives the model as it is now. */
  adjust<Key extends keyof ModelSettings>(model: Model, key: Key, value: ModelSettings[Key]): Promise<Model> {
    this.settings.remember(modelKey(model.name, key), value);
    if (key === 'contextWindow') this.overrides = { ...this.overrides, contextWindow: undefined };
    return this.openOn(model.server, model.name);
  }

  useEndpoint(provider: Provider, address: string): void {
    this.settings.remember(`${provider}.baseUrl`, urlFor(provider, address));
    this.settings.remember('provider', provider);
    this.useProfile(undefined);
  }

  useProfile(name: string | undefined): void {
    if (name) this.profiles.require(name);
    this.settings.remember('profile', name);
    this.overrides = {};
  }

  /** Keeps a key that the server does not refuse. Gives a report. */
  async adoptKey(key: string, provider = this.provider, url = this.url): Promise<string> {
    const credential = keyCredential(key);
    await credential.secret();
    const { checkCredential } = await import('./key-check.ts');
    const server = await createServer(provider, url, this.settings.get('ollama.keepAlive'), credential);
    const isCurrent = provider === this.provider && this.hasUrl(url);
    const isChecked = await checkCredential(server, isCurrent ? this.expectedName : undefined).catch((error) => {
      throw new Failure(`The key was not kept. ${messageOf(error).replace(/ Enter a valid one.*/, '')}`);
    });
    const verdict = isChecked ? 'accepts the key' : 'offers no way to check the key';
    return `${shownUrl(url)} ${verdict}. ${await this.credentials.store.write(url, 'key', key)}`;
  }

  private hasUrl(url: string): boolean {
    try {
      return this.url === url;
    } catch {
      return false;
    }
  }

  private keyOf(field: 'baseUrl' | 'model'): string {
    return this.profile ? `profiles.${this.profile}.${field}` : `${this.provider}.${field}`;
  }

  private serverAt(provider: Provider, url: string): Promise<ModelServer> {
    return createServer(provider, url, this.settings.get('ollama.keepAlive'), this.credentials.for(url));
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
