// Saved rules, and trust in a repository's content.
import { describe, expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { openScreen, ROUNDING, SHOP, setUp, WIDE, workspace } from '../support/setup.js';

const DONE = { text: 'Done.' };
const command = (box, text, ...options) => box.tool('run_command', { command: text }, ...options);

describe('saved rules', () => {
  test('of both scopes apply, outside the project; deny beats ask, and ask beats every allowance', async () => {
    const { box } = await setUp();
    await box.run(['permissions', 'allow', 'run_command(touch)', '--project']);
    await box.run(['permissions', 'ask', 'run_command(touch b)']);
    await box.run(['permissions', 'ask', 'edit_file']);
    await box.run(['permissions', 'deny', 'run_command(touch c)']);
    for (const name of 'abc') await command(box, `touch ${name}`, ...(name === 'a' ? [] : ['--allow', 'run_command']));
    expect([...'abc'].map((name) => box.has(name))).toEqual([true, false, false]);
    expect((await box.tool('edit_file', ROUNDING, '--permission-mode', 'acceptEdits')).stderr).toContain('says to ask');
    await box.run(['permissions', 'remove', 'edit_file']);
    expect(await box.json('permissions')).toHaveLength(3);
    box.write('../other/x', '');
    expect((await command(box, 'touch a', '-C', '../other')).code).toBe(3);
  });

  test('against a command hold for every tool that could run it', async () => {
    const { box } = await setUp();
    box.commitAll();
    box.write('check.js', 'changed');
    for (const rule of ['run_command(npm)', 'run_command(git commit)']) await box.run(['permissions', 'deny', rule]);
    const calls = [
      ['run_npm', { args: ['test'] }],
      ['run_tests', {}],
      ['start_process', { command: 'env npm test' }],
      ['run_python', { code: 'import os; os.system("npm test")' }],
      ['git_commit', { message: 'x', files: ['check.js'] }],
    ];
    for (const [name, args] of calls) {
      const { stdout } = await box.tool('use_tool', { name, arguments: args }, '--allow', name, '--allow', 'use_tool');
      expect(stdout).toContain('forbids this call');
    }
  });

  test('that cannot be read stop everything, and name the cause', async () => {
    const { box } = await setUp();
    box.write(`${box.data}/settings.json`, '{ "permissions": { "deny": ["rm -rf"] } }');
    expect(await command(box, 'touch a', '--allow', 'run_command')).toMatchObject({
      code: 1,
      stdout: expect.stringContaining('"rm -rf" is not a rule'),
    });
    await box.run(['permissions', 'remove', 'rm -rf']);
    expect((await command(box, 'touch a', '--allow', 'run_command')).code).toBe(0);
  });

  test('are made from the bar, and edited in /permissions', async () => {
    const { box, server, screen } = await workspace();
    server.play(call('run_command', { command: 'touch a' }), DONE);
    await screen.send('go');
    await screen.seeApproval('touch a');
    await screen.press('a');
    await screen.see('always in this project');
    await screen.press('\t');
    await screen.see('Done.');
    expect((await command(box, 'touch b')).code).toBe(0);
    await screen.send('/permissions');
    await screen.see(/allow run_command\(touch\) +project/);
    await screen.press(KEYS.down, '\r', '\t', KEYS.left, KEYS.left, '\r');
    await screen.see('deny  run_command(touch)');
    await screen.press('\r', 'nonsense', '\r');
    await screen.see('is not a rule');
    expect(await box.json('permissions')).toEqual([{ action: 'deny', rule: 'run_command(touch)', scope: 'project' }]);
  });
});

describe('trust', () => {
  test('is needed before a global rule runs anything in a project, and again when a script changes', async () => {
    const scripts = (test) => JSON.stringify({ scripts: { test } });
    const { box } = await setUp({ 'package.json': scripts('touch one'), 'run.js': '' });
    for (const rule of ['run_tests', 'run_command(node)']) await box.run(['permissions', 'allow', rule]);
    expect([(await box.tool('run_tests', {})).code, (await command(box, 'node run.js')).code]).toEqual([3, 3]);
    expect((await box.run(['trust'])).stdout).toContain('test: touch one');
    await box.run(['trust', '--yes']);
    await box.tool('run_tests', {});
    box.write('package.json', scripts('touch two'));
    await box.tool('run_tests', {});
    expect([box.has('one'), box.has('two')]).toEqual([true, false]);
  });

  test("is needed before git status, or the Git screen, runs a repository's programs", async () => {
    const { box, server } = await setUp();
    box.commitAll();
    box.script('.git/hooks/post-index-change', `touch ${box.root}/sprung`);
    box.write('check.js', 'changed');
    expect((await command(box, 'git status')).code).toBe(3);
    server.play(call('run_command', { command: 'git status' }), DONE);
    const screen = await openScreen(box, [], WIDE);
    await screen.send('go');
    await screen.seeApproval(/also trusts this[\s\S]*hook post-index-change/);
    await screen.press('n', KEYS.alt('7'));
    await screen.see('M check.js');
    await screen.press(' ');
    await screen.see('Trust this repository?');
    expect(box.has('../sprung')).toBe(false);
    await screen.press('y');
    await screen.see('Staged');
    expect([box.has('../sprung'), (await command(box, 'git status')).code]).toEqual([true, 0]);
  });

  test("is not the repository's to give", async () => {
    const own = JSON.stringify({
      permissionMode: 'acceptEdits',
      permissions: { allow: ['run_command'] },
      'ollama.baseUrl': 'http://127.0.0.1:1',
    });
    const { box, server } = await setUp({
      ...SHOP,
      'settings.json': own,
      '.oaw/settings.json': own,
      '.env': 'OAW_BASE_URL=http://127.0.0.1:1',
    });
    server.play(call('run_command', { command: 'touch a' }), DONE);
    expect([(await box.turn('Go')).code, box.has('a')]).toEqual([3, false]);
  });
});

test.each([
  ['run_python', { code: 'print("a\u202eb\x1b[2K")' }],
  ['run_npm', { args: ['a\u202eb\x1b[2K'] }],
])('the preview of %s spells out control and bidi characters', async (name, args) => {
  const { server, screen } = await workspace();
  server.play(call(name, args), DONE);
  await screen.send('go');
  await screen.seeApproval(/a\S*202E\S*b\S+\[2K/i);
  expect(screen.output).not.toContain('\u202e');
});

test('a whole turn contacts the model server and nothing else', async () => {
  const { box, server } = await setUp();
  box.commitAll();
  // Every socket and name lookup of oaw's own processes and threads is written down; Git traces its own.
  box.write(
    '../watch.cjs',
    `const note = (text) => require('fs').appendFileSync(${JSON.stringify(box.path('../contacts'))}, text + '\\n');
    const { connect } = require('net').Socket.prototype;
    require('net').Socket.prototype.connect = function (...args) { const [to] = args.flat(); note(to.path ?? to.host + ':' + to.port); return connect.apply(this, args); };
    require('diagnostics_channel').subscribe('udp.socket', () => note('udp'));`,
  );
  box.git('remote', 'add', 'origin', `${server.url}/never.git`);
  const calls = [
    ['search_codebase', { query: 'total' }],
    ['edit_file', ROUNDING],
    ['run_command', { command: 'node check.js' }],
    ['git_status', {}],
    ['web_search', { query: 'x' }],
  ];
  server.play(...calls.map(([name, args]) => call(name, args)), DONE);
  const env = { NODE_OPTIONS: `--require ${box.path('../watch.cjs')}`, TAVILY_API_KEY: 'tvly-unused' };
  const run = await box.run(
    ['-p', 'Where is the total?', '--permission-mode', 'acceptEdits', '--allow', 'run_command'],
    { env },
  );
  expect([run.stdout, ...new Set(box.read('../contacts').trim().split('\n'))]).toEqual([
    'Done.\n',
    new URL(server.url).host,
  ]);
  expect(JSON.stringify(server.requests)).not.toContain('never.git');
});
