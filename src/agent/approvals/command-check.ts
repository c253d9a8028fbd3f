import fs from 'node:fs';
import path from 'node:path';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { hasSecretName } from '../../services/files/secrets.ts';
import { parseCommand } from '../../services/processes/parse-command.ts';
import type { ShellSyntax } from '../../services/processes/shell.ts';
import type { Verdict } from './gate.ts';
import { alwaysPrefix, readOnlyPaths, runsDenied } from './programs.ts';
import { COMMAND_TOOL, formatRule, type Rule, startsWith } from './rules.ts';

const ALLOW_ALL = `--allow ${COMMAND_TOOL}`;
const MAX_PATH_WORD = 255;

/** Judges a command line by its parts. `allow` and `deny` hold the rules for commands. */
export async function checkCommand(
  command: string,
  syntax: ShellSyntax,
  folder: ProjectFolder,
  { allow, deny }: { allow: Rule[]; deny: Rule[] },
): Promise<Verdict> {
  const allowsAll = allow.some((rule) => !rule.prefix);
  if (allowsAll && deny.length === 0) return { kind: 'allow' };

  const { parts, hazard } = await parseCommand(command, syntax);
  const broken = deny.find((rule) => parts.some((words) => runsDenied(words, rule.prefix ?? [])));
  if (broken) return { kind: 'deny', rule: formatRule(broken) };
  if (allowsAll) {
    const hidden = hazard?.includes('parsed') || parts.some((words) => /[$`%{*?]/.test(words[0] ?? ''));
    return hidden ? { kind: 'ask', reason: 'it cannot be checked against the deny rules' } : { kind: 'allow' };
  }

  const folders = workingFolders(parts);
  const reason = hazard ?? parts.map((words) => sensitiveWord(words, folders, folder)).find(Boolean);
  if (reason) return { kind: 'ask', reason, option: ALLOW_ALL };
  const open = parts.filter((words) => {
    const isAllowed = allow.some((rule) => startsWith(words, rule.prefix ?? []));
    return !isAllowed && !isReadOnly(words, folders, folder);
  });
  return open.length === 0 ? { kind: 'allow' } : question(open);
}

function question(open: string[][]): Verdict {
  const prefixes = open.map(alwaysPrefix);
  const rules = open.map((words, index) => ({ tool: COMMAND_TOOL, prefix: prefixes[index] ?? words }));
  const written = [...new Set(rules.map(formatRule))];
  const quotable = written.every((rule) => !/["$`\\!\n]/.test(rule));
  const option = quotable ? written.map((rule) => `--allow "${rule}"`).join(' ') : ALLOW_ALL;
  const always = written.length === 1 && prefixes.every(Boolean) ? rules[0] : undefined;
  return { kind: 'ask', always, option };
}

/** Every folder that a part may run in: a `cd` can fail or be skipped. */
function workingFolders(parts: string[][]): string[] {
  let folders = ['.'];
  for (const [program, target] of parts) {
    if (program !== 'cd' || !target || folders.length > 16) continue;
    folders = [...folders, ...folders.map((from) => joined(from, target))];
  }
  return folders;
}

function joined(folder: string, word: string): string {
  return path.isAbsolute(word) ? word : path.join(folder, word);
}

function isReadOnly(words: string[], folders: string[], folder: ProjectFolder): boolean {
  // Git would take a folder with these files for a repository, and run what its configuration says.
  const mayBeRepository = (from: string) => fs.existsSync(path.resolve(folder.root, from, 'HEAD'));
  if (folders.length > 16 || (words[0] === 'git' && folders.some(mayBeRepository))) return false;
  // The system follows a link before it applies `..`, which is not how the path reads.
  const isInside = (word: string) =>
    !word.split(/[\\/]/).includes('..') && folders.every((from) => folder.locate(joined(from, word)));
  return readOnlyPaths(words)?.every(isInside) ?? false;
}

function sensitiveWord(words: string[], folders: string[], folder: ProjectFolder): string | undefined {
  const named = words.slice(1).flatMap((word) => word.split(/[=,]|(?<=\w\w):/));
  for (const word of named.filter((name) => name && name.length < MAX_PATH_WORD && !name.includes('\n'))) {
    const files = folders.flatMap((from) => folder.locate(joined(from, word)) ?? []);
    // A pattern or a path outside the project can be judged only by its name.
    const isUnseen = files.length === 0 || /[*?[]/.test(word);
    const looksSecret = hasSecretName(word) || /(^|\/)\.[^/]*[*?[]/.test(word);
    if ((isUnseen && looksSecret) || files.some((file) => folder.isSecret(file))) return `${word} may hold secrets`;
    if (files.some((file) => folder.isProtected(file))) return `${word} belongs to Git or oaw`;
  }
  return undefined;
}
