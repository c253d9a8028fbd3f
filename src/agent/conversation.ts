import { Failure, messageOf } from '../services/errors.ts';
import { randomId } from '../services/ids.ts';
import { DEFAULT_WINDOW, type Model } from '../services/models/types.ts';
import type { PermissionMode } from '../services/settings/schema.ts';
import { oneLine } from '../services/text/wording.ts';
import { Approvals } from './approvals/approvals.ts';
import { Gate, type Policy } from './approvals/gate.ts';
import { compact, compactWithSummary } from './context/compaction.ts';
import { ContextWindow } from './context/context-window.ts';
import { History } from './context/history.ts';
import { offersPlanTool, type Prefix, prefixNow } from './context/prefix.ts';
import { shareOf } from './context/share.ts';
import { consult, writeSummary } from './context/summary.ts';
import { TokenMeter } from './context/token-meter.ts';
import { withUndoNews } from './context/undo-news.ts';
import { type Composed, type MessageOptions, type Request, UserMessages } from './context/user-message.ts';
import { warmUp } from './context/warm-up.ts';
import type { EventLog } from './event-log.ts';
import type { AgentEvent, Answer, Emit, NoticeLevel, ResultEvent } from './events.ts';
import { type Outcome, Turn } from './loop.ts';
import { Planner, type Plans } from './plan/planner.ts';
import { numberedSteps } from './plan/steps.ts';
import { contextEvent, replaceHistory, tooLarge } from './step.ts';
import { CallRunner, INTERRUPTED } from './tools/call-runner.ts';
import { runUserCommand } from './tools/run/user-command.ts';
import type { Workplace } from './tools/tool.ts';
import type { Toolbox } from './tools/toolbox.ts';

export interface ConversationOptions extends MessageOptions {
  prefix: Prefix;
  policy: Policy;
  plans: Plans;
  maxSteps: number;
  /** Whether someone is there to answer approvals. */
  attended: boolean;
}

const BUSY = 'The agent is still working. Wait, or interrupt it.';

/** Takes commands and emits events. Every front end is a consumer of these. */
export class Conversation {
  readonly planner: Planner;
  private readonly listeners = new Set<Emit>();
  private readonly history = new History();
  private readonly emit: Emit = (event) => this.publish(event);
  private readonly dialogue = {
    history: this.history,
    consult: (question: string, signal: AbortSignal) => consult(this.window as ContextWindow, question, signal),
  };
  private readonly approvals = new Approvals(this.emit);
  private readonly gate: Gate;
  private readonly runner: CallRunner;
  private readonly messages: UserMessages;
  private prefix: Prefix;
  private window?: ContextWindow;
  private work?: AbortController;
  private warming?: AbortController;
  private usage = { inputTokens: 0, outputTokens: 0, steps: 0 };

  constructor(
    private readonly log: EventLog,
    private readonly workplace: Workplace,
    private readonly toolbox: Toolbox,
    private readonly options: ConversationOptions,
  ) {
    this.prefix = options.prefix;
    this.planner = new Planner(options.plans, workplace.folder, () => log.id, this.emit);
    this.gate = new Gate(workplace, options.policy, this.planner);
    const approvals = options.attended ? this.approvals : undefined;
    this.runner = new CallRunner(workplace, this.gate, approvals, this.dialogue, this.emit);
    this.messages = new UserMessages(workplace, toolbox, options);
    log.onTrouble = (text) => this.announce({ type: 'notice', level: 'warning', text });
    for (const event of log.events) this.history.apply(event);
    this.updatePrefix();
    const lastMark = log.events.findLast((event) => event.type === 'user' || event.type === 'result');
    if (lastMark?.type === 'user') this.endTurn({ status: 'interrupted', text: '' }, performance.now());
  }

  get id(): string {
    return this.log.id;
  }

  /** The lasting events so far, from which a front end draws what came before it. */
  get events(): AgentEvent[] {
    return this.log.events;
  }

