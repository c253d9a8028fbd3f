// Runs against a real Ollama and model. What a small model says varies, so these check the protocol, not the words.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { RED } from '../support/calculator.js';
import { LIBRARY } from '../support/library.js';
import { MODEL, ModelServer } from '../support/model-server.js';
import { CACHE, startRealOllama, WINDOW } from '../support/real-ollama.js';
import { startRecordingProxy } from '../support/recording-proxy.js';
import { createSandbox, deadAddress, openScreen, setUp } from '../support/setup.js';

const SLOW_MS = 300_000;
const until = (condition) => vi.waitUntil(condition, { timeout: SLOW_MS, interval: 20 });
const STORY = 'Without tools, write a long story about a lighthouse.';

const ollama = await startRealOllama();
afterAll(() => ollama.stop());

async function connect(provider, files = {}) {
  const proxy = await startRecordingProxy(ollama.url);
  onTestFinished(() => proxy.close());
  const box = createSandbox(files, { OAW_PROVIDER: provider, OAW_BASE_URL: proxy.url, OAW_MODEL: ollama.model });
  box.write(path.join(box.data, 'prompts/plain.md'), 'You are a helpful assistant. Answer in words.');
  box.write(
    path.join(box.data, 'settings.json'),
    JSON.stringify({
      autoContext: 0,
      drive: 'never',
      models: { [ollama.model]: { contextWindow: WINDOW, temperature: 0 } },
    }),
  );
  return { proxy, box };
}

describe.each(['ollama', 'openai', 'anthropic'])('through the %s provider', (provider) => {
  test('an interrupt stops a reply in mid-stream, and the conversation goes on', async () => {
    const { box, proxy } = await connect(provider);
    // Offered schemas, the smallest models call a tool whatever they are asked.
    await box.run(['config', 'set', `models.${ollama.model}.toolCalls`, 'prompt']);
    const run = box.start(['-p', STORY, '--system-prompt', 'plain', '--output-format', 'stream-json']);
    // The story may come inside a call, which is held back and not shown.
    await until(
      () => proxy.exchanges[0]?.reply.split(/"content"|"text_delta"/).length > 10 || run.child.exitCode !== null,
    );
    run.child.kill('SIGINT');
    expect((await run.finished).code).toBe(130);

    const next = await box.turn('Stop. What is 2 + 2?', '-c', '--system-prompt', 'plain', '--max-steps', '1');
    expect(next.events.at(-1).usage).toMatchObject({
      steps: 1,
      inputTokens: expect.toSatisfy((tokens) => tokens > 100),
    });
  });

  test('an interrupt before the first byte does not wait for the model', async () => {
    const { proxy, box } = await connect(provider);
    const run = box.start(['-p', `${provider} ${'Read this slowly. '.repeat(100)}`]);
    await until(() => proxy.exchanges.length);
    run.child.kill('SIGINT');
    expect([(await run.finished).code, proxy.exchanges[0].reply]).toEqual([130, '']);
  });

  test('a call makes the round trip', async () => {
    const { proxy, box } = await connect(provider, { 'notes.txt': 'The code word is pelican.\n' });
    const run = await box.turn('Use read_file to read notes.txt', '--max-steps', '2');
    expect(run.of('tool_result')[0]).toMatchObject({ ok: true, output: 'The code word is pelican.' });
    expect(JSON.stringify(proxy.exchanges[1].body.messages.at(-1))).toMatch(/"(tool|tool_result)".*pelican/);
    expect(run.events.at(-1).usage.steps).toBe(2);
  });

  test('a prompt beyond the window is refused, never truncated', async () => {
    const { proxy, box } = await connect(provider);
    const run = await box.run(['-p', 'Summarise', '--context-window', '100000'], {
      input: 'Some more words. '.repeat(12_000),
    });
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('does not fit') });
    expect(proxy.exchanges).toEqual([]);
  });
});

