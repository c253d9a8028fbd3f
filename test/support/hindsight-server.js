// A stand-in for Hindsight that can be slow or lose its answers. The live tests hold it to the real one.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';

export class HindsightServer {
  /** By bank, then by document. */
  banks = {};
  requests = [];
  /** How often it has really stored something. */
  stored = 0;
  /** `down` refuses requests, `silent` never answers, and `lossy` does the work and then hangs up. */
  state = 'up';
  #operations = new Set();
  #http = http.createServer((request, response) => this.#serve(request, response));

  static async start() {
    const server = new HindsightServer();
    await once(server.#http.listen(0, '127.0.0.1'), 'listening');
    server.url = `http://127.0.0.1:${server.#http.address().port}`;
    return server;
  }

  texts(bank = Object.keys(this.banks)[0]) {
    return Object.values(this.banks[bank] ?? {});
  }

  close() {
    this.#http.closeAllConnections();
    this.#http.close();
  }

  async #serve(request, response) {
    const body = JSON.parse((await text(request)) || '{}');
    this.requests.push({ method: request.method, url: request.url, headers: request.headers, body });
    if (this.state === 'silent') return;
    const [, bank, route = '', id] = /^\/v1\/default\/banks\/([^/]+)\/?(memories\/recall|\w+)?\/?(.*)/.exec(
      request.url,
    );
    const answer = this.state === 'down' ? undefined : this.#answer(`${request.method} ${route}`, bank, id, body);
    if (this.state !== 'up') return response.destroy();
    response.writeHead(answer ? 200 : 404, { 'content-type': 'application/json' });
    response.end(JSON.stringify(answer ?? { detail: 'Not found' }));
  }

  #answer(call, bank, id, { items, operation_id }) {
    const documents = this.banks[bank] ?? {};
    switch (call) {
      case 'POST memories':
        for (const { document_id, content } of this.#operations.has(operation_id) ? [] : items) {
          this.banks[bank] = { ...documents, [document_id]: content };
          this.stored++;
        }
        this.#operations.add(operation_id);
        return { success: true, items_count: items.length, operation_id };
      case 'POST memories/recall':
        return { results: Object.entries(documents).map(([document_id, text]) => ({ text, document_id })) };
      case 'POST reflect':
        return { text: 'The team likes small steps.' };
      case 'GET operations':
        return { status: this.#operations.has(id) ? 'completed' : 'not_found' };
      case 'DELETE documents':
        return id in documents ? { success: delete documents[id] } : undefined;
      default:
        return { success: delete this.banks[bank] };
    }
  }
}
