// The model server, as the harness itself asks it.
import { setTimeout as sleep } from 'node:timers/promises';
import { WINDOW } from '../support/real-ollama.js';

export const CHAT_ROUTES = { ollama: '/api/chat', openai: '/v1/chat/completions', anthropic: '/v1/messages' };

/** The key stays outside the confinement: the proxy adds it. */
export function keyHeaders() {
  const key = process.env.OAW_API_KEY;
  return key ? { authorization: `Bearer ${key}`, 'x-api-key': key } : {};
}

/** Loads the model, and fails if it does not answer. */
export async function askForOneToken({ provider, url, model }) {
  const limit = provider === 'ollama' ? { options: { num_predict: 1, num_ctx: WINDOW } } : { max_tokens: 1 };
  const response = await fetch(url + CHAT_ROUTES[provider], {
    method: 'POST',
    headers: { 'content-type': 'application/json', 'anthropic-version': '2023-06-01', ...keyHeaders() },
    body: JSON.stringify({ model, messages: [{ role: 'user', content: 'Hi' }], stream: false, ...limit }),
  }).catch((error) => {
    throw new Error(`${url} does not answer: ${error.cause?.message ?? error.message}`);
  });
  const text = await response.text();
  if (!response.ok) throw new Error(`${url} answered ${response.status}: ${text}`);
}

/** A server goes on reading a prompt after its client has gone, and that time is not the next attempt's. */
export async function waitUntilIdle(server, exchanges) {
  if (exchanges.length && exchanges.every((exchange) => exchange.ended)) return;
  let slots = await slotsOf(server);
  // Only llama-server tells. Elsewhere a request waits its turn, at the price of the cached prompt.
  if (!slots) return askForOneToken(server);
  while (slots?.some((slot) => slot.is_processing)) {
    await sleep(100);
    slots = await slotsOf(server);
  }
}

async function slotsOf({ url }) {
  const response = await fetch(`${url}/slots`, { headers: keyHeaders() }).catch(() => undefined);
  const slots = await response?.json().catch(() => undefined);
  return Array.isArray(slots) ? slots : undefined;
}
