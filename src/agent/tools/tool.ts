import type * as z from 'zod/mini';
import type { Checkpoints, Intent } from '../../services/checkpoints/checkpoints.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import type { McpServers } from '../../services/mcp/servers.ts';
import type { ProjectMemory } from '../../services/memory/project-memory.ts';
import type { TrackRecord } from '../../services/models/track-record.ts';
import type { Shell } from '../../services/processes/shell.ts';
import type { Sandbox } from '../../services/sandbox/sandbox.ts';
import type { Diff } from '../../services/text/diff.ts';
import type { Trust, Trustable } from '../../services/trust/trust.ts';
import type { Tavily } from '../../services/web/tavily.ts';
import type { History, Seen } from '../context/history.ts';
import type { Share } from '../context/share.ts';
import type { Reach, Remembered } from '../events.ts';
import type { Step } from '../plan/plan.ts';
import type { Skills } from '../skills/skills.ts';
import type { Background } from './run/background.ts';

/** Where tools work. */
export interface Workplace {
  folder: ProjectFolder;
  index: ProjectIndex;
  checkpoints: Checkpoints;
  memory: ProjectMemory;
  skills: Skills;
  mcp: McpServers;
  autoCommit: boolean;
  shell: Shell;
  sandbox: Sandbox;
  trust: Trust;
  background: Background;
  /** Undefined unless it is switched on and has a key. */
  web?: Tavily;
  commandTimeoutMs: number;
  /** The user's own commands for checking a change. */
  checks: { tests?: string; lint?: string };
  /** When oaw drives a change in tries, and for how long. */
  drive: { when: 'auto' | 'always' | 'never'; tries: number; seconds: number; record: TrackRecord };
}

/** Puts a question to the model, outside the history. */
export type Consult = (question: string, signal: AbortSignal) => Promise<string>;

export interface ToolContext extends Workplace {
  share: Share;
  history: Pick<History, 'knowledgeOf'>;
  signal: AbortSignal;
  onOutput(text: string): void;
  consult: Consult;
}

export interface RunContext extends ToolContext {
  /** Every write of an `edit` tool goes through this, which stores its checkpoint first. */
  change(intents: Intent[], write: () => void): void;
  /** Those of the preview, which the gate has judged. */
  files?: string[];
  /** The user has said yes to a push in this call. */
  mayPush?: boolean;
  isSandboxed?: boolean;
  /** The gate let it pass as a call that only reads. */
  isRead?: boolean;
}

/** What a call would touch, for the gate. */
export interface Scope {
  paths?: string[];
  command?: string;
  /** The command stands for a list of arguments, in POSIX quoting. */
  isQuoted?: boolean;
  /** The command that does the same. A rule against that holds for the tool too. */
  standsFor?: string[];
  /** Why it asks, for a call that only reads but sends something away. */
  sends?: string;
  /** It acts only on what oaw itself keeps, such as a fact or a process that the agent started, and so needs no checkpoint. */
  internal?: 'unasked' | 'asked';
}

/** A file's text before a call and after it. One that is deleted or moved away is left empty. */
export interface SourceChange {
  file: string;
  before: string;
  after: string;
}

/** What a call would do, for the user to judge. */
export interface Preview {
  title: string;
  text?: string;
  /** Lines to read before answering. */
  details?: string[];
  /** The file that would change, or the first of several. */
  file?: string;
  /** Every file that would change. The gate judges these too, so `reach` may leave out those that take work to find. */
  files?: string[];
  diff?: Diff;
  change?: SourceChange;
  /** In place of `change`, when there are several files. */
  changes?: SourceChange[];
  reach?: Reach;
  /** What the edit has passed. */
  note?: string;
  /** Differs whenever the files that the preview rests on have changed. */
  basis?: string;
}

export interface ToolResult {
  ok: boolean;
  output: string;
  seen?: Seen;
  /** A plan, whose submission ends the turn. */
  steps?: Step[];
  remembered?: Remembered;
  /** Where a file that was moved had been. */
  from?: string;
}

export interface Tool<Args = Record<string, unknown>> {
  name: string;
  /** The model reads this in every request. */
  description: string;
  schema: z.ZodMiniType<Args>;
  effect: 'read' | 'edit' | 'execute';
  /** The tool whose rules hold for this one too. */
  ruledAs?: string;
  /** For a tool outside the core: requests that call for it. */
  cue?: RegExp;
  /** The default is that it is. */
  isAvailable?(workplace: Workplace): boolean;
  reach(args: Args, workplace: Workplace): Scope;
  /** For a tool whose effect depends on the call. */
  onlyReads?(args: Args, workplace: Workplace): Promise<boolean>;
  /** What in the repository decides the code that it runs. */
  reliesOn?(workplace: Workplace): Promise<Trustable[]>;
  /** Both throw a `Failure` whose message is for the model. */
  preview(args: Args, context: ToolContext): Promise<Preview>;
  run(args: Args, context: RunContext): Promise<ToolResult>;
}

/** Checks a tool against its schema's type, which the rest of the agent need not know. */
export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool as unknown as Tool;
}
