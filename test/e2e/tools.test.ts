import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { isRunning } from '../support/programs.js';
import { CART, createSandbox, ROUNDING, SHOP, setUp, until } from '../support/setup.js';

const EDITS = ['--permission-mode', 'acceptEdits'];
const COMMANDS = ['--allow', 'run_command'];

test('oaw tool lists the tools, and tells failure, denial and wrong usage apart', async () => {
  const box = createSandbox(SHOP);
  expect((await box.json('tool')).map((tool) => tool.name)).toContain('move_file');
  expect(await box.tool('read_file', { path: 'src/cart.js' })).toMatchObject({ code: 0, stdout: CART });
  expect(await box.tool('read_file', { path: 'cart.ts' })).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('src/cart.js?'),
  });
  expect(await box.tool('edit_file', ROUNDING)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('--allow edit_file'),
  });
  expect((await box.tool('nonesuch', {})).code).toBe(2);
  expect((await box.run(['tool', 'grep', '{'])).code).toBe(2);
});

describe('paths', () => {
  test('stay inside the project, through links too', async () => {
    const box = createSandbox({ '../private/a.txt': 'hidden', '../shop-2/a.txt': 'hidden', 'a.txt': 'own' });
    fs.symlinkSync('../private', box.path('folder'));
    fs.symlinkSync('../private/new.txt', box.path('dangling'));
    const attempts = [
      ...['../private/a.txt', box.path('../shop-2/a.txt'), 'folder/a.txt'].map((path) => ['read_file', { path }]),
      ...['folder/deep/new.txt', 'dangling', '~/new.txt', '$HOME/new.txt'].map((path) => [
        'write_file',
        { path, content: 'x' },
      ]),
      ['grep', { pattern: 'hidden', path: 'folder' }],
      ['list_files', { path: '..' }],
      ['move_file', { path: 'a.txt', destination: 'folder/b.txt' }],
    ];
    for (const run of await Promise.all(attempts.map(([name, args]) => box.tool(name, args, ...EDITS)))) {
      expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining('outside the project') });
    }
    expect(fs.readdirSync(box.path('../private'))).toEqual(['a.txt']);
    expect((await box.tool('grep', { pattern: 'hidden' })).stdout).toBe('No matches.\n');
  });

  test('that do not exist get the file that holds the text to edit', async () => {
    const run = await createSandbox(SHOP).tool('edit_file', { ...ROUNDING, path: 'main.py' }, ...EDITS);
    expect(run.stdout).toContain('Did you mean src/cart.js?');
  });

  test('lose a root that the model invented', async () => {
    const box = createSandbox(SHOP);
    for (const path of [
      '/home/nobody/project/src/cart.js',
      '/src/cart.js',
      '<root>/src/cart.js',
      box.path('src/cart.js'),
    ]) {
      expect((await box.tool('read_file', { path })).stdout).toBe(CART);
    }
  });

  test("do not lose so much that a change reaches another folder's file", async () => {
    const box = createSandbox(SHOP);
    await box.tool('delete_file', { path: '/nowhere/packages/old/check.js' }, ...EDITS);
    expect(box.has('check.js')).toBe(true);
  });

  test('that end in a slash are folders', async () => {
    const box = createSandbox(SHOP);
    await box.tool('move_file', { path: 'check.js', destination: 'tests/' }, ...EDITS);
    await box.tool('write_file', { path: 'docs/', content: 'x' }, ...EDITS);
    expect([box.has('tests/check.js'), box.has('docs')]).toEqual([true, false]);
  });
});

