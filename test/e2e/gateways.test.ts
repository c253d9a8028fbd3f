import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { describe, expect, onTestFinished, test } from 'vitest';
import { startIssuer } from '../support/issuer.js';
import { call, MODEL, ModelServer } from '../support/model-server.js';
import { isInstalled } from '../support/programs.js';
import { OAW } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { deadAddress, openScreen, SHOP, setUp, until } from '../support/setup.js';

const OK = { text: 'Done.' };
const KEY = 'sk-right-key';
const wantsKey = ({ authorization }) => authorization === `Bearer ${KEY}`;

async function anotherServer() {
  const server = await ModelServer.start();
  onTestFinished(() => server.close());
  return server;
}

describe('the Anthropic protocol', () => {
  test('carries tools, gives signed thinking back, and marks the cache', async () => {
    const { box, server } = await setUp(SHOP, 'anthropic');
    await box.run(['config', 'set', `models.${MODEL}.think`, 'high']);
    const calls = ['src/cart.js', 'check.js'].map((path) => ({ name: 'read_file', arguments: { path } }));
    server.play({ thinking: ' Look first.', calls, promptTokens: 1000 }, { ...OK, promptTokens: 2000 }, OK);
    box.env.OAW_API_KEY = KEY;
    const [result] = (await box.turn('What do both hold?')).of('result');
    expect(result).toMatchObject({ status: 'done', text: 'Done.', usage: { inputTokens: 3000 } });
    expect(server.requests.at(-1).headers).toMatchObject({ 'x-api-key': KEY, 'anthropic-version': '2023-06-01' });
    const { system, tools, messages, thinking, max_tokens } = server.chats[1];
    expect(system[0].cache_control).toEqual({ type: 'ephemeral' });
    expect(tools[0]).toMatchObject({ name: 'read_file', input_schema: { type: 'object' } });
    expect(thinking.budget_tokens).toBeLessThan(max_tokens);
    expect(messages.slice(1)).toMatchObject([
      {
        content: [
          { thinking: ' Look first.', signature: 'signed' },
          { type: 'tool_use' },
          { input: { path: 'check.js' } },
        ],
      },
      {
        role: 'user',
        content: [{ type: 'tool_result' }, { tool_use_id: 'toolu_1_1', cache_control: { type: 'ephemeral' } }],
      },
    ]);
    await box.turn('More', '--continue');
    expect(server.chats[2].messages[1]).toEqual(messages[1]);
  });

  test('keeps the signed thinking of a step whose results had to be shortened', async () => {
    const names = Array.from({ length: 8 }, (_, index) => `notes${index}.txt`);
    const files = Object.fromEntries(names.map((name) => [name, `A line of ${name} to read.\n`.repeat(300)]));
    const { box, server } = await setUp(files, 'anthropic');
    server.play({ thinking: 'Read.', calls: names.map((path) => ({ name: 'read_file', arguments: { path } })) }, OK);
    const run = await box.turn('Hi', '--context-window', '8192');
    expect(run.of('notice')[0].text).toContain('Compacted');
    expect(server.chats[1].messages.at(-2).content[0]).toMatchObject({ signature: 'signed' });
  });

  test('an image that is refused leaves the conversation, which goes on', async () => {
    const { box, server } = await setUp({ 'big.png': 'pixels' }, 'anthropic');
    server.play({ status: 400, error: 'messages.0.content.0.image.source: image exceeds 5 MB maximum' }, OK);
    expect((await box.run(['-p', 'See @big.png'])).stderr).toMatch(/exceeds 5 MB.*taken out/);
    expect((await box.run(['-c', '-p', 'Never mind'])).code).toBe(0);
    expect(server.chats.map((body) => JSON.stringify(body).includes('"image"'))).toEqual([true, false]);
  });

  test('takes an effort where a budget is refused, and survives an overload and a cut-off call', async () => {
    const { box, server } = await setUp(SHOP, 'anthropic');
    await box.run(['config', 'set', `models.${MODEL}.think`, 'low']);
    const refusal = { status: 400, error: 'thinking.type.enabled is not supported. Use thinking.type.adaptive' };
    server.play(
      refusal,
      { streamError: 'Overloaded' },
      { ...call('write_file', { path: 'a', content: 'b' }), cutOff: true },
      OK,
    );
    expect((await box.turn('Go', '--allow', 'write_file')).code).toBe(0);
    expect(server.chats[3]).toMatchObject({ thinking: { type: 'adaptive' }, output_config: { effort: 'low' } });
    expect(box.has('a')).toBe(false);
  });
});

