import type { IncomingMessage } from 'node:http';
import { Stream } from 'openai/core/streaming';
import { chunksOf } from '../http/body.ts';

/** The JSON of each server-sent event. It throws one that holds an error, and ends quietly on an abort. */
export function eventsOf<Event>(response: IncomingMessage): AsyncIterable<Event> {
  // The reader needs only a body to iterate over. A real Response would load Node's fetch, which takes 15 ms.
  const body = chunksOf(response, { separators: ['\n\n', '\n\r\n', '\r\r'] });
  return Stream.fromSSEResponse<Event>({ body } as unknown as Response, new AbortController());
}
