import fs from 'node:fs';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/services/store/migrations.ts';
import { bareCopy } from '../support/git-servers.js';
import { call, NEVER } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { CART, openScreen, ROUNDING, SHOP, setUp, until, WIDE, workspace } from '../support/setup.js';

const OK = { text: 'Done.' };
const SMALL = { columns: 80, rows: 24 };
const names = async (box, ...args) => (await box.json('projects', ...args)).map(({ name }) => name);

/** The shop with a conversation, and the workspace open on another project's dashboard. */
async function dashboard(size = WIDE) {
  const { box, server } = await setUp({ ...SHOP, '../garden/a.txt': '' });
  box.commitAll();
  box.write('new.txt', '');
  server.play(OK);
  await box.turn('Round the totals');
  const screen = await openScreen(box, ['-C', '../garden'], size);
  await screen.press(KEYS.alt('p'));
  await screen.see('2 projects');
  await screen.press('/', 'shop', KEYS.escape);
  await screen.see(/Round the totals.*Enter open/s);
  return { box, server, screen };
}

test('oaw projects lists, adds, archives and removes, and never touches the files', async () => {
  const { box, server } = await setUp({ ...SHOP, '../garden/a.txt': '' });
  box.commitAll();
  server.play(OK);
  await box.turn('Hello');
  await box.run(['memory', 'add', 'The gate code is 4711']);
  await box.run(['projects', 'add', '../garden']);
  expect(await box.json('projects')).toMatchObject([
    { name: 'garden', git: null, conversations: 0 },
    { name: 'shop', git: { branch: 'main', changed: 0 }, conversations: 1, missing: false },
  ]);
  await box.run(['projects', 'archive', 'garden']);
  expect([await names(box), await names(box, '--archived')]).toEqual([['shop'], ['garden']]);
  await box.run(['projects', 'restore', '../garden']);
  expect(await box.run(['projects', 'remove', 'shop'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('1 conversation'),
  });
  await box.run(['projects', 'remove', 'shop', '--yes']);
  expect(await names(box)).toEqual(['garden']);
  expect(box.git('status', '--porcelain')).toBe('');
  expect(box.read('../data/facts.jsonl')).not.toContain('4711');
  expect((await box.run(['projects', 'add', 'nowhere'])).stderr).toContain('is not a folder');
});

test.each([false, true])('a moved folder is relinked with its history (opened there first: %s)', async (isOpened) => {
  const { box, server } = await setUp();
  server.play(call('edit_file', ROUNDING), OK, OK);
  await box.turn('Round it', '--allow', 'edit_file');
  await box.run(['memory', 'add', 'Invoices go out on Fridays']);
  fs.renameSync(box.project, `${box.root}/moved`);
  box.project = `${box.root}/moved`;
  if (isOpened) await Promise.all([box.turn('Again'), box.run(['memory', 'add', 'The warehouse is in Leeds'])]);
  expect((await box.json('projects')).at(-1)).toMatchObject({ name: 'shop', missing: true });

  expect((await box.run(['projects', 'relink', 'shop', '.'])).code).toBe(0);
  expect(await box.json('projects')).toMatchObject([{ path: box.project, conversations: isOpened ? 2 : 1 }]);
  expect((await box.run(['memory', 'search', 'invoices'])).stdout).toContain('Fridays');
  expect((await box.run(['memory', 'search', 'warehouse'])).stdout.includes('Leeds')).toBe(isOpened);
  await box.run(['undo']);
  expect(box.read('src/cart.js')).toBe(CART);
});

test('an archived conversation is out of the lists until it is restored or continued', async () => {
  const { box, server } = await setUp();
  server.play(OK, OK);
  const [{ conversation }] = (await box.turn('Hello')).of('result');
  await box.run(['conversations', 'archive', conversation]);
  expect(await box.json('conversations')).toEqual([]);
  expect(await box.json('conversations', '--archived')).toHaveLength(1);
  await box.turn('More', '-r', conversation);
  expect(await box.json('conversations')).toHaveLength(1);
});

test.each([WIDE, SMALL])('the dashboard gives details, and archives, restores and resumes at %o', async (size) => {
  const { box, screen } = await dashboard(size);
  await screen.see(/Git +main, 1 changed.*Conversations +1.*Last activity/s);
  await screen.press(KEYS.right, 'x');
  await screen.see('0, and 1 archived');
  await screen.press('x', KEYS.left, 'x');
  await screen.see('1 project, and 1 archived');
  await screen.press('.', KEYS.down);
  await screen.see('Round the totals');
  await screen.press('x');
  await until(async () => (await names(box)).length === 2);
  await screen.press(KEYS.right, '\r');
  await screen.see(/oaw {2}shop.*› Round the totals.*Done\./s);
});

test('the dashboard adds by path with completion, opens a scratch workspace, and clones', async () => {
  const { box, screen } = await dashboard();
  box.write('../orchard/a.txt', '');
  await screen.press('a', 'nope', '\r');
  await screen.see('is not a folder');
  await screen.press(KEYS.ctrl('u'), `${box.root}/orc`, '\t');
  await screen.see('orchard/');
  await screen.press('\r');
  await screen.see(/3 projects.*Path +\S+orchard/s);
  await screen.press('s');
  await screen.see('oaw  oaw-scratch');
  await screen.press(KEYS.alt('p'), 'c', bareCopy(box), '\r');
  await screen.see('oaw  lib');
});

test('the dashboard relinks a folder that has gone, and removes any project but the open one', async () => {
  const { box, screen } = await dashboard();
  fs.renameSync(box.project, `${box.root}/moved`);
  await screen.press('\x1b[15~');
  await screen.see('The folder has gone');
  await screen.press('\r');
  await screen.see('Relink it');
  await screen.press('r', 'moved', '\r');
  await screen.see(/Path +\S+moved.*Round the totals/s);
  await screen.press('d');
  await screen.see('1 conversation');
  await screen.press('y');
  await screen.see('1 project ');
  await screen.press('d');
  await screen.see('garden is the open project');
  expect(fs.existsSync(`${box.root}/moved/src/cart.js`)).toBe(true);
});

test('relinking to the open project asks before it joins them, and keeps unsaved work', async () => {
  const { box, screen } = await dashboard();
  await screen.press(KEYS.alt('3'));
  await screen.open('a.txt');
  await screen.press('mine', KEYS.alt('p'));
  await box.run(['-C', '../garden', 'memory', 'add', 'The roses are red']);
  expect((await box.run(['projects', 'relink', 'shop', '../garden'])).stderr).toContain('Add --yes');
  await screen.press('r', 'garden', '\r');
  await screen.see(/still there.*garden.*join/s);
  await screen.press('y');
  await screen.see(/1 project .*Path +\S+garden.*Round the totals/s);
  await screen.press(KEYS.alt('3'));
  await screen.see(/a.txt ●.*mine/s);
});

test('quitting asks about a turn that is out of sight, and discards nothing unless it goes through', async () => {
  const { box, server, screen } = await dashboard();
  await screen.press(KEYS.alt('3'));
  await screen.open('a.txt');
  await screen.press('in the garden', KEYS.alt('5'));
  server.play({ text: 'Well', after: NEVER });
  await screen.send('Go');
  await screen.see('Well');
  await screen.press(KEYS.alt('p'), '\r');
  await screen.open('cart.js');
  await screen.press('in the shop', KEYS.ctrl('q'));
  await screen.see('still working in garden');
  await screen.press('y');
  await screen.see('Unsaved work in garden');
  await screen.press('d');
  await screen.see('Unsaved work in shop');
  await screen.press(KEYS.escape);
  await screen.lose('Unsaved work in shop');
  screen.child.kill('SIGHUP');
  await screen.exited;
  await (await openScreen(box, ['-C', '../garden'], WIDE)).see('in the garden');
});

test('a mode from Settings applies at once; a missing prompt and a key for typing are refused', async () => {
  const { screen, box } = await workspace(SHOP, { settings: { permissionMode: 'acceptEdits' } });
  await screen.send('/settings');
  await screen.press('/', 'permissionMode', '\r', KEYS.left, '\r');
  await screen.see(/permissionMode +default/);
  await screen.press('/', 'systemPrompt', '\r', 'x', '\r');
  await screen.see('There is no system prompt');
  await screen.press(KEYS.escape);
  await screen.lose('There is no system prompt');
  await screen.press('b', 'Open a file', '\r');
  await screen.see(/Value +ctrl\+p/);
  await screen.press(...Array(6).fill(KEYS.backspace), 'enter', '\r');
  await screen.see('needed for typing');
  await screen.press(KEYS.escape);
  await screen.lose('needed for typing');
  await screen.press(KEYS.alt('5'));
  await screen.see(/coder:7b +ask /);
  expect(await box.json('config', 'get', 'systemPrompt')).toBe('default');
});

test('two hundred projects show before Git has answered for any', async () => {
  const { box } = await setUp();
  await box.run(['projects', 'add', '.']);
  const database = new Database(`${box.data}/oaw.db`);
  for (let n = 0; n < 199; n++) {
    box.write(`../many/p${n}/.git/HEAD`, '');
    database
      .prepare('INSERT INTO projects (id, path, name, created_at) VALUES (?, ?, ?, 1)')
      .run(n, box.path(`../many/p${n}`), `p${n}`);
  }
  database.close();
  box.script('../bin/git', `until [ -e ${box.root}/go ]; do sleep 0.05; done; printf '## trunk\\0'`);
  const screen = await openScreen(box, [], { env: { PATH: `${box.root}/bin:${box.env.PATH}` } });
  await screen.press(KEYS.alt('p'));
  await screen.see(/200 projects.*p10 +in many +…/s);
  box.write('../go', '');
  await screen.see(/p10 +in many +trunk/);
  await screen.press(KEYS.end);
  await screen.see(/p99 +in many +trunk/);
});

test.each([WIDE, SMALL])("Project Home's tabs work at %o", async (size) => {
  const { screen, server, box } = await workspace(SHOP, size);
  server.play({ text: 'Done.', promptTokens: 1200, outputTokens: 34 });
  await screen.send('debug the cart?');
  await screen.see('Done.');
  await screen.press(KEYS.alt('h'));
  await screen.see(/1 conversation, 1 turn.*1,200 in, 34 out.*Turns a day +Tokens a day.*[\u2801-\u28ff]/s);
  await screen.press(KEYS.end);
  await screen.see(/Files by language.*█.*JavaScript/s);
  await screen.press('4', 'a', 'Tax is twenty percent', '\r', 'v');
  await screen.see('[Preferences]');
  expect(await box.json('memory')).toHaveLength(1);
  await screen.press('\t', KEYS.down, KEYS.down);
  await screen.see(/Project +1 selected, 1 loaded.*Global +1 selected.*Last use.*Triggers +debug \(1\)/s);
  await screen.press('3', '/', 'cart', '\r');
  await screen.see('export function total');
  await screen.leader('c');
  await screen.press('a', KEYS.alt('h'), '2');
  await screen.see(/Conversations\].*debug the cart/s);
  await screen.press('\r');
  await screen.see(/› debug the cart.*Done\./s);
});

