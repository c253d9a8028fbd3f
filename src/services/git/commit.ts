// Commits that hold only some changes, whatever else the user has staged.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { mergeFiles } from '../files/merge-files.ts';
import type { Git, GitOptions } from './git.ts';
import { operationOf } from './status.ts';

/** Runs Git on an index that starts as the last commit. */
export type Staging = (args: string[], input?: Buffer | string) => Promise<Buffer>;

export interface CommitRequest {
  message: string;
  /** Relative to the top of the work tree. */
  paths: string[];
  stage(run: Staging): Promise<unknown>;
  /** Nobody has asked for this one commit, so no hook runs. */
  isBackground?: boolean;
  signal?: AbortSignal;
}

/** `git` is at the top of its work tree. Gives the commit's short hash and subject. */
export async function commitApart(git: Git, request: CommitRequest): Promise<string> {
  const { message, paths, isBackground, signal } = request;
  const operation = await operationOf(git);
  if (operation) throw new Failure(`A ${operation} is under way. Continue or abort it first.`);
  // Committing without a filter could store in the clear what it encrypts.
  const [program] = isBackground ? await git.ownPrograms() : [];
  if (program) throw new Failure(`This repository names a program in ${program}, which oaw runs only when you commit.`);
  const run = (args: string[], options: GitOptions = {}) =>
    git[isBackground ? 'look' : 'run'](['--literal-pathspecs', ...args], options);
  const head = () => git.ask('rev-parse', '--quiet', '--verify', 'HEAD');
  const parent = await head();
  const staged = new Set((await git.ask('diff', '--cached', '--name-only', '--no-renames', '-z'))?.split('\0'));

  const scratch = fs.mkdtempSync(path.join(os.tmpdir(), 'oaw-commit-'));
  try {
    const env = { GIT_INDEX_FILE: path.join(scratch, 'index') };
    const own = await git.indexFile();
    // With the index left behind the commit, the user's next one would take this one back.
    if (fs.existsSync(`${own}.lock`))
      throw new Failure(`Another Git is at work here, so nothing was committed. If none is, delete ${own}.lock.`);
    // A copy knows which files are clean, which spares reading them all.
    if (fs.existsSync(own)) fs.cpSync(own, env.GIT_INDEX_FILE, { preserveTimestamps: true });
    await run(['read-tree', ...(parent ? ['--reset', parent] : ['--empty'])], { env });
    await request.stage((args, input) => run(args, { env, input, signal }));
    if ((await run(['diff', '--cached', '--name-only'], { env })).length === 0)
      throw new Failure('There is nothing to commit.');
    if ((await head()) !== parent) throw new Failure('Another commit came between. Try again.');
    // Hooks would inherit literal pathspecs.
    const committing = git[isBackground ? 'look' : 'run'](['commit', '--quiet', '--file=-'], {
      env,
      input: message,
      signal,
    });
    await committing.catch(async (error) => {
      // An interrupt may have come only during a hook that follows the commit.
      if (!signal?.aborted || (await head()) === parent) throw error;
    });
  } finally {
    fs.rmSync(scratch, { recursive: true, force: true });
  }

  // No interrupt stops this part.
  const plain = paths.filter((file) => !staged.has(file));
  if (plain.length)
    await run(['reset', '--quiet', '--pathspec-from-file=-', '--pathspec-file-nul'], { input: plain.join('\0') });
  for (const file of paths.filter((one) => staged.has(one)))
    await restage(git, file, parent, (args, input) => run(args, { input }));
  return (await git.ask('log', '-1', '--no-show-signature', '--format=%h %s')) ?? '';
}

/** What the user had staged in a file stays staged, now on top of the commit. */
async function restage(git: Git, file: string, parent: string | undefined, run: Staging): Promise<void> {
  const blobOf = (revision: string) => git.look(['cat-file', 'blob', `${revision}:${file}`]).catch(() => undefined);
  const [base, theirs, committed] = await Promise.all([
    parent ? blobOf(parent) : undefined,
    blobOf(':0'),
    blobOf('HEAD'),
  ]);
  const { bytes, isConflict } = mergeFiles(base, theirs, committed, 'theirs');
  if (isConflict) return void (await run(['reset', '--quiet', '--', file]));
  const entries = `${await git.ask('--literal-pathspecs', 'ls-files', '--stage', '--', file)}${await git.ask('ls-tree', 'HEAD', '--', file)}`;
  await stageBytes(run, file, bytes && { bytes, mode: entries.slice(0, 6) }, ['--no-filters']);
}

/** With no content, the file is removed. The default is to convert the bytes as `git add` would. */
export async function stageBytes(
  run: Staging,
  file: string,
  content: { bytes: Buffer; mode: string } | undefined,
  conversion = [`--path=${file}`],
): Promise<void> {
  if (!content) return void (await run(['update-index', '--force-remove', '--', file]));
  const id = String(await run(['hash-object', '-w', '--stdin', ...conversion], content.bytes)).trim();
  await run(['update-index', '--add', '--replace', '--cacheinfo', `${content.mode},${id},${file}`]);
}
