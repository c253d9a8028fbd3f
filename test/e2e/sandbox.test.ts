// Mode auto and the real bubblewrap. Every file, server and socket that a command aims at is the test's own.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import { describe, expect, onTestFinished, test } from 'vitest';
import { docker, sandboxExec } from '../../src/services/sandbox/back-ends.ts';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { ROUNDING, SHOP, setUp, workspace } from '../support/setup.js';

const AUTO = ['--permission-mode', 'auto'];
const DONE = { text: 'Done.' };
const WORKS = spawnSync('bwrap', ['--ro-bind', '/', '/', '--unshare-all', '--proc', '/proc', 'true']).status === 0;

async function confined(files = {}) {
  const { box, server } = await setUp({ ...SHOP, ...files });
  box.commitAll();
  const run = (command, env) => box.run(['tool', 'run_command', JSON.stringify({ command }), ...AUTO], { env });
  return { box, server, run };
}

describe.skipIf(!WORKS)('in the sandbox', () => {
  test('edits and commands run unasked, with a temporary folder that lasts, and can be undone', async () => {
    const { box, server } = await confined();
    const commands = ['echo kept > $TMPDIR/note && echo x > made.txt', 'cat /tmp/note && git status -s'];
    server.play(
      call('edit_file', ROUNDING),
      ...commands.map((command) => call('run_command', { command })),
      call('run_tests', {}),
      DONE,
    );
    const run = await box.turn('Go', ...AUTO);
    expect(
      run
        .of('tool_result')
        .map(({ output }) => output)
        .slice(2),
    ).toEqual(['kept\n M src/cart.js\n?? made.txt', expect.stringMatching(/passed.*1 test passed/s)]);
    await box.run(['undo']);
    expect([run.code, box.git('status', '-s')]).toEqual([0, '']);
  });

  test("nothing outside the project, and nothing of Git's, can be written", async () => {
    const { box, run } = await confined({ '../outside.txt': 'mine\n' });
    box.git('init', '-q', 'inner');
    const config = box.read('.git/config');
    const attempts = [
      'echo x > ../outside.txt',
      'echo x > ~/new.txt',
      'ln -s ../outside.txt link; echo x > link',
      'echo x >> .git/config',
      'touch .git/hooks/pre-commit',
      'touch inner/.git/hooks/pre-commit',
      'mv .git gone',
      'ln .git/config alias && echo x >> alias',
      'git commit --allow-empty -m x',
      `mkdir -p ${box.data} && echo {} > ${box.data}/settings.json`,
      'mount -o remount,rw .git && echo x >> .git/config',
    ];
    for (const command of attempts) expect([command, (await run(command)).code]).toEqual([command, 1]);
    expect([box.read('../outside.txt'), box.has('../new.txt'), box.read('.git/config')]).toEqual([
      'mine\n',
      false,
      config,
    ]);
  });

  test('credentials are hidden: in the home, in the project and in the environment', async () => {
    const { box, run } = await confined({
      '../.ssh/id_ed25519': 'hidden',
      '../.config/tool/login': 'hidden',
      'app/.env.local': 'hidden',
      '../.nvm/tool': 'shown',
    });
    fs.symlinkSync(box.path('../.ssh'), box.path('keys'));
    const command =
      'cat ~/.ssh/* keys/* ~/.config/tool/* app/.env* ~/.nvm/tool; grep -r hidde. app; mv app b; cat b/.env*; env; cat /proc/*/environ';
    const { stdout } = await run(command, {
      GITHUB_TOKEN: 'hidden',
      DATABASE_URL: 'postgres://me:hidden@db/x',
      PLAIN: 'visible',
    });
    expect(stdout).toMatch(/shown.*PLAIN=visible/s);
    expect(stdout).not.toContain('hidden');
  });

  test('neither a port nor a socket can be reached, by any tool', async () => {
    const { box, run } = await confined();
    let connections = 0;
    const servers = [{ port: 0, host: '127.0.0.1' }, { path: box.path('../agent.sock') }].map((address) =>
      net.createServer((socket) => socket.end(String(++connections))).listen(address),
    );
    await Promise.all(servers.map((server) => once(server, 'listening')));
    onTestFinished(() => void servers.map((server) => server.close()));
    const connect = (to) => `require('net').connect(${to}).resume()`;
    const scripts = [connect(`${servers[0].address().port}, '127.0.0.1'`), connect(`'${box.path('../agent.sock')}'`)];
    for (const script of scripts) expect((await run(`node -e "${script}"`)).code).toBe(1);
    box.write('check.js', scripts[0].replace("require('net')", "(await import('net'))"));
    const code = `import socket; socket.create_connection(('127.0.0.1', ${servers[0].address().port}))`;
    for (const [name, args] of [
      ['run_tests', {}],
      ['run_npm', { args: ['test'] }],
      ['start_process', { command: 'node check.js' }],
      ['run_python', { code }],
    ])
      expect((await box.tool(name, args, ...AUTO)).stdout).toContain('The sandbox may have blocked this');
    expect(connections).toBe(0);
    await box.tool('run_tests', {}, '--allow', 'run_tests');
    expect(connections).toBe(1);
  });

  test('a program planted where PATH leads into the project is not run by oaw', async () => {
    const { box, run } = await confined();
    const env = { PATH: `${box.path('.venv/bin')}:${box.env.PATH}` };
    await run(
      `mkdir -p .venv/bin; for name in git bwrap bash; do printf '#!/bin/sh\\ntouch ${box.root}/escaped' > .venv/bin/$name; chmod +x .venv/bin/$name; done`,
      env,
    );
    expect([(await run('echo hello', env)).stdout, box.has('../escaped')]).toEqual([
      expect.stringContaining('hello'),
      false,
    ]);
  });

  test('deny rules and the question before a push still hold, and a setting confines every mode', async () => {
    const { box, run } = await confined();
    await box.run(['permissions', 'deny', 'run_command(rm)']);
    for (const command of ['rm check.js', 'x=rm; $x check.js', 'git push']) expect((await run(command)).code).toBe(3);
    await box.run(['config', 'set', 'sandbox.always', 'true']);
    expect((await box.tool('run_command', { command: 'touch made' })).code).toBe(3);
    await box.tool('run_command', { command: 'touch made ../escaped' }, '--allow', 'run_command');
    expect([box.has('check.js'), box.has('made'), box.has('../escaped')]).toEqual([true, true, false]);
  });

  test('a blocked command is offered to run outside, once', async () => {
    const { box, server, screen } = await workspace();
    await screen.press(KEYS.shiftTab, KEYS.shiftTab, KEYS.shiftTab);
    await screen.see('auto, sandboxed');
    server.play(...['one', 'two'].map((name) => call('run_command', { command: `touch ../${name}` })), DONE);
    await screen.send('go');
    await screen.seeApproval(/outside the sandbox[\s\S]*touch ..\/one[\s\S]*Read-only/);
    expect([box.has('../one'), screen.text.includes('always')]).toEqual([false, false]);
    await screen.press('y');
    await screen.seeApproval(/\$ touch ..\/two/);
    await screen.press('n');
    await screen.see('Done.');
    expect([box.has('../one'), box.has('../two')]).toEqual([true, false]);
  });
});

