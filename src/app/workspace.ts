import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { loadLayoutEngine } from '../screens/terminal/yoga.ts';
import type { OpenedProject } from '../screens/workspace/opened-project.ts';
import { Workspace } from '../screens/workspace/workspace.ts';
import { UsageFailure } from '../services/errors.ts';
import { Projects } from '../services/projects/projects.ts';
import { Permissions } from '../services/settings/permissions.ts';
import { ProjectState } from '../services/store/project-state.ts';
import { PromptHistory } from '../services/store/prompt-history.ts';
import { AgentFactory } from './agent-factory.ts';
import { repairReport } from './database.ts';
import { createModelChooser } from './models.ts';
import { type Options, settingOverrides } from './options.ts';
import { folderFor, type OpenProject, openClone, openProject } from './project.ts';
import { STARTED } from './started.ts';

/** `oaw [PATH]`: starts the full-screen workspace. */
export async function openWorkspace(target: string | undefined, options: Options): Promise<void> {
  const folder = folderFor(target, options);
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
    throw new UsageFailure('The workspace needs a terminal. For scripts, use: oaw --print "your request"');
  }
  const loading = loadLayoutEngine();
  const project = openProject(folder);
  const agent = new AgentFactory(project, options);
  await agent.checkSandbox();
  const first = forWorkspace(project, options, agent);
  const given = path.resolve(options.directory ?? '.', target ?? '.');
  const file = fs.statSync(given).isFile() ? first.folder.resolve(given).name : undefined;

  // What was allowed on the command line was allowed for that project alone.
  const carried = { ...options, continue: false, resume: undefined, allow: [], permissionMode: undefined };
  const projects = new Projects(project.database, project.folders);
  const source = { projects, addClone: openClone, open: (other: string) => forWorkspace(openProject(other), carried) };
  const isHome = target === undefined && project.path === path.resolve(os.homedir());
  await loading;
  await new Workspace(source, first).start(isHome ? 'dashboard' : { file }, repairReport);
  setImmediate(() => (process as NodeJS.EventEmitter).emit(STARTED));
}

function forWorkspace(
  project: OpenProject,
  options: Options,
  agent = new AgentFactory(project, options),
): OpenedProject {
  const { id, name, path: root, settings, database } = project;
  return {
    id,
    name,
    path: root,
    settings,
    folder: agent.workplace.folder,
    index: agent.workplace.index,
    checkpoints: agent.workplace.checkpoints,
    memory: agent.workplace.memory,
    trust: agent.workplace.trust,
    mcp: agent.workplace.mcp,
    state: new ProjectState(database, id),
    chooser: createModelChooser(settings, options),
    overrides: () => settingOverrides(options, settings),
    reconfigure: () => agent.reconfigure(),
    firstConversation: agent.requestedId(),
    conversations: {
      store: project.conversations,
      plans: agent.plans.store,
      permissions: new Permissions(settings),
      background: agent.workplace.background,
      skills: agent.workplace.skills,
      history: new PromptHistory(database, id),
      open: (from, warn) => agent.conversation(from, true, warn),
      systemPromptNames: () => agent.systemPromptNames(),
      chooseSystemPrompt: (prompt) => agent.chooseSystemPrompt(prompt),
      warmUp: settings.get('warmUp'),
    },
  };
}
