import { describe, expect, test } from 'vitest';
import { call, MODEL, NEVER } from '../support/model-server.js';
import { OAW } from '../support/sandbox.js';
import { Screen } from '../support/screen.js';
import { CART, ROUNDING, SHOP, setUp, until } from '../support/setup.js';

describe.each(['ollama', 'openai'])('with %s', (provider) => {
  test('the agent reads, edits, runs the tests and answers', async () => {
    const { server, box } = await setUp(SHOP, provider);
    server.play(
      { thinking: 'Look first.', text: 'Looking.', ...call('read_file', { path: 'src/cart.js' }) },
      call('edit_file', ROUNDING),
      call('run_command', { command: 'npm test' }),
      { chunks: ['Rounded', ' it.'] },
    );
    const run = await box.turn(
      'Round the total',
      '--permission-mode',
      'acceptEdits',
      '--allow',
      'run_command(npm test)',
    );

    expect(run.code).toBe(0);
    expect(box.read('src/cart.js')).toContain('Math.round');
    expect(run.events[0]).toMatchObject({ type: 'init', model: MODEL, mode: 'acceptEdits', cwd: box.project });
    expect(run.of('thinking')).toEqual([{ type: 'thinking', text: 'Look first.' }]);
    expect(run.of('tool_call')[0]).toEqual({
      type: 'tool_call',
      id: 'call_1_0',
      name: 'read_file',
      arguments: { path: 'src/cart.js' },
    });
    expect(run.of('tool_result').map((result) => result.ok)).toEqual([true, true, true]);
    expect(run.of('context')[0]).toMatchObject({ window: 32_768, facts: 0, skills: [] });
    expect(run.events.at(-1)).toMatchObject({
      type: 'result',
      status: 'done',
      text: 'Rounded it.',
      usage: { steps: 4 },
    });
    expect(server.lastMessage).toMatchObject({
      role: 'tool',
      tool_call_id: 'call_3_0',
      content: expect.stringContaining('1 test passed'),
    });
    for (const [index, { messages, ...rest }] of server.chats.slice(1).entries()) {
      const { messages: earlier, ...earlierRest } = server.chats[index];
      expect([messages.slice(0, earlier.length), rest]).toEqual([earlier, earlierRest]);
    }
  });

  test.each([
    ['before the first byte', { before: NEVER }],
    ['in mid-stream', { text: 'Half', after: NEVER }],
  ])('an interrupt %s ends the request and exits 130', async (_, reply) => {
    const { server, box } = await setUp(SHOP, provider);
    server.play(reply);
    const run = box.start(['-p', 'Hi', '--output-format', 'stream-json']);
    await until(() => (reply.text ? run.of('text').length : server.chats.length));
    run.child.kill('SIGINT');
    expect((await run.finished).code).toBe(130);
    expect(run.events.at(-1)).toMatchObject({ type: 'result', status: 'interrupted' });
    await until(() => server.abandoned === 1);
  });

  test.each([
    [{ text: 'Half', disconnect: true }, 'cut short'],
    [{ text: 'Half', streamError: 'runner died' }, 'runner died'],
  ])('a stream that fails is an error, not an answer', async (reply, message) => {
    const { server, box } = await setUp(SHOP, provider);
    server.play(reply);
    expect(await box.run(['-p', 'Hi'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining(message),
    });
  });
});

test('text output is the answer alone, and json the result alone', async () => {
  const { server, box } = await setUp();
  const replies = [
    { text: 'Looking.', ...call('list_files', {}) },
    { chunks: ['Hmm.', '</think>', 'Three ', 'files.'] },
  ];
  server.play(...replies, ...replies);
  expect(await box.run(['-p', 'Count'])).toMatchObject({ code: 0, stdout: 'Three files.\n', stderr: '▸ list_files\n' });
  const { stdout } = await box.run(['-p', '--output-format', 'json', 'Count']);
  expect(JSON.parse(stdout)).toMatchObject({ type: 'result', status: 'done', text: 'Three files.' });
});

test('on a terminal the answer streams, without its escape sequences', async () => {
  const { server, box } = await setUp();
  server.play({ chunks: ['Sa\x1b', ']0;title\x07fe\x1b[', '2J so far'], after: NEVER });
  const screen = new Screen(box, ['-p', 'Hi']);
  await screen.see('Safe so far');
  expect(screen.output).not.toContain('\x1b');
  await screen.close();
});

test('piped input is added to the prompt, or is the prompt', async () => {
  const { server, box } = await setUp();
  server.play({ text: 'a' }, { text: 'b' });
  await box.run(['-p', 'Explain'], { input: Buffer.from('\ufeffлог @check.js\r\n2\r\n', 'utf16le') });
  expect(server.lastMessage.content).toBe('Explain\n\nлог @check.js\n2');
  await box.run(['-p'], { input: 'Just this' });
  expect(server.lastMessage.content).toBe('Just this');
});

test('an input that a parent program leaves open is not waited on for ever', async () => {
  const { server, box } = await setUp();
  server.play({ text: 'Done.' });
  expect(await box.run(['-p', 'Hi'], { input: null })).toMatchObject({ code: 0, stdout: 'Done.\n' });
});

test('with nobody to ask, a call is denied, the model is told, and stderr names the option', async () => {
  const { server, box } = await setUp();
  server.play(call('edit_file', ROUNDING), call('run_command', { command: 'npm test' }), { text: 'I could not.' });
  const run = await box.turn('Round');
  expect([run.code, run.events.at(-1).status, box.read('src/cart.js')]).toEqual([3, 'denied', CART]);
  expect(server.lastMessage.content).toContain('Denied');
  expect(run.stderr).toContain('--permission-mode acceptEdits');
  expect(run.stderr).toContain('--allow "run_command(npm test)"');
});

test('--max-steps stops the turn', async () => {
  const { server, box } = await setUp();
  server.play(call('grep', { pattern: 'a' }), call('grep', { pattern: 'b' }), { text: 'Never asked for.' });
  const run = await box.turn('Go', '--max-steps', '2');
  expect([run.code, run.events.at(-1).status, server.chats.length]).toEqual([3, 'stopped', 2]);
});

test.each([
  [['-p'], 'needs a prompt'],
  [['-p', 'two', 'words'], 'in quotes'],
  [['--nonesuch'], 'unknown option'],
  [['-p', 'a', '--max-steps', 'many'], 'whole number'],
  [['-p', 'a', '--permission-mode', 'yolo'], 'default, acceptEdits'],
  [['-p', 'a', '--deny', 'run_comand'], 'is not a rule'],
  [['-p', 'a', '--provider', 'openai'], 'needs an address'],
  [['-p', 'a', '-C', 'nowhere'], 'nowhere'],
  [['-p', 'a', '--system-prompt', 'nonesuch'], 'default, explain, review'],
  [[], '--print'],
])('%j is wrong usage', async (args, message) => {
  const { box } = await setUp();
  expect(await box.run(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('--print never loads Ink', async () => {
  const { server, box } = await setUp();
  server.play({ text: 'Hi' });
  // React names its symbols as it loads.
  const spy = `const named = Symbol.for;
    Symbol.for = (name) => (name.startsWith('react.') && require('fs').writeFileSync('loaded', ''), named(name));`;
  box.write('spy.cjs', spy);
  const command = [process.execPath, '--require', './spy.cjs', OAW];
  expect((await box.run(['-p', 'Hi'], { command })).stdout).toBe('Hi\n');
  expect(box.has('loaded')).toBe(false);
  await box.run([], { command });
  expect(box.has('loaded')).toBe(true);
});
