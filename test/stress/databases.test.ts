import fs from 'node:fs';
import path from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { createSandbox, openScreen, ROUNDING, setUp, WIDE } from '../support/setup.js';

const PAGE = 4096;
const EDITS = ['--permission-mode', 'acceptEdits'];
const filesIn = (box, pattern) =>
  fs
    .readdirSync(box.data, { recursive: true })
    .filter((name) => pattern.test(name))
    .map((name) => path.join(box.data, name));

function overwrite(file, at, length = PAGE) {
  const bytes = fs.readFileSync(file).fill('rubbish', at, at + length);
  fs.writeFileSync(file, bytes);
  return bytes;
}

async function withHistory(turns) {
  const { box, server } = await setUp();
  for (let n = 0; n < turns; n++) {
    server.play({ text: `Answer ${n}: ${Array.from({ length: 300 }, (_, word) => `w${n}x${word}`).join(' ')}` });
    await box.run(['-p', `Question ${n}`]);
  }
  return { box, server, file: path.join(box.data, 'oaw.db') };
}

describe('a damaged oaw.db', () => {
  test("is kept aside once, by any number of processes, and the project's rules and checkpoints still hold", async () => {
    const { box, file } = await withHistory(1);
    await box.run(['permissions', 'deny', 'run_command', '--project']);
    await box.tool('edit_file', ROUNDING, ...EDITS);
    const damaged = overwrite(file, 0);
    const runs = await Promise.all([1, 2, 3, 4].map(() => box.run(['conversations'])));
    expect(runs.map(({ code }) => code)).toEqual([0, 0, 0, 0]);
    const [aside, ...others] = filesIn(box, /damaged/);
    expect(runs.map(({ stderr }) => stderr).join('')).toContain(`kept as ${aside}`);
    expect([fs.readFileSync(aside).equals(damaged), others]).toEqual([true, []]);
    expect((await box.tool('run_command', { command: 'true' }, '--allow', 'run_command')).code).toBe(3);
    await box.run(['undo']);
    expect(box.read('src/cart.js')).not.toContain('Math.round');
  });

  test('is reported on the screen', async () => {
    const { box, file } = await withHistory(1);
    overwrite(file, 0);
    await (await openScreen(box, [], WIDE)).see('oaw.db was damaged');
  });

  test.each([
    ['a bad page', (file) => overwrite(file, Math.floor(fs.readFileSync(file).indexOf('w3x150') / PAGE) * PAGE)],
    ['a lost end', (file) => fs.truncateSync(file, fs.statSync(file).size - PAGE)],
  ])('with %s gives up only what was there', async (_, damage) => {
    const { box, server, file } = await withHistory(6);
    damage(file);
    expect((await box.run(['doctor'])).stdout).toMatch(/! Data .*kept as .* 6 conversations/);
    const shown = [];
    for (const { id } of await box.json('conversations')) {
      shown.push((await box.run(['conversations', 'show', id])).stdout);
      server.play({ text: 'Still here.' });
      expect(await box.run(['-r', id, '-p', 'Go on'])).toMatchObject({ code: 0, stderr: '' });
    }
    expect(shown.filter((text) => /w\dx299/.test(text)).length).toBeGreaterThanOrEqual(4);
    expect((await box.run(['doctor'])).stdout).toContain('✓ Data');
  });

  test('that shows only later names the remedy', async () => {
    const { box, file } = await withHistory(1);
    overwrite(file, Math.floor(fs.readFileSync(file).indexOf('w0x150') / PAGE) * PAGE);
    expect(await box.run(['-c', '-p', 'Go on'])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining('oaw doctor'),
    });
  });
});

test('one from a newer oaw is refused and left as it is', async () => {
  const box = createSandbox();
  const file = path.join(box.data, 'oaw.db');
  await box.run(['projects']);
  new Database(file).exec('PRAGMA user_version = 999').close();
  const before = fs.readFileSync(file);
  expect(await box.run(['projects'])).toMatchObject({ code: 1, stderr: expect.stringContaining('newer oaw') });
  await box.run(['doctor']);
  expect(fs.readFileSync(file).equals(before)).toBe(true);
});