  get busy(): boolean {
    return this.work !== undefined;
  }

  get mode(): PermissionMode {
    return this.gate.mode;
  }

  subscribe(listener: Emit): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** `auto` is refused where no sandbox works. */
  async setMode(mode: PermissionMode): Promise<void> {
    if (mode === 'auto') await this.workplace.sandbox.require();
    if (mode !== 'plan' && !this.busy) this.planner.abandon();
    this.gate.mode = mode;
    this.updatePrefix();
  }

  /** Carries out an approved plan. Plan mode ends with it. */
  executePlan(id: string): Promise<ResultEvent | undefined> {
    this.readyWindow();
    if (this.gate.mode === 'plan') this.gate.mode = 'default';
    return this.planner.execute(id, (request) => this.send(request));
  }

  /** Takes effect from the next turn, as does `setSystemPrompt`. */
  setModel(model: Model): void {
    this.window = new ContextWindow(model, this.history, this.prefix);
    this.emit(contextEvent(this.window));
  }

  setSystemPrompt(system: string): void {
    this.prefix = { ...this.prefix, system };
    if (this.window) this.setModel(this.window.model);
  }

  /** Runs one turn. */
  async send(request: Request): Promise<ResultEvent> {
    const started = performance.now();
    this.updatePrefix();
    const { window, signal } = this.begin();
    let outcome: Outcome;
    try {
      const { message, skills } = await this.compose(request, window, signal);
      this.runner.origin = {
        turn: message.turn ?? '',
        conversation: this.id,
        request: oneLine(request.typed || request.text, 200),
      };
      signal.throwIfAborted();
      // Refused before it enters the history, where it would block every later turn.
      const alone = window.size([{ role: 'user', content: `${message.added ?? ''}${message.text}` }]);
      if (alone >= window.model.window) throw tooLarge(window, alone);
      for (const event of [message, ...skills]) this.emit(event);
      window.facts = message.facts?.length ?? 0;
      const isPlan = message.isPlanning
        ? (text: string) => numberedSteps(text, this.workplace.folder).length > 0
        : undefined;
      const turn = new Turn(window, this.toolbox, this.runner, this.emit, signal);
      outcome = await turn.run(this.options.maxSteps, isPlan);
      if (message.isPlanning || outcome.steps) outcome = this.planner.conclude(outcome);
      if (request.shape) outcome = await turn.shape(outcome, request.shape);
    } catch (error) {
      outcome = signal.aborted ? { status: 'interrupted', text: '' } : { status: 'error', text: messageOf(error) };
    }
    this.work = undefined;
    this.emit(contextEvent(window));
    return this.endTurn(outcome, started);
  }

  /** Runs a command that the user typed, which needs nobody's approval. */
  async runUserCommand(command: string): Promise<void> {
    const signal = this.startWork();
    const share = this.window?.share() ?? shareOf(DEFAULT_WINDOW, new TokenMeter());
    const result = await runUserCommand(command, { ...this.workplace, ...this.dialogue, share, signal }, this.emit);
    this.work = undefined;
    this.emit(result);
    this.emit({ type: 'phase', phase: 'idle' });
  }

  /** False when the token belongs to no open question. */
  answer(token: string, answer: Answer, reason?: string): boolean {
    return this.approvals.answer(token, answer, reason);
  }

  interrupt(): void {
    this.work?.abort();
  }

  /** Replaces the history with a summary that the model writes. */
  async compact(): Promise<void> {
    const { window, signal } = this.begin();
    try {
      if (this.history.entries.length < 3) throw new Failure('There is too little history.');
      this.emit({ type: 'phase', phase: 'compacting' });
      if (window.size() > window.limit) replaceHistory(window, compact(window), this.emit);
      const entries = compactWithSummary(window, await writeSummary(window, signal));
      if (!replaceHistory(window, entries, this.emit)) throw new Failure('The summary would save no room.');
    } catch (error) {
      this.notify('warning', `Nothing was compacted. ${signal.aborted ? 'Interrupted.' : messageOf(error)}`);
    }
    this.work = undefined;
    this.emit(contextEvent(window));
    this.emit({ type: 'phase', phase: 'idle' });
  }

