// The command line. Each command's code loads only when it runs.
import { Command, Option } from 'commander';
import { version } from '../../package.json';
import { addOptions, countOption, type Options } from './options.ts';

export function createProgram(): Command {
  const program = new Command('oaw')
    .description('A terminal workspace with a coding agent for local models')
    .version(version, '-v, --version')
    .configureHelp({ showGlobalOptions: true })
    .exitOverride();
  addOptions(program);
  const options = () => program.opts<Options>();

  program.argument('[path]', 'the folder to open, or a file in it').action(async (path?: string) => {
    if (options().print === undefined) await (await import('./workspace.ts')).openWorkspace(path, options());
    else process.exitCode = await (await import('./print/print.ts')).runPrint(path, options());
  });

  program
    .command('tool [name] [json]')
    .description('run one agent tool through the approval gate, or list the tools')
    .action(async (name?: string, json?: string) => {
      process.exitCode = await (await import('./commands/tool.ts')).runTool(name, json, options());
    });

  program
    .command('models')
    .description("list the server's models")
    .action(async () => (await import('./commands/models.ts')).listModels(options()));

  program
    .command('doctor')
    .description('check the installation, the server and the model')
    .action(async () => {
      process.exitCode = await (await import('./commands/doctor.ts')).runDoctor(options());
    });

  program
    .command('projects')
    .description('list the registered projects')
    .action(async () => (await import('./commands/projects.ts')).listProjects(options()));

  program
    .command('reset')
    .description('restore a terminal that a killed oaw left in full-screen mode')
    .action(async () => {
      process.stdout.write((await import('../screens/terminal/modes.ts')).LEAVE);
    });

  addIndex(program, options);
  addGit(program, options);
  addConfig(program.command('config').description('show and change settings'), options);
  addConversations(program.command('conversations').description("this project's conversations"), options);
  return program;
}

function addIndex(program: Command, options: () => Options): void {
  const load = () => import('./commands/index.ts');
  program
    .command('index')
    .description("build or sync the project's index")
    .option('--rebuild', 'start clean')
    .option('--no-vectors', 'leave out embedding')
    .action(async (own) => (await load()).syncIndex(own, options()));
  program
    .command('search <query...>')
    .description('find code by keywords, and by meaning where there are vectors')
    .addOption(countOption('--limit <count>', 'the most results', 1000).default(10))
    .action(async (words: string[], { limit }) => (await load()).searchIndex(words.join(' '), limit, options()));
  program
    .command('impact <file...>')
    .description('the callers, dependents and tests that a change to files or symbols can reach')
    .addOption(countOption('--depth <hops>', 'how far to follow; default 4', 100))
    .action(async (targets: string[], { depth }) => (await load()).showImpact(targets, depth, options()));
  program
    .command('graph [target]')
    .description('draw the project, a folder, a file or a symbol')
    .addOption(
      new Option('--format <format>', 'jsonl lists edges')
        .choices(['ascii', 'mermaid', 'dot', 'jsonl'])
        .default('ascii'),
    )
    .addOption(countOption('--depth <hops>', 'how far from the target to go', 5).default(1))
    .addOption(countOption('--width <columns>', "default: the terminal's", 1000, 16))
    .option('--impact', 'draw what a change to the target can reach')
    .option('--ascii', 'use no character outside ASCII for boxes and lines')
    .action(async (target: string | undefined, own) =>
      (await import('./commands/graph.ts')).printGraph(target, own, options()),
    );
}

function addGit(program: Command, options: () => Options): void {
  const load = () => import('./commands/checkpoints.ts');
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
      process.exitCode = await (await import('./commands/clone.ts')).runClone(url, folder, own, options());
    });
}

function addConfig(config: Command, options: () => Options): void {
  const load = () => import('./commands/config.ts');
  config
    .command('list', { isDefault: true })
    .description('every setting, with its value')
    .action(async () => (await load()).listSettings(options()));
  config
    .command('get <key>')
    .description('the value that applies in this folder')
    .action(async (key: string) => (await load()).getSetting(key, options()));
  config
    .command('set <key> <value>')
    .description('change a setting')
    .action(async (key: string, value: string) => (await load()).setSetting(key, value, config.opts(), options()));
  config
    .command('unset <key>')
    .description('return a setting to its default')
    .action(async (key: string) => (await load()).setSetting(key, undefined, config.opts(), options()));
  config.option('--project', 'set or unset for this project only');
}

function addConversations(conversations: Command, options: () => Options): void {
  const load = () => import('./commands/conversations.ts');
  conversations
    .command('list', { isDefault: true })
    .description('newest first')
    .action(async () => (await load()).listConversations(options()));
  conversations
    .command('show <id>')
    .description('print one, with tool results shortened')
    .action(async (id: string) => (await load()).showConversation(id, 'brief', options()));
  conversations
    .command('export <id>')
    .description('print one in full, as Markdown or as JSON events')
    .action(async (id: string) => (await load()).showConversation(id, 'full', options()));
  conversations
    .command('delete <id>')
    .description('delete one')
    .action(async (id: string) => (await load()).deleteConversation(id, options()));
}
