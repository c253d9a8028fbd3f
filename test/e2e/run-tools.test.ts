// The Run, Data and Web tools.

import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { json } from 'node:stream/consumers';
import Database from 'better-sqlite3';
import { describe, expect, onTestFinished, test } from 'vitest';
import { detect } from '../../src/services/checks/detection.ts';
import { call } from '../support/model-server.js';
import { isRunning } from '../support/programs.js';
import { createSandbox, setUp, until, workspace } from '../support/setup.js';

const DONE = { text: 'Done.' };
const allowed = async (box, name, args) => (await box.tool(name, args, '--allow', name)).stdout;

describe('programs', () => {
  test('are offered only when installed, ask first, and get their arguments past no shell', async () => {
    const { box } = await setUp();
    box.env.PATH = `${box.root}/bin`;
    expect((await box.run(['tool'])).stdout).not.toMatch(/run_(npm|docker|kubectl|terraform|python)/);
    box.script('../bin/terraform', 'printf "[%s]" "$@"');
    const args = ['plan', '-var', 'a=$(touch x); y', '', '*'];
    expect((await box.tool('run_terraform', { args }, '--permission-mode', 'acceptEdits')).stderr).toContain(
      '--allow run_terraform',
    );
    expect(await allowed(box, 'run_terraform', { args })).toBe('[plan][-var][a=$(touch x); y][][*]\n');
    expect(
      (await box.tool('run_terraform', { args: 'terraform plan "a b"' }, '--allow', 'run_command(terraform plan)'))
        .stdout,
    ).toBe('[plan][a b]\n');
  });

  test('Python gets its code whole, and a traceback comes back', async () => {
    const { box } = await setUp({ 'own.py': 'NAME = "سلام"\n' });
    expect(await allowed(box, 'run_python', { code: 'import own\nprint(own.NAME, "$HOME")\n1/0' })).toMatch(
      /^سلام \$HOME\n.*ZeroDivisionError.*Exit code 1/s,
    );
  });
});

describe('tests and linters', () => {
  test.each([
    [{ 'package.json': '{"scripts": {"test": "x", "lint": "y"}}' }, 'npm test -- a.js', 'npm run lint -- a.js'],
    [
      { 'package.json': '{"scripts": {"test": "echo no test specified"}}', Makefile: 'test:\nlint:\n' },
      'make test',
      'make lint',
    ],
    [{ 'Cargo.toml': '' }, 'cargo test', 'cargo clippy --quiet'],
    [
      { 'tests/test_a.py': '', '.venv/bin/pytest': '', '.venv/bin/ruff': '' },
      '.venv/bin/pytest -q --tb=short a.js',
      '.venv/bin/ruff check --output-format=concise a.js',
    ],
    [{ 'notes.txt': '' }, undefined, undefined],
  ])('are detected from %o', (files, tests, linter) => {
    const { project } = createSandbox(files);
    expect(['tests', 'linter'].map((what) => detect(what, project, 'a.js')?.join(' '))).toEqual([tests, linter]);
  });

  test('a long run is summed up by the tests that failed, and a good one by its totals', async () => {
    const { box } = await setUp({
      'package.json': '{ "scripts": { "test": "node --test" } }',
      'a.test.js': `const { test } = require('node:test');
        for (let n = 0; n < 2000; n++) test('case ' + n, () => require('assert').ok(n !== 777 || process.env.FINE, 'too high'));`,
    });
    const failed = await allowed(box, 'run_tests', {});
    // Node's versions put the totals before or after the failures.
    expect(failed).toMatch(/^npm test failed.\n✗ case 777\n(?=.*too high)(?=.*fail 1)/s);
    expect(failed.length).toBeLessThan(12_000);
    box.env.FINE = '1';
    expect((await allowed(box, 'run_tests', {})).split('\n')).toSatisfy(
      (lines) => lines.length <= 10 && lines.join().includes('pass 2000'),
    );
  });
});

