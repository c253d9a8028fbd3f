// What a conversation emits. Every front end consumes these, and the lasting ones are its stored form.
import type { Image, SealedThinking, TokenCounts, ToolCall } from '../services/models/types.ts';
import type { SkillUse } from '../services/store/usage.ts';
import type { Diff } from '../services/text/diff.ts';
import type { Entry, Seen } from './context/history.ts';
import type { Plan, Step } from './plan/plan.ts';
import type { SourceChange } from './tools/tool.ts';

export type Status = 'done' | 'denied' | 'stopped' | 'interrupted' | 'error';
export type Phase = 'idle' | 'reading' | 'thinking' | 'writing' | 'running' | 'asking' | 'compacting';
/** `always` lasts for the conversation, and `project` is saved. */
export type Answer = 'yes' | 'always' | 'project' | 'no';
/** What the project's checks said of a turn's changes. */
export type Check = 'passed' | 'failed' | 'none';
export type NoticeLevel = 'info' | 'warning' | 'error';

export interface UserEvent {
  type: 'user';
  text: string;
  /** What oaw put before the user's words. */
  added?: string;
  /** The files among that. */
  attached?: string[];
  images?: Image[];
  seen?: Seen[];
  /** The id that this turn's checkpoints carry. */
  turn?: string;
  /** The checkpoints that the model knows to be undone. */
  undone?: string[];
  /** The plan of which it carries out a step. */
  plan?: string;
  /** It was sent in plan mode. */
  isPlanning?: boolean;
  /** The facts among what was added. */
  facts?: string[];
  /** What the model gets in place of `text`, which starts with a skill's name. */
  sent?: string;
  /** The scores behind the choice of skills. */
  routing?: Score[];
}

export interface Score {
  name: string;
  /** The words of a trigger that the request has. */
  trigger?: string;
  nearness: number;
  by: 'examples' | 'terms' | 'embedding';
  verdict: 'keyword' | 'meaning' | 'judged' | 'doubtful' | 'no';
}

export type SkillEvent = { type: 'skill'; detail?: string } & SkillUse;

/** A fact or preference that a call has stored. */
export interface Remembered {
  id: number;
  text: string;
}

/** What an edit means for the rest of the code. */
export interface Reach {
  /** The definitions that it changes. */
  changes?: string;
  /** Such as "2 callers, 1 test". */
  reaches: string;
  details: string[];
}

export interface ApprovalEvent {
  type: 'approval';
  id: string;
  token: string;
  /** Such as "Edit src/cart.ts". */
  title: string;
  /** The file that would change, or the first of `files`. */
  file?: string;
  files?: string[];
  /** The diff or the exact command. */
  preview: string;
  format: 'diff' | 'text';
  /** The file's whole text, before and after. */
  change?: SourceChange;
  /** In place of `change`, when there are several files. */
  changes?: SourceChange[];
  /** Lines to read before answering, such as the commits of a push. */
  details?: string[];
  reach?: Reach;
  /** What the edit has passed. */
  note?: string;
  /** Why it asks, where that is not plain. */
  reason?: string;
  /** What answering "always" would cover; absent when that is not on offer. */
  always?: string;
}

export interface ToolResultEvent {
  type: 'tool_result';
  id: string;
  ok: boolean;
  output: string;
  denied?: boolean;
  /** The file that changed, and where it was if it has moved. */
  file?: string;
  from?: string;
  /** Every file that changed, of which `file` is the first. Older conversations have only `file`. */
  files?: string[];
  diff?: Diff;
  reach?: Reach;
  /** What the edit had passed before it was made. */
  note?: string;
  /** The command line that ran. */
  command?: string;
  /** Its id. */
  checkpoint?: string;
  /** A line on what the checkpoint could not cover. */
  uncovered?: string;
  /** A plan that was submitted. */
  steps?: Step[];
  remembered?: Remembered;
  seen?: Seen;
}

/** One model call has ended. */
export interface ReplyEvent {
  type: 'reply';
  model: string;
  tokens: Required<TokenCounts>;
  tokensPerSecond?: number;
  durationMs: number;
  /** In dollars, where the model has a price. */
  cost?: number;
  sealed?: SealedThinking;
  /** It is no part of the history: the answer to a side question, or a step of a fork. */
  aside?: 'question' | 'step';
}

export interface Usage {
  inputTokens: number;
  outputTokens: number;
  steps: number;
}

export interface ResultEvent {
  type: 'result';
  status: Status;
  /** The answer; or, after an error, what went wrong. */
  text: string;
  /** The answer, when it had a schema to fit. */
  json?: unknown;
  conversation: string;
  usage: Usage;
  durationMs: number;
  /** Those that the turn has changed. */
  files: string[];
  check: Check;
}

export type AgentEvent =
  | UserEvent
  /** More for the newest message, which has not been sent yet. */
  | { type: 'addition'; added: string; attached: string[] }
  | { type: 'text' | 'thinking'; text: string }
  /** The text of this reply so far turned out to be thinking, or is withdrawn. */
  | { type: 'retract'; as: 'thinking' | 'nothing' }
  | ReplyEvent
  | SkillEvent
  | ({ type: 'tool_call' | 'invalid_call' } & ToolCall)
  | ApprovalEvent
  | { type: 'tool_output'; id: string; text: string }
  | ToolResultEvent
  /** A command that the user ran themselves. The model hears of it with their next message. */
  | { type: 'command'; id: string; command: string }
  | { type: 'command_result'; id: string; command: string; ok: boolean; output: string }
  /** A message from oaw to the model about a faulty reply. */
  | { type: 'correction'; text: string }
  /** The history from here on. */
  | { type: 'compaction'; entries: Entry[] }
  | { type: 'context'; used: number; window: number; facts: number; skills: string[] }
  | { type: 'plan'; plan: Plan }
  | { type: 'phase'; phase: Phase }
  /** What oaw is doing by itself, such as "try 3 · 1 test still fails". */
  | { type: 'progress'; text: string }
  /** With `check`, it is the line that ends a turn which changed something. */
  | { type: 'notice'; level: NoticeLevel; text: string; check?: Check; diff?: Diff }
  | ResultEvent;

export type Emit = (event: AgentEvent) => void;

const PASSING = new Set<AgentEvent['type']>(['approval', 'tool_output', 'context', 'phase', 'plan', 'progress']);

/** False for events that mean nothing once the moment has passed. */
export function isLasting(event: AgentEvent): boolean {
  return !PASSING.has(event.type);
}
