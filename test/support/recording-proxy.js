// Stands between an agent and a real model server, and records each exchange.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { buffer } from 'node:stream/consumers';

/** It listens on `socket` if given, and otherwise on loopback. `headers` are added to every request. */
export async function startRecordingProxy(target, { socket, headers } = {}) {
  const exchanges = [];
  const server = http.createServer(async (request, response) => {
    const raw = await buffer(request).catch(() => undefined);
    if (!raw) return;
    const body = chatIn(raw);
    const exchange = { url: request.url, body, reply: '', startedAt: performance.now() };
    if (body) exchanges.push(exchange);
    const sent = body ? Buffer.from(JSON.stringify(withTemperature(body, request.url))) : raw;
    const { host, 'transfer-encoding': _, ...passed } = request.headers;
    const options = {
      method: request.method,
      headers: { ...passed, ...headers, 'content-length': sent.length, 'accept-encoding': 'identity' },
      agent: false,
    };
    const upstream = (target.startsWith('https:') ? https : http).request(target + request.url, options);
    upstream.on('response', (answer) => relay(answer, response, exchange));
    upstream.on('error', () => response.destroy()).end(sent);
    response.on('close', () => {
      exchange.closedAt = performance.now();
      upstream.destroy();
    });
  });
  await once(socket ? server.listen(socket) : server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: socket ? undefined : `http://127.0.0.1:${server.address().port}`,
    exchanges,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

function chatIn(raw) {
  try {
    const body = JSON.parse(raw);
    return body.messages?.length ? body : undefined;
  } catch {
    return undefined;
  }
}

/** A request that names no temperature gets 0, so that runs can be compared. */
function withTemperature(body, url) {
  if (url.startsWith('/api/chat')) body.options = { ...body.options, temperature: body.options?.temperature ?? 0 };
  else body.temperature ??= 0;
  return body;
}

function relay(answer, response, exchange) {
  exchange.status = answer.statusCode;
  const { connection, ...headers } = answer.headers;
  response.writeHead(answer.statusCode, headers).flushHeaders();
  answer.setEncoding('utf8').on('data', (text) => {
    exchange.firstByteAt ??= performance.now();
    exchange.reply += text;
  });
  answer.on('end', () => {
    exchange.ended = true;
  });
  answer.on('error', () => response.destroy()).pipe(response);
}