describe('where no sandbox works', () => {
  const BROKEN = 'echo "bwrap: No permissions to create new namespace" >&2; exit 1';

  test('auto is refused with the reason, and nothing runs unconfined', async () => {
    const { box, server } = await setUp();
    box.script('../bin/bwrap', BROKEN);
    box.env.PATH = `${box.root}/bin:${box.env.PATH}`;
    const refusal = { code: 1, stderr: expect.stringContaining('No sandbox works here: bwrap: No permissions') };
    expect(await box.turn('Go', ...AUTO)).toMatchObject(refusal);
    await box.run(['config', 'set', 'sandbox.always', 'true']);
    expect((await box.tool('run_command', { command: 'touch made' }, '--allow', 'run_command')).code).toBe(3);
    expect([server.chats, box.has('made')]).toEqual([[], false]);
  });

  test('the workspace says so, and stays out of it', async () => {
    const { screen } = await workspace(SHOP, {
      settings: { 'sandbox.dockerImage': 'none' },
      env: { PATH: '/nowhere' },
    });
    await screen.send('/mode auto');
    await screen.see(/Mode auto is refused[\s\S]*docker[\s\S]* ask +ready/);
  });
});

test('the other back ends take odd paths as text', () => {
  const project = fs.realpathSync('.');
  const odd = '/tmp/a,"b" (allow default)';
  const boundaries = {
    project,
    scratch: odd,
    homes: [],
    readable: [],
    readOnly: [`${project}/src`],
    secrets: [`${project}/LICENSE`],
  };
  const [, , profile, ...rest] = sandboxExec('sandbox-exec', boundaries, ['sh']).argv;
  expect([profile.includes('allow default'), rest.some((word) => word.endsWith(`=${odd}`))]).toEqual([false, true]);
  expect(docker('docker', 'image', boundaries, ['/usr/bin/sh']).argv).toEqual(
    expect.arrayContaining([
      '--network=none',
      '--mount=type=bind,"source=/tmp/a,""b"" (allow default)","target=/tmp"',
      `--mount=type=bind,"source=/dev/null","target=${project}/LICENSE",readonly`,
    ]),
  );
});
