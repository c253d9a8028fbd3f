import { version } from '../../../package.json';
import type { Conversation } from '../../agent/conversation.ts';
import type { Emit, ResultEvent } from '../../agent/events.ts';
import { usable } from '../../agent/skills/skill.ts';
import { modelWarnings, setupSteps, spillAdvice } from '../../services/models/advice.ts';
import type { AgentFactory } from '../agent-factory.ts';
import type { Options } from '../options.ts';
import { createModelChooser, type OpenProject } from '../project.ts';
import { printJson } from '../stdio.ts';

export interface Run {
  project: OpenProject;
  agent: AgentFactory;
  options: Options;
  printer: Emit;
  signal: AbortSignal;
}

/** Connects a conversation that has nobody to ask, and has it do some work. Every event but the results is printed. */
export async function unattended<Result extends ResultEvent | undefined>(
  { project, agent, options, printer, signal }: Run,
  id: string | undefined,
  work: (conversation: Conversation) => Promise<Result>,
): Promise<Result> {
  await agent.checkSandbox();
  const warnings: string[] = [];
  const conversation = agent.conversation(id, false, (text) => warnings.push(text));
  const chooser = createModelChooser(project.settings, options);
  const model = await chooser.open(signal).catch(async (error) => {
    if (error instanceof Error)
      error.message = [error.message, ...setupSteps(error, await chooser.server())].join('\n  ');
    throw error;
  });
  signal.throwIfAborted();
  conversation.setModel(model);

  if (options.outputFormat === 'stream-json') {
    const { cloud, name } = model;
    const facts = { version, conversation: conversation.id, model: name, cloud, mode: conversation.mode };
    const commands = usable(agent.workplace.skills.library.load().skills).map((skill) => skill.name);
    printJson({ type: 'init', ...facts, cwd: project.path, tools: agent.toolbox.names, commands });
  }
  const warn = (text: string) => printer({ type: 'notice', level: 'warning', text });
  for (const text of [...warnings, ...modelWarnings(model, chooser.expectedName)]) warn(text);

  signal.addEventListener('abort', () => conversation.interrupt());
  process.on('exit', () => conversation.close());
  // The result is held back so that it stays the last event.
  conversation.subscribe((event) => event.type !== 'result' && printer(event));
  const result = await work(conversation).finally(() => agent.close());
  if (result?.usage.steps && !signal.aborted) {
    chooser.rememberUse(model, warn);
    const spill = await spillAdvice(model);
    if (spill) warn(`${spill.text}: --context-window ${spill.window}`);
  }
  return result;
}
