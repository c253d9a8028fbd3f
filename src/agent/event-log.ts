import { messageOf } from '../services/errors.ts';
import { randomId } from '../services/ids.ts';
import type { ConversationStore } from '../services/store/conversations.ts';
import { parseStored } from '../services/store/stored-json.ts';
import type { Tally } from '../services/store/usage.ts';
import { oneLine } from '../services/text/wording.ts';
import { type AgentEvent, isLasting } from './events.ts';

const SAVE_DELAY_MS = 250;
/** Half a reply is worth less than what a tool has done. */
const DELTA_DELAY_MS = 1000;
const TITLE_LENGTH = 60;

/** A conversation's lasting events, saved in batches as they happen. */
export class EventLog {
  id: string;
  readonly events: AgentEvent[];
  /** Told when saving fails or moves to a copy. */
  onTrouble: (message: string) => void = () => {};
  private saved: number;
  /** The events that are in the figures of use. Those of a copy are there from the original. */
  private counted: number;
  private readonly timers = new Map<number, NodeJS.Timeout>();
  private stopped = false;
  private failing = false;

  /** `from` is a stored conversation's id, or the events that a new one starts with. A new one is stored once it has a message. */
  constructor(
    private readonly store: ConversationStore,
    from: string | AgentEvent[] = [],
  ) {
    const isStored = typeof from === 'string';
    this.id = isStored ? from : randomId(10);
    this.events = isStored ? store.events(from).map((json) => parseStored(json)) : [...from];
    this.saved = isStored ? this.events.length : 0;
    this.counted = this.events.length;
  }

  add(event: AgentEvent): void {
    if (!isLasting(event)) return;
    const last = this.events.length > this.saved ? this.events.at(-1) : undefined;
    if ((event.type === 'text' || event.type === 'thinking') && last?.type === event.type) {
      this.events[this.events.length - 1] = { type: event.type, text: last.text + event.text };
    } else {
      this.events.push(event);
    }
    const delay = event.type === 'text' || event.type === 'thinking' ? DELTA_DELAY_MS : SAVE_DELAY_MS;
    if (!this.timers.has(delay)) this.timers.set(delay, setTimeout(() => this.save(), delay).unref());
  }

  /** For a conversation that is being deleted, which a late event must not bring back. */
  stopSaving(): void {
    this.stopped = true;
  }

  /** Never throws: what could not be saved is tried again with the next batch. */
  save(): void {
    for (const timer of this.timers.values()) clearTimeout(timer);
    this.timers.clear();
    const first = this.events.find((event) => event.type === 'user' || event.type === 'command');
    if (!first || this.stopped || this.saved === this.events.length) return;
    try {
      if (!this.write(oneLine(first.type === 'user' ? first.text : `!${first.command}`, TITLE_LENGTH)))
        this.continueInCopy();
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.onTrouble(`This conversation is not being saved: ${messageOf(error)}.`);
      this.failing = true;
    }
  }

  private write(title: string): boolean {
    const batch = this.events.slice(this.saved).map((event) => JSON.stringify(event));
    const written = this.store.append(this.id, title, this.saved, batch, tallyOf(this.events.slice(this.counted)));
    if (!written) return false;
    this.saved = this.events.length;
    this.counted = this.events.length;
    return true;
  }

  /** Interleaving two processes' events would garble both histories. */
  private continueInCopy(): void {
    this.id = randomId(10);
    this.saved = 0;
    this.save();
    this.onTrouble(`Another oaw changed this conversation, so it goes on in a copy: ${this.id}.`);
  }
}

function tallyOf(events: AgentEvent[]): Tally {
  const turns = events.flatMap((event) => (event.type === 'result' ? event.usage : []));
  return {
    turns: turns.length,
    inputTokens: turns.reduce((sum, usage) => sum + usage.inputTokens, 0),
    outputTokens: turns.reduce((sum, usage) => sum + usage.outputTokens, 0),
    skills: events.filter((event) => event.type === 'skill'),
  };
}
