import { Argument, type Command } from 'commander';
import type { Options } from '../options.ts';

export const SHELLS = ['bash', 'zsh', 'fish', 'powershell'] as const;

export function addProtocols(program: Command, options: () => Options): void {
  program
    .command('mcp')
    .description('offer the code and memory tools to other agents, over stdio')
    .action(async () => (await import('../protocols/mcp-server.ts')).serveMcp(options()));
  program
    .command('acp')
    .description('be the agent of an editor, over stdio')
    .action(async () => (await import('../protocols/acp.ts')).serveAcp(options()));

  const load = () => import('../commands/completion.ts');
  program
    .command('completion')
    .addArgument(new Argument('<shell>').choices(SHELLS))
    .description('print the script that completes commands in a shell')
    .action(async (shell) => (await load()).printScript(shell));
  program
    .command('complete [words...]', { hidden: true })
    .action(async (words) => (await load()).printCandidates(program, words));
}
