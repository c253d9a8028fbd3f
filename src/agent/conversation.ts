import { Failure, messageOf } from '../services/errors.ts';
import { randomId } from '../services/ids.ts';
import { DEFAULT_WINDOW, type Model } from '../services/models/types.ts';
import type { PermissionMode } from '../services/settings/schema.ts';
import { oneLine } from '../services/text/wording.ts';
import { Approvals } from './approvals/approvals.ts';
import { Gate, type Policy } from './approvals/gate.ts';
import { compact, compactWithSummary } from './context/compaction.ts';
import { offersPlanTool, type Prefix, prefixNow } from './context/prefix.ts';
import { shareOf } from './context/share.ts';
import { writeSummary } from './context/summary.ts';
import { TokenMeter } from './context/token-meter.ts';
import { turnsIn, withUndoNews } from './context/undo-news.ts';
import { type Composed, type MessageOptions, type Request, UserMessages } from './context/user-message.ts';
import { warmUp } from './context/warm-up.ts';
import type { EventLog } from './event-log.ts';
import type { AgentEvent, Answer, Emit, NoticeLevel, ResultEvent } from './events.ts';
import { Planner, type Plans } from './plan/planner.ts';
import { firstExchanges } from './run/aim.ts';
import { entriesOf } from './run/ask.ts';
import { runTurn } from './run/loop.ts';
import { Run } from './run/run.ts';
import { isDriven } from './run/stages/drive.ts';
import type { Outcome } from './run/stages/stage.ts';
import { stagesFor } from './run/stages/stages.ts';
import { contextEvent, replaceHistory, tooLarge } from './run/step.ts';
import { type Summary, summaryOf } from './run/summary.ts';
import { Turn } from './run/turn.ts';
import { INTERRUPTED } from './tools/call-runner.ts';
import { runUserCommand } from './tools/run/user-command.ts';
import type { Workplace } from './tools/tool.ts';
import type { Toolbox } from './tools/toolbox.ts';
import { tryPrefix } from './tries/prefix.ts';
import type { FileEdit } from './written/change.ts';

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
  /** What came nearest in the latest turn, if none of its tries passed. */
  nearest?: FileEdit[];
  private readonly listeners = new Set<Emit>();
  private readonly emit: Emit = (event) => this.run.emit(event);
  private readonly approvals = new Approvals(this.emit);
  private readonly gate: Gate;
  private readonly run: Run;
  private readonly messages: UserMessages;
  private prefix: Prefix;
  private work?: AbortController;
  private warming?: AbortController;

  constructor(
    private readonly log: EventLog,
    private readonly workplace: Workplace,
    toolbox: Toolbox,
    private readonly options: ConversationOptions,
  ) {
    this.prefix = options.prefix;
    this.planner = new Planner(options.plans, workplace.folder, () => log.id, this.emit);
    this.gate = new Gate(workplace, options.policy, this.planner);
    const approvals = options.attended ? this.approvals : undefined;
    this.run = new Run(workplace, toolbox, this.gate, approvals, (event) => this.publish(event));
    this.messages = new UserMessages(workplace, toolbox, options);
    log.onTrouble = (text) => this.announce({ type: 'notice', level: 'warning', text });
    for (const event of log.events) this.run.history.apply(event);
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
    this.requireReady();
    if (this.gate.mode === 'plan') this.gate.mode = 'default';
    return this.planner.execute(id, (request) => this.send(request));
  }

  /** Takes effect from the next turn, as does `setSystemPrompt`. */
  setModel(model: Model): void {
    this.run.use(model, this.prefix);
    this.emit(contextEvent(this.run.window));
  }

  setSystemPrompt(system: string): void {
    this.prefix = { ...this.prefix, system };
    if (this.run.hasModel) this.setModel(this.run.window.model);
  }

  /** Runs one turn. */
  async send(request: Request): Promise<ResultEvent> {
    const started = performance.now();
    this.updatePrefix();
    const signal = this.begin();
    const { window } = this.run;
    let turn: Turn | undefined;
    let outcome: Outcome;
    try {
      turn = await this.startTurn(request, signal);
      const planner = this.gate.isPlanning ? this.planner : undefined;
      outcome = await runTurn(turn, stagesFor(turn, planner), this.options.maxSteps);
    } catch (error) {
      outcome = signal.aborted ? { status: 'interrupted', text: '' } : { status: 'error', text: messageOf(error) };
    }
    const summary = turn && (await summaryOf(turn));
    this.nearest = outcome.nearest;
    this.work = undefined;
    this.emit(contextEvent(window));
    return this.endTurn(outcome, started, summary);
  }

  /** Runs a command that the user typed, which needs nobody's approval. */
  async runUserCommand(command: string): Promise<void> {
    const signal = this.startWork();
    const share = this.run.hasModel ? this.run.window.share() : shareOf(DEFAULT_WINDOW, new TokenMeter());
    const result = await runUserCommand(command, { ...this.workplace, share, signal }, this.emit);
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
    const signal = this.begin();
    const { window } = this.run;
    try {
      if (window.history.entries.length < 3) throw new Failure('There is too little history.');
      this.emit({ type: 'phase', phase: 'compacting' });
      if (window.size() > window.limit) replaceHistory(window, compact(window), this.emit);
      const entries = compactWithSummary(window, await writeSummary(this.run, signal));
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
    if (!this.run.hasModel || this.busy) return;
    const { window } = this.run;
    this.warming?.abort();
    this.warming = new AbortController();
    const { signal } = this.warming;
    if (this.mayBeDriven)
      await warmUp(this.run.fork(tryPrefix(this.prefix)).window, signal, entriesOf(firstExchanges()));
    else await warmUp(window, signal);
    if (window === this.run.window) this.emit(contextEvent(window));
  }

  /** Where the window's tokens go. */
  breakdown(): [label: string, tokens: number][] {
    return this.run.hasModel ? this.run.window.breakdown() : [];
  }

  /** Stops all work and saves what is left. */
  close(): void {
    this.interrupt();
    this.warming?.abort();
    if (!this.busy) this.run.trial.discard();
    this.log.save();
  }

  /** Stops all work and saves nothing more. */
  discard(): void {
    this.log.stopSaving();
    this.close();
  }

  private get mayBeDriven(): boolean {
    return !this.gate.isPlanning && isDriven(this.run.window.model, this.workplace);
  }

  private updatePrefix(): void {
    const prefix = prefixNow(this.prefix, this.events, this.gate.mode === 'plan', this.workplace.memory);
    if (prefix === this.prefix || this.busy) return;
    this.prefix = prefix;
    if (this.run.hasModel) this.setModel(this.run.window.model);
  }

  /** Puts the user's message into the history. */
  private async startTurn(request: Request, signal: AbortSignal): Promise<Turn> {
    const { run } = this;
    const { window } = run;
    const { message, skills, task } = await this.compose(request, signal);
    run.runner.origin = {
      turn: message.turn ?? '',
      conversation: this.id,
      request: oneLine(request.typed || request.text, 200),
    };
    signal.throwIfAborted();
    // Refused before it enters the history, where it would block every later turn.
    const alone = window.size([{ role: 'user', content: `${message.added ?? ''}${message.text}` }]);
    if (alone >= window.model.window) throw tooLarge(window, alone);
    const { plan } = message;
    const earlierTurns = turnsIn(this.events.filter((event) => plan && event.type === 'user' && event.plan === plan));
    for (const event of [message, ...skills]) this.emit(event);
    window.facts = message.facts?.length ?? 0;
    return new Turn(run, { ...task, earlierTurns }, signal);
  }

  private async compose(request: Request, signal: AbortSignal): Promise<Composed> {
    const { isPlanning } = this.gate;
    const mayBeDriven = this.mayBeDriven || request.edits !== undefined;
    const composed = await this.messages.compose(request, this.run, mayBeDriven, signal);
    const told = withUndoNews(composed.message, this.events, this.workplace.checkpoints);
    const message = { ...told, turn: randomId(8), plan: request.assignment?.plan };
    if (!isPlanning) return { ...composed, message };
    const instruction = this.planner.begin(request.text, offersPlanTool(this.prefix));
    const added = [message.added, instruction].filter(Boolean).join('\n\n');
    return { ...composed, message: { ...message, isPlanning, added } };
  }

  private requireReady(): void {
    if (!this.run.hasModel) throw new Failure('No model is connected.');
    if (this.busy) throw new Failure(BUSY);
  }

  private begin(): AbortSignal {
    this.requireReady();
    return this.startWork();
  }

  private startWork(): AbortSignal {
    if (this.busy) throw new Failure(BUSY);
    this.work = new AbortController();
    this.run.usage = { inputTokens: 0, outputTokens: 0, steps: 0 };
    return this.work.signal;
  }

  /** Leaves the history valid however the turn ended: every call has a result. */
  private endTurn({ status, text, json, reason }: Outcome, started: number, summary?: Summary): ResultEvent {
    const { history, usage } = this.run;
    for (const { id } of history.unansweredCalls()) {
      this.emit({ type: 'tool_result', id, ok: false, output: INTERRUPTED });
    }
    for (const event of history.skills.outcomes(status)) this.emit(event);
    if (reason) this.notify('warning', reason);
    if (status === 'interrupted') this.notify('info', 'Interrupted.');
    if (status === 'error') this.notify('error', text);
    const { files = [], check = 'none', line } = summary ?? {};
    if (line) this.emit({ type: 'notice', level: check === 'failed' ? 'warning' : 'info', text: line, check });
    this.emit({ type: 'phase', phase: 'idle' });
    const durationMs = Math.round(performance.now() - started);
    const result: ResultEvent = {
      type: 'result',
      status,
      text,
      json,
      conversation: this.id,
      usage,
      durationMs,
      files,
      check,
    };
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
    this.log.add(event);
    // Whatever a request holds is on disk before it leaves.
    if (event.type === 'phase' && event.phase === 'reading') this.log.save();
    this.announce(event);
  }

  private announce(event: AgentEvent): void {
    for (const listener of this.listeners) listener(event);
  }
}
