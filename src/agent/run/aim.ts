// What a request asks for. Users write in any language, so the model says, in one word.
import { clip } from '../../services/text/wording.ts';
import { choose } from './ask.ts';
import type { Run } from './run.ts';

export type Aim = (typeof AIMS)[number];

const AIMS = ['fix', 'add', 'rename', 'test', 'question', 'other'] as const;
const MAX_REQUEST = 1200;

export function isChange(aim: Aim | undefined): aim is Exclude<Aim, 'question' | 'other'> {
  return aim !== undefined && aim !== 'question' && aim !== 'other';
}

/** Undefined when the model does not say. */
export async function aimOf(request: string, asker: Run, signal: AbortSignal): Promise<Aim | undefined> {
  const question = `Request: ${clip(request, MAX_REQUEST)}
Which kind of request is that? Answer with one word: fix, add, test, rename, question or other.`;
  return choose(asker, question, AIMS, signal);
}
