import path from 'node:path';
import { Failure } from '../errors.ts';
import { findProgram } from './find-program.ts';
import { type Exit, type RunOptions, runProgram, startPiped } from './run.ts';

export type ShellSyntax = 'sh' | 'powershell' | 'cmd';

export interface Shell {
  /** What the model is told it is writing for. */
  name: string;
  path: string;
  syntax: ShellSyntax;
}

export const SHELL_NAMES = ['bash', 'sh', 'pwsh', 'powershell', 'cmd'] as const;
type ShellName = (typeof SHELL_NAMES)[number];

const SYNTAX: Record<ShellName, ShellSyntax> = {
  bash: 'sh',
  sh: 'sh',
  pwsh: 'powershell',
  powershell: 'powershell',
  cmd: 'cmd',
};

/** Kills the session, or without pkill the process group, once oaw's pipe closes; then becomes the program. */
const WATCHDOG = '( (read _ <&3; command -p pkill -KILL -s $$; kill -KILL 0) >/dev/null 2>&1 & ); exec "$@" 3<&-';

export function findShell(choice: ShellName | 'auto'): Shell {
  const usual: ShellName[] = process.platform === 'win32' ? ['pwsh', 'powershell', 'cmd'] : ['bash', 'sh'];
  for (const name of choice === 'auto' ? usual : [choice]) {
    const found = findProgram(name);
    const described = name === 'powershell' ? 'PowerShell 5.1 (no &&)' : name;
    if (found) return { name: described, path: found, syntax: SYNTAX[name] };
  }
  if (choice === 'auto' && path.sep === '/') return { name: 'sh', path: '/bin/sh', syntax: 'sh' };
  throw new Failure(`The shell "${choice}" is not on PATH. Choose another with: oaw config set shell NAME`);
}

export function shellArgv(shell: Shell, command: string): string[] {
  return [shell.path, ...shellArguments(shell.syntax, command)];
}

/** Runs a program that ends when oaw does, however that ends. The watchdog passes the arguments on unread. */
export function runWatched([program = '', ...args]: string[], options: RunOptions): Promise<Exit> {
  if (process.platform === 'win32') return runProgram(program, args, options);
  const script = options.keepsErrorsApart ? WATCHDOG : `${WATCHDOG} 2>&1`;
  return runProgram('/bin/sh', ['-c', script, 'sh', program, ...args], options);
}

/** The same, for a program to talk to. */
export function startWatched(argv: string[], cwd: string, env: Record<string, string>) {
  const [program = '', ...args] = process.platform === 'win32' ? argv : ['/bin/sh', '-c', WATCHDOG, 'sh', ...argv];
  return startPiped(program, args, cwd, env);
}

function shellArguments(syntax: ShellSyntax, command: string): string[] {
  switch (syntax) {
    case 'sh':
      return ['-c', command];
    case 'powershell':
      return [
        '-NoProfile',
        '-NonInteractive',
        '-Command',
        `[Console]::OutputEncoding = [Text.Encoding]::UTF8; ${command}`,
      ];
    case 'cmd':
      return ['/d', '/s', '/c', `"chcp 65001>nul & ${command}"`];
  }
}

/** The shells that a person could work in, their usual one first. */
export function interactiveShells(): string[] {
  const usual = process.platform === 'win32' ? ['pwsh', 'powershell', 'cmd'] : [process.env.SHELL ?? 'bash'];
  const found = [...usual, 'bash', 'zsh', 'fish', 'pwsh', 'sh'].flatMap((name) => findProgram(name) ?? []);
  return found.filter(
    (file, index) => found.findIndex((other) => path.basename(other) === path.basename(file)) === index,
  );
}
