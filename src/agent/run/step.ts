// One model call: makes room, streams the reply, and says what came of it.
import { Failure } from '../../services/errors.ts';
import { ModelFailure } from '../../services/models/failures.ts';
import { chatWithRetries } from '../../services/models/retry.ts';
import type { RawCall } from '../../services/models/types.ts';
import { count, grouped } from '../../services/text/wording.ts';
import { compact } from '../context/compaction.ts';
import type { ContextWindow } from '../context/context-window.ts';
import type { Entry } from '../context/history.ts';
import type { Emit, Phase } from '../events.ts';
import type { Fault } from '../recovery/faults.ts';
import { isUnfinished } from '../recovery/intent.ts';
import { RepetitionWatch } from '../recovery/repetition.ts';
import { ReplyReader } from '../recovery/reply-reader.ts';
import { callsBeforeRunaway, WrittenCallWatch } from '../recovery/runaway.ts';
import { MarkerFilter } from '../skills/marker.ts';
import { type Ending, ReplyMeter } from './reply-meter.ts';
import type { Run } from './run.ts';

export interface Reply {
  text: string;
  calls: RawCall[];
  fault?: Fault;
  /** The white space around the text, by which a reply that was cut off joins the next. */
  margins?: { before: string; after: string };
}

/** Fewer output tokens than this cannot have been a call. */
const SHORTEST_CALL_TOKENS = 8;
const CALL_MARKUP = /<tool_call>|<function=|"arguments"\s*:|\[TOOL_CALLS\]|to=functions\./;

export async function runStep(run: Run, signal: AbortSignal, format?: object): Promise<Reply> {
  const { window, emit } = run;
  if (window.size() > window.limit) replaceHistory(window, compact(window), emit);
  let overflowed = false;
  for (;;) {
    if (window.size() >= window.model.window) throw tooLarge(window, window.size());
    emit(contextEvent(window));
    try {
      return await streamReply(run, signal, format);
    } catch (error) {
      if (!(error instanceof ModelFailure)) throw error;
      if (error.kind === 'bad-call')
        return { text: '', calls: [], fault: { kind: 'malformed', detail: error.message } };
      if (error.kind === 'repetition') return withdrawRepetition(emit);
      if (error.kind === 'no-tools' && window.describeToolsInPrompt()) continue;
      if (error.kind === 'bad-image') throw withdrawImages(error, window, emit);
      if (error.kind !== 'overflow') throw error;

      // The server knows better than the estimate: the room is well under what the history takes now.
      const room = Math.min(window.room, window.meter.messages(window.history.entries)) * 0.75;
      if (overflowed || !replaceHistory(window, compact(window, room), emit)) {
        throw tooLarge(window, undefined, error.message);
      }
      overflowed = true;
    }
  }
}

export function contextEvent(window: ContextWindow) {
  const { model, facts, history } = window;
  return { type: 'context', used: window.size(), window: model.window, facts, skills: history.skills.inUse } as const;
}

/** False, with nothing changed, when the new entries would save no room. */
export function replaceHistory(window: ContextWindow, entries: Entry[], emit: Emit): boolean {
  const [before, after] = [window.size(), window.size(entries)];
  if (after >= before) return false;
  emit({ type: 'compaction', entries });
  const text = `Compacted the history: the prompt went from ${grouped(before)} to ${grouped(after)} tokens.`;
  emit({ type: 'notice', level: 'info', text });
  return true;
}

export function tooLarge(window: ContextWindow, size?: number, serverSaid?: string): Failure {
  const measure = size ? ` (about ${grouped(size)} tokens)` : '';
  const instructions = new Map(window.breakdown()).get('AGENTS.md') ?? 0;
  const share = instructions > window.model.window / 4 ? ` AGENTS.md alone takes ${grouped(instructions)}.` : '';
  return new Failure(
    `The prompt${measure} does not fit the context window of ${grouped(window.model.window)} tokens` +
      `${serverSaid ? `: ${serverSaid}` : ''}.${share} Send less, or use a larger window (--context-window, or /window).`,
  );
}