test('profiles name endpoints, and each key goes only to its own', async () => {
  const { box, server } = await setUp(SHOP, 'openai');
  const other = await anotherServer();
  box.env.OAW_API_KEY = 'key-for-the-first';
  box.env.ANTHROPIC_API_KEY = 'key-for-anthropic';
  await box.run(['profiles', 'add', 'work', '--provider', 'anthropic', '--base-url', other.url, '-m', MODEL]);
  server.play(OK);
  other.play(OK, OK, OK, OK);
  await box.turn('Hi');
  await box.turn('Hi', '--profile', 'work');
  await box.turn('Hi', '--base-url', other.url);
  expect(server.requests.at(-1).headers.authorization).toBe('Bearer key-for-the-first');
  expect(other.chats).toHaveLength(2);
  expect(JSON.stringify(other.requests)).not.toContain('key-for');

  box.env = { ...box.env, OAW_PROVIDER: '', OAW_BASE_URL: '', OAW_API_KEY: '', ANTHROPIC_BASE_URL: other.url };
  await box.run(['profiles', 'use', 'work']);
  await box.turn('Hi');
  expect(other.requests.at(-1).headers['x-api-key']).toBe('key-for-anthropic');
  expect((await box.run(['profiles'])).stdout).toMatch(/^\* work +anthropic/);
  expect((await box.run(['-p', 'Hi', '--profile', 'home'])).stderr).toContain('no profile "home"');
  await box.run(['profiles', 'remove', 'work']);
  expect(await box.json('profiles')).toEqual([]);
});

test('a key or password is shown nowhere, even if the server quotes it in mid-stream', async () => {
  const { box, server } = await setUp(SHOP, 'openai');
  box.env.OAW_API_KEY = KEY;
  server.play({ streamError: `no credit for ${KEY}` });
  expect((await box.run(['-p', 'Hi'])).stderr).toContain('no credit for …');
  await box.run(['profiles', 'add', 'work', '--base-url', 'http://me:hunter2@models.test/v1?api-key=hunter2']);
  const lists = JSON.stringify([await box.json('profiles'), await box.json('config', 'list')]);
  expect([lists.includes('models.test'), lists.includes('hunter2')]).toEqual([true, false]);
});

describe('oaw auth', () => {
  test('keeps a key for each path of a gateway', async () => {
    const { box, server } = await setUp(SHOP, 'openai');
    const at = (team) => ['--base-url', `${server.url}/${team}/v1`];
    server.play(OK, OK, OK);
    for (const team of ['red', 'blue']) await box.run(['auth', ...at(team)], { input: `key-for-${team}` });
    const sent = [];
    for (const team of ['red', 'blue', 'reddish']) {
      await box.turn('Hi', ...at(team));
      sent.push(server.requests.at(-1).headers.authorization);
    }
    expect(sent).toEqual(['Bearer key-for-red', 'Bearer key-for-blue', undefined]);
  });

  test('masks and checks a key; with no keychain it says that a private file holds it', async () => {
    const { box, server } = await setUp(SHOP, 'openai');
    server.accepts = wantsKey;
    expect(await box.run(['auth'], { input: 'sk-wrong-key\n' })).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('refused'),
    });
    expect(box.has('../data/credentials.json')).toBe(false);
    const screen = await openScreen(box, ['auth'], { ready: 'Key for', columns: 300 });
    await screen.press(`${KEY}x`, KEYS.backspace, '\r');
    await screen.see(/\*{12} ?\n.*accepts the key.*only you can read/s);
    expect([await screen.exited, screen.output.includes(KEY)]).toEqual([0, false]);
    expect(fs.statSync(`${box.data}/credentials.json`).mode & 0o777).toBe(0o600);
    server.play(OK);
    expect(await box.run(['-p', 'Hi'])).toMatchObject({ code: 0, stderr: '' });
    expect(await box.json('auth', 'status')).toEqual([{ endpoint: server.url, kind: 'key', place: 'file' }]);
    await box.run(['auth', 'remove']);
    expect((await box.run(['-p', 'Hi'])).stderr).toContain('`oaw auth`');
  });

  test.runIf(isInstalled('gnome-keyring-daemon'))('keeps it in the keychain, where there is one', async () => {
    const { box, server } = await setUp(SHOP, 'openai');
    server.accepts = wantsKey;
    server.play(OK);
    const oaw = `${process.execPath} ${OAW}`;
    const script = `printf pass | gnome-keyring-daemon --foreground --unlock --components=secrets >/dev/null 2>&1 & daemon=$!
      until dbus-send --session --print-reply --dest=org.freedesktop.DBus / org.freedesktop.DBus.ListNames | grep -q secrets; do sleep 0.05; done
      echo ${KEY} | ${oaw} auth && ${oaw} -p Hi; kill $daemon`;
    const run = await box.run([script], { command: ['dbus-run-session', '--', 'sh', '-c'] });
    expect(run).toMatchObject({ stdout: 'Done.\n', stderr: expect.stringContaining('kept in the system keychain') });
    expect(box.read('../data/credentials.json')).not.toContain(KEY);
    expect((await box.run(['-p', 'Hi'])).stderr).toContain('keychain, which cannot be read');
  });

  test('is in Settings too', async () => {
    const { box, server } = await setUp(SHOP, 'openai');
    server.accepts = wantsKey;
    const screen = await openScreen(box);
    await screen.send('/settings');
    await screen.see('k API key');
    await screen.press('k', 'sk-wrong-key', '\r');
    await screen.see('The key was not kept');
    await screen.press('k', KEY, '\r');
    await screen.see('accepts the key');
    expect(screen.output).not.toContain(KEY);
  });
});