test('damaged checkpoints stop edits until the doctor has set them aside', async () => {
  const { box } = await setUp();
  await box.tool('write_file', { path: 'a.txt', content: 'a' }, ...EDITS);
  overwrite(filesIn(box, /checkpoints\.db$/)[0], 0);
  expect((await box.tool('edit_file', ROUNDING, ...EDITS)).stdout).toMatch(/Nothing was changed.*oaw doctor/);
  expect((await box.run(['doctor'])).stdout).toMatch(/! Checkpoints .*kept as/);
  expect((await box.tool('edit_file', ROUNDING, ...EDITS)).code).toBe(0);
});

test.each([0, 16_384, 65_536, -16_384])('an index that is damaged from byte %i on is made anew', async (at) => {
  const { box } = await setUp();
  await box.run(['index']);
  for (const file of filesIn(box, /^indexes.*(\.db|lock)$/)) {
    const { size } = fs.statSync(file);
    fs.writeFileSync(file, Buffer.concat([fs.readFileSync(file).subarray(0, at), Buffer.alloc(size + PAGE, 'x')]));
  }
  expect((await box.json('search', 'total items'))[0].file).toBe('src/cart.js');
});

test('four processes work in one project at once, from an empty data folder', async () => {
  const { box, server } = await setUp();
  box.commitAll();
  const reply = ({ messages }) => {
    const name = /file-\d/.exec(messages[1].content)[0];
    const steps = [
      call('write_file', { path: `${name}.js`, content: 'export function made() {}\n' }),
      call('run_command', { command: 'true' }),
      call('search_codebase', { query: 'total' }),
      call('remember_fact', { fact: `The module ${name} exists.` }),
    ];
    return steps[messages.filter(({ role }) => role === 'tool').length] ?? { text: 'Done.' };
  };
  server.play(...Array(20).fill(reply));
  const runs = await Promise.all(
    [1, 2, 3, 4].map((n) => box.turn(`Make file-${n}`, ...EDITS, '--allow', 'run_command')),
  );
  for (const run of runs) {
    expect([run.code, run.of('notice')]).toMatchObject([0, [{ check: 'none' }]]);
    expect(run.of('tool_result').filter(({ ok }) => !ok)).toEqual([]);
  }
  expect(await box.json('conversations')).toHaveLength(4);
  expect(await box.json('memory', 'list')).toHaveLength(4);
  expect((await box.json('projects')).length).toBe(1);
});

test('processes that write one file or the settings at once lose nothing that they report as done', async () => {
  const { box } = await setUp({ 'log.txt': '' });
  const names = ['a', 'b', 'c', 'd', 'e', 'f'];
  const append = (name) => box.tool('append_file', { path: 'log.txt', content: `${name}\n` }, '--allow', 'append_file');
  const runs = await Promise.all(names.map(append));
  const reported = names.filter((_, index) => runs[index].code === 0);
  expect([reported.length > 0, box.read('log.txt').trim().split('\n').sort()]).toEqual([true, reported]);
  await Promise.all(names.map((name) => box.run(['permissions', 'deny', `run_command(${name})`])));
  expect(await box.json('permissions')).toHaveLength(names.length);
});

test('an oaw.db that was emptied is reported, and the rules of a project still hold', async () => {
  const { box } = await setUp();
  await box.run(['permissions', 'deny', 'list_files', '--project']);
  box.write('../data/oaw.db', '');
  const { code, stderr } = await box.tool('list_files', {});
  expect([code === 0, stderr]).toEqual([false, expect.stringContaining('oaw.db was empty or missing')]);
});

test('a garbled row names the remedy, which works', async () => {
  const { box, server } = await setUp();
  server.play({ text: 'One.' }, { text: 'Two.' });
  await box.turn('Hello');
  const file = box.path('../data/oaw.db');
  fs.writeFileSync(file, fs.readFileSync(file, 'latin1').replace('"One."', '"One. '), 'latin1');
  expect((await box.run(['-c', '-p', 'More'])).stderr).toBe(
    'oaw: A database is damaged. To mend it, run: oaw doctor\n',
  );
  expect((await box.run(['doctor'])).stdout).toContain('was damaged, and is kept');
  expect((await box.run(['-c', '-p', 'More'])).stdout).toBe('Two.\n');
});
