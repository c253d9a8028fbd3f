// Commits and branches. Listing them reads no file of the work tree, and so runs no filter.
import { Failure, messageOf } from '../errors.ts';
import { type FileDiff, PLAIN_DIFF, parseDiff } from './diffs.ts';
import { type Git, GitFailure, gitProgram } from './git.ts';
import { operationOf } from './status.ts';

export interface Commit {
  hash: string;
  short: string;
  author: string;
  date: string;
  refs: string;
  subject: string;
}

export interface Branch {
  /** A remote one's starts with its remote. */
  name: string;
  isRemote: boolean;
  isCurrent: boolean;
  subject: string;
}

const FORMAT = { hash: '%H', short: '%h', author: '%an', date: '%as', refs: '%D', subject: '%s' };
const BLOCKERS: [said: RegExp, advice: string][] = [
  [
    /local changes to the following/,
    'These files have uncommitted changes, and differ on that branch. Commit or stash them first.',
  ],
  [/untracked working tree files/, 'That branch has files where you have untracked or ignored ones. Move them first.'],
];

async function porcelain({ folder }: Git) {
  const { simpleGit } = await import('simple-git');
  return simpleGit({ baseDir: folder, binary: gitProgram(), unsafe: { allowUnsafeCustomBinary: true } });
}

/** The newest first. `selection` is revisions and paths, as `git log` takes them. */
export async function commitsOf(git: Git, limit: number, selection: string[] = []): Promise<Commit[]> {
  if (!(await git.ask('rev-parse', '--quiet', '--verify', 'HEAD'))) return [];
  const options = Object.fromEntries(['--no-show-signature', ...selection].map((word) => [word, null]));
  try {
    return [...(await (await porcelain(git)).log({ format: FORMAT, maxCount: limit, ...options })).all];
  } catch (error) {
    throw new GitFailure(messageOf(error));
  }
}

/** A merge is compared with its first parent. */
export async function commitDetails(git: Git, hash: string): Promise<{ message: string; files: FileDiff[] }> {
  const show = (...args: string[]) => git.look(['show', '--no-show-signature', ...args, hash, '--']);
  const [message, patch] = await Promise.all([
    show('--no-patch', '--format=%B'),
    show('--format=', '-m', '--first-parent', ...PLAIN_DIFF),
  ]);
  return { message: message.toString().trim(), files: parseDiff(patch) };
}

/** The local ones, then the remote ones that have no local namesake; each the latest first. */
export async function branchesOf(git: Git): Promise<Branch[]> {
  const format = '--format=%(HEAD)%00%(refname)%00%(symref)%00%(subject)';
  const output = await git.look(['for-each-ref', '--sort=-committerdate', format, 'refs/heads', 'refs/remotes']);
  const all = output
    .toString()
    .split('\n')
    .flatMap((line) => {
      const [mark, ref, symbolic, subject = ''] = line.split('\0');
      const name = ref?.replace(/^refs\/\w+\//, '');
      return name && !symbolic
        ? [{ name, isRemote: !ref?.startsWith('refs/heads/'), isCurrent: mark === '*', subject }]
        : [];
    });
  const local = all.filter(({ isRemote }) => !isRemote);
  const names = new Set(local.map(({ name }) => name));
  return [...local, ...all.filter(({ isRemote, name }) => isRemote && !names.has(name.slice(name.indexOf('/') + 1)))];
}

export async function createBranch(git: Git, name: string): Promise<void> {
  if (name.startsWith('-') || (await git.ask('check-ref-format', `refs/heads/${name}`)) === undefined)
    throw new Failure(`"${name}" cannot name a branch. Leave out spaces, "..", and ~ ^ : ? * [ \\.`);
  await git.run(['switch', '--create', name]);
}

/** A failure says what is in the way. */
export async function switchBranch(git: Git, { name, isRemote }: Branch): Promise<void> {
  const operation = await operationOf(git);
  if (operation) throw new Failure(`A ${operation} is under way. Continue or abort it first.`);
  try {
    // By default Git overwrites ignored files without a word.
    await git.run(['switch', '--no-overwrite-ignore', ...(isRemote ? ['--track'] : []), '--', name], {
      env: { LANGUAGE: 'en' },
    });
  } catch (error) {
    const said = messageOf(error);
    const advice = BLOCKERS.find(([pattern]) => pattern.test(said))?.[1];
    throw advice ? new Failure([advice, ...(said.match(/^\t.*/gm) ?? [])].join('\n')) : error;
  }
}
