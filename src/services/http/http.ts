// Every request that oaw makes, on node:http. Node's fetch gives up after 300 silent seconds, which a slow model exceeds
// while it reads; it ignores proxies, follows redirects to hosts that the user did not name, and is slow to load.
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { isRecord } from '../records.ts';
import { within } from '../waiting.ts';
import { textOf } from './body.ts';
import { agentThrough, ProxyRefusal, proxyFor } from './proxy.ts';

interface Outgoing {
  method?: string;
  headers?: Record<string, string>;
  body?: Buffer | string;
}

export class HttpError extends Error {
  constructor(
    readonly status: number,
    message: string,
    readonly retryAfterMs?: number,
  ) {
    super(message);
  }
}

/** For lookups, which unlike replies should be quick. */
const LOOKUP_TIMEOUT_MS = 15_000;
const EXPLANATION_MS = 1000;
const KEEP_ALIVE_PROBE_MS = 30_000;

export function lookupSignal(signal?: AbortSignal, timeoutMs = LOOKUP_TIMEOUT_MS): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs).unref();
  return signal ? AbortSignal.any([signal, controller.signal]) : controller.signal;
}

/** Throws `HttpError` unless the status is 2xx. `signal` aborts it at any point. */
export async function request(url: URL, outgoing: Outgoing, signal: AbortSignal): Promise<IncomingMessage> {
  const response = await send(url, outgoing, signal);
  const status = response.statusCode ?? 0;
  if (status === 407) {
    response.resume();
    throw new ProxyRefusal(status, url);
  }
  if (status >= 300) throw new HttpError(status, await explanation(response), retryAfterMs(response));
  return response;
}

/** For libraries that read the status themselves. */
export async function plainFetch(input: string | URL, init: RequestInit = {}): Promise<Response> {
  const outgoing = new Request(input, { ...init, signal: null });
  const body = outgoing.body ? Buffer.from(await outgoing.arrayBuffer()) : undefined;
  const headers = Object.fromEntries(outgoing.headers);
  return toResponse(await send(new URL(input), { method: outgoing.method, headers, body }, init.signal ?? undefined));
}

export function toResponse(message: IncomingMessage): Response {
  const status = message.statusCode ?? 0;
  const headers = Object.entries(message.headers).map(([name, value]) => [name, String(value)]);
  const isEmpty = [204, 205, 304].includes(status);
  if (isEmpty) message.resume();
  return new Response(isEmpty ? null : (Readable.toWeb(message) as ReadableStream), { status, headers });
}

async function send(url: URL, { method, headers, body }: Outgoing, signal?: AbortSignal): Promise<IncomingMessage> {
  const client = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const proxy = proxyFor(url.href);
  const agent = proxy ? await agentThrough(proxy, url) : undefined;
  return new Promise((resolve, reject) => {
    const outgoing = client.request(url, { method, headers, signal, agent }, resolve);
    // Probes notice a peer that has vanished, without putting a limit on its silence.
    outgoing.setSocketKeepAlive(true, KEEP_ALIVE_PROBE_MS);
    // An abort at the very end of a response reaches the socket after Node has taken its own listener away.
    outgoing.on('socket', (socket) => socket.off('error', ignore).on('error', ignore));
    // Only a tunnel has a status.
    outgoing.on(
      'proxyConnect',
      ({ statusCode = 200 }) => statusCode === 200 || reject(new ProxyRefusal(statusCode, url)),
    );
    outgoing.on('error', reject).end(body);
  });
}

function ignore(): void {}

async function explanation(response: IncomingMessage): Promise<string> {
  const body = (await within(EXPLANATION_MS, textOf(response))) ?? '';
  if (!response.complete) response.destroy();
  if (response.headers.location) return `it redirects to ${response.headers.location}`;
  try {
    const parsed = JSON.parse(body);
    const detail = parsed.error ?? parsed.detail ?? parsed;
    return isRecord(detail)
      ? [detail.message ?? detail.error ?? body, detail.code, detail.type].filter(Boolean).join(' · ')
      : String(detail);
  } catch {
    return body.includes('<html') || !body.trim() ? (response.statusMessage ?? '') : body;
  }
}

function retryAfterMs({ headers }: IncomingMessage): number | undefined {
  const after = headers['retry-after'] ?? '';
  const readings = [
    Number(headers['retry-after-ms']),
    after ? Number(after) * 1000 : NaN,
    Date.parse(after) - Date.now(),
  ];
  return readings.find(Number.isFinite);
}