test.each([WIDE, SMALL])('Settings shows where values come from, and changes them at once at %o', async (size) => {
  const { screen, box } = await workspace(SHOP, { ...size, settings: { maxSteps: 7 } });
  await screen.send('/settings');
  await screen.see(/ollama\.baseUrl +http\S+ +OLLAMA_HOST/);
  await screen.press('/', 'maxSteps', '\r');
  await screen.see(/Value +7/);
  await screen.press('x', '\r');
  await screen.see('maxSteps takes a whole number');
  await screen.press(KEYS.backspace, '0', '\t', KEYS.right, '\r');
  await screen.see(/maxSteps +70 +project/);
  await screen.see(/Project +70.*Global +7 .*Default +100/s);
  await screen.press('d');
  await screen.see(/maxSteps +7 +global/);
  await screen.press('/', 'borders', '\r', KEYS.right, '\r');
  await screen.see('+= ');
  await screen.press('p', '\r', 'delete_file', '\t', KEYS.right, '\r', KEYS.escape);
  await screen.lose('Add a rule');
  await until(async () => (await box.run(['permissions'])).stdout.match(/deny.*delete_file/));
  await screen.press('/', 'shell', '\r', KEYS.left, '\r');
  await screen.see('The shell "cmd" is not on PATH');
  expect((await box.run(['config', 'get', 'shell'])).stdout).toBe('auto\n');
});

