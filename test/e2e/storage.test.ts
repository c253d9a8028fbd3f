import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { deferred } from '../support/deferred.js';
import { call, NEVER } from '../support/model-server.js';
import { createSandbox, setUp, until } from '../support/setup.js';

const contents = (chat) => chat.messages.slice(1).map((message) => message.content);

describe('conversations', () => {
  test('go on with --continue and --resume, extending the same prompt', async () => {
    const { server, box } = await setUp();
    server.play(call('list_files', {}), { text: 'A' }, { text: 'B' }, { text: 'B2' }, { text: 'A2' });
    const first = (await box.turn('one')).events.at(-1).conversation;
    await box.turn('two');
    await box.turn('more', '--continue');
    expect(contents(server.chats[3])).toEqual(['two', 'B', 'more']);
    const resumed = await box.turn('again', '--resume', first.slice(0, 6));
    expect(resumed.events[0].conversation).toBe(first);
    expect(server.chats[4].messages.slice(0, -2)).toEqual(server.chats[1].messages);
  });

  test('are listed, shown, exported and deleted, each in its own project', async () => {
    const { server, box } = await setUp();
    server.play({ thinking: 'Hmm.', text: 'Because.' });
    await box.turn('Why?');
    const [{ id, title }] = await box.json('conversations');
    expect(title).toBe('Why?');
    expect((await box.run(['conversations', 'show', id])).stdout).toMatch(/Why\?.*Because\./s);
    expect((await box.run(['conversations', 'export', id])).stdout).toContain('> Hmm.');
    expect((await box.json('conversations', 'export', id)).events[0]).toMatchObject({ type: 'user', text: 'Why?' });
    expect(await box.json('conversations', '-C', 'src')).toEqual([]);
    expect((await box.turn('Hi', '-C', 'src', '--resume', id)).code).toBe(1);
    await box.run(['conversations', 'delete', id]);
    expect(await box.turn('Hi', '--continue')).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('no conversation'),
    });
    expect(fs.readFileSync(path.join(box.data, 'oaw.db')).includes('Because')).toBe(false);
  });

  test.each([
    ['in mid-stream', { text: 'Half an ans', after: NEVER }, ['Go', 'Half an ans', 'Next']],
    [
      'during a command',
      call('run_command', { command: 'sleep 100' }),
      ['Go', '', 'Interrupted before it finished.', 'Next'],
    ],
  ])('killed %s reopen settled', async (_, reply, history) => {
    const { server, box } = await setUp();
    server.play(reply, { text: 'Done.' });
    const run = box.start(['-p', 'Go', '--allow', 'run_command']);
    const stored = () =>
      fs.existsSync(path.join(box.data, 'oaw.db')) && fs.readFileSync(path.join(box.data, 'oaw.db'), 'latin1');
    await until(
      () => /Half an ans|sleep 100/.test(stored()) && fs.statSync(path.join(box.data, 'oaw.db-journal')).size === 0,
    );
    run.child.kill('SIGKILL');
    await run.finished;
    const next = await box.turn('Next', '--continue');
    expect([next.code, next.events[0].type]).toEqual([0, 'init']);
    expect(contents(server.chats[1])).toEqual(history);
  });

  test('continued by two processes at once become two, each whole', async () => {
    const { server, box } = await setUp();
    const slow = deferred();
    server.play({ text: 'Start' }, { text: 'Slow', before: slow }, { text: 'Quick' });
    await box.turn('first');
    const waiting = box.turn('second', '-c');
    await until(() => server.chats.length === 2);
    await box.turn('third', '-c');
    slow.release();
    expect((await waiting).stderr).toContain('in a copy');
    const shown = await Promise.all(
      (await box.json('conversations')).map(({ id }) => box.run(['conversations', 'show', id])),
    );
    expect(shown.map(({ stdout }) => stdout.match(/Start|Slow|Quick/g).join())).toEqual(['Start,Slow', 'Start,Quick']);
  });
});

describe('projects', () => {
  test('are registered by use, once each, under their real path', async () => {
    const box = createSandbox({ 'a/app/x': '', 'b/app/x': '' });
    fs.symlinkSync('a/app', box.path('link'));
    await Promise.all(['a/app', 'b/app', 'link', 'a/app'].map((folder) => box.tool('list_files', {}, '-C', folder)));
    const projects = await box.json('projects');
    expect(projects.map((project) => project.path)).toEqual([box.path('a/app'), box.path('b/app')]);
    expect(projects[0].id).not.toBe(projects[1].id);
    expect(fs.readdirSync(box.path('a/app'))).toEqual(['x']);
  });

  test('cannot approve themselves', async () => {
    const settings = '{ "permissionMode": "acceptEdits" }';
    const box = createSandbox({ 'settings.json': settings, '.oaw/settings.json': settings, '.env': 'OAW_DATA_DIR=.' });
    const write = () => box.tool('write_file', { path: 'a', content: 'x' });
    expect((await write()).code).toBe(3);
    await box.run(['config', 'set', 'permissionMode', 'acceptEdits', '--project']);
    expect((await write()).code).toBe(0);
    expect((await box.run(['config', 'get', 'permissionMode', '-C', '.oaw'])).stdout).toBe('default\n');
  });
});

