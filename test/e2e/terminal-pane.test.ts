import { expect, test } from 'vitest';
import { findProgram } from '../../src/services/processes/find-program.ts';
import { KEYS } from '../support/screen.js';
import { SHOP, workspace } from '../support/setup.js';

async function inShell(options) {
  const opened = await workspace(
    { ...SHOP, '../.bashrc': "PS1='sh> '" },
    { env: { SHELL: 'bash', OAW_API_KEY: 'hidden' }, ...options },
  );
  await opened.screen.press(KEYS.alt('4'));
  await opened.screen.see('sh>');
  return { ...opened, run: (command) => opened.screen.press(`${command}\r`) };
}

test("is a real shell in the project, with colours, history keys and Ctrl+L, and without oaw's keys", async () => {
  const { screen, run } = await inShell();
  await run(String.raw`printf '\033[31m%s\033[0m\033]52;c;eA==\007\n' "$(basename $PWD)-$OAW_API_KEY-"`);
  await screen.see('shop--');
  expect([screen.cellAt('shop--').getFgColor(), screen.clipboard]).toEqual([1, '']);
  await screen.press(KEYS.ctrl('l'));
  await screen.lose('shop--');
  await screen.press(KEYS.up, '\r');
  await screen.see('shop--');
});

test('gets every key but the leader, Ctrl+C included', async () => {
  const { screen, run } = await inShell();
  await run('echo go$((1+1)); sleep 100');
  await screen.see('go2');
  await screen.press(KEYS.ctrl('c'));
  await run('stty -ixon; echo go$((1+2)); cat -v');
  await screen.see('go3');
  await screen.press(KEYS.ctrl('p'), KEYS.ctrl('q'), KEYS.f1);
  await screen.leader('g');
  await screen.see('^P^Q^[OP^G');
});

test('runs a full-screen program, at the size of the pane', async () => {
  const { screen, run } = await inShell();
  await run(String.raw`trap 'stty size' WINCH; printf '\033[?1049h\033[3;5Hmid%s' dle; read; printf '\033[?1049l'`);
  await screen.see(/│ {4}middle/);
  await screen.press('\r');
  await screen.lose('middle');
  await screen.leader('z');
  await screen.see('[4 Terminal]');
  await run('stty size');
  await screen.see('31 148');
});

test.skipIf(!findProgram('vim') || !findProgram('less'))('runs vim and less', async () => {
  const { box, screen, run } = await inShell();
  await run('vim -u NONE -N check.js');
  await screen.see('import { total }');
  await screen.press(KEYS.down, 'dd', ':wq\r');
  await screen.lose('import { total }');
  expect(box.read('check.js')).not.toContain('not rounded');
  await run('seq -f row%g. 100 | less');
  await screen.see('row1.');
  await screen.press('G');
  await screen.see(/row100\..*\(END\)/s);
});

test('scrolls back, and sends recent output to the chat', async () => {
  const { server, screen, run } = await inShell();
  await run('seq -f row%g. 100');
  await screen.see('row100.');
  await screen.leader('[');
  await screen.press(KEYS.home);
  await screen.see('row1.');
  await screen.press('q');
  await screen.see('row100.');
  server.play({ text: 'Seen.' });
  await screen.leader('o');
  await screen.send('Why?');
  await screen.see('Seen.');
  expect(server.lastMessage.content).toMatch(/^From the terminal:\n```\nrow42\..*row100\.\nsh>\s*```\nWhy\?$/s);
});

test('can be killed, restarted and changed for another shell', async () => {
  const { box, screen, run } = await inShell();
  await run('touch made-here');
  await screen.see(/│ {2}made-here/);
  await screen.leader('k');
  await screen.see('exited with 137');
  await screen.press('\r');
  await screen.lose('touch made');
  await screen.leader('x');
  await screen.see('Shell');
  await screen.press(KEYS.ctrlEnd, '\r');
  await screen.see('Terminal · sh');
  expect(await box.json('config', 'get', 'terminalShell')).toMatch(/\/sh$/);
});

test('endless output leaves the rest of the screen usable', async () => {
  const { screen, run } = await inShell();
  await run('yes flood');
  await screen.see(/│flood.*│flood/s);
  await screen.leader('5');
  await screen.press('still typing');
  await screen.see('› still typing');
});
