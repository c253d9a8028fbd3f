import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { deferred } from '../support/deferred.js';
import { KEYS } from '../support/screen.js';
import { createSandbox, deadAddress, openScreen, setUp } from '../support/setup.js';

test('an installed Ollama can be started, and a message typed meanwhile is then sent', async () => {
  const box = createSandbox({}, { OLLAMA_HOST: await deadAddress() });
  const scripted = new URL('../support/model-server.js', import.meta.url);
  box.write(
    '../bin/ollama',
    `#!${process.execPath}
    require('fs').writeFileSync(${JSON.stringify(box.path('pid'))}, String(process.pid));
    import('${scripted}').then(async ({ ModelServer }) => {
      const server = await ModelServer.start(Number(process.env.OLLAMA_HOST.split(':')[1]));
      server.play({ text: 'Started with ' + process.argv[2] });
    });`,
  );
  fs.chmodSync(box.path('../bin/ollama'), 0o755);
  onTestFinished(() => void process.kill(Number(box.read('pid'))));

  const screen = await openScreen(box, [], { env: { PATH: `${box.path('../bin')}:${process.env.PATH}` } });
  await screen.see(/Cannot reach Ollama.*▸ Start Ollama.*Enter an endpoint/s);
  await screen.send('Hello');
  await screen.see('queued: Hello');
  await screen.press('\r');
  await screen.see('Started with serve');
});

test('a suggested model can be pulled, with progress summed over its layers', async () => {
  const { server, box } = await setUp();
  server.models = {};
  server.pullGate = deferred();
  const screen = await openScreen(box);
  await screen.see('▸ Pull ');
  const [, name] = /▸ Pull (\S+)/.exec(screen.text);
  await screen.press('\r');
  await screen.see(/▰+▱+ 25% {2}1.0 GB of 4.0 GB/);
  server.pullGate.release();
  await screen.see(`${name}   ask   ready`);
});

test('an endpoint can be entered; its key is masked, kept private and used next time', async () => {
  const { server, box } = await setUp();
  server.cards = null;
  server.play({ text: 'From the endpoint.' });
  box.env.OLLAMA_HOST = await deadAddress();
  const screen = await openScreen(box, [], { env: { PATH: '/nonexistent' } });
  const answer = async (question, ...keys) => {
    await screen.see(question);
    await screen.press(...keys, '\r');
  };
  await answer('▸ Enter an endpoint');
  await answer('▸ OpenAI-compatible');
  await answer('Base URL', KEYS.paste(`${server.url}/v1`));
  await answer('API key', KEYS.paste('sk-secret'), '12x', '\x7f');
  await answer('name of the model', 'my-model');
  await screen.see('my-model   ask   ready');
  expect(screen.output).not.toContain('sk-secret');

  expect((await box.run(['-p', 'Hi'])).stdout).toBe('From the endpoint.\n');
  expect(server.requests.at(-1)).toMatchObject({
    headers: { authorization: 'Bearer sk-secret12' },
    body: { model: 'my-model' },
  });
  expect(fs.statSync(path.join(box.data, 'credentials.json')).mode & 0o777).toBe(0o600);
});
