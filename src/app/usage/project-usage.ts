import type { Command } from 'commander';
import type { Options } from '../options.ts';

const ARCHIVING = [
  ['archive', 'hide one from the lists'],
  ['restore', 'bring an archived one back'],
] as const;

export function addProjects(projects: Command, options: () => Options): void {
  const load = () => import('../commands/projects.ts');
  projects
    .command('list', { isDefault: true })
    .description('each with its Git status, conversations and last activity')
    .option('--archived', 'the archived ones')
    .action(async (own) => (await load()).listProjects(own, options()));
  projects
    .command('add <folder>')
    .description('register a folder')
    .action(async (folder) => (await load()).addProject(folder, options()));
  projects
    .command('scratch')
    .description('make the scratch workspace, and print its folder')
    .action(async () => (await load()).addProject(undefined, options()));
  for (const [name, description] of ARCHIVING) {
    projects
      .command(`${name} <project>`)
      .description(description)
      .action(async (project) => (await load()).archiveProject(project, name === 'archive', options()));
  }
  projects
    .command('relink <project> <folder>')
    .description('follow a folder that has moved, keeping its history')
    .option('--yes', 'even if that joins two projects whose folders both exist')
    .action(async (project, folder, own) => (await load()).relinkProject(project, folder, own, options()));
  projects
    .command('remove <project>')
    .description('delete what oaw keeps for one; its folder is not touched')
    .option('--yes', 'even if it has a history')
    .action(async (project, own) => (await load()).removeProject(project, own, options()));
}

export function addConversations(conversations: Command, options: () => Options): void {
  const load = () => import('../commands/conversations.ts');
  conversations
    .command('list', { isDefault: true })
    .description('newest first')
    .option('--archived', 'the archived ones')
    .action(async (own) => (await load()).listConversations(own, options()));
  conversations
    .command('show <id>')
    .description('print one, with tool results shortened')
    .action(async (id: string) => (await load()).showConversation(id, 'brief', options()));
  conversations
    .command('export <id>')
    .description('print one in full, as Markdown or as JSON events')
    .action(async (id: string) => (await load()).showConversation(id, 'full', options()));
  for (const [name, description] of ARCHIVING) {
    conversations
      .command(`${name} <id>`)
      .description(description)
      .action(async (id) => (await load()).archiveConversation(id, name === 'archive', options()));
  }
  conversations
    .command('delete <id>')
    .description('delete one')
    .action(async (id: string) => (await load()).deleteConversation(id, options()));
}
