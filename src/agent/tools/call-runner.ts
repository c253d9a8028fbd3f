import type { Origin } from '../../services/checkpoints/change.ts';
import { messageOf } from '../../services/errors.ts';
import { randomId } from '../../services/ids.ts';
import { oneLine } from '../../services/text/wording.ts';
import type { Approvals } from '../approvals/approvals.ts';
import type { Gate, Question } from '../approvals/gate.ts';
import type { History } from '../context/history.ts';
import type { Share } from '../context/share.ts';
import type { Emit, ToolResultEvent } from '../events.ts';
import { Consequences } from './edit/consequences.ts';
import { Recorder } from './recorder.ts';
import type { Preview, ToolContext, Workplace } from './tool.ts';
import type { ResolvedCall } from './toolbox.ts';

type Target = NonNullable<ResolvedCall['target']>;
type Outcome = Omit<ToolResultEvent, 'type' | 'id'>;

export const INTERRUPTED = 'Interrupted before it finished.';

/** Takes every call through the gate and, if it passes, runs it. */
export class CallRunner {
  /** What the calls from now on belong to. */
  origin: Origin = { turn: randomId(8) };

  constructor(
    private readonly workplace: Workplace,
    private readonly gate: Gate,
    /** Undefined when there is nobody to ask. */
    private readonly approvals: Approvals | undefined,
    private readonly history: History,
    private readonly emit: Emit,
  ) {}

  /** Never throws: any failure is a result for the model. */
  async run(id: string, call: ResolvedCall, share: Share, signal: AbortSignal): Promise<ToolResultEvent> {
    const onOutput = (text: string) => this.emit({ type: 'tool_output', id, text });
    const context = { ...this.workplace, history: this.history, share, signal, onOutput };
    let outcome: Outcome = { ok: false, output: call.problem ?? '' };
    try {
      signal.throwIfAborted();
      if (call.target) outcome = await this.judgeAndRun(id, call.name, call.target, context);
    } catch (error) {
      outcome = { ok: false, output: signal.aborted ? INTERRUPTED : messageOf(error) };
    }
    return { type: 'tool_result', id, ...outcome };
  }

  private async judgeAndRun(id: string, calledAs: string, target: Target, context: ToolContext): Promise<Outcome> {
    const { tool, args } = target;
    let approved: Preview | undefined;
    let consequences: Consequences | undefined;
    // An answer covers the files as they were previewed, so after each one they are looked at again.
    for (;;) {
      const verdict = await this.gate.judge(tool, args, calledAs);
      if (verdict.kind === 'deny') return this.denial(`The rule ${verdict.rule} forbids this call.`);
      const preview = await tool.preview(args, context).catch((error): Preview => {
        // Why a call on a secret file fails would tell something of its content.
        if (verdict.kind === 'ask' && verdict.secret) return { title: `Let ${tool.name} read ${verdict.secret}` };
        throw error;
      });
      // A yes to a push covers the commits that were shown.
      if (verdict.kind === 'ask' && verdict.push) preview.basis = verdict.push.join();
      const changed = approved !== undefined && approved.basis !== preview.basis;
      if (preview.basis !== consequences?.basis) consequences = Consequences.of(preview, context);
      if (!changed && (approved || verdict.kind === 'allow')) {
        // The files may change while the index is waited for, too.
        if (await consequences?.study()) continue;
        const mayPush = verdict.kind === 'ask' && verdict.push !== undefined;
        return this.carryOut(target, preview, consequences, { ...context, mayPush });
      }

      const question: Question = verdict.kind === 'ask' ? verdict : { kind: 'ask' };
      if (!this.approvals) return this.unanswerable(preview, question);
      preview.reach = await consequences?.reach();
      const asked = changed
        ? { ...question, reason: `${question.push ? 'the commits' : 'the file'} changed after the last preview` }
        : question;
      const { answer, reason } = await this.approvals.ask(
        { id, name: tool.name, args },
        preview,
        asked,
        context.signal,
      );
      if (answer === 'no') {
        return {
          ok: false,
          denied: true,
          output: `Denied by the user${reason ? `: ${reason}` : '. Do not try it again.'}`,
        };
      }
      if (answer === 'always' && question.always) this.gate.grant(question.always);
      approved = preview;
    }
  }

  private async carryOut(
    { tool, args }: Target,
    { title, text, file, diff }: Preview,
    consequences: Consequences | undefined,
    context: ToolContext & { mayPush: boolean },
  ): Promise<Outcome> {
    context.signal.throwIfAborted();
    this.emit({ type: 'phase', phase: 'running' });
    const recorder = new Recorder(this.workplace, this.origin, text ? `Run ${oneLine(text, 200)}` : title, this.emit);
    const run = () => tool.run(args, { ...context, change: recorder.change });
    const result = await (tool.effect === 'execute' ? recorder.watching(run) : run());
    if (tool.effect === 'read') return { ...result, file, diff };
    // A command names no paths, and may have changed anything.
    const paths = tool.reach(args).paths?.map((path) => context.folder.resolve(path).name);
    context.index.changed(paths);
    const output = [result.output, ...((await consequences?.looseEnds(paths)) ?? [])].join('\n');
    return { ...result, output, file, diff, reach: await consequences?.reach(), ...(await recorder.finish()) };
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
