// The previews that come before an undo, a redo, and a commit of the agent's changes.
import { agentCommit } from '../../services/checkpoints/agent-commit.ts';
import type { Checkpoints } from '../../services/checkpoints/checkpoints.ts';
import type { Selection } from '../../services/checkpoints/choosing.ts';
import type { Choice, Plan } from '../../services/checkpoints/revert.ts';
import { actionOf, hunksOf, uncoveredLine } from '../../services/checkpoints/wording.ts';
import { Failure } from '../../services/errors.ts';
import { count } from '../../services/text/wording.ts';
import type { Display } from '../terminal/display.ts';
import { theme } from '../terminal/theme.ts';
import { withProgress } from '../widgets/progress.tsx';
import { askText } from '../widgets/question.tsx';
import { plainLines, review } from '../widgets/review.tsx';
import { fileBlocks } from './git-view.ts';

const WAYS: { key: string; label: string; value: Choice }[] = [
  { key: 'm', label: 'Keep mine in those places, and do the rest', value: 'mine' },
  { key: 'c', label: "Take the checkpoint's; mine is kept as a checkpoint", value: 'checkpoint' },
  { key: 'b', label: 'Write both, between conflict markers', value: 'markers' },
];

/** Gives what to tell the user, or undefined when they went back. */
export async function revertAfterPreview(
  display: Display,
  checkpoints: Checkpoints,
  selection: Selection,
): Promise<string | undefined> {
  if (selection.checkpoints.length === 0) return 'The agent has no changes to undo from there on.';
  let plan = checkpoints.plan(selection.checkpoints);
  const conflicts = plan.steps.flatMap(({ path, conflict }) => (conflict ? [`${path}: ${conflict}`] : []));
  if (conflicts.length) {
    const lines = (width: number) =>
      plainLines(['Later work is in the way, so nothing has been written.', ...conflicts], width);
    const choice = await review(display, { title: selection.title, lines, entries: WAYS });
    if (!choice) return undefined;
    plan = checkpoints.plan(selection.checkpoints, choice);
  }
  if (!(await confirmPlan(display, selection.title, plan))) return undefined;
  const { changes } = checkpoints.apply(plan, selection.title);
  return `${selection.title}: ${count(changes.length, 'file')} changed.`;
}

function confirmPlan(display: Display, title: string, { steps, uncovered }: Plan): Promise<boolean | undefined> {
  const blocks = fileBlocks(steps.map(({ path, now, next }) => ({ path, hunks: () => hunksOf(now, next) })));
  const summary = steps.map((step) => `${actionOf(step).replace('conflict', 'kept').padEnd(9)}${step.path}`);
  return review(display, {
    title,
    lines: (width) => [
      ...plainLines(summary.length ? summary : ['The files are like that already.'], width),
      ...(uncovered.length ? plainLines([uncoveredLine(uncovered)], width, theme.warning) : []),
      ...blocks.flatMap((block) => block.lines(width)),
    ],
    entries: [
      { key: 'y', label: 'Apply', value: true },
      { key: 'n', label: 'Leave the files as they are', value: false },
    ],
  });
}

/** Gives what to tell the user, or undefined when they went back. */
export async function commitAfterPreview(display: Display, checkpoints: Checkpoints): Promise<string | undefined> {
  const { files, leftOut, message: suggested, commit } = await display.holdingKeys(agentCommit(checkpoints));
  const warnings = leftOut.map(({ path, reason }) => `${path} is left out: ${reason}.`);
  if (files.length === 0) throw new Failure(['The agent has no changes that can be committed.', ...warnings].join(' '));
  const blocks = fileBlocks(files.map(({ path, before, after }) => ({ path, hunks: () => hunksOf(before, after) })));
  const isWanted = await review(display, {
    title: "Commit the agent's changes",
    lines: (width) => [
      ...plainLines([`${count(files.length, 'file')}. Your own changes stay uncommitted.`], width),
      ...plainLines(warnings, width, theme.warning),
      ...blocks.flatMap((block) => block.lines(width)),
    ],
    entries: [{ key: 'y', label: 'Go on to the message', value: true }],
  });
  const message = isWanted && (await askText(display, 'Commit', 'The message', suggested));
  const made = message ? await withProgress(display, 'Committing', (signal) => commit(message, signal)) : undefined;
  return made && `Committed ${made.result}`;
}
