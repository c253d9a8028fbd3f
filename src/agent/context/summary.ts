import { Failure } from '../../services/errors.ts';
import { chatWithRetries } from '../../services/models/retry.ts';
import type { ChatRequest, Model } from '../../services/models/types.ts';
import { ReplyReader } from '../recovery/reply-reader.ts';
import type { ContextWindow } from './context-window.ts';
import type { Entry } from './history.ts';

const REQUEST =
  'Summarise this conversation so that the work can go on from your summary alone: the goal, decisions, ' +
  'files changed and what is left. Be brief. Call no tool.';

/** Has the model summarise the history. The request extends the usual prompt, so the server's cache serves it. */
export function writeSummary(window: ContextWindow, signal: AbortSignal): Promise<string> {
  const request = window.request([...window.history.entries, { role: 'user', content: REQUEST }]);
  return askForSummary(window.model, request, window.room * 2, signal);
}

/** A tool's question. It stands where the tool's result will, so the server's cache serves this request and the next. */
export function consult(window: ContextWindow, question: string, signal: AbortSignal): Promise<string> {
  const { history } = window;
  const results = history.unansweredCalls().map(({ id, name }, at): Entry => {
    return { role: 'tool', content: at ? 'Not run yet.' : question, callId: id, name };
  });
  return askForSummary(window.model, window.request([...history.entries, ...results]), window.room * 2, signal);
}

/** The words of one reply, without its thinking. */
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
