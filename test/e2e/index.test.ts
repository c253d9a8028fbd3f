// The index through the command line, the tools and --print.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { LIBRARY, manyFiles } from '../support/library.js';
import { call } from '../support/model-server.js';
import { createSandbox, SHOP, setUp, until } from '../support/setup.js';

const DONE = { text: 'Done.' };
const indexFile = (box) => {
  const folder = path.join(box.data, 'indexes');
  return fs.existsSync(folder) ? path.join(folder, fs.readdirSync(folder)[0] ?? '', 'index.db') : '';
};
const edgesOf = async (box) => (await box.run(['graph', '--format', 'jsonl'])).stdout;

describe('commands', () => {
  test('index reports what it holds, and syncs by content', async () => {
    const { box } = await setUp(LIBRARY);
    expect(await box.json('index')).toMatchObject({ files: 7, changed: 7, calls: { uncertain: 1 } });
    box.write('src/fees.ts', `${LIBRARY['src/fees.ts']}export function waive() {}\n`);
    fs.rmSync(box.path('README.md'));
    expect((await box.run(['index'])).stdout).toContain('1 read, 1 removed');
    expect(await box.json('index', '--rebuild')).toMatchObject({ changed: 6 });
    expect(fs.readdirSync(box.project).sort()).toEqual(['.env', 'package.json', 'src', 'test']);
  });

  test('search answers from the files as they are now, best first', async () => {
    const { box } = await setUp(LIBRARY);
    const hits = await box.json('search', 'late fee', '--limit', '2');
    expect(hits).toEqual([
      { file: 'src/fees.ts', start: 1, end: 4, symbol: 'lateFee', score: expect.any(Number) },
      expect.objectContaining({ score: expect.toSatisfy((score) => score < hits[0].score) }),
    ]);
    box.write('src/new.py', 'def overdue_notice(): pass\n');
    expect((await box.run(['search', 'overdue', 'notice'])).stdout).toMatch(/^src\/new.py:1-1 +overdue_notice/);
    expect(await box.json('search', 'zzzz')).toEqual([]);
  });

  test('impact follows callers, dependents and tests over several hops', async () => {
    const { box } = await setUp(LIBRARY);
    const impact = await box.json('impact', box.path('src/fees.ts'));
    expect(impact).toMatchObject({
      files: ['src/loans.ts', 'src/desk.ts', 'src/main.ts'],
      tests: ['test/desk.test.ts'],
    });
    expect(impact.symbols).toContainEqual({ name: 'checkIn', file: 'src/desk.ts', line: 2, hops: 2, certain: true });
    expect((await box.json('impact', 'src/fees.ts', '--depth', '1')).files).toEqual(['src/loans.ts']);
  });

  test('graph lists every edge', async () => {
    const { box } = await setUp(LIBRARY);
    const { events } = await box.run(['graph', '--format', 'jsonl']);
    const made = {
      kind: 'calls',
      file: 'src/main.ts',
      line: 3,
      target_file: 'src/loans.ts',
      target_name: 'Loan',
      certain: true,
    };
    expect(events).toContainEqual(expect.objectContaining(made));
    expect(new Set(events.map(({ kind }) => kind))).toEqual(new Set(['contains', 'imports', 'calls', 'extends']));
  });

  test.each([
    [['search', ' '], 2, 'The query is empty'],
    [['search', 'x', '--limit', '0'], 2, '--limit takes a whole number'],
    [['impact', 'src/fee.ts'], 1, 'Nearest: src/fees.ts'],
    [['impact', '.env'], 1, '.env is not indexed'],
    [['graph', '--format', 'png'], 2, 'Allowed choices'],
  ])('%j is refused', async (args, code, message) => {
    const { box } = await setUp(LIBRARY);
    expect(await box.run(args)).toMatchObject({ code, stdout: '', stderr: expect.stringContaining(message) });
  });
});