  /** Has a local server read the prompt so far while the user is typing. */
  async warmUp(): Promise<void> {
    this.updatePrefix();
    const { window } = this;
    if (!window || this.busy) return;
    this.warming?.abort();
    this.warming = new AbortController();
    await warmUp(window, this.warming.signal);
    if (window === this.window) this.emit(contextEvent(window));
  }

  /** Where the window's tokens go. */
  breakdown(): [label: string, tokens: number][] {
    return this.window?.breakdown() ?? [];
  }

  /** Stops all work and saves what is left. */
  close(): void {
    this.interrupt();
    this.warming?.abort();
    this.log.save();
  }

  /** Stops all work and saves nothing more. */
  discard(): void {
    this.log.stopSaving();
    this.close();
  }

  private updatePrefix(): void {
    const prefix = prefixNow(this.prefix, this.events, this.gate.mode === 'plan', this.workplace.memory);
    if (prefix === this.prefix || this.busy) return;
    this.prefix = prefix;
    if (this.window) this.setModel(this.window.model);
  }

  private async compose(request: Request, window: ContextWindow, signal: AbortSignal): Promise<Composed> {
    const { message: composed, skills } = await this.messages.compose(request, window, this.emit, signal);
    const message = { ...withUndoNews(composed, this.events, this.workplace.checkpoints), turn: randomId(8) };
    if (!this.gate.isPlanning) return { message, skills };
    const instruction = this.planner.begin(request.text, offersPlanTool(this.prefix));
    const added = [message.added, instruction].filter(Boolean).join('\n\n');
    return { message: { ...message, isPlanning: true, added }, skills };
  }

  private readyWindow(): ContextWindow {
    if (!this.window) throw new Failure('No model is connected.');
    if (this.busy) throw new Failure(BUSY);
    return this.window;
  }

  private begin(): { window: ContextWindow; signal: AbortSignal } {
    return { window: this.readyWindow(), signal: this.startWork() };
  }

  private startWork(): AbortSignal {
    if (this.busy) throw new Failure(BUSY);
    this.work = new AbortController();
    this.usage = { inputTokens: 0, outputTokens: 0, steps: 0 };
    return this.work.signal;
  }

  /** Leaves the history valid however the turn ended: every call has a result. */
  private endTurn(outcome: Outcome, started: number): ResultEvent {
    for (const { id } of this.history.unansweredCalls()) {
      this.emit({ type: 'tool_result', id, ok: false, output: INTERRUPTED });
    }
    for (const event of this.history.skills.failures(outcome.status)) this.emit(event);
    if (outcome.status === 'interrupted') this.notify('info', 'Interrupted.');
    if (outcome.status === 'error') this.notify('error', outcome.text);
    this.emit({ type: 'phase', phase: 'idle' });
    const durationMs = Math.round(performance.now() - started);
    const result: ResultEvent = { type: 'result', ...outcome, conversation: this.id, usage: this.usage, durationMs };
    // Saved before it is announced, so that a script which has seen the result can resume.
    this.log.add(result);
    this.log.save();
    result.conversation = this.id;
    this.announce(result);
    return result;
  }

  private notify(level: NoticeLevel, text: string): void {
    this.emit({ type: 'notice', level, text });
  }

  private publish(event: AgentEvent): void {
    if (event.type === 'reply') {
      this.usage.inputTokens += event.tokens.input;
      this.usage.outputTokens += event.tokens.output;
      this.usage.steps++;
    }
    this.history.apply(event);
    this.log.add(event);
    // Whatever a request holds is on disk before it leaves.
    if (event.type === 'phase' && event.phase === 'reading') this.log.save();
    this.announce(event);
  }

  private announce(event: AgentEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
