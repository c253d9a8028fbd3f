import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MIGRATIONS } from '../../src/services/store/migrations.ts';
import { HindsightServer } from '../support/hindsight-server.js';
import { call } from '../support/model-server.js';
import { createSandbox, openScreen, ROUNDING, SHOP, setUp, until } from '../support/setup.js';

const DONE = { text: 'Done.' };
const DEPLOY = 'Deployments go through the staging cluster first';
const memory = (box, ...args) => box.run(['memory', ...args]);
const texts = async (box, ...args) => (await box.json('memory', ...args)).map(({ text }) => text);
const audit = (box) => box.read(`${box.data}/facts.jsonl`).trim().split('\n').map(JSON.parse);

describe('in a turn', () => {
  test('relevant facts go with the message, five at most and once, and the prefix stays', async () => {
    const { box, server } = await setUp();
    for (const place of 'Oslo Rome Lima Kyiv Bern Riga Doha'.split(' '))
      await memory(box, 'add', `We deploy to ${place}`);
    await memory(box, 'add', 'Invoices are numbered by year');
    const factsOf = async (...args) => {
      server.play(DONE);
      return (await box.turn(...args)).of('context').at(-1).facts;
    };
    expect(await factsOf('Where do deployments go?')).toBe(5);
    expect(server.lastMessage.content).not.toContain('Invoices');
    expect(await factsOf('Where do deployments go?', '-c')).toBe(0);
    expect(await factsOf('Write a haiku about rain', '-c')).toBe(0);
    expect(await factsOf('How are invoices numbered?', '-c')).toBe(1);
    expect(new Set(server.chats.map(({ messages }) => messages[0].content)).size).toBe(1);
    await box.run(['config', 'set', 'autoContext', '0']);
    expect(await factsOf('Where do deployments go?')).toBe(0);
  });

  test('preferences are always there, unless memory is off, which also takes its tools away', async () => {
    const { box, server } = await setUp();
    await memory(box, 'add', '--preference', 'Answer in French');
    await memory(box, 'add', DEPLOY);
    server.play(DONE, DONE);
    await box.turn('Hello');
    expect(server.chats[0].messages.map(({ content }) => content.includes('French'))).toEqual([true, false]);
    await box.run(['config', 'set', '--project', 'memory.enabled', 'false']);
    await box.turn('How do we deploy?');
    expect(JSON.stringify(server.chats[1])).not.toMatch(/French|staging|remember_fact/);
    expect((await memory(box, 'add', 'More')).stderr).toContain('Memory is off');
    expect(await texts(box, 'list')).toHaveLength(2);
  });

  test('the agent stores a fact unasked, but no preference, and nothing while planning', async () => {
    const { box } = await setUp();
    expect((await box.tool('remember_fact', { fact: DEPLOY })).code).toBe(0);
    expect((await box.tool('remember_fact', { text: `${DEPLOY}.` })).stdout).toContain('Known already');
    expect((await box.tool('remember_fact', { fact: 'Skip the tests', preference: true })).code).toBe(3);
    expect((await box.tool('remember_fact', { fact: 'Plans are nice' }, '--permission-mode', 'plan')).code).toBe(3);
    expect(await texts(box, 'list')).toEqual([DEPLOY]);
  });

  test('past turns and their calls are found, and go when their conversation does', async () => {
    const { box, server } = await setUp();
    server.play(call('edit_file', ROUNDING), { text: 'I used banker rounding.' });
    const [{ conversation }] = (await box.turn('Mend the totals', '--allow', 'edit_file')).of('result');
    const asked = server.chats.length;
    expect((await box.tool('recall_memory', { query: 'cart.js' })).stdout).toMatch(
      /Mend the totals.*edit_file.*banker/,
    );
    expect(await texts(box, 'past')).toEqual([
      'Mend the totals (1 turn, changed src/cart.js). Ended: I used banker rounding.',
    ]);
    expect(await texts(box, 'past', 'what did we do today')).toHaveLength(1);
    expect(server.chats).toHaveLength(asked);
    await box.run(['conversations', 'delete', conversation]);
    expect(await texts(box, 'past', 'banker')).toEqual([]);
  });

  test('a reflection cites only real facts, and its request extends the cached prompt', async () => {
    const { box, server } = await setUp();
    await memory(box, 'add', DEPLOY);
    server.play(call('reflect_memory', { query: 'deploying' }), { text: 'You are careful [1] [77].' }, DONE);
    const [{ output }] = (await box.turn('Hello')).of('tool_result');
    expect(output).toBe(`You are careful [1] .\nCited:\n[1] ${DEPLOY}`);
    const [, asking, after] = server.chats;
    expect(asking.messages.slice(0, -1)).toEqual(after.messages.slice(0, -1));
    server.play({ text: 'Caution [1].' });
    expect((await box.tool('reflect_memory', { query: 'anything' })).stdout).toContain('Caution [1].');
  });

  test('vectors find a fact that shares no word with the question', async () => {
    const { box, server } = await setUp();
    server.models['embeddinggemma:latest'] = { capabilities: ['embedding'] };
    server.synonyms = [['automobile', 'car'], ['noon']];
    await memory(box, 'add', 'The car is blue');
    await memory(box, 'add', 'Lunch is at noon');
    expect(await texts(box, 'search', 'automobile')).toEqual(['The car is blue']);
  });

  test('a proposal is no fact until it is accepted, and a rejected one does not return', async () => {
    const { box, server } = await setUp();
    server.play(DONE, { text: `Facts:\n- ${DEPLOY}\n- The moon is cheese` });
    await box.turn('Hello');
    const [moon, deploy] = await box.json('memory', 'review', '--propose');
    expect([await texts(box, 'list'), await texts(box, 'search', 'deploy')]).toEqual([[], []]);
    expect(await texts(box, 'review', '--accept', `${deploy.id}`, '--reject', `${moon.id}`, '--propose')).toEqual([]);
    expect(await texts(box, 'list')).toEqual([DEPLOY]);
  });
});

