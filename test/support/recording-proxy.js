// Stands between an agent and a real Ollama: records each exchange, and gives every agent the same sampling.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

export async function startRecordingProxy(target) {
  const exchanges = [];
  const server = http.createServer(async (request, response) => {
    const raw = await text(request);
    const body = raw ? JSON.parse(raw) : undefined;
    const exchange = { body, reply: '' };
    if (body?.messages?.length) {
      if (request.url.startsWith('/v1')) body.temperature = 0;
      else body.options = { ...body.options, temperature: 0 };
      exchanges.push(exchange);
    }
    const upstream = http.request(target + request.url, { method: request.method }, (answer) => {
      response.writeHead(answer.statusCode, answer.headers);
      answer.on('data', (data) => {
        exchange.firstByteAt ??= performance.now();
        exchange.reply += data;
      });
      answer.on('end', () => {
        exchange.ended = true;
      });
      answer.pipe(response);
    });
    response.on('close', () => upstream.destroy());
    upstream.on('error', () => response.destroy()).end(body && JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { url: `http://127.0.0.1:${server.address().port}`, exchanges, close: () => server.close() };
}
