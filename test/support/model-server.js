// A scripted model on loopback, speaking Ollama's API, OpenAI's and Anthropic's. The live tests hold it to the real server.
//
// A reply is an object, or a function from the request's body to one:
//   text | chunks, thinking, calls: [{ name, arguments }]     what the model says
//   cutOff, outputTokens, promptTokens, perSecond             how it ends, and its pace
//   status, error, headers                                    an HTTP failure
//   before, after                                             promises to wait for, before the first byte or the end
//   streamError, disconnect                                   a failure after the text
//   deltas                                                    OpenAI only: the raw deltas to send
import { once } from 'node:events';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';

export const MODEL = 'coder:7b';
const WORD_TOKENS = 16;
export const NEVER = new Promise(() => {});
export const call = (name, args) => ({ calls: [{ name, arguments: args }] });

export function promptTokens({ tools, messages }) {
  const texts = messages.map((message) => {
    const calls = message.tool_calls ? JSON.stringify(message.tool_calls.map((one) => one.function)) : '';
    return `${message.role}\n${typeof message.content === 'string' ? message.content : JSON.stringify(message.content)}${calls}\n`;
  });
  return countTokens((tools ? JSON.stringify(tools) : '') + texts.join(''), { disallowedSpecial: new Set() });
}

export class ModelServer {
  /** Every request, then those for a reply, then the warm-ups. */
  requests = [];
  chats = [];
  warmUps = [];
  /** The requests for a one-word answer, and what gives that from the question's text. */
  questions = [];
  answer = () => 'no';
  /** How many replies the client hung up on. */
  abandoned = 0;
  models = { [MODEL]: {} };
  /** What `/api/ps` and `/v1/models` say; null makes the latter a 404. */
  loaded = [];
  cards = [{ id: MODEL }];
  /** A promise that a pull waits for, and a function that every chat request is first handed to. */
  pullGate = undefined;
  relay = undefined;
  /** Requests for vectors; a function whose result they wait for; and groups of words that mean the same. */
  embeds = [];
  embedGate = undefined;
  synonyms = [];
  /** A text with more characters than this is refused. */
  longestEmbedded = Number.POSITIVE_INFINITY;
  /** Judges each request's headers, as a server that wants a key does. */
  accepts = undefined;
  #replies = [];
  #http = http.createServer((request, response) => this.#serve(request, response));

  static async start(port = 0) {
    const server = new ModelServer();
    await once(server.#http.listen(port, '127.0.0.1'), 'listening');
    server.url = `http://127.0.0.1:${server.#http.address().port}`;
    return server;
  }

  play(...replies) {
    this.#replies = replies;
  }

  /** What the model was last told. */
  get lastMessage() {
    return this.chats.at(-1).messages.at(-1);
  }

  close() {
    this.#http.closeAllConnections();
    this.#http.close();
  }

  async #serve(request, response) {
    const body = request.method === 'POST' ? await json(request) : undefined;
    const path = new URL(request.url, this.url).pathname;
    this.requests.push({ url: request.url, headers: request.headers, body, at: performance.now() });
    const send = (value, status = 200, headers = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(value));
    const model = this.models[body?.model];

    if (this.accepts && !(await this.accepts(request.headers))) return send({ error: { message: 'bad key' } }, 401);
    if (path === '/v1/messages') return this.#chat(body, response, send, anthropicStream);
    if (path === '/api/version') return send({ version: '0.24.0' });
    if (path === '/api/ps') return send({ models: this.loaded });
    if (path === '/api/tags') return send({ models: Object.entries(this.models).map(tag) });
    if (path === '/api/pull') return this.#pull(body.model ?? body.name, response);
    if (path === '/api/embed') return this.#embed(body, send);
    if (path.endsWith('/models') && this.cards) return send({ object: 'list', data: this.cards });
    if (path.endsWith('/chat/completions')) {
      const isListed = !this.cards || this.cards.some((card) => card.id === body.model);
      if (!isListed) return send({ error: { message: `model '${body.model}' not found` } }, 404);
      return this.#chat(body, response, send, openAiStream);
    }
    if (path !== '/api/show' && path !== '/api/chat') return response.writeHead(404).end('404 page not found');
    if (!model) return send({ error: `model '${body.model}' not found` }, 404);
    if (path === '/api/show') return send(shown(model));
    if (body.messages.length === 0) return send({ done: true, done_reason: 'load' });
    const refusal = ollamaRefusal(body, model);
    return refusal ? send({ error: refusal }, 400) : this.#chat(body, response, send, ollamaStream);
  }