test('a mistake in a settings file is named by its line, and the file is left alone until that is mended', async () => {
  const { screen, box } = await workspace(SHOP, { settings: { theme: 'dark' } });
  const written = '{\n  "theme": "dark",\n  "ollama": {\n    "keepAlive": "long"\n  }\n}\n';
  box.write('../data/settings.json', written);
  expect((await box.run(['config', 'set', 'mouse', 'true'])).stderr).toMatch(
    /settings\.json, line 4: ollama\.keepAlive/,
  );
  await screen.send('/settings');
  await screen.see('line 4');
  await screen.press('/', 'mouse', '\r', KEYS.right, '\r');
  await screen.see(/Where.*line 4/s);
  expect(box.read('../data/settings.json')).toBe(written);
  await box.run(['config', 'set', 'ollama.keepAlive', '5m']);
  expect((await box.run(['config', 'get', 'theme'])).stdout).toBe('dark\n');
  box.write('../data/settings.json', '{\n  "theme": "dark",\n  "mouse": yes\n}');
  expect((await box.run(['config'])).stderr).toContain('near line 3');
});

test('turns that an earlier oaw stored count in the figures', async () => {
  const { box } = await setUp();
  fs.mkdirSync(box.data);
  const database = new Database(`${box.data}/oaw.db`);
  database.exec(`${MIGRATIONS[0]}; PRAGMA user_version = 1`);
  database.prepare("INSERT INTO projects VALUES ('p', ?, 'shop', 1)").run(box.project);
  database.exec(`INSERT INTO conversations VALUES ('c', 'p', 'Old', 1, 1); INSERT INTO events VALUES
    ('c', 0, '{"type":"user","text":"Old"}'), ('c', 1, '{"type":"result","usage":{"inputTokens":500,"outputTokens":9}}')`);
  database.close();
  const screen = await openScreen(box);
  await screen.send('/home');
  await screen.see(/1 conversation, 1 turn.*500 in, 9 out/s);
});
