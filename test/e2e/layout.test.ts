import { expect, test } from 'vitest';
import { KEYS } from '../support/screen.js';
import { openScreen, SHOP, WIDE, workspace } from '../support/setup.js';

const titles = (screen) => screen.lines[1];
const chatStart = (screen) => titles(screen).lastIndexOf('╭');

test('panes toggle, resize and zoom, and the project remembers how they were', async () => {
  const { box, screen } = await workspace();
  expect(titles(screen)).toMatch(/\[Files\].*Editor.*━ New chat/);
  const before = chatStart(screen);
  await screen.press(KEYS.alt('='), KEYS.ctrl('b'));
  await screen.see(() => chatStart(screen) < before && !titles(screen).includes('Files'));
  const resized = titles(screen);
  await screen.leader('z');
  await screen.see(/\[5 Chat\] 7 Git *\n╭━ New chat ━+╮\n/);
  await screen.leader('z');
  await screen.press(KEYS.alt('3'), KEYS.ctrl('j'));
  await screen.lose('New chat');
  await screen.press(KEYS.ctrl('j'), KEYS.ctrl('q'));
  await screen.exited;
  expect(titles(await openScreen(box, [], WIDE))).toBe(resized);
});

test('panes become tabs on a narrow screen, and come back when it grows', async () => {
  const { screen } = await workspace();
  await screen.press('a draft');
  screen.resize(80, 24);
  await screen.see(/1 Files +2 Graph +3 Editor +4 Terminal +\[5 Chat\].*› a draft/s);
  await screen.leader('1');
  await screen.see(/\[1 Files\].*package.json/s);
  screen.resize(150, 36);
  await screen.see(/package.json.*› a draft/s);
  await screen.leader('l');
  await screen.see('[1 Files]');
});

test('the menu and the footer follow the focused pane, and the whole menu fits 80×24', async () => {
  const { screen } = await workspace(SHOP, { columns: 80, rows: 24 });
  await screen.open('check.js');
  await screen.see('Ctrl+F find');
  await screen.press(KEYS.ctrl('g'));
  await screen.see(/1 Go to files.*Esc close/s);
  expect(screen.text).toContain('k Fold or unfold');
  expect(screen.text).not.toContain('Restart the shell');
});

test('the finder opens a file by fuzzy name, and the search opens a line', async () => {
  const { screen } = await workspace({ ...SHOP, '.env': 'not rounded' });
  await screen.press(KEYS.ctrl('p'), 'scrt', '\r');
  await screen.see('━ [cart.js]');
  await screen.leader('/');
  await screen.press('not rounded');
  await screen.see('check.js:2');
  expect(screen.text).not.toContain('.env:1');
  await screen.press('\r');
  await screen.see('[check.js]  2:1');
});

test('keys can be rebound, and the hints follow', async () => {
  const settings = { 'keys.findFile': 'Ctrl+T', 'keys.menu': 'ctrl+a', 'keys.nonesuch': 'f9' };
  const { box, screen } = await workspace(SHOP, { settings });
  await screen.see('keys.nonesuch names no command');
  await screen.press(KEYS.ctrl('p'));
  await screen.see(/Ctrl\+T open file.*Ctrl\+A menu/);
  await screen.press(KEYS.ctrl('t'));
  await screen.see('Open a file');
  expect((await box.run(['config', 'set', 'keys.quit', 'ctrl+m'])).code).toBe(2);
});

test('ASCII borders leave nothing else on screen', async () => {
  const { screen } = await workspace(SHOP, { settings: { borders: 'ascii' }, git: true });
  await screen.press(KEYS.f1);
  await screen.see('Commands');
  expect(screen.text).toMatch(/^[ -~\n]+$/);
});

test('colours suit a light background once the terminal reports it, and high contrast has no faint text', async () => {
  const { screen } = await workspace();
  expect([screen.cellAt('oaw').getFgColor(), Boolean(screen.cellAt('Ask for').isDim())]).toEqual([6, true]);
  screen.write('\x1b]11;rgb:ffff/ffff/ffff\x1b\\');
  await screen.see(() => screen.cellAt('oaw')?.getFgColor() === 4);
  const contrast = await workspace(SHOP, { settings: { theme: 'high-contrast' } });
  expect(contrast.screen.cellAt('Ask for').isDim()).toBeFalsy();
});

test('the mouse is off unless set, and then clicks and scrolls in panes and menus', async () => {
  expect((await workspace()).screen.terminal.modes.mouseTrackingMode).toBe('none');
  const long = Array.from({ length: 99 }, (_, n) => `row ${n + 1}.`).join('\n');
  const { screen } = await workspace({ 'long.txt': long }, { settings: { mouse: true } });
  expect(screen.terminal.modes.mouseTrackingMode).toBe('vt200');
  await screen.click('long.txt');
  await screen.see('row 5.');
  await screen.click('w 5.');
  await screen.see('[long.txt]  5:3');
  await screen.press(KEYS.mouse(65, 50, 10));
  await screen.lose('row 3.');
  await screen.press(KEYS.ctrl('g'));
  await screen.see('List projects');
  await screen.click('List projects');
  await screen.see('[Projects]');
  await screen.press(KEYS.ctrl('q'));
  await screen.exited;
  expect(screen.terminal.modes.mouseTrackingMode).toBe('none');
});
