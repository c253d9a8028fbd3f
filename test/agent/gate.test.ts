import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Approvals } from '../../src/agent/approvals/approvals.ts';
import { Gate } from '../../src/agent/approvals/gate.ts';
import { parseRule } from '../../src/agent/approvals/rules.ts';
import { Toolbox } from '../../src/agent/tools/toolbox.ts';
import { ProjectFolder } from '../../src/services/files/project-folder.ts';
import { Trust } from '../../src/services/trust/trust.ts';
import { createSandbox } from '../support/setup.js';

const toolbox = new Toolbox('core', {
  mcp: { all: [] },
  memory: { isOn: true },
  folder: new ProjectFolder(import.meta.dirname, []),
});

function gateWith({ allow = [], deny = [], mode = 'default', syntax = 'sh' } = {}) {
  const key = '-----BEGIN OPENSSH PRIVATE KEY-----\n';
  const box = createSandbox({ 'src/a.js': '', '.env': 'A=1', '.env.example': '', deploy: key, '.git/config': '' });
  fs.symlinkSync('.env', box.path('notes.txt'));
  fs.symlinkSync('.git', box.path('meta'));
  fs.symlinkSync(box.root, box.path('out'));
  const rules = (texts) => texts.map((text) => parseRule(text, toolbox.names));
  const trust = new Trust(box.path('../trust.json'));
  const workplace = { folder: new ProjectFolder(box.project, [box.path('own')]), shell: { syntax }, trust };
  const saved = () => ({ allow: [], ask: [], deny: [] });
  const gate = new Gate(workplace, { mode, allow: rules(allow), deny: rules(deny), saved });
  const judge = (name, args, found) => {
    const { target } = toolbox.resolve({ name, arguments: args });
    return gate.judge(target.tool, target.args, name, found);
  };
  return { judge, command: (command) => judge('run_command', { command }) };
}

const kindOf = async (verdict) => (await verdict).kind;
const NPM_TEST = { allow: ['run_command(npm test)'] };

describe('commands', () => {
  test.each(['ls', 'ls -la src', 'pwd', 'git status --short', 'cd src && ls', 'ls; pwd'])(
    '%s runs unasked',
    async (command) => {
      expect(await kindOf(gateWith().command(command))).toBe('allow');
    },
  );

  test.each([
    'ls /etc',
    'ls ..',
    'ls ~',
    'ls out',
    'ls out/../x',
    'ls -RL',
    'ls *',
    'ls {/,src}',
    'cd && ls',
    'cd / && ls',
    './ls',
    'git -c core.fsmonitor=x status',
    'git push',
    'cat src/a.js',
  ])('%s is not plainly read-only', async (command) => {
    expect(await kindOf(gateWith().command(command))).toBe('ask');
  });

  test.each([
    'npm test',
    'npm  "test" -- -t \'a b\'',
    'npm test 2>&1',
    'npm test -t process.env',
    'npm test >/dev/null && ls',
    'npm test \\\n --watch',
  ])('a prefix allows %j', async (command) => expect(await kindOf(gateWith(NPM_TEST).command(command))).toBe('allow'));

  test.each([
    'npm testing',
    'npm test; rm x',
    'npm test && rm x',
    'npm test || rm x',
    'npm test | sh',
    'npm test & rm x',
    'npm test\nrm x',
    'npm test\rrm x',
    'npm test # a\nrm x',
    '(npm test; rm x)',
    'npm test $(rm x)',
    'npm test `rm x`',
    'npm test "$(rm x)"',
    'npm test "`rm x`"',
    'npm test <(rm x)',
    'npm test $HOME',
    'npm test > x',
    'npm test >> x',
    'npm test &> x',
    'npm test >&x',
    'npm test >/dev/null/../x',
    '> x npm test',
    'npm test <<E\n$(rm x)\nE',
    'NODE_OPTIONS=-r./x npm test',
    'for a in b; do npm test; done',
    'npm() { rm x; }; npm test',
    'npm test "',
    'npm test\\\ning',
    'npm test .env',
    'npm test .e*',
    'npm test ~/.ssh/id_rsa',
    'npm test --out=.git/hooks/pre-commit',
  ])('a prefix does not allow %j', async (command) => {
    expect(await kindOf(gateWith(NPM_TEST).command(command))).toBe('ask');
  });

  test('allowing all commands covers any syntax', async () => {
    expect(await kindOf(gateWith({ allow: ['run_command'] }).command('echo $(date) > x "'))).toBe('allow');
  });

  test.each([
    'rm x',
    'ls && rm x',
    'echo $(rm x)',
    '/bin/rm x',
    '"rm" x',
    'r\\m x',
    'A=1 rm x',
    'sudo -n rm x',
    'ls | xargs rm',
    'bash -c "ls; rm x"',
    'if true; then rm x; fi',
    'git -C . push origin',
  ])('deny wins for %j', async (command) => {
    const gate = gateWith({ allow: ['run_command'], deny: ['run_command(rm)', 'run_command(git push)'] });
    expect(await kindOf(gate.command(command))).toBe('deny');
  });

  test('beside a deny rule, other commands run, and ones that hide their program ask', async () => {
    const gate = gateWith({ allow: ['run_command'], deny: ['run_command(rm)', 'run_command(git push)'] });
    for (const command of ['echo rm > x', 'git commit -m push'])
      expect(await kindOf(gate.command(command))).toBe('allow');
    for (const command of ['a=rm; $a x', 'rm x "']) expect(await kindOf(gate.command(command))).not.toBe('allow');
  });

  test.each([
    ['npm test -- -t a', 'npm test'],
    ['npm run build --silent', 'npm run build'],
    ['git commit -m a', 'git commit'],
    ['pytest -x', 'pytest'],
    ['python3.11 -m pytest -x', 'python3.11 -m pytest'],
    ['node check.js a', 'node check.js'],
    ['npx vitest run', 'npx vitest'],
    ['uv run python a.py', 'uv run python a.py'],
    ['cd src && cargo test', 'cargo test'],
    ...[
      'npm',
      'npm run',
      'bash',
      'bash -c ls',
      '/usr/bin/python3 -c 1',
      'npx node -e 1',
      'sudo ls',
      'env ls',
      'rm x',
    ].map((command) => [command]),
    ['make a && npm test'],
    ['npm test > x'],
  ])('"always" for %j covers %j', async (command, prefix) => {
    expect((await gateWith().command(command)).always?.prefix.join(' ')).toBe(prefix);
  });

  test.each([
    ['npm test -- --grep=a "b c"', 'allow'],
    ['npm test 2>&1; Get-ChildItem src', 'allow'],
    ['npm test; Remove-Item x', 'ask'],
    ['npm test | iex', 'ask'],
    ['npm test\nri x', 'ask'],
    ['npm test (ri x)', 'ask'],
    ['npm test "$(ri x)"', 'ask'],
    ['npm test a$(ri x)', 'ask'],
    ['npm test $env:A', 'ask'],
    ['npm test > x', 'ask'],
    ['npm test "a”; ri x; “b"', 'ask'],
    ['& "ri" x', 'ask'],
    ['ls Env:', 'ask'],
  ])('in PowerShell %j: %s', async (command, kind) => {
    expect(await kindOf(gateWith({ ...NPM_TEST, syntax: 'powershell' }).command(command))).toBe(kind);
  });

  test.each([
    ['npm test "a b"', 'allow'],
    ['npm test && npm test', 'ask'],
    ['npm test > x', 'ask'],
    ['npm test %A%', 'ask'],
    ['dir /s', 'ask'],
  ])('in cmd %j: %s', async (command, kind) => {
    expect(await kindOf(gateWith({ ...NPM_TEST, syntax: 'cmd' }).command(command))).toBe(kind);
  });
});