  async #chat(body, response, send, stream) {
    const next = this.#nextFor(body);
    const reply = (typeof next === 'function' ? next(body) : next) ?? { status: 400, error: 'the script has ended' };
    response.on('close', () => {
      if (!response.writableEnded) this.abandoned++;
    });
    await this.relay?.(body);
    await reply.before;
    const error = stream === ollamaStream ? reply.error : { message: reply.error };
    if (reply.status) return send({ error }, reply.status, reply.headers);

    const out = stream(response, body.model);
    if (reply.thinking) out.thinking(reply.thinking);
    const chunks = reply.chunks ?? (reply.text ? [reply.text] : []);
    const started = performance.now();
    for (const [index, chunk] of chunks.entries()) {
      if (reply.perSecond) await sleep(Math.max(0, started + (index * 1000) / reply.perSecond - performance.now()));
      out.text(chunk);
    }
    for (const delta of reply.deltas ?? []) out.delta(delta);
    if (reply.calls) out.calls(reply.calls, this.chats.length);
    await reply.after;
    const said = (reply.thinking ?? '') + chunks.join('') + (reply.calls ? JSON.stringify(reply.calls) : '');
    const output = reply.outputTokens ?? Math.ceil(said.length / 4) + 1;
    if (reply.streamError) out.error(reply.streamError);
    else if (!reply.disconnect) out.end(reply, reply.promptTokens ?? promptTokens(body), output);
    response.end();
  }

  #nextFor(body) {
    const limit = body.options?.num_predict ?? body.max_tokens;
    if (limit === 1) {
      this.warmUps.push(body);
      return { text: 'Hi', cutOff: true, outputTokens: 1 };
    }
    if (limit === WORD_TOKENS) {
      this.questions.push(body);
      return { text: this.answer(JSON.stringify(body.messages.at(-1).content)) };
    }
    this.chats.push(body);
    return this.#replies.shift();
  }

  /** A text's vector says which groups of synonyms it has a word of. */
  async #embed(body, send) {
    if (!this.models[body.model] && !this.models[body.model.replace(':latest', '')]) {
      return send({ error: `model "${body.model}" not found, try pulling it first` }, 404);
    }
    this.embeds.push(body);
    await this.embedGate?.(body);
    if (body.input.some((text) => text.length > this.longestEmbedded)) {
      return send({ error: 'the input length exceeds the context length' }, 400);
    }
    const vectorOf = (text) => {
      const values = [0.1, ...this.synonyms.map((words) => (words.some((word) => text.includes(word)) ? 1 : -0.1))];
      return values.map((value) => value / Math.hypot(...values));
    };
    return send({ model: body.model, embeddings: body.input.map(vectorOf) });
  }

  async #pull(name, response) {
    const line = (value) => response.write(`${JSON.stringify(value)}\n`);
    line({ status: 'pulling manifest' });
    line({ status: 'pulling a', digest: 'a', total: 3e9, completed: 1e9 });
    line({ status: 'pulling b', digest: 'b', total: 1e9 });
    await this.pullGate;
    this.models[name] = {};
    line({ status: 'success' });
    response.end();
  }
}

function tag([name, { size = 4e9, digest = 'a1', remote_host }]) {
  return { name, model: name, size, digest, remote_host, details: {} };
}

function shown({ capabilities = ['completion', 'tools'], trained = 131_072, remote_host, parameters }) {
  return {
    details: { parameter_size: parameters },
    capabilities,
    remote_host,
    model_info: { 'general.architecture': 'llama', 'llama.context_length': trained },
  };
}

