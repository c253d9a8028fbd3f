// What the user can do about models from the screen.
import { Failure } from '../../../services/errors.ts';
import { shownUrl } from '../../../services/http/address.ts';
import type { OllamaServer } from '../../../services/models/ollama.ts';
import { canChat, describeModel, suggestedModels } from '../../../services/models/ranking.ts';
import { urlFor } from '../../../services/models/servers.ts';
import { startOllama } from '../../../services/models/start-ollama.ts';
import type { Model } from '../../../services/models/types.ts';
import { MODEL_SETTINGS, type Provider, THINK_LEVELS } from '../../../services/settings/schema.ts';
import { parseSetting } from '../../../services/settings/values.ts';
import { byteSize, grouped } from '../../../services/text/wording.ts';
import type { Display } from '../../terminal/display.ts';
import { pick } from '../../widgets/picker.tsx';
import { askSecret, askText } from '../../widgets/question.tsx';
import type { Connection } from './connection.ts';

/** Something slow that the setup panel shows, and Esc cancels. */
export interface Job {
  label: string;
  completed: number;
  total: number;
  controller: AbortController;
}

const EXAMPLES = {
  ollama: 'http://127.0.0.1:11434',
  openai: 'http://127.0.0.1:8080/v1',
  anthropic: 'https://api.anthropic.com',
};
const WINDOWS = [4096, 8192, 16_384, 32_768, 65_536, 131_072];

export class ModelActions {
  job?: Job;

  constructor(
    private readonly connection: Connection,
    private readonly display: Display,
    private readonly inform: (text: string) => void,
  ) {}

  async chooseModel(typed = ''): Promise<void> {
    const name = typed || (await this.pickModel());
    if (!name) return;
    const model = await this.connection.chooser.choose(name);
    this.inform(`Model: ${model.name}`);
    this.connection.use(model);
  }

  async setThinking(typed: string): Promise<void> {
    const model = this.currentModel();
    if (model.canThink === false) throw new Failure(`${model.name} has no thinking to set.`);
    const levels = THINK_LEVELS.map((level) => ({ label: level, value: level }));
    const choice = typed || (await pick(this.display, `Thinking for ${model.name}`, levels));
    if (!choice) return;
    const level = parseSetting(MODEL_SETTINGS.think, choice, '/think');
    this.connection.use(await this.connection.chooser.adjust(model, 'think', level));
    this.inform(`Thinking for ${model.name}: ${level}`);
  }

  async setWindow(typed: string): Promise<void> {
    const model = this.currentModel();
    const sizes = WINDOWS.map((size) => ({
      label: String(size),
      detail: size === model.window ? 'now' : '',
      value: size,
    }));
    const choice = typed.replaceAll(',', '') || (await pick(this.display, `Context window for ${model.name}`, sizes));
    if (!choice) return;
    const size = parseSetting(MODEL_SETTINGS.contextWindow, choice, '/window');
    this.connection.use(await this.connection.chooser.adjust(model, 'contextWindow', size));
    this.inform(`Window for ${model.name}: ${grouped(this.currentModel().window)} tokens`);
  }

  async enterEndpoint(): Promise<void> {
    const { chooser } = this.connection;
    const provider = await pick<Provider>(this.display, 'What kind of server?', [
      { label: 'OpenAI-compatible', detail: 'llama.cpp, vLLM, LM Studio, Azure…', value: 'openai' },
      { label: 'Ollama', detail: 'on this or another machine', value: 'ollama' },
      { label: 'Anthropic Messages', detail: 'Anthropic, or a gateway', value: 'anthropic' },
    ]);
    const address = provider && (await askText(this.display, 'Base URL', `Such as ${EXAMPLES[provider]}`));
    if (!provider || !address) return;
    const url = urlFor(provider, address);
    const needsKey = provider !== 'ollama' && !chooser.credentials.for(url);
    const key = needsKey ? await askSecret(this.display, 'API key', 'Leave it empty if the server needs none.') : '';
    if (key === undefined) return;
    if (key) this.inform(await chooser.adoptKey(key, provider, url));
    chooser.useEndpoint(provider, address);
    await this.connection.connect();
    if (provider !== 'ollama' && !this.connection.trouble?.unreachable) await this.chooseModel();
  }

  /** Gives a report, unless the user left it. */
  async enterKey(): Promise<string | undefined> {
    const { chooser } = this.connection;
    const key = await askSecret(this.display, 'API key', `It is checked, and sent only to ${shownUrl(chooser.url)}.`);
    if (!key) return undefined;
    const report = await chooser.adoptKey(key);
    await this.connection.connect();
    return report;
  }

  async chooseProfile(typed: string): Promise<void> {
    const { chooser } = this.connection;
    const choices = chooser.profiles
      .list()
      .map(({ name, provider }) => ({ label: name, detail: provider, value: name }));
    if (choices.length === 0) throw new Failure('There is no profile yet. Add one with: oaw profiles add');
    const name = typed || (await pick(this.display, 'Profile', [...choices, { label: 'None', value: '' }]));
    if (name === undefined) return;
    chooser.useProfile(name || undefined);
    await this.connection.connect();
  }

  async start(program: string): Promise<void> {
    const server = await this.ollama();
    await this.runJob('Starting Ollama', (job) => startOllama(program, server, job.controller.signal));
    await this.connection.connect();
  }

  async pull(typed = ''): Promise<void> {
    const server = await this.ollama();
    const suggestions = suggestedModels().map(({ name, bytes }) => ({
      label: name,
      detail: byteSize(bytes),
      value: name,
    }));
    const name = typed || (await pick(this.display, 'Pull a model', suggestions));
    if (!name) return;
    const finished = await this.runJob(`Pulling ${name}`, async (job) => {
      for await (const { completed, total } of server.pull(name, job.controller.signal)) {
        Object.assign(job, { completed, total });
        this.display.invalidate();
      }
    });
    if (finished) await this.chooseModel(name);
  }

  /** False when the user cancelled it. */
  private async runJob(label: string, work: (job: Job) => Promise<void>): Promise<boolean> {
    if (this.job) throw new Failure(`${this.job.label} has not finished.`);
    const job = { label, completed: 0, total: 0, controller: new AbortController() };
    this.job = job;
    this.display.invalidate();
    try {
      await work(job);
    } catch (error) {
      if (!job.controller.signal.aborted) throw error;
    } finally {
      this.job = undefined;
      this.display.invalidate();
    }
    return !job.controller.signal.aborted;
  }

  private async pickModel(): Promise<string | undefined> {
    const models = (await (await this.connection.chooser.server()).list()).filter(canChat);
    const choices = models.map((model) => ({ label: model.name, detail: describeModel(model), value: model.name }));
    const other = { label: 'Type a name…', value: '' };
    const name = models.length ? await pick(this.display, 'Model', [...choices, other]) : '';
    return name === '' ? askText(this.display, 'Model', 'The name of the model or deployment') : name;
  }

  private currentModel(): Model {
    if (!this.connection.model) throw new Failure('No model is connected.');
    return this.connection.model;
  }

  private async ollama(): Promise<OllamaServer> {
    const server = await this.connection.chooser.server();
    if (server.provider !== 'ollama') throw new Failure('Only an Ollama server can do that. Switch with /endpoint.');
    return server as OllamaServer;
  }
}
