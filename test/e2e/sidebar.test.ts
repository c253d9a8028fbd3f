import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { deferred } from '../support/deferred.js';
import { call, NEVER } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { CART, openScreen, ROUNDING, SHOP, setUp, until, WIDE, workspace } from '../support/setup.js';

const left = (screen) => screen.lines.map((line) => line.slice(0, 30)).join('\n');
const seeLeft = (screen, pattern) => screen.see(() => pattern.test(left(screen)));

describe('files', () => {
  test('ignored, dependency and environment folders are hidden, with a toggle', async () => {
    const hidden = { 'dist/a': '', 'node_modules/b': '', 'myenv/pyvenv.cfg': '', 'src/made.js': '' };
    const { screen } = await workspace({
      ...SHOP,
      ...hidden,
      '.gitignore': 'dist/\r\n',
      'src/.gitignore': '*.js\n!cart.js',
    });
    await screen.press(KEYS.alt('1'), KEYS.right);
    await seeLeft(screen, /▾ src.*cart.js/s);
    expect(left(screen)).not.toMatch(/dist|node_modules|myenv|made/);
    await screen.press('.');
    await seeLeft(screen, /dist.*myenv.*node_modules.*made.js/s);
  });

  test('the filter finds a file anywhere, and Enter opens it with the focus', async () => {
    const { screen } = await workspace();
    await screen.press(KEYS.alt('1'), '/', 'crt');
    await seeLeft(screen, /\/ crt.*src\/cart.js/s);
    await screen.press('\r');
    await screen.see('━ [cart.js]');
    expect(left(screen)).toContain('▾ src');
  });

  test('are created, renamed and deleted in place, never over another', async () => {
    const { box, screen } = await workspace();
    await screen.press(KEYS.alt('1'), 'a', 'new/دو.txt', '\r');
    await screen.see('━ [');
    await screen.press('typed', KEYS.alt('1'), 'r', KEYS.ctrl('u'), 'check.js', '\r');
    await screen.see('check.js already exists');
    await screen.press(KEYS.ctrl('u'), 'moved.txt', '\r');
    await screen.see('[moved.txt ●]');
    await screen.press(KEYS.ctrl('s'));
    await screen.see('Saved');
    expect([box.read('moved.txt'), fs.readdirSync(box.path('src/new'))]).toEqual(['typed', []]);

    await screen.press('d', 'n', 'd', KEYS.paste('y'), 'd');
    await screen.see('Delete moved.txt?');
    expect(box.has('moved.txt')).toBe(true);
    await screen.press('y');
    await until(() => !box.has('moved.txt'));
  });

  test("carry Git's marks and the agent's, and follow the disk", async () => {
    const { server, box, screen } = await workspace(SHOP, { git: true, args: ['--permission-mode', 'acceptEdits'] });
    server.play(call('edit_file', ROUNDING), { text: 'Done.' });
    await screen.send('Round');
    await screen.see('Done.');
    await screen.press(KEYS.alt('1'), KEYS.right);
    box.write('src/fresh.js', '');
    await seeLeft(screen, /cart.js +\*M│.*fresh.js +\?│/s);
    await screen.see('main ●2');
    box.commitAll();
    await seeLeft(screen, /cart.js +\* │.*fresh.js +│/s);
    fs.rmSync(box.path('src/fresh.js'));
    await screen.lose('fresh.js');
  });

  test("reading the marks runs no program that the repository's configuration names", async () => {
    const { box } = await setUp({ ...SHOP, '.gitattributes': '* filter=x' });
    box.commitAll();
    for (const key of ['core.fsmonitor', 'filter.x.clean']) box.git('config', key, 'touch ran; cat');
    box.write('src/cart.js', CART.replace('1.2', '1.3'));
    await (await openScreen(box, [], WIDE)).see('main ●1');
    expect(box.has('ran')).toBe(false);
  });
});

describe('chats', () => {
  test('are listed, searched, resumed, renamed and deleted', async () => {
    const { server, box } = await setUp();
    server.play({ text: 'About pelicans.' }, { text: 'About herons.' });
    for (const prompt of ['First one', 'Second one']) await box.turn(prompt);
    const screen = await openScreen(box, [], WIDE);
    await screen.leader('c');
    await seeLeft(screen, /Second one.*First one/s);
    await screen.press('/', 'pelican');
    await screen.lose('Second one');
    await screen.press('\r');
    await screen.see('About pelicans.');

    await screen.leader('c');
    await screen.press(KEYS.down, 'r', KEYS.ctrl('u'), 'Birds', '\r');
    await screen.see('─ Birds ─');
    await screen.press('d', 'y');
    await screen.lose('Birds');
    expect((await box.json('conversations')).map(({ title }) => title)).toEqual(['Second one']);
  });

  test('that are deleted while they work stay deleted', async () => {
    const { server, box, screen } = await workspace();
    server.play({ text: 'Half', after: NEVER }, { text: 'Next answer.' });
    await screen.send('Doomed');
    await screen.see('Half');
    await screen.leader('c');
    await screen.press('d', 'y', KEYS.alt('5'));
    await screen.send('Next');
    await screen.see(/Next answer.*ready/s);
    expect((await box.json('conversations')).map(({ title }) => title)).toEqual(['Next']);
  });

  test('run at once, and one that needs an answer says so without taking the keyboard', async () => {
    const { server, box, screen } = await workspace();
    const slow = deferred();
    server.play({ ...call('edit_file', ROUNDING), before: slow }, { text: 'Quick answer.' }, { text: 'Slow answer.' });
    await screen.send('Slow task');
    await until(() => server.chats.length);
    await screen.send('/new');
    await screen.send('Quick task');
    await screen.see('Quick answer.');
    slow.release();
    await screen.see('Another chat needs an answer');
    await screen.press('y');
    await screen.see('› y');
    expect(box.read('src/cart.js')).toBe(CART);

    await screen.leader('c');
    await seeLeft(screen, /Slow task +needs you/);
    await screen.press('/', 'Slow', '\r');
    await screen.seeApproval('Edit src/cart.js');
    await screen.press('y');
    await screen.see('Slow answer.');
  });
});

test('projects switch without a restart, each keeping its work and its own permissions', async () => {
  const { server, box } = await setUp({ ...SHOP, '../zoo/lion.txt': '' });
  await box.tool('list_files', {}, '-C', '../zoo');
  const screen = await openScreen(box, ['--permission-mode', 'acceptEdits'], WIDE);
  await screen.press('shop draft');
  await screen.leader('w');
  await screen.press(KEYS.down, '\r');
  await screen.see(/oaw {2}zoo.*lion.txt.*ask {3}ready/s);
  server.play(call('list_files', {}), { text: 'Listed.' });
  await screen.send('Look');
  await screen.see('Listed.');
  expect(server.lastMessage.content).toBe('lion.txt');
  await screen.leader('w');
  await screen.press('/', 'shop', '\r');
  await screen.see(/oaw {2}shop.*› shop draft.*accept edits/s);
});

test('in the home folder, oaw opens on the project list', async () => {
  const { box } = await setUp();
  await box.tool('list_files', {});
  await (await openScreen(box, ['-C', box.root], { ready: 'Projects' })).see(/oaw {2}Projects.*shop/s);
});
