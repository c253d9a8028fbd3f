import { setTimeout as sleep } from 'node:timers/promises';
import { explainFailure, ModelFailure } from './failures.ts';
import type { ChatRequest, Model, ReplyPart } from './types.ts';

const DELAYS_MS = [250, 1000, 3000];
const LONGEST_WAIT_MS = 30_000;
/** A model on a CPU may take half an hour to read a full window. */
const USUAL_PATIENCE_S = 3600;

/**
 * Streams a reply, trying again after a transient fault that came before any of it.
 * Throws a `ModelFailure`, or the signal's reason.
 */
export async function* chatWithRetries(
  model: Model,
  request: ChatRequest,
  signal: AbortSignal,
  onRetry: (failure: ModelFailure, waitMs: number) => void,
): AsyncIterable<ReplyPart> {
  const { patience = USUAL_PATIENCE_S } = model.settings;
  for (let attempt = 0; ; attempt++) {
    // Closes the connection when the reader stops early, which stops the model.
    const finished = new AbortController();
    const silence = setTimeout(() => finished.abort(), patience * 1000).unref();
    let started = false;
    try {
      for await (const part of model.server.chat(model, request, AbortSignal.any([signal, finished.signal]))) {
        started = true;
        silence.refresh();
        yield part;
      }
      return;
    } catch (error) {
      signal.throwIfAborted();
      if (finished.signal.aborted) {
        const advice = `Check the server, or raise models.${model.name}.patience.`;
        throw new ModelFailure('other', `The model has said nothing for ${patience} s. ${advice}`);
      }
      const failure = explainFailure(error, model.server, model.name);
      const delay = DELAYS_MS[attempt];
      if (started || failure.kind !== 'transient' || delay === undefined) throw failure;
      const waitMs = Math.max(0, failure.retryAfterMs ?? delay);
      if (waitMs > LONGEST_WAIT_MS) throw failure;
      onRetry(failure, waitMs);
      await sleep(waitMs, undefined, { signal });
    } finally {
      clearTimeout(silence);
      finished.abort();
    }
  }
}
