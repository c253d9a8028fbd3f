import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { Failure } from '../errors.ts';
import { runProgram } from '../processes/run.ts';
import { SKIPPED_FOLDERS } from './ignore-rules.ts';
import type { ProjectFolder, ProjectPath } from './project-folder.ts';
import { ripgrepPath } from './ripgrep.ts';
import { MAX_TEXT_BYTES } from './text-file.ts';

export interface Match {
  file: string;
  line: number;
  text: string;
}

export interface Found<Item> {
  items: Item[];
  /** False when the search was stopped at its limit. */
  complete: boolean;
}

const WALK_OPTIONS = [
  '--no-config',
  '--no-messages',
  '--hidden',
  '--no-require-git',
  '--null',
  '--path-separator=/',
  ...SKIPPED_FOLDERS.map((name) => `--glob=!${name}`),
];
const MATCH_OPTIONS = ['--line-number', '--with-filename', '--crlf', '--max-columns=200', '--max-columns-preview'];
/** Such a letter is other bytes in an older file, which ripgrep has to be told. */
const LATIN_1 = /[\xa1-\xff]/;
const MAX_MATCH_CHARACTERS = 400_000;
const MAX_LIST_CHARACTERS = 16_000_000;
const TIME_LIMIT_MS = 60_000;

/** The files under a folder that are not ignored, sorted, relative to the project. */
export async function listFiles(
  folder: ProjectFolder,
  under: ProjectPath,
  signal?: AbortSignal,
): Promise<Found<string>> {
  const { output, complete } = await ripgrep(folder, ['--files', '--', `./${under.name}`], MAX_LIST_CHARACTERS, signal);
  const names = output.split('\0').slice(0, -1);
  return { items: names.map(withoutDotSlash).sort(), complete };
}

/** Lines that match a pattern. Secret files are left out, unless `under` names that very file. */
export async function searchText(
  folder: ProjectFolder,
  under: ProjectPath,
  query: { pattern: string; literal?: boolean; smartCase?: boolean },
  signal?: AbortSignal,
): Promise<Found<Match>> {
  const stats = fs.statSync(under.real, { throwIfNoEntry: false });
  if (stats && !stats.isFile() && !stats.isDirectory()) throw new Failure(`${under.name} is not a regular file.`);
  const args = [...MATCH_OPTIONS, `--regexp=${query.pattern}`];
  if (query.smartCase) args.push('--smart-case');
  if (query.literal) args.push('--fixed-strings');
  const searches = (LATIN_1.test(query.pattern) ? ['auto', 'latin1'] : ['auto']).map((encoding) =>
    ripgrep(folder, [...args, `--encoding=${encoding}`, '--', `./${under.name}`], MAX_MATCH_CHARACTERS, signal),
  );
  const results = await Promise.all(searches);
  const complete = results.every((result) => result.complete);
  const [usual = [], inLatin1 = []] = results.map(({ output }) => matchesIn(output));
  const known = new Set(inLatin1.length ? usual.map(({ file, line }) => `${file}:${line}`) : []);
  const more = inLatin1.filter(({ file, line }) => !known.has(`${file}:${line}`));
  const older = new Set([...new Set(more.map(({ file }) => file))].filter((file) => isLatin1(folder.resolve(file))));
  const matches = [...usual, ...more.filter(({ file }) => older.has(file))];
  const files = [...new Set(matches.map((match) => match.file))];
  const secrets = new Set(files.filter((file) => file !== under.name && folder.isSecret(folder.resolve(file))));
  const items = matches.filter((match) => !secrets.has(match.file));
  return { items: items.sort((a, b) => Number(a.file > b.file) - Number(a.file < b.file)), complete };
}

function isLatin1({ real }: ProjectPath): boolean {
  return fs.statSync(real).size <= MAX_TEXT_BYTES && !isUtf8(fs.readFileSync(real));
}

function matchesIn(output: string): Match[] {
  return [...output.matchAll(/([^\0]+)\0(\d+):([^\n]*)\n/gy)].map(([, file = '', line, text = '']) => ({
    file: withoutDotSlash(file),
    line: Number(line),
    text,
  }));
}

export function formatMatch({ file, line, text }: Match): string {
  return `${file}:${line}:${text.trim()}`;
}

export class PatternFailure extends Failure {}

async function ripgrep(folder: ProjectFolder, args: string[], limit: number, signal?: AbortSignal) {
  const own = folder.ownInside.map((name) => `--glob=!/${name.replace(/[*?[\]{}\\]/g, '\\$&')}`);
  const full = new AbortController();
  let output = '';
  let errors = '';
  const exit = await runProgram(ripgrepPath(), [...WALK_OPTIONS, ...own, ...args], {
    cwd: folder.root,
    timeoutMs: TIME_LIMIT_MS,
    signal: signal ? AbortSignal.any([signal, full.signal]) : full.signal,
    onOutput(text, stream) {
      if (stream === 'stderr') errors += text;
      else output += text;
      if (output.length > limit) full.abort();
    },
  });
  signal?.throwIfAborted();
  if (exit.code === 2 && /regex/.test(errors)) throw new PatternFailure(errors.trim());
  return { output, complete: !full.signal.aborted && !exit.timedOut };
}

function withoutDotSlash(name: string): string {
  return name.replace(/^(\.\/)+/, '');
}
