// Reads a response within limits, as a broken server may never stop.
import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { byteSize } from '../text/wording.ts';

const MAX_BODY_BYTES = 64_000_000;
const MAX_MESSAGE_BYTES = 4_000_000;
/** Waking for each token of a long reply takes CPU from the model, so after the first ones they are read in batches. */
const PROMPT_READS = 20;
const CAUGHT_UP_MS = 2;
const GATHER_MS = 90;

export interface Framing {
  /** What ends one message of a stream. */
  separators?: string[];
  maxBytes?: number;
}

export async function* chunksOf(response: IncomingMessage, { separators, maxBytes = MAX_BODY_BYTES }: Framing = {}) {
  let total = 0;
  let unended = 0;
  let waits = 0;
  let askedAt = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    total += chunk.length;
    unended = !separators || separators.some((one) => chunk.includes(one)) ? 0 : unended + chunk.length;
    if (total > maxBytes) throw new Error(`its answer had not ended after ${byteSize(maxBytes)}`);
    if (unended > MAX_MESSAGE_BYTES) throw new Error(`it sent a message of over ${byteSize(MAX_MESSAGE_BYTES)}`);
    const hasWaited = performance.now() - askedAt > CAUGHT_UP_MS;
    yield chunk;
    if (separators && hasWaited && ++waits > PROMPT_READS && !response.complete) await sleep(GATHER_MS);
    askedAt = performance.now();
  }
}

export async function textOf(response: IncomingMessage): Promise<string> {
  const chunks = [];
  for await (const chunk of chunksOf(response)) chunks.push(chunk);
  return new TextDecoder().decode(Buffer.concat(chunks));
}

export async function jsonOf<Body>(response: IncomingMessage): Promise<Body> {
  return JSON.parse(await textOf(response));
}
