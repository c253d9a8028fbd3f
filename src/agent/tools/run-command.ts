import * as z from 'zod/mini';
import { Git } from '../../services/git/git.ts';
import { isBlockedPush, pushBlock } from '../../services/git/remotes.ts';
import { repositoryOf } from '../../services/git/repository.ts';
import type { Exit } from '../../services/processes/run.ts';
import { runInShell } from '../../services/processes/shell.ts';
import { CommandOutput } from './command-output.ts';
import { requiredText } from './schema.ts';
import { defineTool, type ToolContext } from './tool.ts';

/** Endless output is not passed on for ever. */
const MAX_STREAMED_CHARACTERS = 1_000_000;

export const runCommand = defineTool({
  name: 'run_command',
  description: 'Run a shell command',
  effect: 'execute',
  schema: z.object({ command: requiredText }),
  reach: ({ command }) => ({ command }),
  preview: async ({ command }) => ({ title: 'Run this command', text: command }),
  async run({ command }, context) {
    const output = new CommandOutput();
    let streamed = 0;
    const isGuarded = !context.mayPush && repositoryOf(context.folder.root);
    const exit = await runInShell(context.shell, command, {
      cwd: context.folder.root,
      timeoutMs: context.commandTimeoutMs,
      signal: context.signal,
      env: isGuarded ? await pushBlock(new Git(context.folder.root)) : undefined,
      onOutput(text) {
        output.add(text);
        if (streamed < MAX_STREAMED_CHARACTERS) context.onOutput(text);
        streamed += text.length;
      },
    });
    const ok = exit.code === 0 && !exit.timedOut;
    const parts = [output.summary(context.share.part(0.8)), ok ? '' : `[${ending(exit, context)}]`];
    if (isBlockedPush(parts[0] ?? '')) parts.push('[A push needs approval: run git push as a command of its own]');
    return { ok, output: parts.filter(Boolean).join('\n') || '(no output)' };
  },
});

function ending(exit: Exit, context: ToolContext): string {
  if (exit.timedOut) return `Timed out after ${context.commandTimeoutMs / 1000} s and was killed`;
  if (context.signal.aborted) return 'Interrupted by the user';
  return exit.signal ? `Killed by ${exit.signal}` : `Exit code ${exit.code}`;
}
