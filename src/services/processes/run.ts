// The one place that starts processes.
import { type ChildProcessWithoutNullStreams, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import type { IPty } from '@lydell/node-pty';
import { launchOf } from './batch.ts';
import { killTree } from './kill-tree.ts';

export interface RunOptions {
  cwd: string;
  timeoutMs: number;
  signal?: AbortSignal;
  onOutput(text: string, stream: 'stdout' | 'stderr'): void;
  /** Passes the arguments to a Windows program as written, for `cmd.exe`, which has quoting rules of its own. */
  verbatim?: boolean;
  /** `latin1` keeps every byte of the output. */
  encoding?: 'utf8' | 'latin1';
  /** Undefined takes a variable away. */
  env?: Record<string, string | undefined>;
  input?: Buffer | string;
  /** It is asked to stop before it is killed, so that it can remove its locks, and the daemons that it starts may stay. */
  isGentle?: boolean;
  /** For `runWatched`, which otherwise joins errors to the output. */
  keepsErrorsApart?: boolean;
}

interface Extras {
  env?: Record<string, string>;
  input?: Buffer;
}

export interface Exit {
  /** Null when a signal ended the process. */
  code: number | null;
  signal: string | null;
  timedOut: boolean;
}

const KEY_VARIABLES = /^(OAW_.*(KEY|TOKEN)|(TAVILY|OLLAMA|HINDSIGHT)_API_KEY)$/i;
const WINDOWS = process.platform === 'win32';
/** cmd would otherwise take a program from the project before one on PATH. */
const PATH_ONLY = WINDOWS ? { NoDefaultCurrentDirectoryInExePath: '1' } : {};
/** A process that left the tree may hold the pipes open for ever. */
const PIPE_GRACE_MS = 200;
const STOP_GRACE_MS = 3000;

const running = new Map<number, NodeJS.Signals>();
process.on('exit', () => {
  for (const [pid, signal] of running) killTree(pid, signal);
});

/**
 * Runs a program with no terminal, and leaves none of its descendants behind.
 * On POSIX, descriptor 3 is a pipe that closes when oaw dies, however it dies.
 */
export async function runProgram(program: string, args: string[], options: RunOptions): Promise<Exit> {
  options.signal?.throwIfAborted();
  const launch = launchOf(program, args);
  const child = spawn(launch.program, launch.args, {
    cwd: options.cwd,
    // Nobody can answer a prompt.
    env: { ...childEnvironment(), GIT_TERMINAL_PROMPT: '0', GCM_INTERACTIVE: 'never', ...PATH_ONLY, ...options.env },
    stdio: [
      options.input === undefined ? 'ignore' : 'pipe',
      'pipe',
      'pipe',
      ...(WINDOWS || options.isGentle ? [] : ['pipe' as const]),
    ],
    detached: !WINDOWS,
    windowsHide: true,
    windowsVerbatimArguments: options.verbatim || launch.verbatim,
  });
  await once(child, 'spawn');
  const pid = child.pid as number;
  const closed = once(child, 'close');
  child.stdin?.on('error', () => {}).end(options.input);
  child.stdout?.setEncoding(options.encoding ?? 'utf8').on('data', (text: string) => options.onOutput(text, 'stdout'));
  child.stderr?.setEncoding('utf8').on('data', (text: string) => options.onOutput(text, 'stderr'));

  let timedOut = false;
  const stopSignal = options.isGentle ? 'SIGTERM' : 'SIGKILL';
  let lastResort: NodeJS.Timeout | undefined;
  const kill = () => {
    killTree(pid, stopSignal);
    if (options.isGentle) lastResort ??= setTimeout(() => killTree(pid), STOP_GRACE_MS);
  };
  const deadline = setTimeout(() => {
    timedOut = true;
    kill();
  }, options.timeoutMs);
  running.set(pid, stopSignal);
  options.signal?.addEventListener('abort', kill);
  if (options.signal?.aborted) kill();

  const [code, signal] = await once(child, 'exit');
  clearTimeout(deadline);
  clearTimeout(lastResort);
  options.signal?.removeEventListener('abort', kill);
  running.delete(pid);
  // Its process group outlives it, with whatever it put in the background.
  if (!WINDOWS && !options.isGentle) kill();
  const grace = setTimeout(() => {
    for (const stream of child.stdio) stream?.destroy();
  }, PIPE_GRACE_MS);
  await closed;
  clearTimeout(grace);
  return { code, signal, timedOut };
}

/** Starts a program to talk to, which ends with oaw. On POSIX it has descriptor 3, as with `runProgram`. */
export function startPiped(program: string, args: string[], cwd: string, env: Record<string, string>) {
  const launch = launchOf(program, args);
  const child = spawn(launch.program, launch.args, {
    cwd,
    env: { ...childEnvironment(), ...PATH_ONLY, ...env },
    stdio: ['pipe', 'pipe', 'pipe', ...(WINDOWS ? [] : ['pipe' as const])],
    detached: !WINDOWS,
    windowsHide: true,
    windowsVerbatimArguments: launch.verbatim,
  });
  const { pid = 0 } = child;
  if (pid) running.set(pid, 'SIGKILL');
  return child.on('exit', () => running.delete(pid)) as ChildProcessWithoutNullStreams;
}

/** Starts a program that may outlive oaw, such as a server or the clipboard's owner. */
export async function startDetached(program: string, args: string[], { env, input }: Extras = {}): Promise<void> {
  const child = spawn(program, args, {
    env: { ...childEnvironment(), ...env },
    stdio: [input ? 'pipe' : 'ignore', 'ignore', 'ignore'],
    detached: true,
    windowsHide: true,
  });
  child.stdin?.on('error', () => {}).end(input);
  child.unref();
  await once(child, 'spawn');
}

/** Lends the terminal to a program until it exits. */
export function runAttached(program: string, args: string[], cwd: string): number | null {
  const launch = launchOf(program, args);
  const options = { cwd, env: childEnvironment(), windowsVerbatimArguments: launch.verbatim };
  const { error, status } = spawnSync(launch.program, launch.args, { ...options, stdio: 'inherit' });
  if (error) throw error;
  return status;
}

/** Starts a program on a pseudo-terminal of its own. */
export async function startOnTerminal(program: string, cwd: string, columns: number, rows: number): Promise<IPty> {
  const pty = await import('@lydell/node-pty');
  const env = { ...childEnvironment(), COLORTERM: 'truecolor' };
  return pty.spawn(program, [], { name: 'xterm-256color', cols: columns, rows, cwd, env });
}

function childEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !KEY_VARIABLES.test(name)));
}