// The smallest models call tools for ever, so the turn is scripted up to the request that holds the answer to the schema.
test.each(['ollama', 'openai'])("the server obeys --json-schema's correction, through %s", async (provider) => {
  const { box, server } = await setUp({}, provider);
  const schema = { type: 'object', properties: { sum: { type: 'integer' } }, required: ['sum'] };
  server.play({ text: 'It is four.' }, { text: '{"sum": 4}' });
  await box.run(['-p', 'What is 2 + 2?', '--json-schema', JSON.stringify(schema), '--context-window', String(WINDOW)]);
  const { url, body } = server.requests.findLast((request) => request.body?.messages);
  const request = { ...body, model: ollama.model, stream: false, stream_options: undefined };
  const reply = await (await fetch(ollama.url + url, { method: 'POST', body: JSON.stringify(request) })).json();
  expect(JSON.parse((reply.message ?? reply.choices[0].message).content)).toMatchObject({ sum: expect.any(Number) });
});

test("an overflow that only the server can see gets oaw's message", async () => {
  const { proxy, box } = await connect('ollama');
  // Each digit is a token to these models, and a run of them far less to the estimate.
  const run = await box.run(['-p', 'Add these'], { input: '1234567890 '.repeat(900) });
  expect(proxy.exchanges[0].reply).toContain('context length');
  expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('does not fit') });
});

test('a real embedding model finds code by its meaning, and leaves the chat model loaded', async () => {
  const files = {
    ...LIBRARY,
    'src/mail.ts': '/** Sends an email to a member. */\nexport function notify() {}\n',
    'src/long.ts': `export const WORDS = [\n${"  'antidisestablishmentarianism', 'x1', 'y2', 'z3',\n".repeat(60)}];\n`,
  };
  const box = createSandbox(files, { OLLAMA_HOST: ollama.url, OLLAMA_EMBEDDING_MODEL: await ollama.embeddingModel() });
  const post = (route, body) => fetch(`${ollama.url}/api/${route}`, { method: 'POST', body: JSON.stringify(body) });
  await (await post('generate', { model: ollama.model })).text();
  expect(await box.json('search', 'financial penalty')).toEqual([]);
  const { chunks, vectors } = await box.json('index');
  expect(vectors).toBe(chunks);
  expect((await box.json('search', 'financial penalty'))[0].symbol).toBe('lateFee');
  expect((await box.json('search', 'deliver correspondence'))[0].symbol).toBe('notify');
  const { models } = await (await fetch(`${ollama.url}/api/ps`)).json();
  expect(models.map(({ name }) => name)).toContain(ollama.model);
});

test('the server tells that its model is small, so a change is driven and its last line is the truth', async () => {
  const { proxy, box } = await connect('ollama', RED);
  await box.run(['config', 'set', 'drive', 'auto']);
  const run = await box.turn('Fix double in calc.js', '--permission-mode', 'acceptEdits', '--allow', 'run_tests');
  expect(proxy.exchanges[0].body.tools).toBeUndefined();
  const passes = spawnSync('npm', ['test'], { cwd: box.project }).status === 0;
  expect(run.events.at(-1).check === 'passed').toBe(passes);
});

test('doctor and models detect the model', async () => {
  const { box } = await connect('ollama');
  expect((await box.run(['doctor'])).code).toBe(0);
  expect(await box.json('models')).toContainEqual(
    expect.objectContaining({
      name: ollama.model,
      capabilities: ['completion', 'tools'],
      trainedWindow: expect.any(Number),
    }),
  );
});

test('the screen warms the cache, so that the first message reads only its own words', async () => {
  await ollama.unload();
  const { proxy, box } = await connect('ollama');
  const screen = await openScreen(box, [], { ready: 'oaw' });
  await until(() => proxy.exchanges[0]?.ended);
  await screen.send('What is 2 + 2?');
  await until(() => proxy.exchanges[1]?.ended);
  const [warm, real] = proxy.exchanges.slice(0, 2).map(({ reply }) => JSON.parse(reply.trim().split('\n').at(-1)));
  expect(real.prompt_eval_duration).toBeLessThan(warm.prompt_eval_duration / 3);
  await screen.see('tok/s');
});

