// What a request asks for. Users write in any language, so the model says, in one word.
import { clip, oneLine } from '../../services/text/wording.ts';
import { examplesIn } from '../tries/examples/calls.ts';
import { choose, type Exchange } from './ask.ts';
import type { Run } from './run.ts';

/** The kinds of change. */
export type Aim = 'edit' | 'add' | 'rename' | 'test';

interface Sorting<Word> {
  heading: string;
  question: string;
  words: readonly Word[];
  examples: readonly Exchange[];
}

const MAX_REQUEST = 800;
const QUOTED_LENGTH = 200;

/** A small model needs examples to sort requests. It takes "test" for any request that speaks of tests, hence "cover". */
const KINDS = {
  heading:
    'Say what each message needs: edit (code is fixed, changed or removed), add (a new function), ' +
    'rename (only a name changes), cover (a new test is written), answer (words are enough) or run (a command).',
  question: 'Needs?',
  words: ['edit', 'add', 'rename', 'cover', 'answer', 'run'],
  examples: [
    ['How is the price rounded?', 'answer'],
    ['total([]) crashes. It should give 0.', 'edit'],
    ['Run the linter and push.', 'run'],
    ['Show me how to use load(), and check it for mistakes.', 'answer'],
    ['Die Tests schlagen fehl. Warum? Bitte beheben.', 'edit'],
    ['Could you add a test for parse?', 'cover'],
    ['x is unclear. Call it width.', 'rename'],
    ['Give Cart a clear() method.', 'add'],
  ],
} as const;

/** A second opinion, with fewer choices. */
const NEEDS = {
  heading: 'Say what each message needs: edit (files must change), answer (words are enough) or run (a command).',
  question: 'edit, answer or run?',
  words: ['edit', 'answer', 'run'],
  examples: [
    ['How is the price rounded?', 'answer'],
    ['total([]) crashes. It should give 0.', 'edit'],
    ['Run the linter and push.', 'run'],
    ['Show me how to use load(), and check it for mistakes.', 'answer'],
    ['Die Tests schlagen fehl.', 'edit'],
    ['Could you write a test for parse?', 'edit'],
    ['Review my code.', 'answer'],
  ],
} as const;

const SUBJECTS = {
  heading: 'Say what each message is about: tests (that fail) or feature (how the program behaves).',
  question: 'tests or feature?',
  words: ['tests', 'feature'],
  examples: [
    ['The total is not rounded.', 'feature'],
    ['CI is red, please fix.', 'tests'],
    ['Dates come out wrong in March. Fix it.', 'feature'],
  ],
} as const;

/** Undefined for a request that wants no change. `fork` has no history, which would distract the model. */
export async function aimOf(request: string, fork: Run, signal: AbortSignal): Promise<Aim | undefined> {
  const kind = await sort(request, KINDS, fork, signal);
  // A statement with a call and its result is more often a bug report than a question.
  if (kind === 'answer' && (isPutAsQuestion(request) || examplesIn(request).length === 0)) return undefined;
  const isUnsorted = kind === undefined || kind === 'run' || kind === 'answer';
  const isDoubtful = isUnsorted || isPutAsQuestion(request);
  if (isDoubtful && (await sort(request, NEEDS, fork, signal)) !== 'edit') return undefined;
  if (isUnsorted) return 'edit';
  return kind === 'cover' ? 'test' : kind;
}

/** Undefined when the model does not say. */
export async function speaksOfTests(request: string, fork: Run, signal: AbortSignal): Promise<boolean | undefined> {
  const subject = await sort(request, SUBJECTS, fork, signal);
  return subject && subject === 'tests';
}

/** For a model that has just answered the request. Undefined when it does not say. */
export async function asksForChange(request: string, run: Run, signal: AbortSignal): Promise<boolean | undefined> {
  const question = `Did my request ("${oneLine(request, QUOTED_LENGTH)}") ask you to change or create a file? Answer yes or no.`;
  const answer = await choose(run, question, ['yes', 'no'], signal);
  return answer && answer === 'yes';
}

export function isPutAsQuestion(request: string): boolean {
  return /[?？؟]\s*$/.test(request);
}

/** The start of the first request of a driven turn, which a server can read ahead. */
export function firstExchanges(): Exchange[] {
  return exchangesOf(KINDS);
}

function sort<Word extends string>(request: string, sorting: Sorting<Word>, fork: Run, signal: AbortSignal) {
  return choose(fork, put(clip(request, MAX_REQUEST), sorting), sorting.words, signal, exchangesOf(sorting));
}

function exchangesOf(sorting: Sorting<string>): Exchange[] {
  return sorting.examples.map(([message, word], at) => [
    (at ? '' : `${sorting.heading}\n\n`) + put(message, sorting),
    word,
  ]);
}

function put(message: string, { question }: Sorting<string>): string {
  return `Message: ${message}\n${question}`;
}
