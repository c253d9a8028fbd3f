import type { Origin } from '../../services/checkpoints/change.ts';
import { Failure, messageOf } from '../../services/errors.ts';
import { randomId } from '../../services/ids.ts';
import { withoutHugeLines } from '../../services/text/diff.ts';
import { linesOf, oneLine } from '../../services/text/wording.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { Gate, Question } from '../approvals/gate.ts';
import type { Share } from '../context/share.ts';
import type { Emit, ToolResultEvent } from '../events.ts';
import { Consequences } from './edit/consequences.ts';
import { Recorder } from './recorder.ts';
import type { Preview, RunContext, ToolContext, Workplace } from './tool.ts';
import type { ResolvedCall } from './toolbox.ts';

type Target = NonNullable<ResolvedCall['target']>;
type Call = Target & { id: string; calledAs: string };
type Outcome = Omit<ToolResultEvent, 'type' | 'id'>;

export const INTERRUPTED = 'Interrupted before it finished.';
const BLOCKED_LINES = 8;
const BLOCKED = '[The sandbox may have blocked this: it has no network, and only the project and /tmp can be written]';

/** Takes every call through the gate and, if it passes, runs it. */
export class CallRunner {
  /** What the calls from now on belong to. */
  origin: Origin = { turn: randomId(8) };

  constructor(
    private readonly workplace: Workplace,
    private readonly gate: Gate,
    /** Undefined when there is nobody to ask. */
    private readonly approvals: Approvals | undefined,
    private readonly dialogue: Pick<ToolContext, 'history' | 'consult'>,
    private readonly emit: Emit,
  ) {}

  /** Never throws: any failure is a result for the model. */
  async run(id: string, call: ResolvedCall, share: Share, signal: AbortSignal): Promise<ToolResultEvent> {
    const onOutput = (text: string) => this.emit({ type: 'tool_output', id, text });
    const context = { ...this.workplace, ...this.dialogue, share, signal, onOutput };
    let outcome: Outcome = { ok: false, output: call.problem ?? '' };
    try {
      signal.throwIfAborted();
      if (!context.folder.exists('.')) throw new Failure("The project's folder has gone. Tell the user.");
      if (call.target) outcome = await this.judgeAndRun({ ...call.target, id, calledAs: call.name }, context);
    } catch (error) {
      outcome = { ok: false, output: signal.aborted ? INTERRUPTED : messageOf(error) };
    }
    return { type: 'tool_result', id, ...outcome };
  }

  /** Asks once about some commands that oaw means to run by itself. */
  async askAhead(
    preview: Preview,
    questions: Question[],
    signal: AbortSignal,
  ): Promise<{ isAllowed: boolean; reason?: string }> {
    if (!this.approvals) return { isAllowed: false };
    const trusts = questions.flatMap((question) => question.trusts ?? []);
    const rules = questions.flatMap(({ always }) => always ?? []);
    const question: Question = { ...questions[0], kind: 'ask', always: undefined, trusts };
    const covered = [...new Set(rules.map(({ prefix, tool }) => prefix?.join(' ') ?? tool))].join(', ');
    if (covered) question.always = { tool: covered };
    const call = { id: randomId(9), name: 'check', args: { command: preview.text } };
    const { answer, reason } = await this.approvals.ask(call, preview, question, signal);
    if (answer === 'no') return { isAllowed: false, reason };
    for (const rule of answer === 'yes' ? [] : rules)
      this.gate.grant(rule, answer === 'project' ? 'project' : 'conversation');
    this.workplace.trust.add(trusts);
    return { isAllowed: true };
  }

  private async judgeAndRun(call: Call, context: ToolContext): Promise<Outcome> {
    const { tool, args } = call;
    /** What the user's yes rested on. */
    let approved: string | undefined;
    let consequences: Consequences | undefined;
    // An answer covers things as they were previewed, so after each one they are looked at again.
    for (;;) {
      const early = await this.gate.judge(tool, args, call.calledAs);
      if (early.kind === 'deny') return this.denial(early.why);
      const preview = await tool.preview(args, context).catch((error): Preview => {
        // Why a call on a secret file fails would tell something of its content.
        if (early.kind === 'ask' && early.secret) return { title: `Let ${tool.name} read ${early.secret}` };
        throw error;
      });
      const verdict = preview.files ? await this.gate.judge(tool, args, call.calledAs, preview.files) : early;
      if (verdict.kind === 'deny') return this.denial(verdict.why);
      const question: Question = verdict.kind === 'ask' ? verdict : { kind: 'ask' };
      const basis = JSON.stringify([preview.basis, preview.text, question.push, verdict.isSandboxed ?? false]);
      const changed = approved !== undefined && (approved !== basis || Boolean(question.trusts?.length));
      if (preview.basis !== consequences?.basis) consequences = Consequences.of(preview, context);
      if (!changed && (approved || verdict.kind === 'allow')) {
        // The files may change while the index is waited for, too.
        if (await consequences?.study()) continue;
        const cleared = {
          ...context,
          mayPush: question.push !== undefined,
          isRead: verdict.isRead,
          isSandboxed: verdict.isSandboxed,
        };
        const outcome = await this.carryOut(call, preview, cleared, consequences);
        const isBlocked =
          verdict.isSandboxed &&
          !outcome.ok &&
          !context.signal.aborted &&
          context.sandbox.mayHaveBlocked(outcome.output);
        return isBlocked ? this.offerOutside(call, preview, outcome, context) : outcome;
      }

      if (!this.approvals) return this.unanswerable(preview, question);
      const shown = {
        ...preview,
        title: preview.title + (verdict.isSandboxed ? ', in the sandbox' : ''),
        reach: await consequences?.reach(),
      };
      const reason = changed ? `${preview.file ? 'the file' : 'it'} changed after the last preview` : question.reason;
      const refusal = await this.ask(this.approvals, call, shown, { ...question, reason }, context.signal);
      if (refusal) return refusal;
      approved = basis;
    }
  }

