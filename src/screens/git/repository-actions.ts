// What the Git screen does to a repository. Each gives what to tell the user, or nothing when they went back.
import { Failure } from '../../services/errors.ts';
import { conflictsIn, workText } from '../../services/git/conflicts.ts';
import { stageFiles, stageHunk } from '../../services/git/diffs.ts';
import { GitFailure } from '../../services/git/git.ts';
import { createBranch } from '../../services/git/history.ts';
import { follow, planPush, pushLines } from '../../services/git/push.ts';
import { operationOf } from '../../services/git/status.ts';
import { fetchTransfer, pullFetched, pushTransfer, upstreamTransfer } from '../../services/git/transfer.ts';
import { count } from '../../services/text/wording.ts';
import type { Display } from '../terminal/display.ts';
import { confirm } from '../widgets/menu.tsx';
import { withProgress } from '../widgets/progress.tsx';
import { askText } from '../widgets/question.tsx';
import { plainLines, review } from '../widgets/review.tsx';
import { hintFor } from '../workspace/keymap.ts';
import type { ChangeRow } from './changes-view.ts';
import type { Repository } from './git-view.ts';
import { transferOnScreen } from './remote-dialogs.ts';

export type Outcome = Promise<string | undefined>;

const STOPPED = 'It stopped at conflicts, which are listed under Changes.';

export async function stage({ git }: Repository, { entry, isStaged = false }: ChangeRow, hunk?: string): Outcome {
  if (!entry) return undefined;
  const left = entry.isConflict ? conflictsIn(workText(git, entry.path)?.text ?? '').length : 0;
  if (left) throw new Failure(`${entry.path} still has ${count(left, 'conflict')}.`);
  await (hunk === undefined ? stageFiles(git, [entry.path], isStaged) : stageHunk(git, entry.path, hunk, isStaged));
  return undefined;
}

/** With everything staged, it unstages. Conflicts are left alone. */
export async function stageAll({ git, status }: Repository): Outcome {
  const entries = status.entries.filter(({ isConflict }) => !isConflict);
  const unstaged = entries.filter(({ code }) => !code.endsWith(' '));
  const chosen = unstaged.length ? unstaged : entries;
  if (chosen.length)
    await stageFiles(
      git,
      chosen.map(({ path }) => path),
      unstaged.length === 0,
    );
  return undefined;
}

export async function commitOrContinue(display: Display, repository: Repository, draft: { message: string }): Outcome {
  const { git, status, operation } = repository;
  const conflicts = status.entries.filter(({ isConflict }) => isConflict).length;
  if (conflicts) throw new Failure(`Resolve ${count(conflicts, 'file')} first.`);
  if (operation) {
    const continuing = withProgress(display, `Continuing the ${operation}`, (signal) =>
      git.run([operation, '--continue'], { signal }),
    );
    return orConflicts(
      repository,
      continuing.then((done) => done && `The ${operation} is complete.`),
    );
  }
  const staged = status.entries.filter(({ code }) => /^[^ ?]/.test(code));
  if (staged.length === 0) throw new Failure(`Nothing is staged. ${hintFor('stage')} stages a file or a hunk.`);
  const message = await askText(display, `Commit ${count(staged.length, 'file')}`, 'The message', draft.message);
  if (!message) return undefined;
  // A message outlasts a hook that refuses it.
  draft.message = message;
  const done = await withProgress(display, 'Committing', (signal) =>
    git.run(['commit', '--quiet', '--file=-'], { input: message, signal }),
  );
  if (done) draft.message = '';
  return done && `Committed: ${message}`;
}

export async function abort(display: Display, { git, operation }: Repository): Outcome {
  if (!operation) throw new Failure('No merge or rebase is under way.');
  if (!(await confirm(display, 'Abort', `Abort the ${operation}? What you have resolved so far is lost.`)))
    return undefined;
  await git.run([operation, '--abort']);
  return `The ${operation} was aborted.`;
}

export async function newBranch(display: Display, { git, status }: Repository): Outcome {
  const name = await askText(display, 'New branch', `It starts from ${status.branch}, with your uncommitted changes.`);
  if (name) await createBranch(git, name);
  return name && `Now on ${name}.`;
}

export async function fetch(display: Display, { git, status }: Repository): Outcome {
  const transfer = await fetchTransfer(git, status);
  return (await transferOnScreen(display, `Fetching from ${transfer.url}`, transfer)) ? 'Fetched.' : undefined;
}

export async function pull(display: Display, repository: Repository): Outcome {
  const { git, status, operation } = repository;
  if (operation) throw new Failure(`A ${operation} is under way. Continue or abort it first.`);
  const title = `Pulling ${status.upstream}`;
  if (!(await transferOnScreen(display, title, await upstreamTransfer(git, status)))) return undefined;
  const pulling = withProgress(display, title, (signal) => pullFetched(git, status, signal));
  return orConflicts(
    repository,
    pulling.then((done) => (done ? `Pulled ${status.upstream}.` : undefined)),
  );
}

export async function push(display: Display, { git, status }: Repository): Outcome {
  const plan = await display.holdingKeys(planPush(git));
  const [ref] = plan.refs;
  if (!ref?.hash) throw new Failure('There is no commit to push.');
  if (ref.total === 0 && status.upstream === `${plan.remote}/${ref.destination}`)
    return `${status.upstream} has every commit already.`;
  const entries = [
    { key: 'y', label: 'Push', value: true },
    { key: 'n', label: 'Do not push', value: false },
  ];
  if (!(await review(display, { title: 'Push', lines: (width) => plainLines(pushLines(plan), width), entries })))
    return undefined;
  if (!(await transferOnScreen(display, `Pushing to ${plan.url}`, pushTransfer(git, plan)))) return undefined;
  await follow(git, plan);
  return `Pushed ${count(ref.total, 'commit')} to ${plan.remote}/${ref.destination}.`;
}

/** Git fails when it stops for conflicts, which here is only the next step. */
async function orConflicts({ git }: Repository, work: Outcome): Outcome {
  try {
    return await work;
  } catch (error) {
    if (error instanceof GitFailure && /conflict/i.test(error.message) && (await operationOf(git))) return STOPPED;
    throw error;
  }
}
