import { join } from 'node:path';
import type { Policy } from '../agent/approvals/gate.ts';
import { formatRule, parseRule, parseTypedRule } from '../agent/approvals/rules.ts';
import { loadProjectInstructions, loadSystemPrompt, systemPrompts } from '../agent/context/system-prompt.ts';
import { Conversation } from '../agent/conversation.ts';
import { EventLog } from '../agent/event-log.ts';
import type { AgentEvent } from '../agent/events.ts';
import { preferencesText } from '../agent/memory/recalled.ts';
import type { Plans } from '../agent/plan/planner.ts';
import { Background } from '../agent/tools/run/background.ts';
import type { Workplace } from '../agent/tools/tool.ts';
import { TOOL_NAMES, Toolbox } from '../agent/tools/toolbox.ts';
import { Failure } from '../services/errors.ts';
import { ProjectFolder } from '../services/files/project-folder.ts';
import type { McpConfig } from '../services/mcp/config.ts';
import { McpServers } from '../services/mcp/servers.ts';
import { ProjectMemory } from '../services/memory/project-memory.ts';
import { TrackRecord } from '../services/models/track-record.ts';
import { findShell } from '../services/processes/shell.ts';
import { type Action, Permissions } from '../services/settings/permissions.ts';
import type { Settings } from '../services/settings/settings.ts';
import { PlanStore } from '../services/store/plans.ts';
import { Tavily } from '../services/web/tavily.ts';
import type { Options } from './options.ts';
import {
  createCheckpoints,
  createIndex,
  createSandbox,
  createSkills,
  createTrust,
  dataFolderOf,
  type OpenProject,
} from './project.ts';

/** Assembles the agent for a project from its settings and the command line. */
export class AgentFactory {
  readonly workplace: Workplace;
  readonly plans: Plans;
  toolbox: Toolbox;
  readonly policy: Policy;
  private promptName?: string;

  constructor(
    readonly project: OpenProject,
    readonly options: Options,
    mcpServers: McpConfig[] = [],
  ) {
    const { settings, folders } = project;
    const index = createIndex(project, options);
    const trust = createTrust(project);
    this.workplace = {
      folder: new ProjectFolder(project.path, Object.values(folders)),
      index,
      memory: new ProjectMemory(project, index),
      skills: createSkills(project, index),
      checkpoints: createCheckpoints(project),
      trust,
      mcp: new McpServers({ root: project.path, cache: folders.cache }, settings, trust, mcpServers),
      background: new Background(),
      ...this.configured(),
    };
    this.toolbox = new Toolbox(settings.get('tools'), this.workplace);
    this.policy = policyOf(settings, options);
    this.plans = { store: new PlanStore(project.database, project.id), folder: dataFolderOf(project) };
    this.promptName = options.systemPrompt;
  }

  /** Takes up changed settings. Conversations that are open keep their prompt and their mode. */
  reconfigure(): void {
    const { settings } = this.project;
    Object.assign(this.workplace, this.configured());
    // One that is not there would keep oaw from starting.
    this.systemPrompt(settings.get('systemPrompt'));
    this.workplace.mcp.reload();
    Object.assign(this.policy, policyOf(settings, this.options));
    this.toolbox = new Toolbox(settings.get('tools'), this.workplace);
  }

  /** Refuses to start where commands are to be confined and cannot be. */
  async checkSandbox(): Promise<void> {
    if (this.policy.mode === 'auto') await this.workplace.sandbox.require();
  }

  /** Ends what would keep a command from exiting. */
  async close(): Promise<void> {
    this.workplace.index.close();
    const { mcp, background, memory } = this.workplace;
    await Promise.all([mcp.close(), background.stopAll(), memory.close()]);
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
    const saved = this.policy.saved();
    this.workplace.mcp.warnings.forEach(warn);
    const prefix = {
      system: this.systemPrompt(this.promptName ?? settings.get('systemPrompt')),
      instructions: loadProjectInstructions(this.workplace.folder, warn),
      preferences: preferencesText(this.workplace.memory),
      tools: this.toolbox.offered,
    };
    return new Conversation(new EventLog(conversations, from), this.workplace, this.toolbox, {
      prefix,
      policy: this.policy,
      plans: this.plans,
      maxSteps: this.options.maxSteps ?? settings.get('maxSteps'),
      // What the model may not read is not read for it either.
      autoContext: [...this.policy.deny, ...saved.deny, ...saved.ask].some(({ tool }) => tool === 'read_file')
        ? 0
        : settings.get('autoContext'),
      skillJudge: settings.get('skillJudge'),
      attended,
    });
  }

  systemPromptNames(): string[] {
    return [...systemPrompts(this.project.folders.config).keys()];
  }

  /** Makes a system prompt the one for this project, and gives its text. */
  chooseSystemPrompt(name: string): string {
    const text = this.systemPrompt(name);
    this.promptName = undefined;
    this.project.settings.set('systemPrompt', name, 'project');
    return text;
  }

  private configured() {
    const { settings, path, folders } = this.project;
    const webKey = process.env.TAVILY_API_KEY?.trim();
    return {
      autoCommit: settings.get('autoCommit'),
      sandbox: createSandbox(path, settings),
      web: settings.get('web.enabled') && webKey ? new Tavily(settings.get('web.baseUrl'), webKey) : undefined,
      shell: findShell(settings.get('shell')),
      commandTimeoutMs: settings.get('commandTimeout') * 1000,
      checks: { tests: settings.get('check.tests'), lint: settings.get('check.lint') },
      drive: {
        when: settings.get('drive'),
        tries: settings.get('tries.max'),
        seconds: settings.get('tries.seconds'),
        record: new TrackRecord(join(folders.cache, 'track-record.json')),
      },
    };
  }

  private systemPrompt(name: string): string {
    return loadSystemPrompt(this.project.folders.config, name, this.workplace.shell);
  }
}

function policyOf(settings: Settings, options: Options): Policy {
  const permissions = new Permissions(settings);
  const parsed = (texts: string[] = []) => texts.map((text) => parseTypedRule(text, TOOL_NAMES));
  return {
    mode: options.permissionMode ?? settings.get('permissionMode'),
    allow: parsed(options.allow),
    deny: parsed(options.deny),
    sandboxesAll: settings.get('sandbox.always'),
    saved() {
      const all = permissions.read((rule) => parseRule(rule, TOOL_NAMES));
      const rules = (wanted: Action) =>
        all
          .filter(({ action }) => action === wanted)
          .map(({ parsed: rule, scope }) => ({ ...rule, isGlobal: scope === 'global' }));
      return { allow: rules('allow'), ask: rules('ask'), deny: rules('deny') };
    },
    save: (rule) => permissions.set(formatRule(rule), 'allow', 'project'),
  };
}
