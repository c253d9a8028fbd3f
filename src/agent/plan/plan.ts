// A plan, and the pure state machine that it goes through.
import { Failure } from '../../services/errors.ts';

export type PlanState =
  'idle' | 'exploring' | 'drafting' | 'awaiting_approval' | 'executing' | 'done' | 'rejected' | 'cancelled';

export interface Step {
  title: string;
  /** Once the plan is approved, these are changed and run unasked. */
  files: string[];
  commands: string[];
  /** `started` is a step that is under way, or was when it stopped. */
  status: 'pending' | 'started' | 'done';
}

export interface Plan {
  id: string;
  conversation: string;
  request: string;
  createdAt: number;
  state: PlanState;
  steps: Step[];
}

export type PlanEvent =
  | { type: 'explore' | 'submit' | 'approve' | 'reject' | 'cancel' }
  /** `draft` is the agent's, and `edit` the user's. */
  | { type: 'draft' | 'edit'; steps: Step[] }
  | { type: 'start' | 'finish'; step: number };

const TRANSITIONS: Record<PlanEvent['type'], { from: PlanState[]; to: PlanState; verb: string }> = {
  explore: { from: ['idle'], to: 'exploring', verb: 'started' },
  draft: { from: ['exploring', 'drafting', 'awaiting_approval'], to: 'drafting', verb: 'drafted' },
  edit: { from: ['drafting', 'awaiting_approval', 'executing', 'rejected'], to: 'drafting', verb: 'edited' },
  submit: { from: ['drafting'], to: 'awaiting_approval', verb: 'submitted' },
  approve: { from: ['awaiting_approval'], to: 'executing', verb: 'approved' },
  reject: { from: ['drafting', 'awaiting_approval'], to: 'rejected', verb: 'rejected' },
  cancel: {
    from: ['idle', 'exploring', 'drafting', 'awaiting_approval', 'executing'],
    to: 'cancelled',
    verb: 'cancelled',
  },
  start: { from: ['executing'], to: 'executing', verb: 'executed' },
  finish: { from: ['executing'], to: 'executing', verb: 'executed' },
};

/** Throws for an event that the plan's state does not take. */
export function advance(plan: Plan, event: PlanEvent): Plan {
  const { from, to, verb } = TRANSITIONS[event.type];
  if (!from.includes(plan.state)) throw new Failure(`This plan is ${stateText(plan)}, so it cannot be ${verb}.`);
  if (event.type === 'submit' && plan.steps.length === 0) throw new Failure('This plan has no steps.');
  const status = event.type === 'finish' ? 'done' : 'started';
  const steps =
    'steps' in event
      ? event.steps
      : plan.steps.map((step, index): Step => ('step' in event && event.step === index ? { ...step, status } : step));
  const isComplete = to === 'executing' && steps.every((step) => step.status === 'done');
  return { ...plan, steps, state: isComplete ? 'done' : to };
}

/** The user's own draft needs no submitting. */
export function approved(plan: Plan): Plan {
  return advance(plan.state === 'drafting' ? advance(plan, { type: 'submit' }) : plan, { type: 'approve' });
}

export function isOpen({ state }: Plan): boolean {
  return TRANSITIONS.cancel.from.includes(state);
}

export function stateText({ state }: Plan): string {
  return state.replace('_', ' ');
}
