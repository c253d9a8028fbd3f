// `oaw plan`.
import type { Conversation } from '../../agent/conversation.ts';
import type { Emit, ResultEvent } from '../../agent/events.ts';
import { advance, approved, type Plan, type Step, stateText } from '../../agent/plan/plan.ts';
import { numberedSteps, stepLines, stepsFrom } from '../../agent/plan/steps.ts';
import { Failure, messageOf, UsageFailure } from '../../services/errors.ts';
import { ProjectFolder } from '../../services/files/project-folder.ts';
import { PlanStore } from '../../services/store/plans.ts';
import { showControls } from '../../services/text/safe-text.ts';
import { localTime, oneLine } from '../../services/text/wording.ts';
import { AgentFactory } from '../agent-factory.ts';
import type { Options } from '../options.ts';
import { readPipedInput } from '../print/piped-input.ts';
import { EXIT_CODES } from '../print/print.ts';
import { printProgress } from '../print/printers.ts';
import { unattended } from '../print/unattended.ts';
import { type OpenProject, openProject } from '../project.ts';
import { EXIT, interruption, print, printError, printJson, printList } from '../stdio.ts';

function plansOf({ directory }: Options) {
  const project = openProject(directory);
  const store = new PlanStore<Plan>(project.database, project.id);
  function find(id: string | undefined): Plan {
    const plan = id === undefined ? store.list()[0] : store.find(id);
    if (!plan) throw new Failure('This project has no plan. Draft one with: oaw plan new REQUEST');
    return plan;
  }
  return { project, store, find };
}

function printPlan(plan: Plan, { json }: Options): void {
  if (json) printJson(plan, 2);
  else
    print(
      showControls(
        [`Plan ${plan.id}, ${stateText(plan)}: ${oneLine(plan.request, 200)}`, ...stepLines(plan.steps, true)].join(
          '\n',
        ),
      ),
    );
}

export function listPlans(options: Options): void {
  const row = (plan: Plan) => {
    const done = `${plan.steps.filter(({ status }) => status === 'done').length}/${plan.steps.length}`;
    return [plan.id, localTime(plan.createdAt), stateText(plan), done, oneLine(plan.request, 60)];
  };
  printList(plansOf(options).store.list(), options.json, row, 'This project has no plan.');
}

export function showPlan(id: string | undefined, options: Options): void {
  printPlan(plansOf(options).find(id), options);
}

export function decidePlan(id: string | undefined, type: 'approve' | 'reject' | 'cancel', options: Options): void {
  const { store, find } = plansOf(options);
  printPlan(
    store.update(find(id).id, (plan) => (type === 'approve' ? approved(plan) : advance(plan, { type }))),
    options,
  );
}

export async function editPlan(
  id: string | undefined,
  own: { steps?: string; order?: string },
  options: Options,
): Promise<void> {
  const { project, store, find } = plansOf(options);
  const found = find(id);
  const text = own.steps ?? (own.order === undefined ? await readPipedInput(false) : undefined);
  const written = text === undefined ? undefined : writtenSteps(text, new ProjectFolder(project.path, []));
  const edited = (plan: Plan) => advance(plan, { type: 'edit', steps: reordered(written ?? plan.steps, own.order) });
  printPlan(store.update(found.id, edited), options);
}

/** JSON may be the steps alone, or a whole plan as `show` prints it. */
function writtenSteps(text: string, folder: ProjectFolder): Step[] {
  try {
    const parsed = /^\s*(\{|\[\s*["{\]])/.test(text) ? JSON.parse(text.trim()) : undefined;
    const steps = parsed ? stepsFrom([parsed.steps ?? parsed].flat(), folder) : markedSteps(text, folder);
    if (steps.length === 0)
      throw new Failure('Give them as JSON or as a numbered list, on standard input or with --steps.');
    return steps;
  } catch (error) {
    throw new UsageFailure(`The steps cannot be read. ${messageOf(error)}`);
  }
}

/** A numbered list, as `show` prints it: a step that is ticked stays done. */
function markedSteps(text: string, folder: ProjectFolder): Step[] {
  const ticks = text.match(/^(\[.\] )?\d+[.)] /gm) ?? [];
  const steps = numberedSteps(text.replace(/^\[.\] /gm, ''), folder);
  const isDone = (index: number) => ticks.length === steps.length && ticks[index]?.startsWith('[x]');
  return steps.map((step, index) => (isDone(index) ? { ...step, status: 'done' } : step));
}

function reordered(steps: Step[], order: string | undefined): Step[] {
  const numbers = order?.split(',').map(Number) ?? steps.map((_, index) => index + 1);
  const chosen = numbers.flatMap((number) => steps[number - 1] ?? []);
  if (new Set(chosen).size < numbers.length)
    throw new UsageFailure(`--order takes numbers from 1 to ${steps.length}, each once.`);
  return chosen;
}

/** Gives the exit status. */
export async function newPlan(request: string, options: Options): Promise<number> {
  if (!request.trim()) throw new UsageFailure('The request is empty.');
  const { project, store } = plansOf(options);
  const result = await withAgent(project, { ...options, permissionMode: 'plan' }, undefined, (one) =>
    one.send({ text: request }),
  );
  const plan = store.latestOf(result.conversation);
  if (plan) printPlan(plan, options);
  if (plan?.state === 'awaiting_approval') return EXIT.done;
  if (result.status !== 'error') printError(`oaw: The model submitted no plan. ${oneLine(result.text, 400)}`);
  return EXIT_CODES[result.status] || EXIT.stoppedShort;
}

/** Gives the exit status. */
export async function executePlan(id: string | undefined, options: Options): Promise<number> {
  const { project, store, find } = plansOf(options);
  const plan = find(id);
  if (plan.state !== 'executing')
    throw new Failure(`This plan is ${stateText(plan)}. Only an approved plan is executed.`);
  const result = await withAgent(project, options, plan.conversation, (conversation) =>
    conversation.executePlan(plan.id),
  );
  const left = store.find(plan.id);
  printPlan(left, options);
  return left.state === 'done' ? EXIT.done : (result && EXIT_CODES[result.status]) || EXIT.stoppedShort;
}

/** Progress goes to stderr, as the plan is the result. */
function withAgent<Result extends ResultEvent | undefined>(
  project: OpenProject,
  given: Options,
  conversation: string | undefined,
  work: (conversation: Conversation) => Promise<Result>,
): Promise<Result> {
  const options = { ...given, outputFormat: 'text' as const };
  const printer: Emit = (event) => (event.type === 'notice' ? printError(`oaw: ${event.text}`) : printProgress(event));
  return unattended({ agent: new AgentFactory(project, options), printer, signal: interruption() }, conversation, work);
}