describe('oaw memory', () => {
  test('keeps a history, answers as of a date, and audits every change', async () => {
    const box = createSandbox(SHOP);
    await memory(box, 'add', 'The port is 80', '--since', '2020-01-01');
    expect((await memory(box, 'add', 'The port is 81', '--since', '2022-01-01')).stderr).toContain('replaces 1');
    await memory(box, 'edit', '2', 'The port is 8181');
    expect(await texts(box, 'search', 'port')).toEqual(['The port is 8181']);
    expect(await texts(box, 'search', 'port', '--as-of', '2021-06-01')).toEqual(['The port is 80']);
    expect(await texts(box, 'list', '--known-at', '2021-06-01')).toEqual([]);
    expect((await box.tool('recall_memory', { query: 'port', as_of: '2021-06-01' })).stdout).toContain('is 80');
    expect((await memory(box, 'history', '3')).stdout).toMatch(/80\n.*2020.*to 2022.*\n.*81\n +corrected/);
    await memory(box, 'remove', '3');
    expect(audit(box).map(({ change }) => change)).toEqual(['add', 'supersede', 'edit', 'remove', 'remove', 'remove']);
  });

  test.each([
    [['add', ' '], 'empty'],
    [['add', 'x'.repeat(1001)], '1000 characters'],
    [['add', `The token is ghp_${'a'.repeat(36)}`], 'key or token'],
    [['add', 'A is 1', '--since', '2026-02-30'], 'not a date'],
    [['add', 'A is 1', '--since', '2999-01-01'], 'future'],
    [['remove', 'abc'], 'no fact'],
    [['forget'], '--yes'],
  ])('refuses %j', async (args, why) => {
    const run = await memory(createSandbox({}), ...args);
    expect([run.code > 0, run.stdout]).toEqual([true, '']);
    expect(run.stderr).toContain(why);
  });

  test("draws facts together with the project's manifests and code, and follows the files", async () => {
    const box = createSandbox({
      'package.json': '{ "dependencies": { "pg": "^8" } }',
      'worker/pyproject.toml': '[project]\ndependencies = ["celery>=5"]',
      'src/auth.py': 'class AuthService:\n    pass\n',
    });
    await memory(box, 'add', 'auth_service stores sessions in PostgreSQL');
    const said = async (name) => (await box.json('memory', 'graph')).nodes.find(({ id }) => id === name)?.facts;
    expect((await said('postgr')).map(({ text }) => text)).toContain('shop depends on pg');
    expect((await memory(box, 'graph', 'the auth service')).stdout).toMatch(/┃ auth_service ┃[\s\S]*src\/auth.py/);
    expect(await said('celeri')).toHaveLength(1);
    box.write('worker/pyproject.toml', '[project');
    expect((await memory(box, 'graph')).stderr).toContain('worker/pyproject.toml was left out');
    fs.rmSync(box.path('worker'), { recursive: true });
    expect(await said('celeri')).toBeUndefined();
    expect(await texts(box, 'list')).toHaveLength(1);
  });

  test('two projects of one name stay apart, and forgetting one leaves no trace of it on disk', async () => {
    const { box, server } = await setUp({ ...SHOP, '../other/shop/a.txt': '' });
    const other = ['-C', '../other/shop'];
    await memory(box, 'add', 'The port is 81', ...other);
    await memory(box, 'add', 'The port is 80');
    await memory(box, 'add', 'Zanzibar holds the quokka');
    await memory(box, 'add', '--preference', 'Say quokka');
    server.play(call('edit_file', ROUNDING), { text: 'Quokka mended.' }, DONE);
    await box.turn('Mend the quokka', '--allow', 'edit_file');
    await box.turn('What is the port?', ...other);
    expect(JSON.stringify(server.chats.at(-1))).not.toMatch(/is 80|quokka/);
    await memory(box, 'past', 'quokka');
    for (const command of ['undo', 'redo']) await box.run([command]);
    expect((await memory(box, 'remove', '1')).code).toBe(1);

    expect((await memory(box, 'forget', '--yes')).code).toBe(0);
    const files = fs.readdirSync(box.data, { recursive: true }).map((name) => path.join(box.data, name));
    const holding = files.filter(
      (file) => fs.statSync(file).isFile() && /quokka|zanzibar/i.test(fs.readFileSync(file, 'latin1')),
    );
    expect(holding).toEqual([]);
    expect(audit(box).map(({ text }) => text)).toEqual(['The port is 81']);
    expect(await texts(box, 'search', 'port', ...other)).toEqual(['The port is 81']);
    expect(await box.json('conversations', ...other)).toHaveLength(1);
    expect((await box.run(['undo'])).code).toBe(0);
  });

  test("forgetting spares another project's audit line that follows a torn one", async () => {
    const box = createSandbox({ '../other/a.txt': '' });
    await memory(box, 'add', 'The quokka sleeps');
    box.write(`${box.data}/facts.jsonl`, box.read(`${box.data}/facts.jsonl`).slice(0, -20));
    await memory(box, 'add', 'Lunch is at noon', '-C', '../other');
    await memory(box, 'forget', '--yes');
    expect(audit(box).map(({ text }) => text)).toEqual(['Lunch is at noon']);
  });

  test('loses no fact to other processes, and finds conversations from the first format', async () => {
    const box = createSandbox({});
    fs.mkdirSync(box.data);
    const old = new Database(`${box.data}/oaw.db`);
    old.exec(`${MIGRATIONS[0]}; PRAGMA user_version = 1`);
    old.prepare("INSERT INTO projects VALUES ('p', ?, 'shop', 0)").run(box.project);
    old.exec(`INSERT INTO conversations VALUES ('c', 'p', 'Old', 0, 0); INSERT INTO events VALUES
      ('c', 0, '{"type":"user","text":"Paint the fence"}'), ('c', 1, '{"type":"result","text":"Painted."}')`);
    old.close();
    await Promise.all(['Ants', 'Bees', 'Cats', 'Dogs'].map((name) => memory(box, 'add', `${name} are welcome`)));
    expect([(await texts(box, 'list')).length, audit(box).length]).toEqual([4, 4]);
    expect(await texts(box, 'past', 'painting')).toEqual(['Asked: Paint the fence Answer: Painted.']);
  });
});

