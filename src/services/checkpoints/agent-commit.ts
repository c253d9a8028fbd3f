// Sets the agent's uncommitted changes apart from the user's own, to commit them alone.
import path from 'node:path';
import { type Bytes, isSame, mergeFiles } from '../files/merge-files.ts';
import { baseName, joined, parentOf } from '../files/paths.ts';
import { hasSecretName, isPrivateKey } from '../files/secrets.ts';
import { commitApart, stageBytes } from '../git/commit.ts';
import type { Git } from '../git/git.ts';
import { repositoryOf } from '../git/repository.ts';
import { statusOf, workTreeOf } from '../git/status.ts';
import { oneLine } from '../text/wording.ts';
import { type Checkpoint, isAgents, pathsOf, statesOf, type Uncovered } from './change.ts';
import type { Checkpoints } from './checkpoints.ts';
import { gitMode } from './objects.ts';
import { type Content, isLink } from './work-files.ts';

export interface AgentCommit {
  /** Each file as the last commit has it, and as the new one would. */
  files: { path: string; before?: Content; after?: Content }[];
  leftOut: Uncovered[];
  message: string;
  /** Gives the commit's short hash and subject. */
  commit(message: string, signal?: AbortSignal): Promise<string>;
}

const ENTANGLED = 'the change rests on uncommitted work of yours';
const MAX_SUBJECT = 72;

/** `only` is one checkpoint to commit in the background. The default is all that are not undone. */
export async function agentCommit(checkpoints: Checkpoints, only?: Checkpoint): Promise<AgentCommit> {
  const git = await workTreeOf(checkpoints.files.root);
  const prefix = path.relative(git.folder, checkpoints.files.root).replaceAll(path.sep, '/');
  const status = new Map((await statusOf(git, 'all')).entries.map((entry) => [entry.path, entry.code]));
  const all = only ? [only] : (await checkpoints.list()).filter((one) => isAgents(one) && !one.isUndone);
  const isDirty = (file: string) => status.has(joined(prefix, file));
  const open = all.map((one) => ({ ...one, changes: one.changes.filter((change) => pathsOf([change]).some(isDirty)) }));
  const changes = open.flatMap((one) => one.changes);
  const [first, last] = statesOf(changes);
  // What the files would be without the agent tells its work from the user's, whatever has been committed or reverted since.
  const steps = new Map(checkpoints.plan(open).steps.map((step) => [step.path, step]));

  const found: Pick<AgentCommit, 'files' | 'leftOut'> = { files: [], leftOut: [] };
  for (const file of pathsOf(changes).filter(isDirty).sort()) {
    const step = steps.get(file);
    if (!step) continue;
    const before = await committed(git, joined(prefix, file), only !== undefined);
    const isOwnFile = !before && !first.has(file) && step.now;
    const made = isOwnFile && step.conflict ? checkpoints.store.get(last.get(file)) : step.now;
    const { bytes, isConflict } = mergeFiles(
      isOwnFile ? undefined : step.next?.bytes,
      before?.bytes,
      made?.bytes,
      'ours',
    );
    const mode = before && step.now?.mode === step.next?.mode ? before.mode : (made?.mode ?? 0);
    if (isConflict) found.leftOut.push({ path: file, reason: ENTANGLED });
    else if (isSecret(file, bytes)) found.leftOut.push({ path: file, reason: 'it may hold secrets' });
    else if (!isSame(bytes, before?.bytes) || (before && gitMode(mode) !== gitMode(before.mode)))
      found.files.push({ path: file, before, after: bytes && { bytes, mode } });
  }
  const isElsewhere = (file: string) => repositoryOf(path.join(checkpoints.files.root, parentOf(file))) !== git.folder;
  const inner = pathsOf(all.flatMap((one) => one.changes)).filter(isElsewhere);
  found.leftOut.push(...inner.map((file) => ({ path: file, reason: 'it is in a submodule' })));

  const inCommit = open.filter((one) =>
    pathsOf(one.changes).some((file) => found.files.some((kept) => kept.path === file)),
  );
  return {
    ...found,
    message: only
      ? oneLine(only.title, MAX_SUBJECT)
      : suggestion(
          inCommit,
          found.files.map((file) => file.path),
        ),
    commit: (message, signal) =>
      commitApart(git, {
        message,
        signal,
        paths: found.files.map((file) => joined(prefix, file.path)),
        isBackground: only !== undefined,
        async stage(run) {
          for (const { path: file, after } of found.files) {
            const content = after && { bytes: after.bytes, mode: gitMode(after.mode) };
            await stageBytes(run, joined(prefix, file), content, after && isLink(after) ? ['--no-filters'] : undefined);
          }
        },
      }),
  };
}

/** In the form that a checkout would give it. */
async function committed(git: Git, file: string, isBackground: boolean): Promise<Content | undefined> {
  const mode = (await git.ask('--literal-pathspecs', 'ls-tree', 'HEAD', '--', file))?.match(/^1[02]\d{4}/)?.[0];
  if (!mode) return undefined;
  const bytes = await git[isBackground ? 'look' : 'run'](['cat-file', '--filters', `HEAD:${file}`]);
  return { bytes, mode: Number.parseInt(mode, 8) };
}

function isSecret(file: string, bytes: Bytes): boolean {
  return bytes !== undefined && (hasSecretName(file) || isPrivateKey(bytes.toString('latin1', 0, 200)));
}

/** The request that the changes answer; or, where there were several, the files. */
function suggestion(checkpoints: Checkpoint[], files: string[]): string {
  const [request, other] = new Set(checkpoints.map((one) => one.request));
  if (request && other === undefined)
    return oneLine(request.charAt(0).toUpperCase() + request.slice(1), MAX_SUBJECT).replace(/\.$/, '');
  return oneLine(`Update ${files.map(baseName).join(', ')}`, MAX_SUBJECT);
}
