import type { IncomingMessage } from 'node:http';
import { Stream } from 'openai/core/streaming';

/** The JSON of each server-sent event. It throws one that holds an error, and ends quietly on an abort. */
export function eventsOf<Event>(response: IncomingMessage): AsyncIterable<Event> {
  // The reader needs only a body to iterate over. A real Response would load Node's fetch, which takes 15 ms.
  return Stream.fromSSEResponse<Event>({ body: response } as unknown as Response, new AbortController());
}