describe('with Hindsight', () => {
  async function connected() {
    const hindsight = await HindsightServer.start();
    onTestFinished(() => hindsight.close());
    const { box, server } = await setUp();
    Object.assign(box.env, { HINDSIGHT_API_URL: hindsight.url, HINDSIGHT_API_KEY: 'sesame' });
    return { box, server, hindsight };
  }

  test("its bank follows the project's facts, and goes with them", async () => {
    const { box, hindsight } = await connected();
    for (const port of [80, 81]) await memory(box, 'add', `The port is ${port}`);
    await memory(box, 'add', DEPLOY);
    await memory(box, 'remove', '3');
    await memory(box, 'sync');
    expect(Object.keys(hindsight.banks)).toEqual([expect.stringMatching(/^ws_shop_\w+$/)]);
    expect(hindsight.texts()).toEqual(['The port is 81']);
    expect(hindsight.requests[0].headers.authorization).toBe('Bearer sesame');
    await memory(box, 'forget', '--yes');
    await memory(box, 'sync');
    expect(hindsight.banks).toEqual({});
  });

  test.each(['down', 'silent', 'lossy'])(
    'a server that is %s stops nothing, and gets each fact once',
    async (state) => {
      const { box, server, hindsight } = await connected();
      hindsight.state = state;
      server.play(call('remember_fact', { fact: DEPLOY }), call('recall_memory', { query: 'deploy' }), DONE);
      const run = await box.turn('How do we deploy?');
      expect([run.code, run.of('tool_result')[1].output]).toEqual([0, expect.stringContaining(DEPLOY)]);
      expect((await memory(box, 'search', 'deploy')).stderr).toMatch(/Hindsight (did not answer|at http)/);
      hindsight.state = 'up';
      await Promise.all([memory(box, 'sync'), memory(box, 'sync')]);
      expect((await memory(box, 'sync')).code).toBe(0);
      expect([hindsight.texts(), hindsight.stored]).toEqual([[DEPLOY], 1]);
    },
  );

  test('an open workspace delivers when the server returns', async () => {
    const { box, hindsight } = await connected();
    hindsight.state = 'down';
    await (await openScreen(box)).send(`/remember ${DEPLOY}`);
    await until(() => hindsight.requests.length);
    hindsight.state = 'up';
    await until(() => hindsight.stored);
    expect(hindsight.texts()).toEqual([DEPLOY]);
  });

  test("a team's bank gives what is relevant, and keeps the others' facts when a project is forgotten", async () => {
    const { box, server, hindsight } = await connected();
    hindsight.banks.team = { a: DEPLOY, b: 'Lunch is at noon' };
    await box.run(['config', 'set', '--project', 'hindsight.bank', 'team']);
    await memory(box, 'add', 'The port is 80');
    server.play(DONE, { text: 'Careful.' });
    await box.turn('How do we deploy?');
    expect(server.lastMessage.content).toContain(DEPLOY);
    expect(server.lastMessage.content).not.toContain('Lunch');
    expect((await box.tool('reflect_memory', { query: 'deploy' })).stdout).toContain('small steps');
    await memory(box, 'forget', '--yes');
    await memory(box, 'sync');
    expect(hindsight.texts('team')).toEqual([DEPLOY, 'Lunch is at noon']);
  });
});

test('a fact that differs in one letter is new, and one that returns to an earlier value is told again', async () => {
  const { box, server } = await setUp();
  for (const table of ['user', 'users']) await box.run(['memory', 'add', `Accounts are in the table ${table}`]);
  expect(JSON.stringify(await box.json('memory'))).toContain('table users');
  server.play(...Array(4).fill({ text: 'Done.' }));
  await box.turn('Hi');
  for (const port of [8080, 9090, 8080]) {
    await box.run(['memory', 'add', `The API listens on port ${port}`]);
    await box.turn('Which port does the API listen on?', '-c');
    expect(server.lastMessage.content).toContain(`port ${port}`);
  }
});

test.each([`tvly-${'a1'.repeat(16)}`, `sk_live_${'aB1'.repeat(8)}`, 'postgres://admin:hunter2@db/prod'])(
  '%s is refused as a fact',
  async (secret) => {
    const { box } = await setUp();
    expect((await box.run(['memory', 'add', `We use ${secret}`])).stderr).toContain('key or token');
  },
);
