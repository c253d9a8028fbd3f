// What has changed in a work tree, read in the background.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { Git } from './git.ts';
import { repositoryOf } from './repository.ts';

export interface StatusEntry {
  /** Relative to the folder that was asked about. An untracked folder ends in `/`. */
  path: string;
  /** Git's letters for the index and for the work tree. */
  code: string;
  isConflict: boolean;
}

export interface Status {
  /** `HEAD` when it is detached. */
  branch: string;
  upstream?: string;
  ahead: number;
  behind: number;
  entries: StatusEntry[];
}

export type Operation = 'merge' | 'rebase' | 'cherry-pick' | 'revert';

const OPERATION_MARKS: [string, Operation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
];

/** Of a folder and what is under it. Throws outside a repository. */
export async function statusOf(git: Git, untracked: 'normal' | 'all' = 'normal'): Promise<Status> {
  const options = ['--porcelain', '-z', '--branch', '--no-renames', '--ignore-submodules=dirty', `-u${untracked}`];
  const [output, prefix = ''] = await Promise.all([
    git.look(['status', ...options, '.']),
    git.ask('rev-parse', '--show-prefix'),
  ]);
  const [header = '', ...records] = output.toString().split('\0').filter(Boolean);
  const [, branch = '', upstream] = /^## (?:No commits yet on )?(\S+?)(?:\.\.\.(\S+))?(?: |$)/.exec(header) ?? [];
  return {
    branch,
    upstream,
    ahead: Number(/ahead (\d+)/.exec(header)?.[1] ?? 0),
    behind: Number(/behind (\d+)/.exec(header)?.[1] ?? 0),
    entries: records.map((record) => {
      const code = record.slice(0, 2);
      return { path: record.slice(3 + prefix.length), code, isConflict: /U|AA|DD/.test(code) };
    }),
  };
}

/** What has stopped half-way, as for conflicts. */
export async function operationOf(git: Git): Promise<Operation | undefined> {
  const folder = await git.ask('rev-parse', '--absolute-git-dir');
  return OPERATION_MARKS.find(([mark]) => folder && fs.existsSync(path.join(folder, mark)))?.[1];
}

/** Git for the whole work tree that holds a folder. Throws what Git says of one that it will not use. */
export async function workTreeOf(folder: string): Promise<Git> {
  if (!repositoryOf(folder)) throw new Failure('This is not a Git repository.');
  const top = await new Git(folder).look(['rev-parse', '--show-toplevel']);
  return new Git(path.resolve(String(top).replace(/\n$/, '')));
}
