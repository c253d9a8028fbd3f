// The one way in which tools start programs: in the sandbox if the gate says so, and unable to push unless it was approved.
import { Git } from '../../../services/git/git.ts';
import { isBlockedPush, pushBlock } from '../../../services/git/remotes.ts';
import { repositoryOf } from '../../../services/git/repository.ts';
import type { Exit, RunOptions } from '../../../services/processes/run.ts';
import { runWatched, shellArgv } from '../../../services/processes/shell.ts';
import type { RunContext, ToolResult } from '../tool.ts';
import { CommandOutput } from './command-output.ts';

/** A line for the shell; or a program with its arguments, which no shell reads. */
export type Job = { command: string } | { argv: string[]; input?: string };

export type JobContext = Omit<RunContext, 'history' | 'consult' | 'change'>;

interface LaunchOptions extends Pick<RunOptions, 'timeoutMs' | 'signal' | 'onOutput' | 'env'> {
  cwd?: string;
  /** The copy of the project that it runs in. */
  copy?: string;
}

/** Endless output is not passed on for ever. */
const MAX_STREAMED_CHARACTERS = 1_000_000;

export async function launch(
  job: Job,
  context: Pick<RunContext, 'folder' | 'shell' | 'sandbox' | 'isSandboxed' | 'mayPush'>,
  { copy, ...options }: LaunchOptions,
): Promise<Exit> {
  const { folder, shell, sandbox, isSandboxed, mayPush } = context;
  const argv = 'command' in job ? shellArgv(shell, job.command) : job.argv;
  const started = isSandboxed ? await sandbox.confine(argv, options.cwd, copy) : { argv };
  const isGuarded = !mayPush && !isSandboxed && repositoryOf(folder.root);
  return runWatched(started.argv, {
    ...options,
    cwd: options.cwd ?? folder.root,
    env: { ...options.env, ...(isGuarded ? await pushBlock(new Git(folder.root)) : started.env) },
    input: 'input' in job ? job.input : undefined,
    verbatim: 'command' in job && shell.syntax === 'cmd',
  }).finally(started.cleanUp);
}

/** Runs a job to its end. `onText` sees all of its output. */
export async function runJob(job: Job, context: JobContext, onText?: (text: string) => void): Promise<ToolResult> {
  const output = new CommandOutput();
  let streamed = 0;
  const exit = await launch(job, context, {
    timeoutMs: context.commandTimeoutMs,
    signal: context.signal,
    onOutput(text) {
      output.add(text);
      onText?.(text);
      if (streamed < MAX_STREAMED_CHARACTERS) context.onOutput(text);
      streamed += text.length;
    },
  });
  const ok = exit.code === 0 && !exit.timedOut;
  const summary = output.summary(context.share.part(0.8));
  const parts = [summary, ok ? '' : `[${ending(exit, context)}]`];
  if (isBlockedPush(summary)) parts.push('[A push needs approval: run git push as a command of its own]');
  return { ok, output: parts.filter(Boolean).join('\n') || '(no output)' };
}

function ending(exit: Exit, context: JobContext): string {
  if (exit.timedOut)
    return `Timed out after ${context.commandTimeoutMs / 1000} s and was killed. start_process runs a server`;
  return context.signal.aborted ? 'Interrupted by the user' : exitText(exit);
}

export function exitText({ signal, code }: Exit): string {
  return signal ? `Killed by ${signal}` : `Exit code ${code}`;
}