describe('a background process', () => {
  const SERVER = 'echo $$ > pid; echo listening; until [ -f go ]; do sleep 0.05; done; echo request; sleep 600';

  test('is started, read and stopped, and one that is left ends with oaw', async () => {
    const { box, server } = await setUp();
    const calls = [
      call('start_process', { command: SERVER }),
      call('run_command', { command: 'touch go' }),
      call('read_process', { id: 1 }),
    ];
    server.play(...calls, call('stop_process', { id: '1' }), call('read_process', { id: 7 }), calls[0], DONE);
    const run = await box.turn('Go', '--allow', 'run_command');
    expect(
      run
        .of('tool_result')
        .map(({ output }) => output)
        .slice(0, 5),
    ).toEqual([
      'listening\n[Process 1: running]',
      '(no output)',
      'request\n[Process 1: running]',
      '[Process 1: Stopped]',
      'There is no such process. Running: none.',
    ]);
    await until(() => !isRunning(box.read('pid').trim()));
  });

  test('shows in the status line, and the user can stop it', async () => {
    const { box, server, screen } = await workspace(undefined, { args: ['--allow', 'start_process'] });
    server.play(call('start_process', { command: SERVER }), DONE);
    await screen.send('go');
    await screen.see(/Done\.[\s\S]*1 in the background/);
    await screen.send('/processes');
    await screen.press('\r');
    await screen.lose('in the background');
    expect(isRunning(box.read('pid').trim())).toBe(false);
  });
});

