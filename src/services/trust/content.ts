// Finds what a repository holds that would make a program run code. Each gives nothing where there is none.
import fs from 'node:fs';
import path from 'node:path';
import { readTextIfPresent } from '../files/text-file.ts';
import { isOwn } from '../git/config.ts';
import { Git } from '../git/git.ts';
import { repositoryOf } from '../git/repository.ts';
import { isRecord } from '../records.ts';
import { linesOf } from '../text/wording.ts';
import type { Trustable } from './trust.ts';

const PROGRAM_KEYS = new RegExp(
  '^(core\\.(fsmonitor|hookspath|sshcommand|askpass|editor|pager|gitproxy|alternaterefscommand)|alias\\.|pager\\.|url\\.|sequence\\.editor|' +
    '(filter|diff|merge|gpg|credential|remote|http|trailer)\\.(.*\\.)?(clean|smudge|process|textconv|command|cmd|external|driver|program|helper|uploadpack|receivepack|vcs|proxy|defaultkeycommand)$)',
  's',
);
const RUN_BY_STATUS = /^(core\.fsmonitor = (?!(true|false)$)|filter\.|hook post-index-change)/;
const MAX_SHOWN_LINES = 60;

export const PROJECT_CODE: Trustable = {
  name: "This project's code",
  lines: ['Your global rules may run it unasked.'],
};

export async function gitPrograms(folder: string, isStatusOnly = false): Promise<Trustable[]> {
  if (!repositoryOf(folder)) return [];
  const git = new Git(folder);
  const [settings, hooksFolder] = await Promise.all([git.config(PROGRAM_KEYS), git.hooksFolder()]);
  const own = settings.filter(isOwn);
  const names =
    hooksFolder && fs.statSync(hooksFolder, { throwIfNoEntry: false })?.isDirectory()
      ? fs.readdirSync(hooksFolder)
      : [];
  const hooks = names.filter((name) => !name.includes('.')).sort();
  const lines = [...own.map(({ key, value }) => `${key} = ${value}`), ...hooks.map((name) => `hook ${name}`)];
  if (!lines.some((line) => !isStatusOnly || RUN_BY_STATUS.test(line))) return [];
  const rest = hooks.map((name) => textOf(path.join(hooksFolder ?? '', name))).join('\0');
  return [{ name: "This repository's Git configuration and hooks", lines, rest }];
}

export function packageScripts(folder: string): Record<string, unknown> {
  try {
    const { scripts } = JSON.parse(textOf(path.join(folder, 'package.json')));
    return isRecord(scripts) ? scripts : {};
  } catch {
    return {};
  }
}

/** `name` is the folder's in the project, with a final `/` unless it is the root. */
export function scriptsIn(folder: string, name = ''): Trustable[] {
  const lines = Object.entries(packageScripts(folder)).map(([script, command]) => `${script}: ${command}`);
  // These may hold tokens, so they are named and not shown.
  const settings = ['.npmrc', '.yarnrc', '.yarnrc.yml', '.pnpmfile.cjs'].filter((file) =>
    textOf(path.join(folder, file)),
  );
  if (settings.length) lines.push(`and the settings in ${settings.join(', ')}`);
  const rest = settings.map((file) => textOf(path.join(folder, file))).join('\0');
  return lines.length ? [{ name: `The scripts of ${name}package.json`, lines, rest }] : [];
}

export function makefileIn(folder: string, name = ''): Trustable[] {
  const file = ['GNUmakefile', 'makefile', 'Makefile'].find((one) => fs.existsSync(path.join(folder, one)));
  const rest = file ? textOf(path.join(folder, file)) : '';
  const lines = linesOf(rest);
  const more = lines.length > MAX_SHOWN_LINES ? [`and ${lines.length - MAX_SHOWN_LINES} more lines`] : [];
  return file ? [{ name: name + file, lines: [...lines.slice(0, MAX_SHOWN_LINES), ...more], rest }] : [];
}

function textOf(file: string): string {
  try {
    return readTextIfPresent(file)?.text ?? '';
  } catch {
    // What is not text is known by its size and time.
    const { size, ctimeMs } = fs.statSync(file);
    return `${size} ${ctimeMs}`;
  }
}
