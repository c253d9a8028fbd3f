// What a push would send, worked out without contacting the remote.
import { Failure } from '../errors.ts';
import { count } from '../text/wording.ts';
import { splitUrl } from './credentials.ts';
import type { Git } from './git.ts';
import { type Commit, commitsOf } from './history.ts';
import { remoteFor } from './remotes.ts';

export interface PushPlan {
  remote: string;
  /** With no secret in it. */
  url: string;
  /** The branch follows a remote one already. */
  hasUpstream: boolean;
  refs: { hash?: string; destination: string; commits: Commit[]; total: number }[];
  warnings: string[];
}

const MAX_COMMITS = 50;
const TAKES_VALUE = /^(-o|--push-option|--repo|--receive-pack|--exec)$/;
const WARNINGS: [word: RegExp, warning: string][] = [
  [/^(-\w*f\w*|--force.*|--mirror|\+.*)$/, 'It is forced, and may destroy commits on the remote.'],
  [/^(-d|--delete|--prune|--mirror|:.+)$/, 'It deletes from the remote.'],
  [/^--(tags|follow-tags|mirror)$/, 'It sends tags too.'],
];

/** `words` are what follows `git push`. With none, the current branch goes to its namesake. */
export async function planPush(git: Git, words: string[] = []): Promise<PushPlan> {
  const branch = await git.ask('symbolic-ref', '--quiet', '--short', 'HEAD');
  const [named, ...given] = words.filter(
    (word, index) => !word.startsWith('-') && !TAKES_VALUE.test(words[index - 1] ?? ''),
  );
  const { name: remote, url, hasUpstream } = await remoteFor(git, branch ?? '', 'push', named);
  const all =
    words.some((word) => /^--(all|branches|mirror)$/.test(word)) &&
    (await git.ask('branch', '--format=%(refname:short)'));
  const specs = all ? all.split('\n') : given.length ? given : branch ? [branch] : [];
  if (specs.length === 0) throw new Failure('HEAD is detached. Create a branch first.');

  const refs = specs.map(async (spec) => {
    const [source = '', target = source] = spec.replace(/^\+/, '').split(':');
    const destination = (target === 'HEAD' ? (branch ?? target) : target).replace(/^refs\/heads\//, '');
    const hash = await git.ask('rev-parse', '--quiet', '--verify', '--end-of-options', `${source}^{commit}`);
    if (!hash) return { destination, commits: [], total: 0 };
    const known = await git.ask('rev-parse', '--quiet', '--verify', `refs/remotes/${remote}/${destination}`);
    const range = [hash, '--not', known ?? `--remotes=${remote}`];
    const [commits, total] = await Promise.all([
      commitsOf(git, MAX_COMMITS, range),
      git.ask('rev-list', '--count', ...range),
    ]);
    return { hash, destination, commits, total: Number(total) };
  });
  const warnings = WARNINGS.filter(([pattern]) => words.some((word) => pattern.test(word))).map(
    ([, warning]) => warning,
  );
  return { remote: splitUrl(remote).url, url: splitUrl(url).url, hasUpstream, refs: await Promise.all(refs), warnings };
}

export function pushLines({ remote, url, refs, warnings }: PushPlan): string[] {
  return [
    `Remote: ${remote}${url === remote ? '' : ` (${url})`}`,
    ...warnings,
    ...refs.flatMap(({ destination, commits, total }) => [
      `Branch: ${destination}, ${count(total, 'commit')}`,
      ...commits.map(({ short, subject }) => `  ${short} ${subject}`),
      ...(total > commits.length ? [`  and ${total - commits.length} more`] : []),
    ]),
  ];
}

/** After its first push, a branch follows the one that it went to. */
export async function follow(git: Git, { remote, hasUpstream, refs }: PushPlan): Promise<void> {
  const branch = refs[0]?.destination;
  if (hasUpstream || !branch) return;
  await git.run(['config', `branch.${branch}.remote`, remote]);
  await git.run(['config', `branch.${branch}.merge`, `refs/heads/${branch}`]);
}
