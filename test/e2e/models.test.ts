import { describe, expect, test } from 'vitest';
import { call, MODEL } from '../support/model-server.js';
import { createSandbox, deadAddress, SHOP, setUp } from '../support/setup.js';

const OK = { text: 'OK' };

describe('Ollama', () => {
  test('requests fix the window, keep the model loaded and forbid truncation', async () => {
    const { server, box } = await setUp();
    server.play(OK);
    await box.turn('Hi');
    expect(server.chats[0]).toMatchObject({
      keep_alive: '30m',
      truncate: false,
      shift: false,
      options: { num_ctx: 32_768 },
    });
    expect(server.warmUps).toEqual([]);
  });

  test('the window is at most the trained length, and is remembered by model', async () => {
    const { server, box } = await setUp();
    server.models['short:1b'] = { trained: 8192 };
    server.play(OK, OK, OK, OK);
    await box.turn('Hi', '-m', MODEL, '--context-window', '4096');
    await box.turn('Hi', '-m', 'short:1b');
    await box.turn('Hi', '-m', MODEL);
    const capped = await box.turn('Hi', '-m', 'short:1b', '--context-window', '9000');
    expect(server.chats.map((chat) => chat.options.num_ctx)).toEqual([4096, 8192, 4096, 8192]);
    expect(capped.stderr).toContain('8,192');
  });

  test('sampling and thinking are set by model', async () => {
    const { server, box } = await setUp();
    server.models['qwen3.5:4b'] = { capabilities: ['completion', 'tools', 'thinking'] };
    const settings = { 'qwen3.5:4b.temperature': '0.3', 'qwen3.5:4b.think': 'off', [`${MODEL}.think`]: 'high' };
    for (const [key, value] of Object.entries(settings)) await box.run(['config', 'set', `models.${key}`, value]);
    await box.run(['config', 'set', 'ollama.keepAlive', '-1']);
    server.play(OK, OK);
    await box.turn('Hi', '-m', 'qwen3.5:4b');
    await box.turn('Hi', '-m', MODEL);
    expect(server.chats[0]).toMatchObject({ think: false, keep_alive: -1, options: { temperature: 0.3 } });
    expect([server.chats[1].think, server.chats[1].options.temperature]).toEqual([undefined, undefined]);
  });

  test('the default is the last model used, but never a cloud model, which is marked', async () => {
    const { server, box } = await setUp();
    server.models = {
      'huge:cloud': { size: 5e9 },
      relay: { size: 5e9, remote_host: 'https://x.example' },
      [MODEL]: {},
      tiny: { size: 1 },
    };
    server.play(OK, OK, OK, OK, OK);
    await box.turn('Hi');
    await box.turn('Hi', '-m', 'tiny');
    expect((await box.turn('Hi', '-m', 'relay')).stderr).toContain('cloud model');
    await box.turn('Hi');
    delete server.models.tiny;
    expect((await box.turn('Hi')).stderr).toContain('tiny is no longer installed');
    expect(server.chats.map((chat) => chat.model)).toEqual([MODEL, 'tiny', 'relay', 'tiny', MODEL]);
  });

  test('a spill off the GPU brings the offer of a smaller window; having no GPU does not', async () => {
    const { server, box } = await setUp();
    server.play(OK, OK);
    server.loaded = [{ name: MODEL, size: 100, size_vram: 70 }];
    expect((await box.turn('Hi')).stderr).toMatch(/30%.*GPU.*--context-window 16384/);
    server.loaded[0].size_vram = 0;
    expect((await box.turn('Hi')).stderr).toBe('');
  });

  test('with no server, --print says what to do, and scripts still get a result', async () => {
    const box = createSandbox({}, { OLLAMA_HOST: await deadAddress() });
    const run = await box.turn('Hi');
    expect(run.code).toBe(1);
    expect(run.stderr).toMatch(/Cannot reach Ollama.*ollama serve.*ollama pull.*--base-url/s);
    expect(run.events.at(-1)).toMatchObject({ type: 'result', status: 'error' });
  });

  test('a missing model names the command that gets it', async () => {
    const { server, box } = await setUp();
    expect(await box.turn('Hi', '-m', 'absent')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('ollama pull absent'),
    });
    server.models = { 'only:cloud': {} };
    expect(await box.turn('Hi')).toMatchObject({ code: 1, stderr: expect.stringContaining('no local chat model') });
  });
});

