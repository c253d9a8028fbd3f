// What the gate knows about particular programs.
import { startsWith } from './rules.ts';

function names(list: string): Set<string> {
  return new Set(list.split(/\s+/));
}

/** These run whatever program or code follows them. */
const WRAPPERS = names(`sudo doas su env xargs nohup time timeout nice ionice setsid stdbuf watch exec eval command
  builtin source . find parallel busybox ssh chroot strace script flock wsl start call invoke-expression iex
  invoke-command icm start-process saps start-job trap alias awk gawk sed`);
const INTERPRETERS = names(`sh bash zsh dash ksh fish csh pwsh powershell cmd python py pypy node nodejs ruby perl php
  lua java rscript tsx ts-node osascript`);
/** These do very different things, depending on the subcommand. */
const LAUNCHERS = names(`npm npx pnpm pnpx yarn bun bunx deno pip pipx uv uvx poetry pipenv pdm hatch conda mamba cargo
  rustup go dotnet mvn mvnw gradle gradlew make just rake bundle gem composer git gh docker podman kubectl terraform
  helm apt apt-get brew systemctl corepack swift mix`);
/** Subcommands whose next word is itself what runs. */
const RUNS_NEXT_WORD = names('run run-script exec x dlx tool compose -m');
/** A prefix of one of these would cover far worse than the call that the user saw. */
const DESTRUCTIVE = names('rm rmdir mv dd chmod chown shred kill del erase rd remove-item ri move-item');

/** `/usr/bin/Python3.11` and `python.exe` are both `python`. */
function programName(word: string): string {
  const file = word.split(/[\\/]/).at(-1) ?? '';
  return file.toLowerCase().replace(/\.(exe|cmd|bat|ps1)$/, '');
}

function family(word: string): string {
  return programName(word).replace(/(?<=[a-z])[\d.]+$/, '');
}

/** The words that "always" would cover for a command; undefined when no safe prefix exists. */
export function alwaysPrefix(words: string[]): string[] | undefined {
  const program = family(words[0] ?? '');
  if (WRAPPERS.has(program) || DESTRUCTIVE.has(program)) return undefined;
  if (!INTERPRETERS.has(program) && !LAUNCHERS.has(program)) return words.slice(0, 1);

  let length = 1;
  while (RUNS_NEXT_WORD.has(words[length] ?? '')) length++;
  const subject = words[length];
  if (subject === '--test' && program === 'node') return words.slice(0, length + 1);
  if (!subject || /^(-|\/[a-z]$)/i.test(subject)) return undefined;
  const inner = alwaysPrefix(words.slice(length));
  return inner && [...words.slice(0, length), ...inner];
}

/**
 * Whether a command runs the denied prefix, by any ordinary spelling: with a path, behind a wrapper or
 * interpreter, or with options before the subcommand.
 */
export function runsDenied(words: string[], [program = '', ...rest]: string[]): boolean {
  const first = family(words[0] ?? '');
  const launches = LAUNCHERS.has(first) && (first.endsWith('x') || RUNS_NEXT_WORD.has(words[1] ?? ''));
  const indirect = WRAPPERS.has(first) || INTERPRETERS.has(first) || launches;
  const all = indirect ? words.flatMap((word) => word.split(/[\s;&|()`"']+/)) : words;
  return all.some((word, index) => {
    if ((index > 0 && !indirect) || programName(word) !== programName(program)) return false;
    const following = all.slice(index + 1);
    const afterOptions = following[0]?.startsWith('-') ? following.slice(following.indexOf(rest[0] ?? '')) : following;
    return startsWith(afterOptions, rest);
  });
}

const READ_ONLY = [
  { prefix: ['pwd'], options: /^-[LP]$/ },
  { prefix: ['ls'], options: /^-[1aAdFhlRrSst]+$/ },
  { prefix: ['dir'], options: /^$/ },
  { prefix: ['Get-Location'], options: /^$/ },
  { prefix: ['Get-ChildItem'], options: /^-(Force|Name|File|Directory)$/i },
  { prefix: ['git', 'status'], options: /^(-[sb]+|--(short|branch|porcelain))$/ },
  { prefix: ['cd'], options: /^$/ },
];

/** For a plainly read-only command, the paths that it names; else undefined. */
export function readOnlyPaths(words: string[]): string[] | undefined {
  const known = READ_ONLY.find(({ prefix }) => startsWith(words, prefix));
  const paths = words.slice(known?.prefix.length).filter((word) => !known?.options.test(word));
  // Unknown options, globs, lists and drives such as `Env:` could all reach further than they look.
  const plain = paths.every((word) => !/^[-~]|[*?[\],]|^\w{2,}:/.test(word));
  const goesHome = words[0] === 'cd' && paths.length !== 1;
  return known && plain && !goesHome ? paths : undefined;
}
