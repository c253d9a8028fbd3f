import type { Message, ToolCall } from '../../services/models/types.ts';
import type { AgentEvent } from '../events.ts';
import { SkillTracker } from '../skills/tracker.ts';

/** Lines of a file, in one state, that the model has had before it. */
export interface Seen {
  file: string;
  hash: string;
  first: number;
  last: number;
  /** The model wrote all of it, so none of the user's work is in it. */
  authored?: boolean;
}

export type Entry = Message & {
  /** For the user's own messages: their words, without what oaw added. */
  typed?: string;
  /** For the summary that stands in for older entries. */
  digest?: Digest;
  failed?: boolean;
  seen?: Seen[];
};

export interface Digest {
  /** Written by the model, on `/compact`. */
  summary?: string;
  changed: string[];
  lines: string[];
}

export type Knowledge = 'whole' | 'part' | 'stale' | 'none';

/** What the model is sent, built from events. Only a compaction changes an entry that has been sent. */
export class History {
  entries: Entry[] = [];
  readonly skills = new SkillTracker();

  apply(event: AgentEvent): void {
    this.skills.apply(event);
    switch (event.type) {
      case 'user': {
        const sent = event.sent ?? event.text;
        const content = event.added ? `${event.added}\n\n${sent}` : sent;
        this.entries.push({ role: 'user', content, images: event.images, typed: event.text, seen: event.seen });
        break;
      }
      case 'addition': {
        const message = this.entries.pop();
        if (message) this.entries.push({ ...message, content: `${event.added}\n\n${message.content}` });
        break;
      }
      case 'command_result':
        this.entries.push({ role: 'user', content: `I ran \`${event.command}\`:\n${event.output}` });
        break;
      case 'correction':
        this.entries.push({ role: 'user', content: event.text });
        break;
      case 'text':
        this.updateReply((reply) => ({ content: reply.content + event.text }));
        break;
      case 'thinking':
        this.updateReply((reply) => ({ thinking: (reply.thinking ?? '') + event.text }));
        break;
      case 'reply':
        if (event.sealed && !event.aside) this.updateReply(() => ({ sealed: event.sealed }));
        break;
      case 'retract':
        this.updateReply((reply) => ({ content: '', thinking: event.as === 'thinking' ? reply.content : undefined }));
        break;
      case 'tool_call':
      case 'invalid_call': {
        const call = { id: event.id, name: event.name, arguments: event.arguments };
        this.updateReply((reply) => ({ calls: [...reply.calls, call] }));
        break;
      }
      case 'tool_result': {
        const name = this.findCall(event.id)?.name ?? '';
        const seen = event.seen && [event.seen];
        this.entries.push({ role: 'tool', content: event.output, callId: event.id, name, failed: !event.ok, seen });
        break;
      }
      case 'compaction':
        this.entries = [...event.entries];
        break;
      default:
    }
  }

  findCall(id: string): ToolCall | undefined {
    return this.entries.flatMap(callsOf).findLast((call) => call.id === id);
  }

  /** Calls of the latest reply that have no result yet. */
  unansweredCalls(): ToolCall[] {
    const index = this.entries.findLastIndex((entry) => entry.role === 'assistant');
    const results = this.entries.slice(index + 1).filter((entry) => entry.role === 'tool');
    const reply = this.entries[index];
    return reply ? callsOf(reply).filter((call) => !results.some((result) => result.callId === call.id)) : [];
  }

  /** How much of a file, as it is now, the model can still see. */
  knowledgeOf(file: string, hash: string, lineCount: number, asOf: 'now' | 'its reply' = 'now'): Knowledge {
    // What a reply has asked to read, it has not seen yet.
    const reply = asOf === 'now' ? Infinity : this.entries.findLastIndex((entry) => entry.role === 'assistant');
    const isAhead = (entry: Entry, index: number) =>
      index > reply && entry.role === 'tool' && entry.name === 'read_file';
    const shown = this.entries.filter((entry, index) => !isAhead(entry, index));
    const sightings = shown.flatMap((entry) => entry.seen ?? []).filter((seen) => seen.file === file);
    const current = sightings.filter((seen) => seen.hash === hash).sort((a, b) => a.first - b.first);
    if (current.length === 0) return sightings.length ? 'stale' : 'none';
    const reached = current.reduce((line, seen) => (seen.first <= line + 1 ? Math.max(line, seen.last) : line), 0);
    return reached >= lineCount ? 'whole' : 'part';
  }

  private updateReply(change: (reply: Reply) => Partial<Reply>): void {
    const last = this.entries.at(-1);
    const reply: Reply = last?.role === 'assistant' ? last : { role: 'assistant', content: '', calls: [] };
    if (reply === last) this.entries.pop();
    this.entries.push({ ...reply, ...change(reply) });
  }
}

type Reply = Extract<Entry, { role: 'assistant' }>;

export function callsOf(entry: Entry): ToolCall[] {
  return entry.role === 'assistant' ? entry.calls : [];
}
