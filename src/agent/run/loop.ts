// The agent loop: one turn, from the user's message to the answer.
import type { Outcome, Stage, Verdict } from './stages/stage.ts';
import { type Reply, runStep } from './step.ts';
import type { Turn } from './turn.ts';

/** Throws a `Failure` when the model or its server fails, and the signal's reason on an interrupt. */
export async function runTurn(turn: Turn, stages: Stage[], maxSteps: number): Promise<Outcome> {
  let outcome: Outcome | undefined;
  for (const stage of stages) outcome ??= await stage.begin?.();
  outcome ??= await runSteps(turn, stages, maxSteps);
  for (const stage of stages) outcome = (await stage.end?.(outcome)) ?? outcome;
  return outcome;
}

async function runSteps(turn: Turn, stages: Stage[], maxSteps: number): Promise<Outcome> {
  const { run, answer, ledger } = turn;
  for (let step = 1; step <= maxSteps; step++) {
    const reply = await runStep(run, turn.signal);
    answer.add(reply);
    const stuck = await turn.runCalls(reply.calls.map((call) => ({ ...run.toolbox.resolve(call), id: call.id })));
    if (ledger.plan) return { status: 'done', text: answer.text, steps: ledger.plan };
    if (stuck) return { status: 'stopped', text: answer.text, reason: stuck, mayRetry: true };

    turn.faultsInARow = reply.fault ? turn.faultsInARow + 1 : 0;
    if (reply.calls.length === 0 || reply.fault) {
      const verdict = await review(stages, reply);
      if (!verdict) return { status: ledger.isDenied ? 'denied' : 'done', text: answer.final };
      if (verdict.kind === 'stop')
        return { status: 'stopped', text: answer.text, reason: verdict.reason, mayRetry: verdict.mayRetry };
      run.emit({ type: 'notice', level: 'info', text: verdict.notice });
      run.emit({ type: 'correction', text: verdict.correction });
    }
    answer.goOnAfter(reply.fault);
  }
  const reason = `Stopped at the limit of ${maxSteps} steps. Ask to continue, or raise --max-steps.`;
  return { status: 'stopped', text: answer.text, reason };
}

async function review(stages: Stage[], reply: Reply): Promise<Verdict | undefined> {
  for (const stage of stages) {
    const verdict = await stage.review?.(reply);
    if (verdict) return verdict;
  }
  return undefined;
}
