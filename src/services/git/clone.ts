import fs from 'node:fs';
import path from 'node:path';
import { UsageFailure } from '../errors.ts';
import { type Credentials, splitUrl, sshCommandFor } from './credentials.ts';
import type { Transfer } from './transfer.ts';

export interface CloneRequest {
  url: string;
  branch?: string;
  parent: string;
}

const ADDRESS = /^((https?|ssh|git|file):\/\/\S|[\w.-]+(@[\w.-]+)?:[^:]|\/|\.\.?\/|[a-z]:[\\/])/i;

export function cloneTransfer({ url: given, branch, parent }: CloneRequest): Transfer & { target: string } {
  const { url, token } = splitUrl(given.trim());
  if (!ADDRESS.test(url) || url.startsWith('-') || /\p{Cc}/u.test(url))
    throw new UsageFailure(
      'That is no address of a repository. Give one such as https://HOST/NAME.git or git@HOST:NAME.git.',
    );
  const target = targetFor(url, parent);
  const existed = fs.existsSync(target);
  const base = ['clone', '--progress', ...(branch ? [`--branch=${branch}`] : [])];
  return {
    target,
    url,
    token,
    folder: process.cwd(),
    // The clone keeps using the key that it was made with.
    args: ({ sshKey }: Credentials) => [
      ...base,
      ...(sshKey ? [`--config=core.sshCommand=${sshCommandFor(sshKey)}`] : []),
      '--',
      url,
      target,
    ],
    // Git tidies up after itself, unless it had to be killed.
    cleanUp: () => fs.rmSync(existed ? path.join(target, '.git') : target, { recursive: true, force: true }),
  };
}

/** The folder itself if nothing is in it, else one inside it with the repository's name. */
function targetFor(url: string, parent: string): string {
  const isFree = (folder: string) =>
    !fs.existsSync(folder) || (fs.statSync(folder).isDirectory() && fs.readdirSync(folder).length === 0);
  if (isFree(parent)) return parent;
  if (!fs.statSync(parent).isDirectory()) throw new UsageFailure(`${parent} is not a folder.`);
  const name =
    url
      .replace(/[?#].*/, '')
      .replace(/(\/?\.git)?[\\/]*$/, '')
      .split(/[\\/:]/)
      .at(-1) ?? '';
  if (/^\.*$/.test(name)) throw new UsageFailure('That address has no name for a folder. Give an empty folder.');
  const target = path.join(parent, name);
  if (!isFree(target)) throw new UsageFailure(`${target} already exists. Choose another folder.`);
  return target;
}