  /** Gives the result for a no. */
  private async ask(
    approvals: Approvals,
    { id, tool, args }: Call,
    preview: Preview,
    question: Question,
    signal: AbortSignal,
  ) {
    const { answer, reason } = await approvals.ask({ id, name: tool.name, args }, preview, question, signal);
    if (answer === 'no')
      return {
        ok: false,
        denied: true,
        output: `Denied by the user${reason ? `: ${reason}` : '. Do not try it again.'}`,
      };
    if (answer !== 'yes' && question.always)
      this.gate.grant(question.always, answer === 'project' ? 'project' : 'conversation');
    this.workplace.trust.add(question.trusts ?? []);
    return undefined;
  }

  /** No rule covers a run outside the sandbox. */
  private async offerOutside(call: Call, preview: Preview, blocked: Outcome, context: ToolContext): Promise<Outcome> {
    if (!this.approvals) {
      this.emit({
        type: 'notice',
        level: 'warning',
        text: `The sandbox may have blocked \`${oneLine(preview.text ?? preview.title, 200)}\`.`,
      });
      return { ...blocked, output: `${blocked.output}\n${BLOCKED}` };
    }
    const details = [
      ...(preview.details ?? []),
      '',
      'In the sandbox it said:',
      ...linesOf(blocked.output).slice(-BLOCKED_LINES),
    ];
    const offer = { ...preview, title: 'Run it again, outside the sandbox', details };
    const refusal = await this.ask(
      this.approvals,
      call,
      offer,
      { kind: 'ask', reason: 'it would have all your rights' },
      context.signal,
    );
    if (refusal) return { ...blocked, denied: true, output: `${blocked.output}\n${BLOCKED}\n${refusal.output}` };
    const verdict = await this.gate.judge(call.tool, call.args, call.calledAs);
    if (verdict.kind === 'deny') return this.denial(verdict.why);
    const isSame = (await call.tool.preview(call.args, context)).text === preview.text;
    return isSame ? this.carryOut(call, preview, context) : this.denial('The command changed after its preview.');
  }

  private async carryOut(
    { tool, args }: Call,
    preview: Preview,
    context: Omit<RunContext, 'change'>,
    consequences?: Consequences,
  ): Promise<Outcome> {
    const { title, text, file, note } = preview;
    const diff = preview.diff && withoutHugeLines(preview.diff);
    context.signal.throwIfAborted();
    this.emit({ type: 'phase', phase: 'running' });
    const recorder = new Recorder(this.workplace, this.origin, text ? `Run ${oneLine(text, 200)}` : title, this.emit);
    const run = () => tool.run(args, { ...context, change: recorder.change, files: preview.files });
    const scope = tool.reach(args, context);
    if (context.isRead || tool.effect === 'read' || scope.internal) return run();
    const paths = preview.files ?? scope.paths?.map((path) => context.folder.resolve(path).name);
    const result = await (tool.effect === 'edit' ? run() : recorder.watching(paths ?? [], run));
    // A command may have changed anything.
    context.index.changed(tool.effect === 'edit' ? paths : undefined);
    const output = [result.output, ...((await consequences?.looseEnds(paths)) ?? [])].join('\n');
    const files = preview.files ?? (file ? [file] : undefined);
    const reach = await consequences?.reach();
    return { ...result, output, file, files, diff, reach, note, command: scope.command, ...(await recorder.finish()) };
  }

  private unanswerable(preview: Preview, { reason, option }: Question): Outcome {
    const action = preview.text ? `\`${preview.text}\`` : preview.title;
    const remedy = option ? `Allow it with ${option}` : 'No option allows it; approve it in the workspace.';
    return this.denial(
      'This needs approval and there is nobody to ask.',
      `${action}${reason ? ` (${reason})` : ''}. ${remedy}`,
    );
  }

  private denial(why: string, forUser = why): Outcome {
    this.emit({ type: 'notice', level: 'warning', text: `Denied: ${forUser}` });
    return { ok: false, denied: true, output: `Denied. ${why} Do not try it again.` };
  }
}
