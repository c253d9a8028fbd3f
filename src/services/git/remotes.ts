import { Failure } from '../errors.ts';
import type { Git } from './git.ts';

const BLOCKED = 'oaw-push-needs-approval::';

/** The remote that a branch uses, unless one is named. A name that is no remote's is taken for an address. */
export async function remoteFor(git: Git, branch: string, use: 'fetch' | 'push', named?: string) {
  const settings = await git.config(/^(remote|branch)\./s);
  const setting = (key: string) => settings.findLast((one) => one.key === key)?.value;
  const remotes = settings.flatMap(({ key }) => /^remote\.(.+)\.url$/.exec(key)?.[1] ?? []);
  const forPush =
    use === 'push' ? (setting(`branch.${branch}.pushremote`) ?? setting('remote.pushdefault')) : undefined;
  const followed = setting(`branch.${branch}.remote`);
  const name =
    named ??
    forPush ??
    (followed === '.' ? undefined : followed) ??
    (remotes.includes('origin') ? 'origin' : remotes[0]);
  if (name === undefined) throw new Failure('This repository has no remote. Add one with: git remote add origin URL');
  const url = await git.ask('remote', 'get-url', ...(use === 'push' ? ['--push'] : []), '--', name);
  return { name, url: url ?? name, hasUpstream: followed !== undefined };
}

/** An environment in which a push to any of a repository's remotes fails, whatever script or alias tries it. */
export async function pushBlock(git: Git): Promise<Record<string, string>> {
  const settings = await git.config(/^remote\..*\.(push)?url$/s);
  const first = Number(process.env.GIT_CONFIG_COUNT ?? 0);
  const env: Record<string, string> = {};
  for (const [index, { key, value }] of settings.entries()) {
    // Git applies `pushInsteadOf` to no `pushurl`.
    const isPushOnly =
      key.endsWith('.pushurl') &&
      !settings.some((other) => other.key.endsWith('.url') && other.value.startsWith(value));
    env[`GIT_CONFIG_KEY_${first + index}`] = `url.${BLOCKED}.${isPushOnly ? 'insteadOf' : 'pushInsteadOf'}`;
    env[`GIT_CONFIG_VALUE_${first + index}`] = value;
    env.GIT_CONFIG_COUNT = String(first + index + 1);
  }
  return env;
}

export function isBlockedPush(output: string): boolean {
  return output.includes(BLOCKED.slice(0, -2));
}
