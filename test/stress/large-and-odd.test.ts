import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { openScreen, SHOP, setUp, WIDE, workspace } from '../support/setup.js';

const ALLOWED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];

async function hostile() {
  const place = await setUp({ ...SHOP, 'line.js': `const needle = [${'1,'.repeat(5_000_000)}];` });
  const { box } = place;
  fs.symlinkSync('..', box.path('src/up'));
  fs.symlinkSync('there', box.path('back'));
  fs.symlinkSync('back', box.path('there'));
  box.commitAll();
  // Its start is text, and the rest takes no room on the disk.
  box.write('huge.js', 'const word = 1;\n'.repeat(10_000));
  fs.truncateSync(box.path('huge.js'), 1e9);
  return place;
}

describe('a 1 GB file, a 10 MB line and cycles of links', () => {
  test('get short answers from every tool, and refusals that name the limit', async () => {
    const { box, server } = await hostile();
    const cases = [
      ['read_file', { path: 'huge.js' }, /20 MB/],
      ['edit_file', { path: 'huge.js', old_text: 'word', new_text: 'other' }, /20 MB/],
      ['append_file', { path: 'huge.js', content: 'x' }, /20 MB/],
      ['read_file', { path: 'line.js' }, /needle/],
      ['grep', { pattern: 'needle' }, /line\.js/],
      ['edit_file', { path: 'line.js', old_text: 'const needle', new_text: 'const pin' }, /line\.js/],
      ['edit_file', { path: 'line.js', old_text: '1,1,2', new_text: '' }, /not/],
      ['git_diff', {}, /line\.js/],
      ['read_file', { path: 'back' }, /cycle of links/],
      ['list_files', {}, /cart\.js/],
      ['search_codebase', { query: 'total' }, /cart\.js/],
      ['get_project_overview', {}, /./],
      ['get_code_review_context', {}, /line\.js/],
      ['run_command', { command: 'cat line.js; echo >> huge.js' }, /pin/],
    ];
    server.play(...cases.map(([name, args]) => call(name, args)), { text: 'Done.' });
    const results = (await box.turn('Look at @huge.js, @line.js and @back', ...ALLOWED)).of('tool_result');
    expect(results.map(({ output }) => output)).toEqual(cases.map(([, , wanted]) => expect.stringMatching(wanted)));
    expect(Math.max(...results.map((result) => JSON.stringify(result).length))).toBeLessThan(110_000);
    expect(results.at(-1).uncovered).toContain('over 20 MB');
  });

  test('get notices in the editor and the Git screen', async () => {
    const { box } = await hostile();
    const screen = await openScreen(box, [], WIDE);
    await screen.open('huge.js');
    await screen.see('20 MB');
    await screen.open('line.js');
    await screen.see('50,000');
    await screen.press(KEYS.alt('7'));
    await screen.see('no text to show');
  });
});

test.each(['yes', 'yes | tr -d "\\n"', 'cat /dev/urandom'])(
  'the endless output of `%s` is cut off',
  async (command) => {
    const { box, server } = await setUp({ '../data/settings.json': '{"commandTimeout": 1}' });
    server.play(call('run_command', { command }), { text: 'Done.' });
    const run = await box.turn('Go', ...ALLOWED);
    expect(run.of('tool_result')[0].output).toContain('Timed out');
    expect(server.lastMessage.content.length).toBeLessThan(30_000);
    expect(run.stdout.length).toBeLessThan(10_000_000);
  },
);

test('a 5 MB paste is refused by the composer and by a filter, and taken by the editor', async () => {
  const { box, screen } = await workspace();
  const text = 'A line of a log, pasted in by accident, or not...\n'.repeat(100_000);
  await screen.press('Kept', KEYS.paste(text));
  await screen.see('1,000,000');
  await screen.see('› Kept');
  await screen.press(KEYS.ctrl('p'), KEYS.paste(text), KEYS.backspace, '\x1b[27u');
  await screen.open('check.js');
  await screen.press(KEYS.paste(text), KEYS.ctrl('s'));
  await expect.poll(() => box.read('check.js') === text + SHOP['check.js'], { timeout: 20_000 }).toBe(true);
});

test.each(['two words.js', 'line\nbreak.js', 'فارسی/日本語 😀.js', '-rf "$(x)" \\*.js', '\x1b[2Jtab\t.js'])(
  'a file named %j is edited, found, committed, shown and taken back',
  async (name) => {
    const { box, server } = await setUp({ ...SHOP, [name]: 'function plain() {}\n' });
    box.commitAll();
    server.play(
      call('edit_file', { path: name, old_text: 'plain', new_text: 'peculiar' }),
      call('grep', { pattern: 'peculiar' }),
      call('run_command', { command: 'git ls-files -mz | xargs -0 sed -i s/^/async\\ / --' }),
      { text: 'Done.' },
    );
    const run = await box.turn('Go', ...ALLOWED);
    expect(run.of('tool_result').map(({ ok }) => ok)).toEqual([true, true, true]);
    expect(run.of('tool_result')[1].output).toContain(name);
    expect((await box.json('search', 'peculiar'))[0].file).toBe(name);
    expect((await box.run(['search', 'peculiar'])).stdout).not.toContain('\x1b');
    await box.run(['commit', 'Change it']);
    expect(box.git('show', '--name-only', '--format=', '-z')).toBe(`${name}\0`);
    const screen = await openScreen(box, ['--', name], WIDE);
    await screen.see('async function peculiar');
    await box.run(['undo']);
    expect(box.read(name)).toBe('function plain() {}\n');
  },
);

test('grep finds Latin-1 letters and reads a file named -, and a name is found in either form of its accent', async () => {
  const decomposed = 'café.txt'.normalize('NFD');
  const { box } = await setUp({ 'old.txt': Buffer.from('résumé\n', 'latin1'), '-': 'résumé\n', [decomposed]: 'a\n' });
  expect((await box.tool('grep', { pattern: 'résumé' })).stdout).toBe('-:1:résumé\nold.txt:1:résumé\n');
  expect((await box.tool('grep', { pattern: '©' })).stdout).toBe('No matches.\n');
  expect((await box.tool('grep', { pattern: 'sum', path: '-' })).stdout).toBe('-:1:résumé\n');
  await box.tool('append_file', { path: 'café.txt', content: 'b\n' }, '--allow', 'append_file');
  expect(box.read(decomposed)).toBe('a\nb\n');
});

test('a UTF-32 file is refused, not taken for UTF-16', async () => {
  const { box } = await setUp({ 'wide.txt': Buffer.from('fffe000061000000', 'hex') });
  const { stdout } = await box.tool('append_file', { path: 'wide.txt', content: 'b' }, '--allow', 'append_file');
  expect(stdout).toContain('is UTF-32');
});
