import { afterEach, describe, expect, test, vi } from 'vitest';
import { apiUrl, isOwnNetwork, ollamaUrl } from '../../src/services/http/address.ts';
import { OllamaServer } from '../../src/services/models/ollama.ts';
import { OpenAiServer } from '../../src/services/models/openai.ts';
import { CallAssembler } from '../../src/services/models/openai-calls.ts';
import { bestModel } from '../../src/services/models/ranking.ts';
import { MODEL } from '../support/model-server.js';
import { setUp } from '../support/setup.js';

test.each([
  ['box', 'http://box:11434'],
  ['box:1', 'http://box:1'],
  [':1', 'http://127.0.0.1:1'],
  ['0.0.0.0', 'http://127.0.0.1:11434'],
  ['::1', 'http://[::1]:11434'],
  ['[::]:1', 'http://[::1]:1'],
  ['http://box', 'http://box'],
  ['https://box/ollama/', 'https://box/ollama'],
  [' "box:1/v1" ', 'http://box:1'],
])('OLLAMA_HOST %j is %s', (given, url) => {
  expect(ollamaUrl(given)).toBe(url);
});

test.each([
  ['localhost:8080', 'http://localhost:8080/v1'],
  ['api.example.com/v1/', 'https://api.example.com/v1'],
  ['https://a.example/openai/v1/chat/completions', 'https://a.example/openai/v1'],
])('the endpoint %j is %s', (given, url) => {
  expect(apiUrl(given)).toBe(url);
});

test("only loopback and private addresses are the user's own", () => {
  const own = (host) => isOwnNetwork(`http://${host}`);
  expect(['localhost', '[::1]', '192.168.1.2', '172.20.0.1', 'gpu-box', 'gpu.local'].filter(own)).toHaveLength(6);
  expect(['ollama.com', '10.example.com', '172.32.0.1', 'localhost.example.com'].filter(own)).toEqual([]);
});

test('the best model takes tools, and is never a cloud or embedding model', () => {
  const model = (name, capabilities, bytes, cloud = false) => ({ name, capabilities, bytes, cloud });
  const unfit = [model('big:cloud', ['completion', 'tools'], 9, true), model('nomic', ['embedding'], 9)];
  const fit = [
    model('chat', ['completion'], 8),
    model('small', ['completion', 'tools'], 1),
    model('large', ['completion', 'tools'], 2),
  ];
  expect(bestModel([...unfit, ...fit]).name).toBe('large');
  expect(bestModel(unfit)).toBeUndefined();
});

describe('streamed call fragments', () => {
  const part = (fields, name, args) => ({ ...fields, function: { name, arguments: args } });
  test.each([
    [
      'interleaved by index',
      [part({ index: 0, id: 'x' }, 'ab', '{'), part({ index: 1, id: 'y' }, 'cd', '{}'), part({ index: 0 }, null, '}')],
    ],
    ['without an index', [part({ id: 'x' }, 'ab', '{'), part({}, null, '}'), part({ id: 'y' }, 'cd', '{}')]],
    [
      'all at index 0',
      [part({ index: 0, id: 'x' }, 'ab', '{}'), part({ index: 0, id: 'y' }, 'cd', '{'), part({ index: 0 }, '', '}')],
    ],
    ['with neither id nor index', [part({}, 'ab', '{}'), part({}, 'cd', ''), part({}, null, '{}')]],
    ['with names in pieces', [part({ index: 0 }, 'a'), part({ index: 0 }, 'b', '{}'), part({ index: 1 }, 'cd', {})]],
    [
      'with the id and name repeated',
      [
        part({ index: 0, id: 'x' }, 'ab', '{'),
        part({ index: 0, id: 'x' }, 'ab', '}'),
        part({ index: 1, id: 'y' }, 'cd', '{}'),
      ],
    ],
  ])('%s', (_, fragments) => {
    const assembler = new CallAssembler();
    for (const fragment of fragments) assembler.add(fragment);
    expect(assembler.rest()).toMatchObject([
      { name: 'ab', arguments: '{}' },
      { name: 'cd', arguments: '{}' },
    ]);
  });
});

describe.each([
  ['Ollama', (url) => new OllamaServer(url, '30m')],
  ['an OpenAI-compatible server', (url) => new OpenAiServer(`${url}/v1`)],
])('%s', (_, connect) => {
  afterEach(() => vi.useRealTimers());

  test('may be silent for an hour before it answers', async () => {
    const { server } = await setUp();
    const model = await connect(server.url).open(MODEL, {});
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    server.play(() => ({ text: 'Late.', before: vi.advanceTimersByTimeAsync(3_600_000) }));
    const parts = [];
    const request = { messages: [{ role: 'user', content: 'Hi' }], tools: [] };
    for await (const part of model.server.chat(model, request, new AbortController().signal)) parts.push(part);
    expect(parts).toMatchObject([{ text: 'Late.' }, { type: 'end' }]);
  });
});
