// Git's diffs, cut into files and hunks; and staging by either.
import { Failure } from '../errors.ts';
import type { Git } from './git.ts';

export interface FileDiff {
  path: string;
  /** In Latin-1, as are the hunks, so that every byte is kept. */
  header: string;
  hunks: string[];
}

/** Whatever the configuration says, and with no program of its choosing. */
export const PLAIN_DIFF = [
  '--no-ext-diff',
  '--no-textconv',
  '--no-color',
  '--no-renames',
  '--unified=3',
  '--src-prefix=a/',
  '--dst-prefix=b/',
  '--submodule=short',
  '--ignore-submodules=dirty',
];

export function parseDiff(output: Buffer): FileDiff[] {
  const files = output.toString('latin1').split(/^(?=diff --git )/m);
  return files
    .filter((text) => text.startsWith('diff --git '))
    .map((text) => {
      const [header = '', ...hunks] = text.split(/(?<=\n)(?=@@ )/);
      // Without renames both names are the same, so the second is the second half.
      const names = header.slice('diff --git '.length, header.indexOf('\n'));
      return { path: readable(names.slice((names.length + 1) / 2)).replace(/^("?)b\/(.*)\1$/s, '$2'), header, hunks };
    });
}

/** As `diffLines` takes them. */
export function hunkLines(hunk: string): string[] {
  const [header = '', ...lines] = readable(hunk).replace(/\n$/, '').split(/\r?\n/);
  const counted = header.replace(/(?<= [-+]\d+)(?= )/g, ',1');
  return [counted, ...lines.filter((line) => !line.startsWith('\\')).map((line) => line.replace(/\r$/, ''))];
}

export async function diffOf(git: Git, file: string, isStaged: boolean): Promise<FileDiff | undefined> {
  return parseDiff(await git.look(diffArguments(file, isStaged)))[0];
}

export async function stageFiles(git: Git, files: string[], unstage: boolean): Promise<void> {
  const command = unstage ? ['reset', '--quiet'] : ['add', '--all'];
  await git.run(['--literal-pathspecs', ...command, '--pathspec-from-file=-', '--pathspec-file-nul'], {
    input: files.join('\0'),
  });
}

export async function stageHunk(git: Git, file: string, hunk: string, unstage: boolean): Promise<void> {
  // What was shown may be out of date, and was made without the repository's filters.
  const [diff] = parseDiff(await git.run(diffArguments(file, unstage)));
  if (!diff?.hunks.includes(hunk)) throw new Failure(`That hunk is no longer in ${file}, or a filter changes it.`);
  const patch = Buffer.from(diff.header.replace(/^(old|new) mode .*\n/gm, '') + hunk, 'latin1');
  await git.run(['apply', '--cached', '--whitespace=nowarn', ...(unstage ? ['--reverse'] : [])], { input: patch });
}

function diffArguments(file: string, isStaged: boolean): string[] {
  return ['--literal-pathspecs', 'diff', ...PLAIN_DIFF, ...(isStaged ? ['--cached'] : []), '--', file];
}

function readable(latin1: string): string {
  return Buffer.from(latin1, 'latin1').toString();
}