function ollamaRefusal(body, model) {
  const { capabilities } = shown(model);
  const calls = body.messages.flatMap((message) => message.tool_calls ?? []);
  if (calls.some((one) => typeof one.function.arguments === 'string')) {
    return "Value looks like object, but can't find closing '}' symbol";
  }
  if (body.tools && !capabilities.includes('tools')) return `${body.model} does not support tools`;
  if (body.think && !capabilities.includes('thinking')) return `"${body.model}" does not support thinking`;
  const overflows = body.truncate === false && promptTokens(body) > (body.options?.num_ctx ?? 4096);
  return overflows ? 'the input length exceeds the context length' : undefined;
}

function ollamaStream(response, model) {
  response.writeHead(200, { 'content-type': 'application/x-ndjson' });
  const line = (value) => response.write(`${JSON.stringify(value)}\n`);
  const message = (fields, rest) =>
    line({ model, message: { role: 'assistant', content: '', ...fields }, done: false, ...rest });
  return {
    thinking: (thinking) => message({ thinking }),
    text: (content) => message({ content }),
    calls(calls, step) {
      message({
        tool_calls: calls.map((one, index) => ({ id: `call_${step}_${index}`, function: { index, ...one } })),
      });
    },
    error: (error) => line({ error }),
    end({ cutOff }, input, output) {
      const counts = {
        prompt_eval_count: input,
        eval_count: output,
        eval_duration: output > 1 ? output * 25e6 : undefined,
      };
      message({}, { done: true, done_reason: cutOff ? 'length' : 'stop', ...counts });
    },
  };
}

function openAiStream(response, model) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const event = (fields) =>
    response.write(`data: ${JSON.stringify({ object: 'chat.completion.chunk', model, ...fields })}\n\n`);
  const delta = (fields, reason = null) => event({ choices: [{ index: 0, delta: fields, finish_reason: reason }] });
  return {
    delta,
    thinking: (reasoning) => delta({ reasoning }),
    text: (content) => delta({ role: 'assistant', content }),
    calls(calls, step) {
      const written = calls.map(({ name, arguments: args }, index) => ({
        id: `call_${step}_${index}`,
        index,
        type: 'function',
        function: { name, arguments: typeof args === 'string' ? args : JSON.stringify(args) },
      }));
      delta({ tool_calls: written });
    },
    error: (message) => event({ error: { message } }),
    end({ cutOff, calls }, input, output) {
      delta({}, cutOff ? 'length' : calls ? 'tool_calls' : 'stop');
      event({ choices: [], usage: { prompt_tokens: input, completion_tokens: output } });
      response.write('data: [DONE]\n\n');
    },
  };
}

/** Nine tenths of the prompt count as read from the cache. */
function anthropicStream(response, model) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const event = (type, fields) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...fields })}\n\n`);
  let index = -1;
  let open;
  const into = (block, delta) => {
    if (open !== (block.id ?? block.type)) {
      if (open) event('content_block_stop', { index });
      event('content_block_start', { index: ++index, content_block: block });
    }
    open = block.id ?? block.type;
    event('content_block_delta', { index, delta });
  };
  event('message_start', { message: { role: 'assistant', model, content: [], usage: { input_tokens: 1 } } });
  event('ping');
  return {
    thinking(thinking) {
      into({ type: 'thinking', thinking: '' }, { type: 'thinking_delta', thinking });
      into({ type: 'thinking' }, { type: 'signature_delta', signature: 'signed' });
    },
    text: (text) => into({ type: 'text', text: '' }, { type: 'text_delta', text }),
    calls(calls, step) {
      for (const [at, { name, arguments: args }] of calls.entries()) {
        const block = { type: 'tool_use', id: `toolu_${step}_${at}`, name, input: {} };
        for (const partial_json of JSON.stringify(args).match(/.{1,20}/gs))
          into(block, { type: 'input_json_delta', partial_json });
      }
    },
    error: (message) => event('error', { error: { type: 'overloaded_error', message } }),
    end({ cutOff, calls }, input, output) {
      if (open) event('content_block_stop', { index });
      const cached = Math.floor(input * 0.9);
      const usage = { input_tokens: input - cached, cache_read_input_tokens: cached, output_tokens: output };
      event('message_delta', {
        delta: { stop_reason: cutOff ? 'max_tokens' : calls ? 'tool_use' : 'end_turn' },
        usage,
      });
      event('message_stop');
    },
  };
}