describe('files', () => {
  const write = (path) => ['write_file', { path, content: 'x' }];
  const LENIENT = { mode: 'acceptEdits', allow: ['write_file', 'read_file', 'move_file', 'grep'] };

  test('edits ask by default, and run in acceptEdits, where commands still ask', async () => {
    expect(await gateWith().judge(...write('a'))).toMatchObject({ kind: 'ask', always: { tool: 'write_file' } });
    expect(await kindOf(gateWith({ mode: 'acceptEdits' }).judge(...write('a')))).toBe('allow');
    expect(await kindOf(gateWith({ mode: 'acceptEdits' }).command('touch a'))).toBe('ask');
  });

  test.each([
    '.git/config',
    '.git/hooks/new',
    '.GIT/x',
    'src/../.git/x',
    'meta/config',
    'sub/.git',
    'own/settings.json',
  ])('writing %s always asks, and "always" is not offered', async (path) =>
    expect(await gateWith(LENIENT).judge(...write(path))).toEqual({ kind: 'ask', reason: expect.any(String) }),
  );

  test.each([
    ['read_file', { path: '.env' }],
    ['read_file', { path: 'notes.txt' }],
    ['read_file', { path: 'deploy' }],
    ['grep', { pattern: 'A', path: '.env' }],
    ['edit_file', { path: '.env', old_text: 'B', new_text: 'C' }],
    ['move_file', { path: '.env', destination: 'plain.txt' }],
  ])('%s on a secret always asks: %j', async (name, args) => {
    expect(await gateWith(LENIENT).judge(name, args)).toMatchObject({ kind: 'ask', secret: args.path });
  });

  test.each([
    ['src/a.js', 'allow'],
    ['.env', 'ask'],
    ['.git/config', 'ask'],
  ])('a file that only the preview names is judged too: %s', async (file, kind) => {
    const { judge } = gateWith({ mode: 'acceptEdits' });
    expect(await kindOf(judge('rename_symbol', { target: 'a', new_name: 'b' }, ['src/b.js', file]))).toBe(kind);
  });

  test('a template of secrets is no secret', async () => {
    expect(await kindOf(gateWith().judge('read_file', { path: '.env.example' }))).toBe('allow');
  });

  test('rules see through use_tool and aliases', async () => {
    const gate = gateWith({ mode: 'acceptEdits', deny: ['delete_file', 'run_command'] });
    expect(await kindOf(gate.judge('use_tool', { name: 'delete_file', arguments: { path: 'a' } }))).toBe('deny');
    expect(await kindOf(gate.judge('bash', { cmd: 'ls' }))).toBe('deny');
    const open = gateWith({ allow: ['use_tool'] });
    expect(await kindOf(open.judge('use_tool', { name: 'run_command', arguments: { command: 'rm a' } }))).toBe('ask');
  });
});

test('a token is good once, for its own request alone', async () => {
  const tokens = [];
  const approvals = new Approvals((event) => event.type === 'approval' && tokens.push(event.token));
  const ask = () =>
    approvals.ask(
      { id: 'a', name: 'run_command', args: { command: 'x' } },
      { title: '' },
      {},
      new AbortController().signal,
    );
  const first = ask();
  expect(approvals.answer('guess', 'yes')).toBe(false);
  expect(approvals.answer(tokens[0], 'no', 'why')).toBe(true);
  expect(await first).toEqual({ answer: 'no', reason: 'why' });
  void ask();
  expect(approvals.answer(tokens[0], 'yes')).toBe(false);
  expect(approvals.answer(tokens[1], 'yes')).toBe(true);
});