describe('settings', () => {
  test('are set, read, listed and unset, with project values over global ones', async () => {
    const box = createSandbox();
    await box.run(['config', 'set', 'maxSteps', '7']);
    await box.run(['config', 'set', '--project', 'maxSteps', '9']);
    expect(await box.json('config', 'list')).toContainEqual(
      expect.objectContaining({ key: 'maxSteps', value: 9, source: 'project' }),
    );
    expect((await box.run(['config', 'set', 'maxSteps', '7'])).stderr).toContain("project's own value still applies");
    await box.run(['config', 'unset', 'maxSteps', '--project']);
    expect(await box.json('config', 'get', 'maxSteps')).toBe(7);
  });

  test.each([
    [['maxSteps', '0'], 'whole number from 1'],
    [['tools', 'some'], 'core, all'],
    [['nonesuch', '1'], 'no setting'],
    [['models.a.heat', '1'], 'no setting'],
    [['permissions.deny', '["run_command(rm"]'], 'is not a rule'],
  ])('%j is refused', async (args, message) => {
    expect(await createSandbox().run(['config', 'set', ...args])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining(message),
    });
  });

  test('may be written by hand: nested, in UTF-16, in other letter case', async () => {
    const box = createSandbox();
    const text = '\ufeff{\r\n"ollama": { "model": "a" },\r\n"permissionMode": "ACCEPTEDITS" }';
    box.write(path.join(box.data, 'settings.json'), Buffer.from(text, 'utf16le'));
    expect([
      await box.json('config', 'get', 'ollama.model'),
      await box.json('config', 'get', 'permissionMode'),
    ]).toEqual(['a', 'acceptEdits']);
  });

  test('in a broken file are named, never overwritten, and can be mended', async () => {
    const box = createSandbox();
    const file = path.join(box.data, 'settings.json');
    box.write(file, '{\n"tools": "all",\n}');
    expect(await box.run(['config', 'set', 'maxSteps', '1'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('line 3'),
    });
    expect(box.read(file)).toContain('"all",');
    box.write(file, '{ "tols": "all" }');
    expect((await box.run(['config'])).stderr).toMatch(/settings.json.*"tols"/);
    await box.run(['config', 'unset', 'tols']);
    expect((await box.run(['config'])).code).toBe(0);
  });

  test.each([
    '{ "permissions.deny": ["grep"],\n"permissions.deny": [] }',
    '{ "permissions": { "deny": ["grep"] },\n"permissions.deny": [] }',
    '{ "permissions": { "deny": ["grep"] },\n"permissions": { "ask": [] } }',
  ])('that are given twice lose neither value: %j', async (text) => {
    const box = createSandbox({ '../data/settings.json': text });
    expect((await box.run(['config', 'set', 'maxSteps', '1'])).stderr).toMatch(/line 2: permissions.* is given twice/);
    expect(box.read('../data/settings.json')).toBe(text);
  });

  test('with a rule that is none stop every call, and name its line', async () => {
    const box = createSandbox({ '../data/settings.json': '{\n"permissions.deny": ["run_comand"] }' });
    const place = /settings.json, line 2: "run_comand" is not a rule/;
    const { code, stdout } = await box.tool('list_files', {});
    expect([code, stdout]).toEqual([1, expect.stringMatching(place)]);
    expect((await box.run(['doctor'])).stdout).toMatch(place);
  });
});

describe('the system prompt', () => {
  test("may be the user's own, and AGENTS.md follows it", async () => {
    const { server, box } = await setUp({ 'Agents.md': '\ufeffUse tabs.\r\nAlways.\r\n' });
    box.write(path.join(box.data, 'prompts/Pirate.md'), 'Arr, in {{shell}}.');
    server.play({ text: 'a' });
    await box.turn('Hi', '--system-prompt', 'pirate');
    expect(server.chats[0].messages[0].content).toBe('Arr, in bash.\n\nProject instructions:\nUse tabs.\nAlways.');
  });

  test('does not take in a file that AGENTS.md links to outside the project', async () => {
    const { server, box } = await setUp({ '../private.md': 'hidden' });
    fs.symlinkSync('../private.md', box.path('AGENTS.md'));
    server.play({ text: 'a' });
    expect((await box.turn('Hi')).stderr).toContain('AGENTS.md was not loaded');
    expect(JSON.stringify(server.chats)).not.toContain('hidden');
  });
});
