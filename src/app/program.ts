// The command line. Each command's code loads only when it runs.
import { Command } from 'commander';
import { version } from '../../package.json';
import { addOptions, type Options } from './options.ts';
import { addAuth, addProfiles } from './usage/auth-usage.ts';
import { addGit } from './usage/git-usage.ts';
import { addIndex } from './usage/index-usage.ts';
import { addMemory } from './usage/memory-usage.ts';
import { addPermissions } from './usage/permission-usage.ts';
import { addPlan } from './usage/plan-usage.ts';
import { addConversations, addProjects } from './usage/project-usage.ts';
import { addProtocols } from './usage/protocol-usage.ts';
import { addSkills } from './usage/skill-usage.ts';
import { explainUnknownCommands } from './usage/unknown-commands.ts';

export function createProgram(): Command {
  const program = new Command('oaw')
    .description('A terminal workspace with a coding agent for local models')
    .version(version, '-v, --version')
    .configureHelp({ showGlobalOptions: true })
    .helpCommand(true)
    .exitOverride();
  addOptions(program);
  const options = () => program.opts<Options>();

  program.argument('[path]', 'the folder to open, or a file in it').action(async (path?: string) => {
    if (options().inputFormat === 'stream-json')
      process.exitCode = await (await import('./protocols/stream-json.ts')).serveStream(path, options());
    else if (options().print === undefined) await (await import('./workspace.ts')).openWorkspace(path, options());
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
    .description('check the installation, the settings, the server and the model')
    .action(async () => {
      process.exitCode = await (await import('./commands/doctor.ts')).runDoctor(options());
    });

  program
    .command('reset')
    .description('restore a terminal that a killed oaw left in full-screen mode')
    .action(async () => {
      process.stdout.write((await import('../screens/terminal/modes.ts')).LEAVE);
    });

  addIndex(program, options);
  addGit(program, options);
  addPlan(program.command('plan').description('draft, approve and execute plans'), options);
  addMemory(program.command('memory').description("this project's memory"), options);
  addSkills(program.command('skills').description('list, check and configure skills'), options);
  addPermissions(program, options);
  addAuth(program.command('auth').description('keys and sign-ins for endpoints'), options);
  addProfiles(program.command('profiles').description('named endpoints'), options);
  addProtocols(program, options);
  addProjects(program.command('projects').description('the registered projects'), options);
  addConfig(program.command('config').description('show and change settings'), options);
  addConversations(program.command('conversations').description("this project's conversations"), options);
  explainUnknownCommands(program);
  return program;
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