describe('an OpenAI-compatible endpoint', () => {
  test("keeps its model apart from Ollama's, with or without /models", async () => {
    const { server, box } = await setUp();
    server.cards = null;
    server.play(OK, OK, OK);
    const endpoint = ['--provider', 'openai', '--base-url', `${server.url}/v1`];
    await box.turn('Hi', ...endpoint, '-m', 'my-deployment');
    await box.turn('Hi');
    await box.turn('Hi', ...endpoint);
    expect(server.chats.map((chat) => chat.model)).toEqual(['my-deployment', MODEL, 'my-deployment']);
    expect(await box.json('models', ...endpoint)).toMatchObject([{ name: 'my-deployment', current: true }]);
  });

  test('gets the key that was given for it, and nothing from OPENAI_* variables', async () => {
    const { server, box } = await setUp(SHOP, 'openai');
    server.play(OK, OK);
    const env = { OPENAI_API_KEY: 'foreign', OPENAI_ORG_ID: 'foreign', OPENAI_CUSTOM_HEADERS: 'X-Key: foreign' };
    await box.run(['-p', 'Hi'], { env });
    expect(JSON.stringify(server.requests)).not.toMatch(/foreign|authorization/);
    await box.run(['-p', 'Hi', '--base-url', `${server.url}/openai/deployments/d?api-version=1`], {
      env: { OAW_API_KEY: 'mine' },
    });
    expect(server.requests.at(-1)).toMatchObject({
      url: '/openai/deployments/d/chat/completions?api-version=1',
      headers: { authorization: 'Bearer mine', 'api-key': 'mine' },
    });
  });

  test('may stream calls in fragments without ids, and reasoning under either name', async () => {
    const { server, box } = await setUp(SHOP, 'openai');
    const fragment = (name, args) => ({ tool_calls: [{ function: { name, arguments: args } }] });
    server.play(
      {
        deltas: [{ reasoning_content: 'Hmm.' }, undefined, fragment('grep', '{"pat'), fragment(null, 'tern":"total"}')],
      },
      OK,
    );
    const run = await box.turn('Hi');
    expect(run.of('thinking')[0].text).toBe('Hmm.');
    expect(run.of('tool_call')).toMatchObject([
      { id: expect.stringMatching(/^[a-z\d]{9}$/), arguments: { pattern: 'total' } },
    ]);
  });

  test('never gets invalid JSON back in the history', async () => {
    const { server, box } = await setUp(SHOP, 'openai');
    server.play(call('write_file', '{"path": "a.txt", "content": "hal'), OK);
    await box.turn('Hi', '--permission-mode', 'acceptEdits');
    expect(box.has('a.txt')).toBe(false);
    expect(server.chats[1].messages.at(-2).tool_calls[0].function.arguments).toBe('{}');
    expect(server.lastMessage.content).toContain('cut off');
  });

  test.each([
    ['vLLM', { max_model_len: 6000 }, 6000],
    ["Ollama's /v1", { owned_by: 'library' }, 4096],
  ])('%s is asked for its window, so that it never truncates', async (_, card, window) => {
    const { server, box } = await setUp(SHOP, 'openai');
    server.cards = [{ id: MODEL, ...card }];
    server.loaded = [{ name: MODEL, context_length: 4096 }];
    server.play(OK);
    expect((await box.turn('Hi')).of('context')[0].window).toBe(window);
  });
});

describe('failures', () => {
  test('transient ones are retried', async () => {
    const { server, box } = await setUp();
    server.play(
      { status: 503, error: 'server busy' },
      { status: 429, error: 'slow down', headers: { 'retry-after': '0' } },
      OK,
    );
    expect(await box.run(['-p', 'Hi'])).toMatchObject({ code: 0, stdout: 'OK\n' });
  });

  test.each([
    [
      'ollama',
      { status: 500, error: 'model requires more system memory (9 GiB) than is available' },
      /Out of memory.*smaller/,
    ],
    ['openai', { status: 401, error: 'Incorrect API key' }, /key was refused.*OAW_API_KEY/],
    ['openai', { status: 429, error: 'Too many', headers: { 'retry-after': '3600' } }, /Rate limit.*Wait/],
    ['openai', { status: 404, error: 'DeploymentNotFound' }, /not found.*oaw models/],
  ])('with %s, %j says what to do at once', async (provider, reply, message) => {
    const { server, box } = await setUp(SHOP, provider);
    server.play(reply);
    expect(await box.run(['-p', 'Hi'])).toMatchObject({ code: 1, stderr: expect.stringMatching(message) });
    expect(server.chats).toHaveLength(1);
  });

  test('retries are bounded', async () => {
    const { server, box } = await setUp();
    server.play(...Array(9).fill({ status: 503, error: 'busy', headers: { 'retry-after': '0' } }));
    expect((await box.turn('Hi')).code).toBe(1);
    expect(server.chats).toHaveLength(4);
  });
});

test('oaw models lists capabilities, and oaw doctor checks each part', async () => {
  const { server, box } = await setUp();
  server.models['big:cloud'] = {};
  expect((await box.run(['models'])).stdout).toMatch(
    /^\* coder:7b +4.0 GB, 131,072 tokens, tools\n {2}big:cloud +cloud/,
  );
  expect(await box.run(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/✓ Server +Ollama 0.24.0.*\n✓ Model +coder:7b/),
  });
  const down = await box.run(['doctor', '--base-url', await deadAddress()]);
  expect(down).toMatchObject({ code: 1, stdout: expect.stringMatching(/✗ Server.*ollama serve/) });
});
