import type { ConversationSource } from '../screens/workspace/chat/chats.ts';
import { Workspace } from '../screens/workspace/workspace.ts';
import { UsageFailure } from '../services/errors.ts';
import { PromptHistory } from '../services/store/prompt-history.ts';
import { AgentFactory } from './agent-factory.ts';
import type { Options } from './options.ts';
import { createModelChooser, folderFor, openProject } from './project.ts';

/** `oaw [PATH]`: starts the full-screen workspace. */
export async function openWorkspace(target: string | undefined, options: Options): Promise<void> {
  const folder = folderFor(target, options);
  if (!process.stdin.isTTY || !process.stdout.isTTY || process.env.TERM === 'dumb') {
    throw new UsageFailure('The workspace needs a terminal. For scripts, use: oaw --print "your request"');
  }
  const project = openProject(folder);
  const agent = new AgentFactory(project, options);
  const firstId = agent.requestedId();
  const chooser = createModelChooser(project.settings, options);

  const source: ConversationSource = {
    open: (id, warn) => agent.conversation(id, true, warn),
    list: () => project.conversations.list(),
    find: (id) => project.conversations.find(id),
    systemPromptNames: () => agent.systemPromptNames(),
    chooseSystemPrompt: (name) => agent.chooseSystemPrompt(name),
    warmUp: project.settings.get('warmUp'),
  };
  new Workspace(chooser, new PromptHistory(project.database, project.id), source, firstId).start(project.name);
}
