// Finds a push in a command line. No rule and no mode covers one.
import path from 'node:path';
import { messageOf } from '../../services/errors.ts';
import { Git } from '../../services/git/git.ts';
import { parseCommand } from '../../services/processes/parse-command.ts';
import type { ShellSyntax } from '../../services/processes/shell.ts';
import { runsDenied } from './programs.ts';

const PUSHES = ['push', 'send-pack', 'http-push', 'subtree push', 'lfs push', 'svn dcommit'];
/** Git takes no alias for a command of its own, so these need no look at the configuration. */
const COMMON =
  /^(status|diff|log|show|add|commit|checkout|switch|branch|stash|fetch|pull|merge|reset|restore|rm|mv|grep|init)$/;
const TAKES_VALUE = /^(-[cC]|--git-dir|--work-tree|--namespace)$/;

/** Lines that say what would be pushed. Undefined when the command pushes nothing that can be seen. */
export async function pushIn(command: string, syntax: ShellSyntax, root: string): Promise<string[] | undefined> {
  if (!/git/i.test(command.replace(/["'\\^`]/g, ''))) return undefined;
  const { parts } = await parseCommand(command, syntax);
  if (parts.length === 0 && /\bpush\b/.test(command)) return ['What it would push cannot be worked out.'];
  const details: string[] = [];
  let folder = root;
  for (const [position, words] of parts.entries()) {
    if (words[0] === 'cd' && words[1]) folder = path.resolve(folder, words[1]);
    const call = gitCall(words, folder);
    const names = call && !COMMON.test(call.name) ? await pushingAliases(call.folder, words) : [];
    const isPush = call
      ? [...PUSHES, ...names].some((one) => `${call.name} ${call.rest[0]} `.startsWith(`${one} `))
      : isWrappedPush(words);
    if (!isPush) continue;
    details.push(...(await describe(call?.folder ?? folder, call?.name === 'push' ? call.rest : [])));
    if (call?.name !== 'push') details.push('That is what a plain push would send. This one may send more.');
    if (position > 0) details.push('Commits that the command itself makes would go too.');
  }
  return details.length ? details : undefined;
}

function gitCall(words: string[], from: string) {
  if (!runsDenied(words.slice(0, 1), ['git'])) return undefined;
  let [at, folder] = [1, from];
  for (; words[at]?.startsWith('-'); at += TAKES_VALUE.test(words[at] ?? '') ? 2 : 1) {
    if (words[at] === '-C') folder = path.resolve(folder, words[at + 1] ?? '');
  }
  return { folder, name: words[at] ?? '', rest: words.slice(at + 1) };
}

function isWrappedPush(words: string[]): boolean {
  return PUSHES.some((push) => runsDenied(words, ['git', ...push.split(' ')]));
}

async function pushingAliases(folder: string, words: string[]): Promise<string[]> {
  const stored = (await new Git(folder).config(/^alias\./s)).map(({ key, value }) => `${key}=${value}`);
  return [...stored, ...words].flatMap((setting) => /^alias\.([^=]+)=.*(?<!stash )\bpush\b/is.exec(setting)?.[1] ?? []);
}

async function describe(folder: string, words: string[]): Promise<string[]> {
  const { planPush, pushLines } = await import('../../services/git/push.ts');
  return planPush(new Git(folder), words).then(pushLines, (error) => [messageOf(error)]);
}
