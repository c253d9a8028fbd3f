import { expect, onTestFinished, test } from 'vitest';
import { call, NEVER } from '../support/model-server.js';
import { OAW } from '../support/sandbox.js';
import { CART, ROUNDING, SHOP, setUp, until } from '../support/setup.js';

const OK = { text: 'Done.' };

async function driven(...args) {
  const { box, server } = await setUp();
  const run = box.start(['--input-format', 'stream-json', ...args], { input: null });
  onTestFinished(async () => {
    run.child.kill();
    await run.finished;
  });
  const send = (command) =>
    run.child.stdin.write(`${typeof command === 'string' ? command : JSON.stringify(command)}\r\n`);
  const nth = (type, count = 1) => until(() => run.of(type)[count - 1]);
  return { box, server, run, send, nth };
}

test('turns, approvals by token, modes and models, in one process', async () => {
  const { box, server, run, send, nth } = await driven('-p', '--output-format', 'stream-json');
  server.models.other = {};
  server.play(call('edit_file', ROUNDING), OK, call('write_file', { path: 'a.txt', content: 'a' }), OK);
  send({ type: 'send', text: 'Round it' });
  const { token, preview } = await nth('approval');
  expect(preview).toContain('+  return Math.round');
  send({ type: 'answer', token: 'wrong', answer: 'yes' });
  expect((await nth('notice')).text).toBe('Line 2: No question has that token.');
  expect(box.read('src/cart.js')).toBe(CART);
  send({ type: 'answer', token, answer: 'yes' });
  send({ type: 'set_mode', mode: 'acceptEdits' });
  send({ type: 'set_model', model: 'other' });
  send({ type: 'send', text: 'Write it' });
  run.child.stdin.end();
  expect((await run.finished).code).toBe(0);
  expect(run.events[0].type).toBe('init');
  expect(run.of('result').map(({ status }) => status)).toEqual(['done', 'done']);
  expect(run.of('done').at(-1)).toMatchObject({ command: 'set_model', model: 'other', mode: 'acceptEdits' });
  expect([server.chats.at(-1).model, box.read('a.txt')]).toEqual(['other', 'a']);
});

test('a bad line gets an error, and the process goes on', async () => {
  const { server, run, send, nth } = await driven();
  server.play(OK);
  const lines = ['{oops', '[1]', { type: 'toString' }, { type: 'send' }, { type: 'set_mode', mode: 'wild' }];
  for (const line of [...lines, 'x'.repeat(11e6), '', { type: 'set_model', model: 'none' }]) send(line);
  send({ type: 'send', text: 'Hello' });
  expect((await nth('result')).status).toBe('done');
  const errors = run.of('notice').filter(({ level }) => level === 'error');
  expect(errors.map(({ line }) => line)).toEqual([1, 2, 3, 4, 5, 6, 8]);
  expect(errors[4].text).toContain('acceptEdits');
  expect(errors[5].text).toContain('10 MB');
});

test('an interrupt ends the turn and those that wait, and the end of the input says no', async () => {
  const { box, server, run, send, nth } = await driven();
  server.play({ text: 'Well', after: NEVER }, call('edit_file', ROUNDING), OK);
  send({ type: 'send', text: 'One' });
  send({ type: 'send', text: 'Two' });
  send({ type: 'run', command: 'touch ran' });
  await nth('text');
  send({ type: 'interrupt' });
  send({ type: 'send', text: 'Three' });
  run.child.stdin.end();
  expect((await run.finished).code).toBe(3);
  expect(run.of('result').map(({ status }) => status)).toEqual(['interrupted', 'interrupted', 'denied']);
  expect([box.read('src/cart.js'), box.has('ran')]).toEqual([CART, false]);
});

test('a key that is entered after a refusal is used for the next message', async () => {
  const { box, server, send, nth } = await driven();
  await nth('init');
  server.accepts = ({ authorization }) => authorization === 'Bearer sk-late-key';
  server.play(OK);
  send({ type: 'send', text: 'One' });
  expect((await nth('result')).status).toBe('error');
  await box.run(['auth'], { input: 'sk-late-key' });
  send({ type: 'send', text: 'Two' });
  expect((await nth('result', 2)).status).toBe('done');
});

