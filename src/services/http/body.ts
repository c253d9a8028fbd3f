// Reads a response within limits, as a broken server may never stop.
import type { IncomingMessage } from 'node:http';
import { byteSize } from '../text/wording.ts';

const MAX_BODY_BYTES = 64_000_000;
const MAX_MESSAGE_BYTES = 4_000_000;

export interface Framing {
  /** What ends one message of a stream. */
  separators?: string[];
  maxBytes?: number;
}

export async function* chunksOf(response: IncomingMessage, { separators, maxBytes = MAX_BODY_BYTES }: Framing = {}) {
  let total = 0;
  let unended = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    total += chunk.length;
    unended = !separators || separators.some((one) => chunk.includes(one)) ? 0 : unended + chunk.length;
    if (total > maxBytes) throw new Error(`its answer had not ended after ${byteSize(maxBytes)}`);
    if (unended > MAX_MESSAGE_BYTES) throw new Error(`it sent a message of over ${byteSize(MAX_MESSAGE_BYTES)}`);
    yield chunk;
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
