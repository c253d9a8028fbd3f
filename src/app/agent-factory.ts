import type { Policy } from '../agent/approvals/gate.ts';
import { parseRule } from '../agent/approvals/rules.ts';
import { loadProjectInstructions, loadSystemPrompt, systemPrompts } from '../agent/context/system-prompt.ts';
import { Conversation } from '../agent/conversation.ts';
import { EventLog } from '../agent/event-log.ts';
import type { AgentEvent } from '../agent/events.ts';
import type { Workplace } from '../agent/tools/tool.ts';
import { Toolbox } from '../agent/tools/toolbox.ts';
import { Failure } from '../services/errors.ts';
import { ProjectFolder } from '../services/files/project-folder.ts';
import { findShell } from '../services/processes/shell.ts';
import type { Options } from './options.ts';
import { createCheckpoints, createIndex, type OpenProject } from './project.ts';

/** Assembles the agent for a project from its settings and the command line. */
export class AgentFactory {
  readonly toolbox: Toolbox;
  readonly workplace: Workplace;
  readonly policy: Policy;
  private promptName: string;

  constructor(
    private readonly project: OpenProject,
    private readonly options: Options,
  ) {
    const { settings, folders } = project;
    this.workplace = {
      folder: new ProjectFolder(project.path, Object.values(folders)),
      index: createIndex(project, options),
      checkpoints: createCheckpoints(project),
      autoCommit: settings.get('autoCommit'),
      shell: findShell(settings.get('shell')),
      commandTimeoutMs: settings.get('commandTimeout') * 1000,
    };
    this.toolbox = new Toolbox(settings.get('tools'), this.workplace.folder);
    const rules = (texts: string[] = []) => texts.map((text) => parseRule(text, this.toolbox.names));
    const mode = options.permissionMode ?? settings.get('permissionMode');
    this.policy = { mode, allow: rules(options.allow), deny: rules(options.deny) };
    this.promptName = options.systemPrompt ?? settings.get('systemPrompt');
  }

  /** The conversation that `--continue` or `--resume` names. */
  requestedId(): string | undefined {
    const { conversations } = this.project;
    if (this.options.resume !== undefined) return conversations.find(this.options.resume).id;
    if (!this.options.continue) return undefined;
    const [latest] = conversations.list(1);
    if (!latest) throw new Failure('This project has no conversation to continue.');
    return latest.id;
  }

  /** Opens a stored conversation by its id, or starts one with some events. */
  conversation(
    from: string | AgentEvent[] | undefined,
    attended: boolean,
    warn: (message: string) => void,
  ): Conversation {
    const { settings, conversations } = this.project;
    const prefix = {
      system: this.systemPrompt(this.promptName),
      instructions: loadProjectInstructions(this.workplace.folder, warn),
      tools: this.toolbox.offered,
    };
    return new Conversation(new EventLog(conversations, from), this.workplace, this.toolbox, {
      prefix,
      policy: this.policy,
      maxSteps: this.options.maxSteps ?? settings.get('maxSteps'),
      // What the model may not read is not read for it either.
      autoContext: this.policy.deny.some(({ tool }) => tool === 'read_file') ? 0 : settings.get('autoContext'),
      attended,
    });
  }

  systemPromptNames(): string[] {
    return [...systemPrompts(this.project.folders.config).keys()];
  }

  /** Makes a system prompt the one for this project, and gives its text. */
  chooseSystemPrompt(name: string): string {
    const text = this.systemPrompt(name);
    this.promptName = name;
    this.project.settings.set('systemPrompt', name, 'project');
    return text;
  }

  private systemPrompt(name: string): string {
    return loadSystemPrompt(this.project.folders.config, name, this.workplace.shell);
  }
}