test('the workspace starts an installed Ollama', async () => {
  const url = await deadAddress();
  const box = createSandbox({}, { OLLAMA_HOST: url, HOME: path.join(CACHE, 'home'), OLLAMA_NO_CLOUD: '1' });
  box.write('../bin/ollama', `#!/bin/sh\necho $$ > "${box.path('pid')}"\nexec "${ollama.program}" "$@"\n`);
  fs.chmodSync(box.path('../bin/ollama'), 0o755);
  await box.run(['config', 'set', 'warmUp', 'false']);
  const screen = await openScreen(box, [], { env: { PATH: `${box.path('../bin')}:${process.env.PATH}` } });
  onTestFinished(() => void process.kill(Number(box.read('pid'))));
  await screen.see('▸ Start Ollama');
  await screen.press('\r');
  await screen.see(/:q8_0 {3}ask {3}ready/, SLOW_MS);
});

describe('the scripted server answers as the real one does', () => {
  const hello = [{ role: 'user', content: 'Count to ten.' }];
  const badCall = [
    ...hello,
    { role: 'assistant', content: '', tool_calls: [{ function: { name: 'a', arguments: '{}' } }] },
  ];
  const options = { num_ctx: WINDOW, num_predict: 1 };

  test.each([
    ['a missing model', '/api/chat', { model: 'absent', messages: hello }],
    ['a missing model, to /v1', '/v1/chat/completions', { model: 'absent', messages: hello }],
    ['a missing model, to show', '/api/show', { model: 'absent' }],
    ['a missing model, to embed', '/api/embed', { model: 'absent', input: ['a'] }],
    ['arguments as a string', '/api/chat', { messages: badCall }],
    ['thinking without the capability', '/api/chat', { messages: hello, think: true }],
    [
      'an overflow',
      '/api/chat',
      { messages: [{ role: 'user', content: 'word '.repeat(9000) }], truncate: false, options },
    ],
    ['a reply', '/api/chat', { messages: hello, options }],
    [
      'a reply from /v1',
      '/v1/chat/completions',
      { messages: hello, max_tokens: 1, stream: true, stream_options: { include_usage: true } },
    ],
  ])('to %s', async (_, route, body) => {
    const scripted = await ModelServer.start();
    onTestFinished(() => scripted.close());
    const ask = async (url, model) => {
      const response = await fetch(url + route, { method: 'POST', body: JSON.stringify({ model, ...body }) });
      const lines = (await response.text())
        .replaceAll(model, 'MODEL')
        .match(/\{.*\}/g)
        .map((line) => JSON.parse(line));
      return { status: response.status, lines };
    };
    const [real, fake] = [await ask(ollama.url, ollama.model), await ask(scripted.url, MODEL)];
    // Words and counts differ; every field that the script sends must be there, with the same kind of value.
    const shape = (value) =>
      JSON.parse(JSON.stringify(value), (key, field) => {
        if (key === 'content') return '';
        return /count|tokens|duration/.test(key) && typeof field === 'number' ? 0 : field;
      });
    expect(shape(real)).toMatchObject(shape(fake));
  });

  test('to a reply in the Anthropic protocol', async () => {
    const scripted = await ModelServer.start();
    onTestFinished(() => scripted.close());
    const kinds = async (url, model) => {
      const body = JSON.stringify({ model, messages: hello, max_tokens: 1, stream: true });
      const lines = (await (await fetch(`${url}/v1/messages`, { method: 'POST', body })).text()).match(/\{.*\}/g);
      const events = lines.map((line) => JSON.parse(line)).filter(({ type }) => type !== 'ping');
      return events.map(({ type, delta, usage }) => [
        type,
        delta?.type ?? delta?.stop_reason,
        typeof usage?.output_tokens,
      ]);
    };
    expect(await kinds(ollama.url, ollama.model)).toEqual(await kinds(scripted.url, MODEL));
  });
});
