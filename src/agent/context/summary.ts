import { Failure } from '../../services/errors.ts';
import { chatWithRetries } from '../../services/models/retry.ts';
import type { ChatRequest, Model } from '../../services/models/types.ts';
import { ReplyReader } from '../recovery/reply-reader.ts';
import type { Run } from '../run/run.ts';

const REQUEST =
  'Summarise this conversation so that the work can go on from your summary alone: the goal, decisions, ' +
  'files changed and what is left. Be brief. Call no tool.';

export async function writeSummary(run: Run, signal: AbortSignal): Promise<string> {
  const { text, isCutOff } = await run.ask(REQUEST, signal);
  if (isCutOff) throw new Failure('The summary was too long.');
  if (!text) throw new Failure('The model wrote no summary.');
  return text;
}

/** For a request that belongs to no conversation. It gives the words of one reply, without its thinking. */
export async function askForSummary(model: Model, request: ChatRequest, maxCharacters: number, signal: AbortSignal) {
  const reader = new ReplyReader(
    () => true,
    () => {},
  );
  for await (const part of chatWithRetries(model, request, signal, () => {})) {
    if (part.type === 'text') reader.feed(part.text);
    const endless = reader.text.length > maxCharacters;
    if (endless || (part.type === 'end' && part.cutOff)) throw new Failure('The summary was too long.');
  }
  reader.finish();
  if (!reader.text) throw new Failure('The model wrote no summary.');
  return reader.text;
}
