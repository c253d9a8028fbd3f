import type { Model } from '../../services/models/types.ts';
import { TrialCopy } from '../../services/trial/trial-copy.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { Gate } from '../approvals/gate.ts';
import { ContextWindow } from '../context/context-window.ts';
import { type Entry, History } from '../context/history.ts';
import type { Prefix } from '../context/prefix.ts';
import type { Emit, Usage } from '../events.ts';
import { CallRunner } from '../tools/call-runner.ts';
import type { Workplace } from '../tools/tool.ts';
import type { Toolbox } from '../tools/toolbox.ts';
import { type AskOptions, ask, type Said } from './ask.ts';

/** A state of the history, to come back to. */
export type Mark = readonly Entry[];

/** A model with its history, tools and gate. It applies its own events, and so needs no front end or database. */
export class Run {
  readonly history = new History();
  readonly runner: CallRunner;
  /** Where changes are tried, and the old code is checked. It is made when it is first needed. */
  readonly trial: TrialCopy;
  usage: Usage = { inputTokens: 0, outputTokens: 0, steps: 0 };
  private current?: ContextWindow;

  constructor(
    readonly workplace: Workplace,
    readonly toolbox: Toolbox,
    readonly gate: Gate,
    /** Undefined when there is nobody to ask. */
    private readonly approvals: Approvals | undefined,
    private readonly listener: Emit,
  ) {
    this.trial = new TrialCopy(workplace.folder);
    const consult = async (question: string, signal: AbortSignal) => (await this.ask(question, signal)).text;
    this.runner = new CallRunner(workplace, gate, approvals, { history: this.history, consult }, this.emit);
  }

  get hasModel(): boolean {
    return this.current !== undefined;
  }

  get isAttended(): boolean {
    return this.approvals !== undefined;
  }

  get window(): ContextWindow {
    if (!this.current) throw new Error('The run has no model.');
    return this.current;
  }

  use(model: Model, prefix: Prefix): void {
    this.current = new ContextWindow(model, this.history, prefix);
  }

  readonly emit: Emit = (event) => {
    if (event.type === 'reply') {
      this.usage.inputTokens += event.tokens.input;
      this.usage.outputTokens += event.tokens.output;
      if (event.aside !== 'question') this.usage.steps++;
    }
    this.history.apply(event);
    this.listener(event);
  };

  /** Puts a question that extends the cached prompt, and is then dropped with its answer. */
  ask(question: string, signal: AbortSignal, options: AskOptions = {}): Promise<Said> {
    return ask(this.window, question, this.emit, signal, options);
  }

  /** A run of which this one learns only the cost. It goes on from this history; or with its own prefix, from none. */
  fork(prefix?: Prefix): Run {
    const fork = new Run(this.workplace, this.toolbox, this.gate, this.approvals, (event) => {
      if (event.type === 'reply') this.emit({ ...event, aside: event.aside ?? 'step' });
      if (event.type === 'phase') this.emit(event);
    });
    fork.runner.origin = this.runner.origin;
    fork.use(this.window.model, prefix ?? this.window.prefix);
    if (!prefix) fork.rewind(this.mark());
    return fork;
  }

  mark(): Mark {
    return [...this.history.entries];
  }

  rewind(mark: Mark): void {
    this.emit({ type: 'compaction', entries: [...mark] });
  }
}
