// Splits a streamed reply into thinking, prose and calls written as text. Prose is passed on as soon as it
// cannot be the start of markup; from the first call on, the rest waits for the end of the reply.
import type { RawCall } from '../../services/models/types.ts';
import type { Emit } from '../events.ts';
import { CALL_FENCE, type CallFault, type CallGroup, LOOKAHEAD, opensCall, readCallGroup } from './call-group.ts';
import { Cursor } from './cursor.ts';
import { FRAMING, HARMONY_START, MARKER_STARTS } from './dialects.ts';
import { isEverydayWord, isMeant } from './intent.ts';

const THINKING_TAGS: [open: string, close: string][] = [
  ['<think>', '</think>'],
  ['<thinking>', '</thinking>'],
  ['<thought>', '</thought>'],
  ['[THINK]', '[/THINK]'],
  ['<|channel>thought', '<channel|>'],
];
const HARMONY_THINKING = new RegExp(String.raw`${HARMONY_START}<\|channel\|>analysis<\|message\|>`, 'y');
const PLAIN_RUN = /[^<[{`\n]+/y;
const FENCE = /^[ \t]*(`{3,}(?!.*`)|~{3,})/;

export class ReplyReader {
  text = '';
  thinking = '';
  calls: RawCall[] = [];
  fault?: CallFault;

  /** What has arrived and is not yet dealt with. */
  private rest = '';
  private ended = false;
  private awaitingEnd = false;
  /** The tag that will end the thinking now being read. */
  private closer?: string;
  /** The marker of the open code fence, and the backticks of the open code span. */
  private fence?: string;
  private span?: string;
  /** The prose of the current line so far. */
  private line = '';
  /** White space is shown only once more prose follows it. */
  private gap = '';

  constructor(
    private readonly isTool: (name: string) => boolean,
    private readonly emit: Emit,
  ) {}

  /** What has arrived after `text`, and may yet turn out to be markup. */
  get pending(): string {
    return this.closer ? '' : this.gap + this.rest;
  }

  get isHoldingCalls(): boolean {
    return this.awaitingEnd;
  }

  feed(chunk: string): void {
    this.rest += chunk;
    while (!this.awaitingEnd && this.rest && this.step());
  }

  /** Thinking that the server has already told apart. */
  think(text: string): void {
    const shown = this.thinking ? text : text.trimStart();
    this.thinking += shown;
    if (shown) this.emit({ type: 'thinking', text: shown });
  }

  finish(): void {
    this.ended = true;
    this.awaitingEnd = false;
    this.feed('');
  }

  /** Deals with the next piece. False when that needs more text. */
  private step(): boolean {
    if (this.closer) return this.readThinking(this.closer);
    if (!this.text) {
      const start = this.rest.trimStart();
      const tags = THINKING_TAGS.find(([open]) => start.startsWith(open));
      if (tags) return this.startThinking(this.rest.length - start.length + tags[0].length, tags[1]);
      if (!this.ended && THINKING_TAGS.some(([open]) => open.startsWith(start))) return false;
    }
    if (this.rest.startsWith('\n')) return this.endLine();
    const startsLine = !this.line.trim();
    const indent = startsLine ? (/^[ \t]+/.exec(this.rest)?.[0].length ?? 0) : 0;
    if (indent) return this.show(indent);
    if (this.fence || this.line.trimStart().startsWith('>')) return this.show(this.rest.search(/\n|$/));

    PLAIN_RUN.lastIndex = 0;
    const plain = PLAIN_RUN.exec(this.rest)?.[0];
    if (plain) return this.show(plain.length);
    if (this.rest.startsWith('`')) return this.readBackticks(startsLine);
    return this.span ? this.show(1) : this.readMarker(startsLine);
  }

  private startThinking(length: number, closer: string): boolean {
    this.closer = closer;
    this.take(length);
    return true;
  }

  private readThinking(closer: string): boolean {
    const end = this.rest.indexOf(closer);
    if (end < 0) {
      const maybeCloser = this.ended ? 0 : closer.length - 1;
      this.think(this.take(Math.max(0, this.rest.length - maybeCloser)));
      return false;
    }
    this.think(this.take(end));
    this.take(closer.length);
    this.closer = undefined;
    return true;
  }

  private endLine(): boolean {
    const marker = FENCE.exec(this.line)?.[1];
    if (!this.fence) this.fence = marker;
    else if (marker?.startsWith(this.fence) && this.line.trim() === marker) this.fence = undefined;
    this.show(1);
    this.line = '';
    this.span = undefined;
    return true;
  }

  private readBackticks(startsLine: boolean): boolean {
    const run = /^`+/.exec(this.rest)?.[0] ?? '';
    if (run.length === this.rest.length && !this.ended) return false;
    if (startsLine && run.length >= 3) {
      if (!this.rest.includes('\n') && !this.canLookAhead()) return false;
      const mayHoldCall = new Cursor(this.rest).peek(CALL_FENCE) || this.rest.startsWith('```tool_code');
      const read = mayHoldCall ? this.readCalls() : undefined;
      if (read !== undefined) return read;
    }
    if (!this.span) this.span = run;
    else if (this.span === run) this.span = undefined;
    return this.show(run.length);
  }

  /** At a `<`, `[` or `{` outside code. */
  private readMarker(startsLine: boolean): boolean {
    const { rest } = this;
    const mayBeMarker = MARKER_STARTS.some((start) => rest.startsWith(start) || start.startsWith(rest));
    const mayBeData = startsLine || (rest[0] !== '<' && /[:.]\s*$/.test(this.line));
    if (!mayBeMarker && !mayBeData) return this.show(1);

    // Some templates supply the opening tag, so only the closing one appears.
    const [opener = '', closer] = THINKING_TAGS.find(([, close]) => rest.startsWith(close)) ?? [];
    if (closer && (rest.length > closer.length || this.ended)) {
      const isProse = this.isMention(opener, closer) || (this.thinking && this.text);
      return isProse ? this.show(1) : this.retractAsThinking(closer);
    }
    if (!this.canLookAhead()) return false;
    const ahead = new Cursor(rest.slice(0, LOOKAHEAD));
    if (ahead.take(HARMONY_THINKING)) return this.startThinking(ahead.position, '<|end|>');
    const read = this.readCalls();
    if (read !== undefined) return read;
    if (!ahead.take(FRAMING) || (/\S $/.test(this.line) && rest[1] === '/')) return this.show(1);
    this.take(ahead.position);
    return true;
  }

  /** The closing tag stands as a word in a sentence, or in quotes, or ends a pair that began in the middle of its line. */
  private isMention(opener: string, closer: string): boolean {
    const next = this.rest[closer.length] ?? '';
    if ((/\S $/.test(this.line) && /[ .,]/.test(next)) || (/["']/.test(next) && this.line.endsWith(next))) return true;
    const line = this.line.trim() ? this.text.slice(this.text.lastIndexOf('\n') + 1) : '';
    return line.lastIndexOf(opener) > Math.max(0, line.lastIndexOf(closer));
  }

  private retractAsThinking(closer: string): boolean {
    if (this.text) this.emit({ type: 'retract', as: 'thinking' });
    this.thinking += this.text || ' ';
    this.text = '';
    this.line = '';
    this.calls = [];
    this.fault = undefined;
    this.take(closer.length);
    return true;
  }

  /** Undefined when no call is here. */
  private readCalls(): boolean | undefined {
    if (!this.canLookAhead()) return false;
    if (!opensCall(this.rest, 0)) return undefined;
    this.awaitingEnd = !this.ended;
    if (this.awaitingEnd) return false;

    const group = readCallGroup(this.rest, 0);
    if (!group) return undefined;
    // After a broken call there is no telling its arguments from the reply, unless it was all thinking.
    const thinkingEnd = group.fault && !this.thinking ? this.rest.slice(group.end).search(/^<\/think>/m) : -1;
    const end = thinkingEnd >= 0 ? group.end + thinkingEnd : group.fault ? this.rest.length : group.end;
    if (!this.isCall(group, group.fault ? '' : this.rest.slice(end))) return this.showLines(end);
    this.calls.push(...group.calls);
    this.fault = group.fault;
    this.take(end);
    return true;
  }

  private isCall(group: CallGroup, after: string): boolean {
    const named = group.calls.length
      ? group.calls.map((call) => call.name)
      : this.rest.slice(0, LOOKAHEAD).split(/["'([<>\s]/);
    // Unmarked, an unknown name is more likely data, unless the reply is nothing else.
    const isAllThereIs = !this.text && !after.trim() && /"arguments"/.test(this.rest);
    // Such as [list(x) for x in rows].
    const isBrokenList = group.fault && /^\[\w/.test(this.rest);
    const tools = named.filter((name) => this.isTool(name) && !(isBrokenList && isEverydayWord(name)));
    if (!group.marked && tools.length === 0 && !isAllThereIs) return false;
    const isVague = tools.every(isEverydayWord) && !/"arguments"/.test(this.rest);
    return isMeant({ before: this.text, after, marked: group.marked, isVague });
  }

  private canLookAhead(): boolean {
    return this.ended || this.rest.length >= LOOKAHEAD;
  }

  /** Shows an illustration whole, without looking for markup inside it. */
  private showLines(length: number): boolean {
    this.show(length);
    this.line = '.';
    return true;
  }

  private show(length: number): boolean {
    const piece = this.take(length);
    this.line = this.line.length < 200 ? this.line + piece : this.line.slice(0, 100) + (this.line + piece).slice(-50);
    const pending = this.gap + piece;
    const visible = this.text ? pending.trimEnd() : pending.trim();
    this.gap = pending.slice(pending.trimEnd().length);
    this.text += visible;
    if (visible) this.emit({ type: 'text', text: visible });
    return true;
  }

  private take(length: number): string {
    const piece = this.rest.slice(0, length);
    this.rest = this.rest.slice(length);
    return piece;
  }
}
