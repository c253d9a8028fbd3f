import fs from 'node:fs';
import path from 'node:path';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { hasSecretName } from '../../services/files/secrets.ts';
import { type ParsedCommand, parseCommand } from '../../services/processes/parse-command.ts';
import type { ShellSyntax } from '../../services/processes/shell.ts';
import { gitPrograms, makefileIn, scriptsIn } from '../../services/trust/content.ts';
import { digestOf, type Trustable } from '../../services/trust/trust.ts';
import type { Question } from './gate.ts';
import { alwaysPrefix, readOnlyPaths, runsDenied } from './programs.ts';
import { COMMAND_TOOL, formatRule, type Rule, startsWith } from './rules.ts';

const ALLOW_ALL = `--allow ${COMMAND_TOOL}`;
const MAX_PATH_WORD = 255;
const PACKAGE_MANAGERS = ['npm', 'pnpm', 'yarn', 'bun'];

/** One command line, judged by its parts. It is parsed only if an answer depends on them. */
export class CommandCheck {
  private parsing?: Promise<ParsedCommand>;

  constructor(
    private readonly command: string,
    private readonly syntax: ShellSyntax,
    private readonly folder: ProjectFolder,
  ) {}

  /** The first that covers any part, by any ordinary spelling. */
  async ruleThatFits(rules: Rule[]): Promise<Rule | undefined> {
    const { parts } = rules.some(({ prefix }) => prefix) ? await this.parsed() : { parts: [] };
    return rules.find(({ prefix }) => !prefix || parts.some((words) => runsDenied(words, prefix)));
  }

  /** Which programs it runs cannot be told. */
  async isObscure(): Promise<boolean> {
    const { parts, hazard } = await this.parsed();
    return hazard?.includes('parsed') || parts.some((words) => /[$`%{*?]/.test(words[0] ?? ''));
  }

  /** Undefined when every part is allowed by a prefix, or only reads. */
  async question(allow: Rule[]): Promise<Question | undefined> {
    const { folder } = this;
    const { parts, hazard } = await this.parsed();
    const folders = workingFolders(parts);
    const reason = hazard ?? parts.map((words) => sensitiveWord(words, folders, folder)).find(Boolean);
    if (reason) return { kind: 'ask', reason, option: ALLOW_ALL };
    const open = parts.filter((words) => !isCovered(words, allow) && !isReadOnly(words, folders, folder));
    return open.length ? question(open) : undefined;
  }

  /** What in the repository decides the code that it runs. Parts that the rules `given` cover are the user's own word. */
  async reliances(given: Rule[]): Promise<Trustable[]> {
    const { parts } = await this.parsed();
    const open = parts.filter((words) => !isCovered(words, given));
    const using = (programs: string[]) =>
      open.filter((words) => programs.some((program) => runsDenied(words, [program])));
    const places = [...new Set(workingFolders(parts))].flatMap((from) => this.folder.locate(from) ?? []);
    const found = places.map(async ({ real, name }) => {
      const prefix = name === '.' ? '' : `${name}/`;
      const isStatusOnly = using(['git']).every((words) => words[1] === 'status');
      return [
        ...(using(PACKAGE_MANAGERS).length ? scriptsIn(real, prefix) : []),
        ...(using(['make']).length ? makefileIn(real, prefix) : []),
        ...(using(['git']).length ? await gitPrograms(real, isStatusOnly) : []),
      ];
    });
    return [...new Map((await Promise.all(found)).flat().map((item) => [digestOf(item), item])).values()];
  }

  private parsed(): Promise<ParsedCommand> {
    this.parsing ??= parseCommand(this.command, this.syntax);
    return this.parsing;
  }
}

function isCovered(words: string[], rules: Rule[]): boolean {
  return rules.some((rule) => startsWith(words, rule.prefix ?? []));
}

function question(open: string[][]): Question {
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