async function streamReply({ window, toolbox, emit }: Run, signal: AbortSignal, format?: object): Promise<Reply> {
  const { model } = window;
  const sent = [...window.history.entries];
  const repetition = new RepetitionWatch();
  const nativeCalls: RawCall[] = [];
  let phase: Phase = 'reading';
  let stuck = false;
  const markers = new MarkerFilter(window.history.skills.given);
  const show = (text: string) => text && emit({ type: 'text', text });
  const isTool = (name: string) => toolbox.isTool(name);
  const reader = new ReplyReader(isTool, (event) => {
    if (event.type === 'text' || event.type === 'thinking') {
      const next = event.type === 'text' ? 'writing' : 'thinking';
      if (next !== phase) emit({ type: 'phase', phase: next });
      phase = next;
      stuck ||= repetition.isStuckAfter(event.text);
    }
    if (event.type === 'retract') markers.reset();
    if (event.type === 'text') show(markers.feed(event.text));
    else emit(event);
  });
  const onRetry = (failure: ModelFailure, waitMs: number) =>
    emit({ type: 'notice', level: 'warning', text: `${failure.message} Retrying in ${waitMs / 1000} s.` });

  emit({ type: 'phase', phase });
  const meter = new ReplyMeter(window, sent);
  const writtenCalls = new WrittenCallWatch(isTool);
  let written = '';
  for await (const part of chatWithRetries(model, { ...window.request(), format }, signal, onRetry)) {
    meter.add(part);
    if (part.type === 'call') nativeCalls.push(part.call);
    if (part.type === 'thinking') reader.think(part.text);
    if (part.type === 'text') {
      reader.feed(part.text);
      written += part.text;
    }
    if (stuck) return withdrawRepetition(emit);
    if (part.type === 'call' && callsBeforeRunaway(nativeCalls)) break;
    if (reader.isHoldingCalls && writtenCalls.hasRunAway(written)) break;
    if (meter.isLongerThan(model.window)) break;
  }
  reader.finish();
  show(markers.finish());

  const ending = meter.ending ?? { type: 'end', cutOff: true, tokens: {} };
  if (ending.tokens.input) window.correct(sent, ending.tokens.input);
  emit(meter.event());
  window.history.skills.claim(markers.applied);
  const text = markers.strip(reader.text).trim();
  const firstCalls = callsBeforeRunaway(nativeCalls.length ? nativeCalls : reader.calls);
  if (firstCalls) {
    emit({
      type: 'notice',
      level: 'info',
      text: `The reply ran on; ended it after ${count(firstCalls.length, 'call')}.`,
    });
    return { text, calls: firstCalls };
  }
  const lastCall = nativeCalls.at(-1);
  // Some servers close the open string of a call that was cut off, so that it looks whole.
  if (lastCall && ending.cutOff && toolbox.resolve(lastCall).tool?.effect !== 'read') {
    return { text, calls: nativeCalls.slice(0, -1), fault: { kind: 'cut-off' } };
  }
  if (lastCall) return { text, calls: nativeCalls };
  return {
    text,
    calls: reader.calls,
    fault: reader.fault ?? faultOf(text, reader, ending),
    margins: marginsOf(written),
  };
}

function marginsOf(text: string): Reply['margins'] {
  return { before: text.slice(0, text.length - text.trimStart().length), after: text.slice(text.trimEnd().length) };
}

/** Left in the history, an image that the server refuses would fail every later turn. */
function withdrawImages(failure: ModelFailure, { history }: ContextWindow, emit: Emit): Failure {
  if (!history.entries.some((entry) => entry.role === 'user' && entry.images)) return failure;
  emit({ type: 'compaction', entries: history.entries.map((entry) => ({ ...entry, images: undefined })) });
  return new Failure(`${failure.message} The images have been taken out of the conversation.`);
}

function withdrawRepetition(emit: Emit): Reply {
  // Left in the history, the repeats would invite more.
  emit({ type: 'retract', as: 'nothing' });
  return { text: '', calls: [], fault: { kind: 'repetition' } };
}

function faultOf(text: string, { thinking, calls }: ReplyReader, { cutOff, tokens }: Ending): Fault | undefined {
  if (calls.length) return undefined;
  if (text && cutOff) return { kind: 'answer-cut-off' };
  if (text) return isUnfinished(text) ? { kind: 'unfinished' } : undefined;
  if (cutOff) return { kind: thinking.trim() ? 'thought-too-long' : 'cut-off' };
  if (CALL_MARKUP.test(thinking)) return { kind: 'call-in-thinking' };
  return { kind: !thinking.trim() && (tokens.output ?? 0) >= SHORTEST_CALL_TOKENS ? 'vanished' : 'empty' };
}