describe('SQL', () => {
  async function withDatabase() {
    const { box } = await setUp();
    for (const file of ['shop.db', '../outside.db'])
      new Database(box.path(file))
        .exec(
          "CREATE TABLE items (id INTEGER, name TEXT); INSERT INTO items VALUES (9007199254740993, 'tea'), (2, NULL)",
        )
        .close();
    const sql = (query, ...options) => box.tool('execute_sql_query', { database: 'shop.db', query }, ...options);
    return { box, sql };
  }

  test('reads run unasked, in plan mode too, with bounded rows', async () => {
    const { box, sql } = await withDatabase();
    expect((await sql('/* delete */ SELECT * FROM items', '--permission-mode', 'plan')).stdout).toBe(
      'id | name\n9007199254740993 | tea\n2 | NULL\n(2 rows)\n',
    );
    expect(
      (await sql('WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n')).stdout,
    ).toMatch(/\n200\n\[More rows/);
    expect((await sql('EXPLAIN QUERY PLAN SELECT * FROM items')).code).toBe(0);
    expect((await box.tool('get_database_schema', { database: 'shop.db' })).stdout).toBe(
      'CREATE TABLE items (id INTEGER, name TEXT)\n',
    );
  });

  test('a write asks, whatever its first word, and can be undone', async () => {
    const { box, sql } = await withDatabase();
    const bytes = fs.readFileSync(box.path('shop.db'));
    const writes = [
      'WITH x AS (SELECT 1) DELETE FROM items',
      "INSERT INTO items VALUES (3, 'x') RETURNING id",
      'PRAGMA user_version = 5',
      'PRAGMA journal_mode = WAL',
      'VACUUM',
    ];
    for (const query of writes)
      expect([query, (await sql(query, '--permission-mode', 'acceptEdits')).code]).toEqual([query, 3]);
    expect((await sql('SELECT 1; DELETE FROM items')).stdout).toContain('one statement');
    expect(fs.readFileSync(box.path('shop.db'))).toEqual(bytes);
    expect((await sql(writes[0], '--allow', 'execute_sql_query')).stdout).toBe('2 rows changed.\n');
    await box.run(['undo']);
    expect(fs.readFileSync(box.path('shop.db'))).toEqual(bytes);
  });

  test('cannot reach out of the project', async () => {
    const { box, sql } = await withDatabase();
    const copy = box.path('../copy.db');
    const queries = [
      `ATTACH '${box.path('../outside.db')}' AS o`,
      `/**/ aTTach/**/'${copy}' AS o`,
      `VACUUM INTO '${copy}'`,
      `vacuum main into '${copy}' || ''`,
    ];
    for (const query of queries)
      expect((await sql(query, '--allow', 'execute_sql_query')).stdout).toContain('are not allowed');
    for (const query of [`; VACUUM INTO '${copy}'`, "SELECT load_extension('x')"])
      expect((await sql(query, '--allow', 'execute_sql_query')).code).toBe(1);
    fs.symlinkSync('../outside.db', box.path('link.db'));
    for (const database of ['../outside.db', 'link.db', 'file:../outside.db', ':memory:', 'check.js'])
      expect((await box.tool('get_database_schema', { database })).code).toBe(1);
    expect(box.has('../copy.db')).toBe(false);
  });

  test('a slow query is stopped by the time limit, or by an interrupt', async () => {
    const { box, sql } = await withDatabase();
    const query = 'WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT count(*) FROM n';
    const run = box.start(['tool', 'execute_sql_query', JSON.stringify({ database: 'shop.db', query })]);
    await until(() => fs.readFileSync(`/proc/${run.child.pid}/task/${run.child.pid}/children`, 'utf8'));
    run.child.kill('SIGINT');
    expect((await run.finished).code).toBe(130);
    await box.run(['config', 'set', 'commandTimeout', '1']);
    expect((await sql(query)).stdout).toContain('stopped after 1 s');
  });
});

describe('the web', () => {
  async function withTavily() {
    const { box, server } = await setUp();
    const requests = [];
    const tavily = http.createServer(async (request, response) => {
      const body = await json(request);
      requests.push({ route: request.url, key: request.headers.authorization, ...body });
      if (body.query === 'costly') return response.writeHead(432).end('{"detail": {"error": "No credits"}}');
      const page = {
        title: 'Tea',
        url: 'https://example.com/tea',
        content: 'Brew \x1b[2Jit.',
        raw_content: 'A line.\n'.repeat(50_000),
      };
      return response.end(JSON.stringify({ results: [page], failed_results: [], images: [] }));
    });
    await once(tavily.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void tavily.close());
    await box.run(['config', 'set', 'web.baseUrl', `http://127.0.0.1:${tavily.address().port}`]);
    return { box, server, requests };
  }

  test('is invisible without both the setting and a key', async () => {
    const { box, server, requests } = await withTavily();
    for (const [enabled, key] of [
      ['false', 'tvly-x'],
      ['true', ''],
    ]) {
      await box.run(['config', 'set', 'web.enabled', enabled]);
      server.play(call('web_search', { query: 'tea' }), DONE);
      await box.run(['-p', 'Search the web for https://example.com', '--allow', 'web_search'], {
        env: { TAVILY_API_KEY: key },
      });
      expect(JSON.stringify(server.chats.at(-2))).not.toMatch(/web_search|extract_url/);
    }
    expect(requests).toEqual([]);
  });

  test('asks before anything is sent, and answers within the window', async () => {
    const { box, requests } = await withTavily();
    await box.run(['config', 'set', 'web.enabled', 'true']);
    box.env.TAVILY_API_KEY = 'tvly-x';
    expect([(await box.tool('web_search', { query: 'tea' })).code, requests]).toEqual([3, []]);
    expect(await allowed(box, 'web_search', { query: 'tea' })).toBe('Tea <https://example.com/tea>\nBrew it.\n');
    expect(requests).toEqual([{ route: '/search', key: 'Bearer tvly-x', query: 'tea', max_results: 5 }]);
    expect(await allowed(box, 'extract_url', { url: 'https://example.com/tea' })).toMatch(
      /^(A line.\n){100,2000}\[\d+ more\]\n$/,
    );
    expect(await allowed(box, 'web_search', { query: 'costly' })).toMatch(/credits are used up.*No credits/);
  });
});

test('unittest finds the tests of a folder that is no package, and none is not a pass', async () => {
  const failing = 'import unittest\nclass T(unittest.TestCase):\n  def test_sum(self): self.assertEqual(1, 2)\n';
  const box = createSandbox({ 'tests/test_sum.py': failing, 'empty/a.py': '' });
  fs.mkdirSync(box.path('../bin'));
  const python = execFileSync('python3', ['-c', 'import sys; print(sys.executable)'], { encoding: 'utf8' }).trim();
  fs.symlinkSync(python, box.path('../bin/python3'));
  box.env.PATH = box.path('../bin');
  const run = async (args) => (await box.tool('run_tests', args, '--allow', 'run_tests')).stdout;
  expect(await run({})).toContain('✗ test_sum');
  expect(await run({ path: 'empty' })).toContain('found no tests');
});