describe('writing', () => {
  test('keeps the mode and the link, and leaves no other file', async () => {
    const box = createSandbox({ 'run.sh': 'echo a\n' });
    fs.chmodSync(box.path('run.sh'), 0o750);
    fs.symlinkSync('run.sh', box.path('link'));
    await box.tool('edit_file', { path: 'link', old_text: 'a', new_text: 'b' }, ...EDITS);
    expect([box.read('run.sh'), fs.statSync(box.path('run.sh')).mode & 0o777]).toEqual(['echo b\n', 0o750]);
    expect([fs.readlinkSync(box.path('link')), fs.readdirSync(box.project)]).toEqual(['run.sh', ['link', 'run.sh']]);
  });

  test.each([
    ['mixed endings', (text) => Buffer.from(text.replace('\n', '\r\n'))],
    ['a BOM and CRLF', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`)],
    ['UTF-16', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['big-endian UTF-16', (text) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
    ['lone CRs', (text) => Buffer.from(text.replaceAll('\n', '\r'))],
    ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ])('changes no other byte of a file with %s', async (_, encode) => {
    const box = createSandbox({ 'a.txt': encode('café\n  one\n  two\nend') });
    await box.tool('edit_file', { path: 'a.txt', old_text: 'café\n  one', new_text: 'café\n  à\n  b' }, ...EDITS);
    expect(fs.readFileSync(box.path('a.txt'))).toEqual(encode('café\n  à\n  b\n  two\nend'));
    expect((await box.tool('read_file', { path: 'a.txt' })).stdout).toBe('café\n  à\n  b\n  two\nend\n');
  });

  test('refuses what the encoding cannot hold', async () => {
    const box = createSandbox({ 'a.txt': Buffer.from('café', 'latin1') });
    const run = await box.tool('append_file', { path: 'a.txt', content: 'سلام' }, ...EDITS);
    expect(run).toMatchObject({ code: 1, stdout: expect.stringContaining('Latin-1') });
    expect(fs.statSync(box.path('a.txt')).size).toBe(4);
  });

  test('over a file needs a whole and current read of it', async () => {
    const { server, box } = await setUp();
    const write = call('write_file', { path: 'src/cart.js', content: 'new();\n' });
    const read = (window) => call('read_file', { path: 'src/cart.js', ...window });
    const userEdits = () => {
      box.write('src/cart.js', `// mine\n${CART}`);
      return write;
    };
    server.play(write, read({ end_line: 1 }), write, read(), userEdits, read(), call('edit_file', ROUNDING), write, {
      text: 'Done.',
    });
    const outputs = (await box.turn('Rewrite it', ...EDITS)).of('tool_result').map((result) => result.output);
    expect([outputs[0], outputs[2], outputs[4]]).toEqual(
      ['have not read it', 'lines that you have not read', 'changed since'].map((words) =>
        expect.stringContaining(words),
      ),
    );
    expect(box.read('src/cart.js')).toBe('new();\n');
  });

  test('refuses a comment that stands in for code', async () => {
    const box = createSandbox(SHOP);
    const run = await box.tool('edit_file', { ...ROUNDING, new_text: '// ... rest unchanged' }, ...EDITS);
    expect([run.code, box.read('src/cart.js')]).toEqual([1, CART]);
  });

  test('reports a new syntax error with its line', async () => {
    const box = createSandbox(SHOP);
    expect((await box.tool('edit_file', { ...ROUNDING, new_text: 'round(1' }, ...EDITS)).stdout).toMatch(
      /syntax errors.*\nline 2/,
    );
  });

  test('appends, moves without overwriting, and deletes a link rather than its target', async () => {
    const box = createSandbox({ 'a.txt': 'one\r\ntwo', 'b.txt': 'b' });
    fs.symlinkSync('b.txt', box.path('link'));
    await box.tool('append_file', { path: 'a.txt', content: 'three\n' }, ...EDITS);
    expect((await box.tool('move_file', { path: 'a.txt', destination: 'b.txt' }, ...EDITS)).code).toBe(1);
    await box.tool('use_tool', { name: 'move_file', arguments: { path: 'a.txt', destination: 'new/c.txt' } }, ...EDITS);
    await box.tool('delete_file', { path: 'link' }, ...EDITS);
    expect([fs.readdirSync(box.project), box.read('new/c.txt')]).toEqual([['b.txt', 'new'], 'one\r\ntwo\r\nthree\r\n']);
  });
});

describe('reading', () => {
  const BIG = Array.from(
    { length: 100 },
    (_, n) => `# note\ndef step${n}(a):\n${'    a = work(a, "some more text")\n'.repeat(20)}\n`,
  ).join('');

  test('has windows and modes, with real line numbers', async () => {
    const box = createSandbox({ 'a.py': BIG });
    const read = async (args) => (await box.tool('read_file', { path: 'a.py', ...args })).stdout;
    expect(await read({ start_line: 24, end_line: 25 })).toBe('24\t# note\n25\tdef step1(a):\n');
    expect(await read({ start_line: 23, end_line: 25, mode: 'clean' })).toBe('25\tdef step1(a):\n');
    expect(await read({ start_line: 1 })).toMatch(/Read on with start_line=\d+/);
    expect(await read({ start_line: 9999 })).toContain('2,300 lines');
  });

  test('gives a file that is too big as an outline, attached or read', async () => {
    const { server, box } = await setUp({ 'a.py': BIG });
    server.play(call('read_file', { path: 'a.py' }), { text: 'Done.' });
    await box.turn('Explain @a.py.');
    for (const { content } of [server.chats[0].messages[1], server.lastMessage]) {
      expect(content).toMatch(/outline.*start_line.*\n2\tdef step0\(a\):.*step99/s);
      expect(content).not.toContain('work(');
    }
  });

  test('names the cause for binary and oversized files, and bounds a huge line', async () => {
    const box = createSandbox({ binary: Buffer.from([1, 0, 2]), huge: '', line: 'word '.repeat(2e6) });
    fs.truncateSync(box.path('huge'), 1e9);
    expect((await box.tool('read_file', { path: 'binary' })).stdout).toContain('binary');
    expect((await box.tool('read_file', { path: 'huge' })).stdout).toContain('limit');
    expect((await box.tool('read_file', { path: 'line' })).stdout).toMatch(/^.{100,9000}10,000,000 characters\]\n$/);
  });
});

