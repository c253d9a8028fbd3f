// Side requests. Each extends the prompt that the server has cached, counts in usage, and leaves the history as it was.
import { chatWithRetries } from '../../services/models/retry.ts';
import type { Model } from '../../services/models/types.ts';
import type { ContextWindow } from '../context/context-window.ts';
import type { Entry } from '../context/history.ts';
import type { Emit, ReplyEvent } from '../events.ts';
import { RepetitionWatch } from '../recovery/repetition.ts';
import { ReplyReader } from '../recovery/reply-reader.ts';
import { ReplyMeter } from './reply-meter.ts';

/** A question and its answer. */
export type Exchange = readonly [question: string, answer: string];

export interface AskOptions {
  /** What goes before the question, as if it had been said. */
  earlier?: Exchange[];
  /** For the answer. A model that thinks gets more. */
  maxTokens?: number;
  temperature?: number;
  /** Says from the text so far that the rest is not needed. */
  isEnough?(text: string): boolean;
  as?: ReplyEvent['aside'];
}

export interface Said {
  /** Without thinking, or any call. */
  text: string;
  isCutOff: boolean;
}

const THINKING_TOKENS = 2000;
const WORD_TOKENS = 16;

/** The models that think even when told not to. */
const thinkers = new WeakSet<Model>();

export async function ask(
  window: ContextWindow,
  question: string,
  emit: Emit,
  signal: AbortSignal,
  options: AskOptions,
): Promise<Said> {
  const { model } = window;
  const maxTokens = options.maxTokens && options.maxTokens + (thinkers.has(model) ? THINKING_TOKENS : 0);
  const entries = withQuestion(window, question, options.earlier ?? []);
  const reader = new ReplyReader(
    () => true,
    () => {},
  );
  const meter = new ReplyMeter(window, entries);
  const repetition = new RepetitionWatch();
  let isCutOff = false;
  const request = { ...window.request(entries), maxTokens };
  for await (const part of chatWithRetries(sampled(model, options), request, signal, () => {})) {
    meter.add(part);
    if (part.type === 'thinking') reader.think(part.text);
    if (part.type === 'text') reader.feed(part.text);
    if (part.type === 'end') isCutOff = part.cutOff;
    if (!('text' in part)) continue;
    isCutOff = repetition.isStuckAfter(part.text) || meter.isLongerThan(maxTokens ?? model.window / 2);
    if (isCutOff || (reader.text && options.isEnough?.(reader.text + reader.pending))) break;
  }
  reader.finish();
  emit({ ...meter.event(), sealed: undefined, aside: options.as ?? 'question' });

  const thoughtItAway = isCutOff && maxTokens && reader.thinking && !thinkers.has(model);
  if (!thoughtItAway) return { text: reader.text, isCutOff };
  thinkers.add(model);
  return ask(window, question, emit, signal, options);
}

/** The first of some words that the model answers with. Undefined when it gives none, or its server fails. */
export async function choose<Word extends string>(
  asker: { ask(question: string, signal: AbortSignal, options: AskOptions): Promise<Said> },
  question: string,
  words: readonly Word[],
  signal: AbortSignal,
  earlier?: Exchange[],
): Promise<Word | undefined> {
  const wordIn = (text: string) =>
    text
      .toLowerCase()
      .split(/[\s"'`*:,!()]+|\.(?!\S)/)
      .find((word): word is Word => words.includes(word as Word));
  // A word is whole once something follows it.
  const isEnough = (text: string) => wordIn(text.replace(/[\w-]*$/, '')) !== undefined;
  try {
    const { text } = await asker.ask(question, signal, { maxTokens: WORD_TOKENS, temperature: 0, isEnough, earlier });
    return wordIn(text);
  } catch {
    // The turn's own next request will say what is wrong.
    signal.throwIfAborted();
    return undefined;
  }
}

/** A tool's question stands where the tool's result will, so that the cache serves the next request too. */
function withQuestion({ history }: ContextWindow, question: string, earlier: Exchange[]): Entry[] {
  const results = history.unansweredCalls().map(({ id, name }, at): Entry => {
    return { role: 'tool', content: at ? 'Not run yet.' : question, callId: id, name };
  });
  if (results.length) return [...history.entries, ...results];
  return [...history.entries, ...entriesOf(earlier), { role: 'user', content: question }];
}

export function entriesOf(exchanges: Exchange[]): Entry[] {
  return exchanges.flatMap(([question, answer]): Entry[] => [
    { role: 'user', content: question },
    { role: 'assistant', content: answer, calls: [] },
  ]);
}

function sampled(model: Model, { temperature, maxTokens }: AskOptions): Model {
  const settings = { ...model.settings };
  // Some paid models refuse a temperature.
  if (temperature !== undefined && !model.cloud) settings.temperature = temperature;
  // A fixed seed would give every try the same answer.
  if (temperature) settings.seed = undefined;
  if (maxTokens && model.canThink) settings.think = 'off';
  return { ...model, settings };
}
