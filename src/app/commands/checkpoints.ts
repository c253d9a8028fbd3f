// `oaw checkpoints`, `oaw undo`, `oaw redo` and `oaw commit`.
import { agentCommit } from '../../services/checkpoints/agent-commit.ts';
import { pathsOf } from '../../services/checkpoints/change.ts';
import { oneToUndo, toRedo, turnToUndo } from '../../services/checkpoints/choosing.ts';
import { CHOICES, type Choice } from '../../services/checkpoints/revert.ts';
import { actionOf, hunksOf, isListed, uncoveredLine } from '../../services/checkpoints/wording.ts';
import { Failure } from '../../services/errors.ts';
import { hasSecretName } from '../../services/files/secrets.ts';
import { showControls } from '../../services/text/safe-text.ts';
import { count, localTime, oneLine } from '../../services/text/wording.ts';
import { gitPrograms } from '../../services/trust/content.ts';
import type { Options } from '../options.ts';
import { createCheckpoints, createTrust, openProject } from '../project.ts';
import { EXIT, interruptibly, print, printError, printJson, printList } from '../stdio.ts';

export interface RevertOptions {
  dryRun?: boolean;
  onConflict?: Choice;
}

export async function listCheckpoints({ directory, json }: Options): Promise<void> {
  const all = await createCheckpoints(openProject(directory)).list();
  const listed = all
    .filter(isListed)
    .reverse()
    .map(({ changes, isUndone, reverts: _, ...rest }) => ({ ...rest, undone: isUndone, files: pathsOf(changes) }));
  const row = ({ id, createdAt, title, files, undone, uncovered }: (typeof listed)[number]) => [
    id,
    localTime(createdAt),
    oneLine(title, 60),
    files.length > 2 ? count(files.length, 'file') : files.join(', '),
    [undone && 'undone', uncoveredLine(uncovered)].filter(Boolean).join('  '),
  ];
  printList(listed, json, row, 'This project has no checkpoints.');
}

/** Gives the exit status. */
export async function revert(
  what: 'undo' | 'redo',
  id: string | undefined,
  own: RevertOptions,
  options: Options,
): Promise<number> {
  const checkpoints = createCheckpoints(openProject(options.directory));
  const all = await checkpoints.list();
  const { checkpoints: chosen, title } =
    what === 'redo' ? toRedo(all) : id === undefined ? turnToUndo(all) : oneToUndo(all, id);
  const plan = checkpoints.plan(chosen, own.onConflict);
  const conflicts = plan.steps.filter(({ conflict }) => conflict);
  const isBlocked = conflicts.length > 0 && !own.onConflict;
  const record = isBlocked || own.dryRun ? undefined : checkpoints.apply(plan, title);

  const files = plan.steps.map((step) => ({
    path: step.path,
    action: isBlocked && step.conflict ? 'conflict' : actionOf(step),
    conflict: step.conflict,
  }));
  if (options.json)
    printJson({ title, applied: record !== undefined, id: record?.id, files, uncovered: plan.uncovered }, 2);
  else {
    print(`${record ? '' : 'Not applied: '}${title}`);
    for (const [index, { path, action, conflict }] of files.entries()) {
      print(showControls(`${action.padEnd(9)}${path}${conflict ? `  (${conflict})` : ''}`));
      const { now, next } = plan.steps[index] ?? {};
      if (own.dryRun && !hasSecretName(path)) for (const line of hunksOf(now, next) ?? []) print(showControls(line));
    }
    if (plan.uncovered.length) printError(uncoveredLine(plan.uncovered));
  }
  if (isBlocked)
    printError(
      `oaw: Nothing was written, as later work is in conflict. Choose with --on-conflict ${CHOICES.join('|')}.`,
    );
  else if (record && conflicts.length && own.onConflict === 'checkpoint')
    printError(`What this overwrote comes back with: oaw undo ${record.id}`);
  return isBlocked ? EXIT.failed : EXIT.done;
}

export async function commitAgentChanges(
  given: string | undefined,
  own: RevertOptions,
  options: Options,
): Promise<void> {
  const project = openProject(options.directory);
  const { files, leftOut, message: suggested, commit } = await agentCommit(createCheckpoints(project));
  for (const { path, reason } of leftOut) printError(`${path} is left out: ${reason}.`);
  if (files.length === 0) throw new Failure('The agent has no changes that can be committed.');
  const message = given?.trim() || suggested;
  if (!own.dryRun && createTrust(project).lacking(await gitPrograms(project.path)).length)
    throw new Failure('This repository names hooks or programs that a commit would run. Look at them with: oaw trust');
  const made = own.dryRun ? undefined : await interruptibly((signal) => commit(message, signal));
  if (options.json)
    printJson({ commit: made?.split(' ')[0], message, files: files.map(({ path }) => path), leftOut }, 2);
  else
    print(
      [made ? `Committed ${made}` : `Would commit: ${message}`, ...files.map(({ path }) => `  ${path}`)].join('\n'),
    );
}