describe('searching', () => {
  const FILES = {
    '.gitignore': 'dist\n',
    'dist/a.js': 'token(a)',
    'node_modules/b/c.js': 'token(a)',
    'src/ü b.js': 'x\r\n  token(a)\r\n',
    '.env.local': 'token=1',
    'deploy/server': '-----BEGIN RSA PRIVATE KEY-----\ntoken',
  };

  test('leaves out ignored and secret files', async () => {
    expect((await createSandbox(FILES).tool('grep', { pattern: 'tok.n' })).stdout).toBe('src/ü b.js:2:token(a)\n');
  });

  test('takes a pattern as text when it is no regex, and never as an option', async () => {
    const box = createSandbox(FILES);
    for (const pattern of ['token(', 'token(a)']) expect((await box.tool('grep', { pattern })).stdout).toContain(':2:');
    expect((await box.tool('grep', { pattern: '--files' })).stdout).toBe('No matches.\n');
    expect((await box.tool('grep', { pattern: '[z' })).code).toBe(1);
  });

  test('bounds its matches, and a long list of files folds into folders', async () => {
    const box = createSandbox(
      Object.fromEntries(Array.from({ length: 900 }, (_, n) => [`src/part${n % 3}/file${n}.js`, 'hit\n'])),
    );
    expect((await box.tool('grep', { pattern: 'hit' })).stdout).toMatch(/\[\d+ more in \d+ files/);
    expect((await box.tool('list_files', {})).stdout).toMatch(/^src\/part0\/ \(300 files\)\n/);
  });
});

describe('commands', () => {
  const TREE = 'sleep 100 & echo $! > pids; setsid sleep 100 & echo $! >> pids; echo started; wait';
  const allDead = (box) => until(() => !box.read('pids').trim().split('\n').some(isRunning));

  test("give their output and exit code, and get no input and none of oaw's keys", async () => {
    const box = createSandbox({}, { OAW_API_KEY: 'secret', TAVILY_API_KEY: 'secret', MINE: 'kept' });
    const run = await box.tool(
      'run_command',
      { command: 'cat; env | grep -E "secret|kept"; echo oops >&2; exit 7' },
      ...COMMANDS,
    );
    expect(run).toMatchObject({ code: 1, stdout: 'MINE=kept\noops\n[Exit code 7]\n' });
  });

  test('die with their whole tree at the time limit', async () => {
    const box = createSandbox();
    await box.run(['config', 'set', 'commandTimeout', '1']);
    expect((await box.tool('run_command', { command: TREE }, ...COMMANDS)).stdout).toMatch(
      /started\n\[Timed out after 1 s/,
    );
    await allDead(box);
  });

  test('leave nothing in the background', async () => {
    const box = createSandbox();
    expect((await box.tool('run_command', { command: 'sleep 100 & echo $! > pids' }, ...COMMANDS)).code).toBe(0);
    await allDead(box);
  });

  test.each([
    ['SIGINT', TREE],
    ['SIGKILL', TREE.replace('setsid ', '')],
  ])('stream their output, and die when oaw gets %s', async (signal, command) => {
    const { server, box } = await setUp();
    server.play(call('run_command', { command }));
    const run = box.start(['-p', 'Go', '--output-format', 'stream-json', ...COMMANDS]);
    await until(() => run.of('tool_output').length);
    run.child.kill(signal);
    await allDead(box);
  });
});

test('the core tools are offered by default, and all of them with tools: all', async () => {
  const { server, box } = await setUp();
  server.play({ text: 'a' }, { text: 'b' });
  await box.turn('Delete the file old.txt');
  await box.run(['config', 'set', 'tools', 'all']);
  await box.turn('Hi');
  const [core, all] = server.chats.map((chat) => chat.tools.map((tool) => tool.function.name));
  expect(core).toEqual([
    'read_file',
    'write_file',
    'edit_file',
    'grep',
    'list_files',
    'run_command',
    'search_codebase',
    'use_tool',
  ]);
  expect(all).toEqual((await box.json('tool')).map(({ name }) => name));
  expect(all).toEqual(expect.arrayContaining([...core.slice(0, -1), 'move_file', 'query_code_graph']));
  expect(server.chats[0].messages[1].content).toContain('delete_file{path}');
});