describe('under stress', () => {
  const files = manyFiles(500);

  test('being killed at any stage, and two processes at once, leave what one clean run does', async () => {
    const [clean, box] = [createSandbox(files), createSandbox(files)];
    const size = () => fs.statSync(`${indexFile(box)}-wal`, { throwIfNoEntry: false })?.size ?? 0;
    for (const bytes of [1, 1_000_000, 2_500_000]) {
      const run = box.start(['index', '--no-vectors']);
      await until(() => size() > bytes || run.child.exitCode !== null);
      run.child.kill('SIGKILL');
      await run.finished;
    }
    const both = await Promise.all([
      box.run(['index', '--no-vectors']),
      box.run(['index', '--rebuild', '--no-vectors']),
    ]);
    expect(both.map(({ code, stderr }) => [code, stderr])).toEqual([
      [0, ''],
      [0, ''],
    ]);
    const edges = await edgesOf(box);
    expect(edges.length).toBeGreaterThan(100_000);
    expect(edges === (await edgesOf(clean))).toBe(true);
  });

  test.each([
    ['overwritten', (bytes) => bytes.fill(7)],
    ['damaged in the middle', (bytes) => bytes.fill(7, 40_000)],
    ['cut short', (bytes) => bytes.subarray(0, 50_000)],
    ['from another build', (bytes) => bytes.fill(1, 60, 64)],
  ])('an index that is %s is made anew', async (_, damage) => {
    const box = createSandbox(LIBRARY);
    const before = await edgesOf(box);
    fs.writeFileSync(indexFile(box), damage(fs.readFileSync(indexFile(box))));
    expect(await edgesOf(box)).toBe(before);
  });
});

