import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../../services/errors.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { randomId } from '../../services/ids.ts';
import { tryLock } from '../../services/store/lock.ts';
import type { PlanStore } from '../../services/store/plans.ts';
import type { Request } from '../context/user-message.ts';
import type { Emit, ResultEvent } from '../events.ts';
import type { Outcome } from '../run/stages/stage.ts';
import { advance, isOpen, type Plan, type PlanEvent, type Step, stateText } from './plan.ts';
import { numberedSteps, stepLines } from './steps.ts';

export interface Plans {
  store: PlanStore<Plan>;
  /** Where the lock of a running plan is kept. */
  folder: string;
}

/** The step of a plan that a turn is to carry out. */
export interface Assignment {
  plan: string;
  step: Step;
  /** An earlier turn has begun it. */
  isResumed: boolean;
  /** A later step has files to change. */
  hasChangesAhead: boolean;
}

const INSTRUCTION = 'Plan only; change nothing yet. Read the code that matters, then';
const AS_LIST = 'answer with a numbered list of steps that names each file to change, and each command in backticks.';

/** One conversation's plan: drafting it, and carrying it out a step to a turn. */
export class Planner {
  /** The id of the plan that is being carried out here. */
  private running?: string;

  constructor(
    private readonly plans: Plans,
    private readonly folder: ProjectFolder,
    private readonly conversation: () => string,
    private readonly emit: Emit,
  ) {}

  get latest(): Plan | undefined {
    return this.plans.store.latestOf(this.conversation());
  }

  /** Steps are waiting for the user's word. */
  get isWaiting(): boolean {
    const state = (this.running ? this.plans.store.find(this.running) : this.latest)?.state;
    return state === 'drafting' || state === 'awaiting_approval';
  }

  /** The steps whose files and commands need no asking. They are read anew, as another process may cancel the plan. */
  get approvedSteps(): Step[] | undefined {
    const plan = this.running ? this.plans.store.find(this.running) : undefined;
    return plan?.state === 'executing' ? plan.steps : undefined;
  }

  /** Starts a plan or goes on with the draft, and gives what to tell the model. */
  begin(request: string, hasTool: boolean): string {
    let plan = this.latest;
    if (!plan || !isOpen(plan) || plan.state === 'executing') {
      const fresh: Plan = {
        id: randomId(8),
        conversation: this.conversation(),
        request,
        createdAt: Date.now(),
        state: 'idle',
        steps: [],
      };
      plan = this.announce(this.plans.store.save(advance(fresh, { type: 'explore' })));
    }
    const draft = plan.steps.length ? ['The plan so far:', ...stepLines(plan.steps)] : [];
    return [...draft, `${INSTRUCTION} ${hasTool ? 'call submit_plan.' : AS_LIST}`].join('\n');
  }

  /** Takes the steps that a turn has submitted or listed, if any. */
  conclude(outcome: Outcome): Outcome {
    const { steps: submitted, ...rest } = outcome;
    const plan = this.latest;
    const steps =
      submitted ??
      (outcome.status === 'done' || outcome.status === 'denied' ? numberedSteps(outcome.text, this.folder) : []);
    if (!plan || !isOpen(plan) || plan.state === 'executing' || steps.length === 0) return rest;
    this.change(plan.id, { type: 'draft', steps }, { type: 'submit' });
    return { ...rest, text: submitted ? stepLines(steps).join('\n') : outcome.text };
  }

  /** For when plan mode is left before there are any steps. */
  abandon(): void {
    const plan = this.latest;
    if (plan?.state === 'exploring') this.change(plan.id, { type: 'cancel' });
  }

  /** Goes on from the first step that is not done, and stops at one that does not end well. Gives the last turn's result. */
  async execute(id: string, send: (request: Request) => Promise<ResultEvent>): Promise<ResultEvent | undefined> {
    const { store, folder } = this.plans;
    const given = store.find(id);
    if (given.state !== 'executing')
      throw new Failure(`This plan is ${stateText(given)}. Only an approved plan is executed.`);
    fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
    const lock = tryLock(path.join(folder, 'plan.lock'));
    if (!lock) throw new Failure('A plan is being executed in this project already.');
    this.running = given.id;
    try {
      let result: ResultEvent | undefined;
      for (let steps = this.approvedSteps; steps && (!result || result.status === 'done'); steps = this.approvedSteps) {
        const step = steps.findIndex(({ status }) => status !== 'done');
        this.change(given.id, { type: 'start', step });
        const text = stepRequest(steps, step, result === undefined);
        result = await send({ text, typed: steps[step]?.title, assignment: assignmentOf(given.id, steps, step) });
        const isSame = this.approvedSteps?.[step]?.title === steps[step]?.title;
        if (result.status === 'done' && isSame) this.change(given.id, { type: 'finish', step });
      }
      return result;
    } finally {
      this.running = undefined;
      lock.release();
    }
  }

  private change(id: string, ...events: PlanEvent[]): void {
    // The conversation may have gone on in a copy.
    const moved = (plan: Plan) => ({ ...events.reduce(advance, plan), conversation: this.conversation() });
    this.announce(this.plans.store.update(id, moved));
  }

  private announce(plan: Plan): Plan {
    this.emit({ type: 'plan', plan });
    return plan;
  }
}

function assignmentOf(plan: string, steps: Step[], index: number): Assignment {
  const step = steps[index] as Step;
  const hasChangesAhead = steps.slice(index + 1).some(({ files, status }) => files.length > 0 && status !== 'done');
  return { plan, step, isResumed: step.status === 'started', hasChangesAhead };
}

function stepRequest(steps: Step[], index: number, isFirst: boolean): string {
  const { title, status } = steps[index] as Step;
  const whole = isFirst ? ['This plan is approved:', ...stepLines(steps, true), ''] : [];
  const resumed = status === 'started' ? ' Part of it may be done already.' : '';
  return [...whole, `Do step ${index + 1} now, and no later step: ${title}${resumed}`].join('\n');
}
