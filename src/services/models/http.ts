// A `fetch` for the model clients, on node:http. Node's own gives up after 300 silent seconds, which a slow
// model exceeds while it reads, and it spends 80 ms at start-up compiling its HTTP parser.
import type { IncomingMessage } from 'node:http';
import { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { isRecord } from '../records.ts';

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
const KEEP_ALIVE_PROBE_MS = 30_000;

export function lookupSignal(signal?: AbortSignal, timeoutMs = LOOKUP_TIMEOUT_MS): AbortSignal {
  const controller = new AbortController();
  setTimeout(() => controller.abort(new Error(`no answer in ${timeoutMs / 1000} s`)), timeoutMs).unref();
  return signal ? AbortSignal.any([signal, controller.signal]) : controller.signal;
}

/** A `fetch` that `signal` aborts at any point, and that throws `HttpError` unless the status is 2xx. */
export function fetchUntil(signal: AbortSignal): typeof fetch {
  return async (input, init) => {
    const response = await send(new URL(String(input)), init ?? {}, signal);
    const status = response.statusCode ?? 0;
    if (status >= 300) throw new HttpError(status, await explanation(response), retryAfterMs(response));
    const headers = { 'content-type': response.headers['content-type'] ?? '' };
    return new Response(Readable.toWeb(response) as ReadableStream, { headers });
  };
}

/** Reads a JSON document that the clients have no call for. */
export async function requestJson<Body>(url: URL, init: RequestInit, signal: AbortSignal): Promise<Body> {
  const response = await fetchUntil(signal)(url, init);
  return (await response.json()) as Body;
}

async function send(url: URL, init: RequestInit, signal: AbortSignal): Promise<IncomingMessage> {
  const { request } = await (url.protocol === 'https:' ? import('node:https') : import('node:http'));
  const headers = Object.fromEntries(new Headers(init.headers));
  return new Promise((resolve, reject) => {
    const outgoing = request(url, { method: init.method, headers, signal }, resolve);
    // Probes notice a peer that has vanished, without putting a limit on its silence.
    outgoing.setSocketKeepAlive(true, KEEP_ALIVE_PROBE_MS);
    outgoing.on('error', reject).end(init.body as string | undefined);
  });
}

async function explanation(response: IncomingMessage): Promise<string> {
  const body = await text(response);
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
