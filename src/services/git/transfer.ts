// Clone, fetch, pull and push: the commands that contact a remote.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { runAttached } from '../processes/run.ts';
import { type Credentials, runSignedIn, splitUrl } from './credentials.ts';
import { Git, GitFailure, gitProgram } from './git.ts';
import type { PushPlan } from './push.ts';
import { remoteFor } from './remotes.ts';
import type { Status } from './status.ts';

export interface Transfer {
  folder: string;
  /** With no secret in it. */
  url: string;
  /** One that the user had written into the address. */
  token?: Credentials['token'];
  args(credentials: Credentials): string[];
  /** Called when it was cancelled. */
  cleanUp?(): void;
}

export interface Progress {
  /** Such as "Receiving objects". */
  stage: string;
  fraction: number;
}

export async function runTransfer(
  transfer: Transfer,
  given: Credentials,
  signal: AbortSignal,
  report: (progress: Progress) => void,
) {
  const credentials = { ...given, token: given.token ?? transfer.token };
  const onProgress = (text: string) => {
    const [, stage, percent] = [...text.matchAll(/([A-Z][a-z ]+): +(\d+)%/g)].at(-1) ?? [];
    if (stage) report({ stage, fraction: Number(percent) / 100 });
  };
  try {
    await runSignedIn(new Git(transfer.folder), transfer.args(credentials), transfer.url, credentials, {
      signal,
      onProgress,
    });
  } catch (error) {
    if (signal.aborted) transfer.cleanUp?.();
    throw error;
  }
}

/** On the user's own terminal, where Git and ssh can ask for passwords, passphrases and unknown hosts. */
export function runTransferAttached(transfer: Transfer, { sshKey }: Credentials): void {
  if (runAttached(gitProgram(), transfer.args({ sshKey }), transfer.folder) !== 0)
    throw new GitFailure('Git did not succeed. What it said is on the terminal.');
}

export async function fetchTransfer(git: Git, { branch }: Status): Promise<Transfer> {
  const { name, url } = await remoteFor(git, branch, 'fetch');
  return { folder: git.folder, url: splitUrl(url).url, args: () => ['fetch', '--progress', '--', name] };
}

/** The first half of a pull. */
export function upstreamTransfer(git: Git, status: Status): Promise<Transfer> {
  if (status.upstream) return fetchTransfer(git, status);
  throw new Failure(
    status.branch === 'HEAD'
      ? 'HEAD is detached. Switch to a branch first.'
      : `${status.branch} follows no remote branch. Push it first.`,
  );
}

/** The second half. It merges, unless the configuration says otherwise. */
export async function pullFetched(git: Git, { branch, upstream = '' }: Status, signal: AbortSignal): Promise<Buffer> {
  await refuseToOverwriteIgnored(git);
  const chosen = await git.config(/^(pull\.(rebase|ff)|branch\..*\.rebase)$/s);
  const configured = (wanted: string) => chosen.findLast(({ key }) => key === wanted)?.value;
  const rebase = configured(`branch.${branch}.rebase`) ?? configured('pull.rebase');
  // Unlike a pull from `.`, this knows which commits a forced push has replaced.
  if (rebase === 'true' && configured('pull.ff') !== 'only') return git.run(['rebase'], { signal });
  const way = (rebase ?? configured('pull.ff')) === undefined ? ['--no-rebase'] : [];
  return git.run(['pull', '--no-edit', ...way, '.', upstream], { signal });
}

/** Git takes such a file for worthless, though it may be the only copy of someone's settings. */
async function refuseToOverwriteIgnored(git: Git): Promise<void> {
  const added = await git.ask('diff', '--name-only', '-z', '--no-renames', '--diff-filter=A', 'HEAD...@{upstream}');
  const present = (added ?? '').split('\0').filter((file) => file && fs.existsSync(path.join(git.folder, file)));
  const ignored = await git.look(['check-ignore', '-z', '--stdin'], { input: present.join('\0') }).catch(() => '');
  const [first] = String(ignored).split('\0');
  if (first) throw new Failure(`Pulling would overwrite ${first}, which Git ignores here. Move it aside first.`);
}

/** Exactly the commit that was shown goes, whatever has been committed since and whatever the configuration adds. */
export function pushTransfer(git: Git, { remote, url, refs }: PushPlan): Transfer {
  const specs = refs.map(({ hash, destination }) => `${hash}:refs/heads/${destination}`);
  const options = ['--progress', '--no-follow-tags', '--recurse-submodules=check'];
  return { folder: git.folder, url, args: () => ['push', ...options, '--', remote, ...specs] };
}
