import type { Planner } from '../../plan/planner.ts';
import { numberedSteps } from '../../plan/steps.ts';
import type { Turn } from '../turn.ts';
import { check } from './check.ts';
import { drive } from './drive.ts';
import { given } from './given.ts';
import { landed } from './landed.ts';
import { nudge } from './nudge.ts';
import { planStep } from './plan-step.ts';
import { shape } from './shape.ts';
import type { Stage } from './stage.ts';
import { written } from './written.ts';

/** A turn's stages, in the order in which they have their say. `planner` is given for a turn that only plans. */
export function stagesFor(turn: Turn, planner?: Planner): Stage[] {
  const { task, run } = turn;
  const shaping = task.shape ? [shape(turn, task.shape)] : [];
  if (planner) {
    const isPlan = (text: string) => numberedSteps(text, run.workplace.folder).length > 0;
    return [nudge(turn, isPlan), { end: async (outcome) => planner.conclude(outcome) }, ...shaping];
  }
  if (task.edits) return [given(turn, task.edits), check(turn)];
  const step = task.assignment ? [planStep(turn, task.assignment)] : [];
  return [nudge(turn, () => false), written(turn), landed(turn), ...step, drive(turn), check(turn), ...shaping];
}
