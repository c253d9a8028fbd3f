import { lookupSignal } from '../http/http.ts';
import { explainFailure } from './failures.ts';
import { canChat } from './ranking.ts';
import type { ModelServer } from './types.ts';

const PATIENCE_MS = 60_000;

/**
 * Tries a server's credential, and throws when it is refused. Some servers list their models to anyone, and some keys
 * may not list, so a reply of one token decides where there is a model to ask. False when nothing could be tried.
 */
export async function checkCredential(server: ModelServer, name: string | undefined): Promise<boolean> {
  const signal = lookupSignal(undefined, PATIENCE_MS);
  const failureOf = (work: Promise<unknown>) =>
    work.then(
      () => undefined,
      (error) => explainFailure(error, server, name),
    );
  const listing = await failureOf(server.probe(signal));
  if (listing?.kind === 'unreachable' || (listing?.kind === 'bad-key' && !name)) throw listing;
  const asked = name ?? (listing ? undefined : (await server.list(signal)).find(canChat)?.name);
  if (!asked && listing?.kind === 'transient') throw listing;
  if (!asked || (server.provider === 'ollama' && !listing)) return !listing;
  const replying = await failureOf(replyBriefly(server, asked, signal));
  const refusal = [replying, replying && listing].find((failure) => failure?.kind === 'bad-key');
  if (refusal) throw refusal;
  if (listing && replying?.kind === 'transient') throw replying;
  return !replying || !listing;
}

async function replyBriefly(server: ModelServer, name: string, signal: AbortSignal): Promise<void> {
  const model = await server.open(name, {}, signal);
  const request = { messages: [{ role: 'user', content: '.' } as const], tools: [], maxTokens: 1 };
  for await (const _ of server.chat(model, request, signal));
}
