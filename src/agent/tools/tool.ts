import type * as z from 'zod/mini';
import type { Checkpoints, Intent } from '../../services/checkpoints/checkpoints.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import type { Shell } from '../../services/processes/shell.ts';
import type { Diff } from '../../services/text/diff.ts';
import type { History, Seen } from '../context/history.ts';
import type { Share } from '../context/share.ts';
import type { Reach } from '../events.ts';

/** Where tools work. */
export interface Workplace {
  folder: ProjectFolder;
  index: ProjectIndex;
  checkpoints: Checkpoints;
  autoCommit: boolean;
  shell: Shell;
  commandTimeoutMs: number;
}

export interface ToolContext extends Workplace {
  share: Share;
  history: Pick<History, 'knowledgeOf'>;
  signal: AbortSignal;
  onOutput(text: string): void;
}

export interface RunContext extends ToolContext {
  /** Every write of an `edit` tool goes through this, which stores its checkpoint first. */
  change(intents: Intent[], write: () => void): void;
  /** The user has said yes to a push in this call. */
  mayPush?: boolean;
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
  /** The file that would change. */
  file?: string;
  diff?: Diff;
  change?: SourceChange;
  reach?: Reach;
  /** Differs whenever the files that the preview rests on have changed. */
  basis?: string;
}

export interface ToolResult {
  ok: boolean;
  output: string;
  seen?: Seen;
}

export interface Tool<Args = Record<string, unknown>> {
  name: string;
  /** The model reads this in every request. */
  description: string;
  schema: z.ZodMiniType<Args>;
  effect: 'read' | 'edit' | 'execute';
  /** For a tool outside the core: requests that call for it. */
  cue?: RegExp;
  /** The paths and the shell command that a call names, for the gate. */
  reach(args: Args): { paths?: string[]; command?: string };
  /** Both throw a `Failure` whose message is for the model. */
  preview(args: Args, context: ToolContext): Promise<Preview>;
  run(args: Args, context: RunContext): Promise<ToolResult>;
}

/** Checks a tool against its schema's type, which the rest of the agent need not know. */
export function defineTool<Args>(tool: Tool<Args>): Tool {
  return tool as unknown as Tool;
}
