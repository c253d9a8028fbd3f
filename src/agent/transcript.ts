// The pure reducer from events to what a person reads.
import type { ToolCall } from '../services/models/types.ts';
import type { Diff } from '../services/text/diff.ts';
import type { AgentEvent, Check, NoticeLevel, Reach, Remembered, ReplyEvent, SkillEvent } from './events.ts';

export interface ToolItem {
  kind: 'tool';
  call: ToolCall;
  state: 'pending' | 'ok' | 'failed' | 'denied';
  /** The end of the live output, then the result. */
  output: string;
  file?: string;
  files?: string[];
  diff?: Diff;
  reach?: Reach;
  uncovered?: string;
  note?: string;
  remembered?: Remembered;
}

export type TranscriptItem =
  | { kind: 'user'; text: string; attached: string[]; facts?: string[]; skills?: SkillEvent[] }
  | { kind: 'answer' | 'thinking'; text: string; finished: boolean; reply?: ReplyEvent }
  | ToolItem
  | { kind: 'notice'; level: NoticeLevel; text: string; check?: Check; diff?: Diff };

type UserItem = Extract<TranscriptItem, { kind: 'user' }>;

/** Stands for the tool's name when the user ran a command. */
export const USER_COMMAND = '!';
const LIVE_OUTPUT_CHARACTERS = 4000;
const LABEL_ARGUMENTS = ['command', 'pattern', 'query', 'relation', 'target', 'new_name', 'path', 'destination', 'url'];

/** Applies one event, in place. A changed item is a new object, so that drawings of the others can be kept. */
export function applyEvent(items: TranscriptItem[], event: AgentEvent): void {
  switch (event.type) {
    case 'user':
      push(items, { kind: 'user', text: event.text, attached: event.attached ?? [], facts: event.facts });
      break;
    case 'addition':
      updateMessage(items, ({ attached }) => ({ attached: [...attached, ...event.attached] }));
      break;
    case 'text':
      extend(items, 'answer', event.text);
      break;
    case 'thinking':
      extend(items, 'thinking', event.text);
      break;
    case 'retract': {
      const last = items.at(-1);
      if (last?.kind !== 'answer' || last.finished) break;
      items.pop();
      if (event.as === 'thinking') extend(items, 'thinking', last.text);
      break;
    }
    case 'tool_call':
    case 'invalid_call':
      push(items, { kind: 'tool', call: event, state: 'pending', output: '' });
      break;
    case 'tool_output':
      updateTool(items, event.id, (item) => ({ output: (item.output + event.text).slice(-LIVE_OUTPUT_CHARACTERS) }));
      break;
    case 'tool_result': {
      const { ok, denied, output, file, files, diff, reach, uncovered, note, remembered } = event;
      const failure = denied ? 'denied' : 'failed';
      updateTool(items, event.id, () => ({
        state: ok ? 'ok' : failure,
        output,
        file,
        files,
        diff,
        reach,
        uncovered,
        note,
        remembered,
      }));
      break;
    }
    case 'command': {
      const call = { id: event.id, name: USER_COMMAND, arguments: { command: event.command } };
      push(items, { kind: 'tool', call, state: 'pending', output: '' });
      break;
    }
    case 'command_result':
      updateTool(items, event.id, () => ({ state: event.ok ? 'ok' : 'failed', output: event.output }));
      break;
    case 'skill':
      tagMessage(items, event);
      break;
    case 'notice':
      push(items, { kind: 'notice', level: event.level, text: event.text, check: event.check, diff: event.diff });
      break;
    case 'reply': {
      if (event.aside) break;
      const last = items.at(-1);
      if (last?.kind === 'answer' && !last.finished) items[items.length - 1] = { ...last, reply: event };
      finishLast(items);
      break;
    }
    case 'result':
      finishLast(items);
      break;
    case 'approval':
    case 'correction':
    case 'compaction':
    case 'context':
    case 'phase':
    case 'plan':
    case 'progress':
      break;
  }
}

export function transcriptOf(events: AgentEvent[]): TranscriptItem[] {
  const items: TranscriptItem[] = [];
  for (const event of events) applyEvent(items, event);
  return items;
}

/** A call in a few words, such as `read_file src/cart.ts`. */
export function callLabel(call: Pick<ToolCall, 'name' | 'arguments'>): string {
  const { name, arguments: inner, args } = call.arguments;
  if (call.name === 'use_tool' && typeof name === 'string') {
    return callLabel({ name, arguments: { ...(inner as object) } });
  }
  const values = LABEL_ARGUMENTS.map((key) => call.arguments[key]);
  return [call.name, ...values, ...(Array.isArray(args) ? args : [])]
    .filter((word) => typeof word === 'string')
    .join(' ');
}

/** Such as `debug (keyword "crash"): applied`. */
export function skillTag({ name, why, trigger, state, detail }: Omit<SkillEvent, 'type'>): string {
  const outcome = state === 'kept' ? 'in the history' : state;
  return `${name} (${why}${trigger ? ` "${trigger}"` : ''}): ${outcome}${detail ? `, as ${detail}` : ''}`;
}

function push(items: TranscriptItem[], item: TranscriptItem): void {
  finishLast(items);
  items.push(item);
}

function finishLast(items: TranscriptItem[]): void {
  const last = items.at(-1);
  if (last && 'finished' in last && !last.finished) items[items.length - 1] = { ...last, finished: true };
}

function extend(items: TranscriptItem[], kind: 'answer' | 'thinking', text: string): void {
  const last = items.at(-1);
  if (last?.kind === kind && !last.finished) items[items.length - 1] = { ...last, text: last.text + text };
  else push(items, { kind, text, finished: false });
}

/** A message carries the latest state of each of its skills. */
function tagMessage(items: TranscriptItem[], event: SkillEvent): void {
  updateMessage(items, (item) => {
    const skills = new Map([...(item.skills ?? []), event].map((one) => [one.name, one]));
    return { skills: [...skills.values()] };
  });
}

function updateMessage(items: TranscriptItem[], change: (item: UserItem) => Partial<UserItem>): void {
  const index = items.findLastIndex((item) => item.kind === 'user');
  const item = items[index];
  if (item?.kind === 'user') items[index] = { ...item, ...change(item) };
}

function updateTool(items: TranscriptItem[], id: string, change: (item: ToolItem) => Partial<ToolItem>): void {
  const index = items.findLastIndex((item) => item.kind === 'tool' && item.call.id === id);
  const item = items[index];
  if (item?.kind === 'tool') items[index] = { ...item, ...change(item) };
}
