import type { IncomingMessage } from 'node:http';
import { createParser } from 'eventsource-parser';
import { codeOf } from '../errors.ts';
import { chunksOf } from '../http/body.ts';

const SEPARATORS = ['\n\n', '\n\r\n', '\r\r'];
/** A connection that ends in order can be used again. Some servers keep it open after their last event. */
const LINGER_MS = 200;

/** The JSON of each server-sent event; one that holds an error is thrown. OpenAI's own reader takes a third more CPU. */
export async function* eventsOf<Event>(response: IncomingMessage): AsyncIterable<Event> {
  const arrived: string[] = [];
  let closing: NodeJS.Timeout | undefined;
  const parser = createParser({
    onEvent({ event, data }) {
      const isDone = data.startsWith('[DONE]');
      if (!isDone) arrived.push(data);
      if (isDone || event === 'message_stop') closing ??= setTimeout(() => response.destroy(), LINGER_MS).unref();
    },
  });
  const decoder = new TextDecoder();
  try {
    for await (const chunk of chunksOf(response, { separators: SEPARATORS })) {
      parser.feed(decoder.decode(chunk, { stream: true }));
      for (const data of arrived.splice(0)) yield parsed(data);
    }
  } catch (error) {
    if (!closing || codeOf(error) === undefined) throw error;
  } finally {
    clearTimeout(closing);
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
