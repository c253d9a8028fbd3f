import { version } from '../../package.json';
import type { Conversation } from '../agent/conversation.ts';
import type { AgentEvent, Emit, ResultEvent } from '../agent/events.ts';
import { usable } from '../agent/skills/skill.ts';
import { modelWarnings, setupSteps, spillAdvice } from '../services/models/advice.ts';
import type { ModelChooser } from '../services/models/model-chooser.ts';
import type { Model } from '../services/models/types.ts';
import type { AgentFactory } from './agent-factory.ts';
import { createModelChooser } from './models.ts';

const unclosed = new Set<Headless>();
process.on('exit', () => {
  for (const { conversation } of unclosed) conversation.close();
});

/** A conversation and its model, for the front ends that have no screen. Warnings wait for `flush`. */
export class Headless {
  conversation: Conversation;
  model?: Model;
  private readonly chooser: ModelChooser;
  private readonly warnings: string[] = [];

  constructor(
    readonly agent: AgentFactory,
    from: string | undefined,
    private readonly attended: boolean,
  ) {
    this.chooser = createModelChooser(agent.project.settings, agent.options);
    this.conversation = this.open(from);
    unclosed.add(this);
    void agent.workplace.mcp.learn('unknown');
  }

  get description() {
    const { agent, conversation, model } = this;
    return {
      version,
      conversation: conversation.id,
      model: model?.name ?? this.chooser.expectedName ?? '',
      cloud: model?.cloud ?? false,
      mode: conversation.mode,
      cwd: agent.project.path,
      tools: [...agent.toolbox.names, ...agent.toolbox.mcpNames],
      commands: usable(agent.workplace.skills.library.load().skills).map(({ name }) => name),
    };
  }

  /** Does nothing once it has a model. */
  async connect(signal?: AbortSignal): Promise<void> {
    if (this.model) return;
    const model = await this.chooser.open(signal).catch(async (error) => {
      if (error instanceof Error)
        error.message = [error.message, ...setupSteps(error, await this.chooser.server())].join('\n  ');
      throw error;
    });
    signal?.throwIfAborted();
    this.use(model);
  }

  async chooseModel(name: string): Promise<void> {
    this.use(await this.chooser.choose(name));
  }

  /** Goes on in a stored conversation, or in a new one that starts with some events. The mode stays. */
  async switchTo(from: string | AgentEvent[]): Promise<void> {
    const next = this.open(from);
    await next.setMode(this.conversation.mode);
    this.conversation.close();
    this.conversation = next;
    if (this.model) next.setModel(this.model);
  }

  async afterTurn(result: ResultEvent | undefined): Promise<void> {
    const { model } = this;
    // The user may mend the cause, such as a key, before the next message.
    if (result?.status === 'error') this.model = undefined;
    if (!model || !result?.usage.steps || result.status === 'interrupted') return;
    this.chooser.rememberUse(model, (text) => this.warnings.push(text));
    const spill = await spillAdvice(model);
    if (spill) this.warnings.push(`${spill.text}: --context-window ${spill.window}`);
  }

  async close(): Promise<void> {
    unclosed.delete(this);
    this.conversation.close();
    await this.agent.close();
  }

  flush(emit: Emit): void {
    for (const text of this.warnings.splice(0)) emit({ type: 'notice', level: 'warning', text });
  }

  private use(model: Model): void {
    this.model = model;
    this.conversation.setModel(model);
    this.warnings.push(...modelWarnings(model, this.chooser.expectedName));
  }

  private open(from: string | AgentEvent[] | undefined): Conversation {
    return this.agent.conversation(from, this.attended, (text) => this.warnings.push(text));
  }
}

/** The result of a turn that could not start. */
export function unstarted(status: 'interrupted' | 'error', text: string, conversation = ''): ResultEvent {
  const usage = { inputTokens: 0, outputTokens: 0, steps: 0 };
  return { type: 'result', status, text, conversation, usage, durationMs: 0, files: [], check: 'none' };
}
