import { type Command, Option } from 'commander';
import type { Options } from '../options.ts';

export function addGit(program: Command, options: () => Options): void {
  const load = () => import('../commands/checkpoints.ts');
  const reverting = (usage: string, description: string) =>
    program
      .command(usage)
      .description(description)
      .option('--dry-run', 'show what would change')
      .addOption(new Option('--on-conflict <choice>', 'which side wins').choices(['mine', 'checkpoint', 'markers']));
  program
    .command('checkpoints')
    .description("list the agent's changes, the newest first")
    .action(async () => (await load()).listCheckpoints(options()));
  reverting('undo [id]', "take back the last turn's changes, or one checkpoint's").action(async (id, own) => {
    process.exitCode = await (await load()).revert('undo', id, own, options());
  });
  reverting('redo', 'take back the last undo').action(async (own) => {
    process.exitCode = await (await load()).revert('redo', undefined, own, options());
  });
  program
    .command('commit [message]')
    .description("commit the agent's changes, and none of your own")
    .option('--dry-run', 'list what would be committed')
    .action(async (message, own) => (await load()).commitAgentChanges(message, own, options()));
  program
    .command('clone <url> [folder]')
    .description('clone into a folder, or under it if it is not empty, and register the project')
    .option('-b, --branch <name>', 'the branch to check out')
    .option('--ssh-key <file>', 'the private key to sign in with')
    .option('--user <name>', 'the name that goes with OAW_GIT_TOKEN')
    .action(async (url, folder, own) => {
      process.exitCode = await (await import('../commands/clone.ts')).runClone(url, folder, own, options());
    });
}
