import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { chunksOf } from '../http/body.ts';

const SEPARATORS = ['\n\n', '\n\r\n', '\r\r'];

/** The JSON of each server-sent event; one that holds an error is thrown. OpenAI's own reader takes a third more CPU. */
export async function* eventsOf<Event>(response: IncomingMessage): AsyncIterable<Event> {
  const arrived: string[] = [];
  const parser = createParser({ onEvent: ({ data }) => data.startsWith('[DONE]') || arrived.push(data) });
  const decoder = new TextDecoder();
  for await (const chunk of chunksOf(response, { separators: SEPARATORS })) {
    parser.feed(decoder.decode(chunk, { stream: true }));
    for (const data of arrived.splice(0)) yield parsed(data);
  }
  // Some servers leave the last event unended.
  parser.feed('\n\n');
  for (const data of arrived.filter((one) => one.endsWith('}'))) yield parsed(data);
}

function parsed(data: string) {
  const event = JSON.parse(data);
  if (event.error) throw new Error(event.error.message ?? JSON.stringify(event.error));
  return event;
}