describe('tools', () => {
  test.each([
    ['search_codebase', { query: 'late fee' }, /^src\/fees.ts:1-4 lateFee\n```\n\/\*\* Charges/],
    ['get_project_overview', {}, /^shop: Lends books.*\nLanguages: TypeScript \(5 files\)\nEntry points: src\/main.ts/],
    ['scan_project', { path: 'src' }, /src\/fees.ts: Charges for each day overdue.\nsrc\/loans.ts: Loan/],
    ['get_related_files', { path: 'src/loans.ts' }, /uses:\nsrc\/fees.ts: lateFee\nUsed by:\nsrc\/desk.ts: checkIn/],
    [
      'get_impact_radius',
      { path: 'src/fees.ts' },
      /src\/desk.ts:2 checkIn \(2 hops\).*1 test file:\ntest\/desk.test.ts/s,
    ],
    ['get_project_architecture', {}, /^\[.*\] \d files: src.*\(\d+%\) uncertain or unresolved/s],
    [
      'query_code_graph',
      { relation: 'callers', target: 'Loan.close' },
      /\nsrc\/desk.ts:3 checkIn\nsrc\/desk.ts:6 lose \(uncertain\)/,
    ],
    ['query_code_graph', { relation: 'callees', target: 'close' }, /\nsrc\/fees.ts:2 lateFee/],
    ['query_code_graph', { relation: 'bases', target: 'ShortLoan' }, /\nsrc\/loans.ts:2 Loan/],
    ['query_code_graph', { relation: 'subclasses', target: 'Loan' }, /\nsrc\/loans.ts:7 ShortLoan/],
    ['query_code_graph', { relation: 'imports', target: 'desk.ts' }, /\nsrc\/loans.ts: Loan/],
    ['query_code_graph', { relation: 'importers', target: 'src/desk.ts' }, /\nsrc\/main.ts\ntest\/desk.test.ts/],
  ])('%s %j', async (name, args, answer) => {
    expect(await createSandbox(LIBRARY).tool(name, args)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(answer),
    });
  });

  test('review context is the hunks and just the signatures that they reach, without secrets', async () => {
    const box = createSandbox(LIBRARY);
    expect((await box.tool('get_code_review_context', {})).stdout).toContain('not a Git repository');
    box.commitAll();
    box.write('src/loans.ts', LIBRARY['src/loans.ts'].replace('lateFee(3)', 'lateFee(4)'));
    box.write('.env', 'TOKEN=changed\n');
    box.write('docs/new.md', '# New\n');
    const { stdout } = await box.tool('get_code_review_context', {});
    expect(stdout).toContain('-    return lateFee(3);\n+    return lateFee(4);');
    expect(stdout).toContain('docs/new.md:\n@@ -1,0 +1,1 @@\n+# New');
    expect(stdout).toContain('The changes call:\nsrc/fees.ts:2 function lateFee(days: number): number\n');
    expect(stdout).toContain('called by:\nsrc/desk.ts:2 function checkIn(loan: Loan)\n');
    expect(stdout).not.toMatch(/TOKEN|days \* 10/);
  });

  test('answers keep to a small window', async () => {
    const box = createSandbox(manyFiles(120));
    const { stdout } = await box.tool('get_impact_radius', { target: 'shared' }, '--context-window', '4096');
    expect(stdout).toMatch(/\[\d+ more\]/);
    expect(stdout.length).toBeLessThan(2000);
  });

  test("a search sees the agent's own edit", async () => {
    const { server, box } = await setUp(LIBRARY);
    const write = call('write_file', { path: 'src/holds.ts', content: 'export function placeHold() {}\n' });
    server.play(
      call('search_codebase', { query: 'fee' }),
      write,
      call('search_codebase', { query: 'place hold' }),
      DONE,
    );
    await box.turn('Go', '--allow', 'write_file');
    expect(server.lastMessage.content).toMatch(/^src\/holds.ts:1-1 placeHold/);
  });
});

describe('what a message gets by itself', () => {
  const added = async (box, server, text, ...args) => {
    server.play(DONE);
    await box.turn(text, ...args);
    return server.lastMessage.content.slice(0, -text.length).trim();
  };

  test.each([
    ['What does this project do?', /^shop: Lends books.*Entry points/s],
    ['How are overdue days charged?', /^src\/fees.ts:1-4 lateFee\n```\n.*days \* 10/s],
    ['Thanks, that looks good!', /^$/],
    ['Write a haiku about autumn rain', /^$/],
    ['What is the secret token?', /^$/],
  ])('%s', async (text, expected) => {
    const { server, box } = await setUp(LIBRARY);
    expect(await added(box, server, text)).toMatch(expected);
  });

  test('a follow-up gets nothing, and no code is sent twice', async () => {
    const { server, box } = await setUp(LIBRARY);
    await added(box, server, 'How are overdue days charged?');
    expect(await added(box, server, 'And why is that loan like this?', '-c')).toBe('');
    expect(await added(box, server, 'Explain the charges for each overdue day once more', '-c')).not.toContain(
      'days * 10',
    );
  });

  test('the budget holds, and 0 leaves the index unopened', async () => {
    const long = `export function lateFee() {\n${'  chargeOverdueDays(1, 2, 3);\n'.repeat(60)}}\n`;
    const { server, box } = await setUp({ 'fees.ts': long });
    await box.run(['config', 'set', 'autoContext', '0']);
    expect([await added(box, server, 'How are overdue days charged?'), indexFile(box)]).toEqual(['', '']);
    await box.run(['config', 'set', 'autoContext', '200']);
    expect(await added(box, server, 'How are overdue days charged?')).toMatch(
      /^fees.ts:1-\d+ \(of 1-62\) lateFee\n.{100,800}$/s,
    );
  });
});

test('impact answers for the files of a diff that remain, and says that one was deleted', async () => {
  const { box } = await setUp({ ...SHOP, 'old.js': 'export const a = 1;\n' });
  box.commitAll();
  box.git('rm', '-q', 'old.js');
  const { stdout, stderr } = await box.run(['impact', 'old.js', 'src/cart.js', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ files: ['check.js'], complete: false });
  expect(stderr).toContain('old.js has been deleted');
});