describe('signing in', () => {
  async function signIn(answer, clientId = 'oaw') {
    const { box, server } = await setUp(SHOP, 'openai');
    const issuer = await startIssuer();
    server.accepts = ({ authorization = '' }) => issuer.accepts(authorization.slice('Bearer '.length));
    const run = box.start(['auth', 'sign-in', '--issuer', issuer.url, '--client-id', clientId]);
    if (answer) await issuer.decide((await until(() => /Your code is (\S+)\./.exec(run.stderr)))[1], answer);
    return { box, server, issuer, run: await run.finished };
  }

  test('takes a device code, renews its token in several processes at once, and says when it has ended', async () => {
    const { box, server, issuer, run } = await signIn('yes');
    expect(run).toMatchObject({ code: 0, stderr: expect.stringContaining('You are signed in') });
    await issuer.revoke('AccessToken');
    server.play(OK, OK, OK);
    const turns = await Promise.all([1, 2, 3].map(() => box.run(['-p', 'Hi'])));
    expect(turns.map(({ stdout }) => stdout)).toEqual(['Done.\n', 'Done.\n', 'Done.\n']);
    expect(issuer.renewals).toBe(1);
    await issuer.revoke('AccessToken', 'RefreshToken');
    expect((await box.run(['-p', 'Hi'])).stderr).toContain(
      `has ended. Sign in again with: oaw auth sign-in --issuer ${issuer.url} --client-id oaw --scope 'openid offline_access' --provider openai --base-url ${server.url}/v1`,
    );
  });

  test('uses a token that is still good while its issuer is down', async () => {
    const { box, server } = await setUp(SHOP, 'openai');
    const due = { issuer: await deadAddress(), clientId: 'oaw', accessToken: KEY, refreshToken: 'r', renewAt: 1 };
    const kept = { [server.url]: { kind: 'sign-in', secret: JSON.stringify(due) } };
    box.write('../data/credentials.json', JSON.stringify(kept));
    server.accepts = wantsKey;
    server.play(OK);
    expect((await box.run(['-p', 'Hi'])).stdout).toBe('Done.\n');
    server.accepts = () => false;
    expect((await box.run(['-p', 'Hi'])).stderr).toContain('Renewing your sign-in');
  });

  test('gives a plain reason for each failure', async () => {
    expect((await signIn('no')).run.stderr).toContain('declined in the browser');
    const { box, server, run } = await signIn(undefined, 'stranger');
    expect(run).toMatchObject({ code: 1, stderr: expect.stringContaining('does not know this client id') });
    const at = async (issuer) => (await box.run(['auth', 'sign-in', '--issuer', issuer, '--client-id', 'oaw'])).stderr;
    expect(await at(await deadAddress())).toContain('ECONNREFUSED');
    expect(await at(server.url)).toContain('does not answer as an issuer');
    expect(await at('ftp://127.0.0.1')).toContain('https://');
  });
});

test('proxy variables are honoured, and loopback bypasses them', async () => {
  const { box, server } = await setUp(SHOP, 'openai');
  const seen = [];
  // It knows one name, which no resolver does.
  const proxy = http.createServer((request, response) => {
    seen.push(request.url);
    const { pathname } = new URL(request.url);
    const onward = http.request(server.url + pathname, { method: request.method }, (answer) => answer.pipe(response));
    request.pipe(onward);
  });
  proxy.on('connect', (request, socket) => {
    seen.push(request.url);
    socket.end(`HTTP/1.1 ${request.url.startsWith('barred') ? 403 : 407} No\r\nContent-Length: 0\r\n\r\n`);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close().closeAllConnections());
  const address = `http://127.0.0.1:${proxy.address().port}`;
  Object.assign(box.env, { HTTP_PROXY: address, https_proxy: address });
  server.play(OK, OK);
  expect((await box.turn('Hi')).code).toBe(0);
  expect(seen).toEqual([]);
  expect((await box.turn('Hi', '--base-url', 'http://models.test/v1')).code).toBe(0);
  expect((await box.turn('Hi', '--base-url', 'https://models.test/v1')).stderr).toContain('proxy wants a user name');
  expect(seen).toEqual(expect.arrayContaining(['http://models.test/v1/chat/completions', 'models.test:443']));
  box.env.https_proxy = address.replace('http://', '');
  const barred = await box.run(['auth', '--base-url', 'https://barred.test/v1'], { input: KEY });
  expect(barred.stderr).toContain('The key was not kept. The proxy would not connect to barred.test (403)');
});