test('it runs commands, starts, resumes and rewinds conversations, and carries out a plan', async () => {
  const { box, server, run, send, nth } = await driven();
  const plan = call('submit_plan', { steps: [{ title: 'Round', files: ['src/cart.js'] }] });
  server.play(OK, OK, { text: 'A summary.' }, plan, call('edit_file', ROUNDING), OK);
  for (const text of ['One', 'Two']) send({ type: 'send', text });
  const { conversation } = await nth('result');
  send({ type: 'run', command: 'echo mine' });
  send({ type: 'compact' });
  send({ type: 'set_prompt', name: 'explain' });
  send({ type: 'rewind', message: 1 });
  send({ type: 'resume', conversation });
  send({ type: 'new' });
  await nth('init', 4);
  expect(run.of('command_result')[0].output).toBe('mine');
  const asked = run.of('init').map(({ transcript }) => transcript.filter(({ kind }) => kind === 'user').length);
  expect(asked).toEqual([0, 1, 2, 0]);
  send({ type: 'set_mode', mode: 'plan' });
  send({ type: 'send', text: 'Plan it' });
  await nth('result', 3);
  send({ type: 'approve_plan', id: run.of('plan').at(-1).plan.id });
  send({ type: 'answer', token: (await nth('approval')).token, answer: 'yes' });
  await until(() => run.of('done').at(-1).command === 'approve_plan');
  expect(box.read('src/cart.js')).toContain('Math.round');
});

test("the docs' client works", async () => {
  const { box, server } = await setUp();
  box.script('../bin/oaw', `exec ${process.execPath} ${OAW} "$@"`);
  server.play(call('edit_file', ROUNDING), { text: 'Rounded.' });
  const command = [process.execPath, `${process.cwd()}/examples/client.js`];
  const { stdout } = await box.run(['Round it'], {
    command,
    input: 'y\n',
    env: { PATH: `${box.root}/bin:${box.env.PATH}` },
  });
  expect(stdout).toMatch(/Edit src\/cart\.js.*Apply\? \[y\/n\] Rounded\./s);
  expect(box.read('src/cart.js')).toContain('Math.round');
});

const SCHEMA = { type: 'object', properties: { files: { type: 'integer' } }, required: ['files'] };

test.each([
  ['ollama', (body) => body.format],
  ['openai', (body) => body.response_format.json_schema.schema],
])('--json-schema gives validated JSON, and holds %s to it after a miss', async (provider, formatOf) => {
  const { box, server } = await setUp({ ...SHOP, 'shape.json': `\ufeff${JSON.stringify(SCHEMA)}` }, provider);
  server.play(call('list_files', {}), { text: '{"files": "three"}' }, { text: 'Here:\n```json\n{"files": 3}\n```' });
  const { code, stdout } = await box.run([
    '-p',
    'Count the files',
    '--json-schema',
    'shape.json',
    '--output-format',
    'json',
  ]);
  expect([code, JSON.parse(stdout)]).toMatchObject([0, { text: '{"files":3}', json: { files: 3 } }]);
  expect(server.lastMessage.content).toContain('answer/files must be integer');
  expect([formatOf(server.chats[2]), server.chats[2].tools]).toEqual([SCHEMA, undefined]);
});

test.each(['text', 'json'])('a JSON answer keeps its long numbers and every character, as %s', async (format) => {
  const { box, server } = await setUp();
  server.play({ text: '{\n  "id": 12345678901234567891,\n  "name": "a \\" \u202bب"\n}' });
  const { stdout } = await box.run(['-p', 'Look it up', '--json-schema', '{}', '--output-format', format]);
  expect(stdout).toContain('{"id":12345678901234567891,"name":"a \\" \\u202bب"}');
  const printed = JSON.parse(stdout);
  expect((printed.json ?? printed).name).toBe('a " \u202bب');
});

test('of several fenced blocks the last is the answer, and a price is a multiple of a cent', async () => {
  const { box, server } = await setUp();
  server.play({ text: 'It was:\r\n```json\r\n10\r\n```\r\nNow:\r\n```json\r\n19.99\r\n```' });
  expect((await box.run(['-p', 'Price', '--json-schema', '{"multipleOf": 0.01}'])).stdout).toBe('19.99\n');
});

test('an answer that never fits fails with nothing on stdout, and a bad schema is wrong usage', async () => {
  const { box, server } = await setUp();
  server.play(OK, OK, OK);
  const failed = await box.run(['-p', 'Count', '--json-schema', JSON.stringify(SCHEMA)]);
  expect(failed).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('is not JSON, even after 2') });
  for (const schema of ['{"type": "colour"}', '{', 'missing.json'])
    expect((await box.run(['-p', 'Count', '--json-schema', schema])).code).toBe(2);
});
