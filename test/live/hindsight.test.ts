// Runs against the real Hindsight, without a language model: it stores facts as they are, and cannot reflect.
import { afterAll, expect, onTestFinished, test, vi } from 'vitest';
import { HindsightServer } from '../support/hindsight-server.js';
import { startRealHindsight } from '../support/real-hindsight.js';
import { deadAddress, setUp } from '../support/setup.js';

const DEPLOY = 'Deployments go through the staging cluster first';
const real = await startRealHindsight();
afterAll(() => real.stop());

const eventually = (read) => expect.poll(read, { timeout: 120_000, interval: 500 });

async function connected(url, bank) {
  const { box, server } = await setUp();
  box.env.HINDSIGHT_API_URL = url;
  if (bank) await box.run(['config', 'set', '--project', 'hindsight.bank', bank]);
  const sync = () => vi.waitUntil(async () => (await box.run(['memory', 'sync'])).code === 0, { timeout: 120_000 });
  return { box, server, sync };
}

async function post(url, route, body) {
  const init = { method: 'POST', headers: { 'content-type': 'application/json' }, body: JSON.stringify(body) };
  return (await fetch(`${url}/v1/default/banks/${route}`, init)).json();
}

test.each(['real', 'stand-in'])('a team shares a bank on the %s server', async (kind) => {
  const standIn = await HindsightServer.start();
  onTestFinished(() => standIn.close());
  const { url } = kind === 'real' ? real : standIn;
  const [ana, ben] = [await connected(url, 'team'), await connected(url, 'team')];
  const bensView = async () =>
    (await ben.box.json('memory', 'search', 'port and deployments', '--wait')).map(({ text }) => text).sort();

  await ana.box.run(['memory', 'add', DEPLOY], { env: { HINDSIGHT_API_URL: await deadAddress() } });
  for (const port of [80, 81]) await ana.box.run(['memory', 'add', `The port is ${port}`]);
  await ana.sync();
  await eventually(bensView).toEqual([DEPLOY, 'The port is 81']);
  ben.server.play({ text: 'Carefully [1].' });
  expect((await ben.box.tool('reflect_memory', { query: 'deployments' })).code).toBe(0);

  await ana.box.run(['memory', 'forget', '--yes']);
  await ana.sync();
  await eventually(bensView).toEqual([]);
});

test('one operation is carried out once, however often it is sent', async () => {
  const operation_id = crypto.randomUUID();
  for (const document_id of ['first', 'second'])
    await post(real.url, 'once/memories', { items: [{ content: DEPLOY, document_id }], async: true, operation_id });
  const operations = await (await fetch(`${real.url}/v1/default/banks/once/operations?exclude_parents=true`)).json();
  const documents = async () => (await post(real.url, 'once/memories/recall', { query: 'deploy' })).results;
  await eventually(async () => (await documents()).map(({ document_id }) => document_id)).toEqual(['first']);
  expect(operations.operations.filter(({ task_type }) => task_type === 'retain')).toHaveLength(1);
});

test('forgetting a project deletes its own bank', async () => {
  const { box, sync } = await connected(real.url);
  const own = async () => {
    const { banks } = await (await fetch(`${real.url}/v1/default/banks`)).json();
    return banks.filter(({ bank_id }) => bank_id.startsWith('ws_shop_'));
  };
  await box.run(['memory', 'add', DEPLOY]);
  await sync();
  await eventually(own).toHaveLength(1);
  await box.run(['memory', 'forget', '--yes']);
  await sync();
  await eventually(own).toEqual([]);
});
