import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { deferred } from '../support/deferred.js';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { CART, openScreen, ROUNDING, SHOP, until, WIDE, workspace } from '../support/setup.js';

async function editing(name, content, options) {
  const opened = await workspace({ [name]: content, 'other.txt': 'other\n' }, { args: [name], ...options });
  await opened.screen.see(`━ [${name}]`);
  const saved = async () => {
    await opened.screen.press(KEYS.ctrl('s'));
    await opened.screen.see(`Saved ${name}`);
    return opened.box.read(name);
  };
  return { ...opened, saved };
}

describe('editing', () => {
  test('has numbers, colours, auto-indent, undo and redo', async () => {
    const { screen, saved } = await editing('a.js', 'function f() {\n\treturn 1;\n}\n');
    await screen.see(/ 2 {6}return 1;/);
    expect(screen.cellAt('return').getFgColor()).toBe(5);
    await screen.press(KEYS.end, '\r', 'if (a) {', '\r', 'go();', '\r', '}');
    await screen.see('[a.js ●]');
    expect(await saved()).toBe('function f() {\n\tif (a) {\n\t\tgo();\n\t}\n\treturn 1;\n}\n');
    await screen.press(...Array(12).fill(KEYS.ctrl('z')));
    await screen.lose('if (a)');
    await screen.press(...Array(12).fill(KEYS.ctrl('y')));
    await screen.see(/\[a.js\].*go\(\)/s);
  });

  test('colours a comment of several lines as one', async () => {
    const { screen } = await editing('a.js', 'a;\nreturn;\n*/\n');
    await screen.press('/*');
    await screen.see(() => screen.cellAt('return').isDim());
  });

  test('moves and deletes by whole character, past tabs, wide characters and emoji', async () => {
    const { screen, saved } = await editing('a.txt', '日本\tx👩‍💻e\u0301z\n0123456789\n');
    await screen.press(KEYS.right, KEYS.right, KEYS.right);
    await screen.see('1:9');
    const { cursorX, cursorY } = screen.terminal.buffer.active;
    expect(screen.terminal.buffer.active.getLine(cursorY).getCell(cursorX).getChars()).toBe('x');
    await screen.press(KEYS.down, '|', KEYS.up, KEYS.end, KEYS.left, KEYS.backspace, KEYS.backspace);
    expect(await saved()).toBe('日本\txz\n01234567|89\n');
  });

  test('selects, copies through the terminal, cuts, pastes and indents', async () => {
    const { screen, saved } = await editing('a.txt', 'one\ntwo\n', { env: { SSH_TTY: '/dev/pts/0' } });
    await screen.press(KEYS.shiftRight, KEYS.shiftRight, KEYS.ctrl('c'));
    await screen.see("Sent 1 line to the terminal's clipboard");
    expect([screen.clipboard, Boolean(screen.cellAt('one').isInverse())]).toEqual(['on', true]);
    await screen.press(
      KEYS.escape,
      KEYS.end,
      KEYS.ctrl('x'),
      KEYS.ctrlEnd,
      KEYS.alt('v'),
      KEYS.paste('  if a:\r\n  b'),
    );
    await screen.press(KEYS.ctrl('a'), '\t');
    expect(await saved()).toBe('  two\n  one\n    if a:\n    b');
  });

  test('copies to the system clipboard when there is one', async () => {
    const { box, screen: first } = await editing('a.txt', 'سلام');
    await first.close();
    box.write('../bin/xclip', `#!/bin/sh\ncat > "${box.path('copied')}"\n`);
    fs.chmodSync(box.path('../bin/xclip'), 0o755);
    const screen = await openScreen(box, ['a.txt'], {
      env: { DISPLAY: ':9', PATH: `${box.path('../bin')}:${process.env.PATH}` },
    });
    await screen.see('[a.txt]');
    await screen.press(KEYS.ctrl('a'), KEYS.ctrl('c'));
    await until(() => box.has('copied') && box.read('copied') === 'سلام');
    expect(screen.clipboard).toBe('');
  });

  test('finds, replaces one or all, and goes to a line', async () => {
    const { screen, saved } = await editing('a.txt', `Cat\n${'x\n'.repeat(200)}cat cat\n`);
    await screen.press(KEYS.ctrl('f'), 'cat', '\r');
    await screen.see(/202 {2}cat cat.*2 of 3/s);
    await screen.press(KEYS.escape);
    await screen.lose('Find:');
    await screen.press(KEYS.ctrl('r'), '\t', 'dog', '\r', KEYS.ctrl('a'));
    await screen.see('replaced 2 matches');
    expect((await saved()).replace(/x\n/g, '')).toBe('dog\ndog dog\n');
    await screen.press(KEYS.escape);
    await screen.lose('Find:');
    await screen.press(KEYS.ctrl('l'), '100', `\r${KEYS.paste('here')}`);
    await screen.see(/100:5.*100 {2}herex/s);
  });

  test('keeps CRLF through a save of a single line', async () => {
    const { screen, saved, box } = await editing('a.txt', 'x\r\ny\r\n');
    await screen.press(KEYS.ctrl('a'), KEYS.paste('only'));
    expect(await saved()).toBe('only');
    await screen.press('\r', 'two', KEYS.ctrl('s'));
    await until(() => box.read('a.txt').includes('two'));
    expect(box.read('a.txt')).toBe('only\r\ntwo');
  });

  test('folds a block, and steps over it', async () => {
    const { screen } = await editing('a.py', 'def f():\n    hidden()\n\n    too()\nafter()\n');
    await screen.press(KEYS.down, KEYS.ctrl('k'), KEYS.down);
    await screen.see(/5:1.*def f\(\): … 3 lines.*after/s);
    await screen.press(KEYS.up, KEYS.ctrl('k'));
    await screen.see('hidden()');
  });

  test('has tabs, which the project remembers, and asks before closing unsaved work', async () => {
    const { box, screen } = await editing('a.txt', 'one\n');
    await screen.open('other.txt');
    await screen.leader(',');
    await screen.press('x', KEYS.ctrl('w'));
    await screen.see('Unsaved work');
    await screen.press('d');
    await screen.see('━ [other.txt]');
    await screen.press(KEYS.ctrl('q'));
    await screen.exited;
    const next = await openScreen(box, [], WIDE);
    await next.see('─ [other.txt]  1:1');
    expect(box.read('a.txt')).toBe('one\n');
  });

  test('marks in the gutter what differs from the last commit', async () => {
    const { screen } = await editing('a.txt', 'one\r\ntwo\r\nthree\r\nfour\r\nfive\r\n', { git: true });
    await screen.press('x', KEYS.down, KEYS.down, KEYS.ctrl('x'), KEYS.down, KEYS.end, '\r', 'six');
    await screen.see(/1~ xone.*2_ two.*3 {2}four.*5\+ six/s);
  });

  test('hands the terminal to $EDITOR, and takes in its change', async () => {
    const env = { EDITOR: 'f() { echo Type; read line; echo "$line" > "$1"; }; f' };
    const { screen } = await editing('a b.txt', 'old\n', { env });
    await screen.leader('o');
    await screen.see(/^Type/);
    await screen.press('from outside\r');
    await screen.see('1  from outside');
    await screen.press('x');
    await screen.see('xfrom');
  });

  test('gives a plain notice for binary and oversized files, and shows control characters', async () => {
    const { box, screen } = await workspace({
      'a.bin': Buffer.from([0, 1]),
      'huge.log': '',
      'odd.txt': 'a\x1b[2Jb\u202e',
    });
    fs.truncateSync(box.path('huge.log'), 1e9);
    for (const [name, notice] of [
      ['a.bin', 'is binary'],
      ['huge.log', 'the limit'],
      ['odd.txt', 'a␛[2Jb<U+202E>'],
    ]) {
      await screen.open(name);
      await screen.see(notice);
    }
  });
});

describe('saving', () => {
  test.each([
    ['mixed endings', (text) => Buffer.from(text.replace('b\n', 'b\r\n'))],
    ['UTF-16 and CRLF', (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le')],
    ['Latin-1', (text) => Buffer.from(text, 'latin1')],
  ])('keeps %s', async (_, encode) => {
    const { box, screen, saved } = await editing('a.txt', encode('é\nb\nc'));
    await screen.press('à', '\r');
    await saved();
    expect(fs.readFileSync(box.path('a.txt'))).toEqual(encode('à\né\nb\nc'));
  });

  test('a clean buffer follows the disk; neither side of a conflict is lost without a choice', async () => {
    const { box, screen } = await editing('a.txt', 'one\n');
    box.write('a.txt', 'two\n');
    await screen.see('1  two');
    await screen.press('mine ');
    await screen.see('mine two');
    box.write('a.txt', 'theirs\n');
    await screen.see(/changed on disk.*mine two/s);
    await screen.press(KEYS.ctrl('s'), 'c');
    await screen.see(/- theirs.*\+ mine two/s);
    await screen.press('\r', KEYS.ctrl('s'), 'r');
    await screen.see('1  theirs');
    expect(box.read('a.txt')).toBe('theirs\n');
    await screen.press(KEYS.ctrl('z'), KEYS.ctrl('s'));
    await until(() => box.read('a.txt') === 'mine two\n');
  });

  test('unsaved work is kept though a second oaw has discarded its copy', async () => {
    const { box, screen } = await editing('a.txt', 'one\n');
    await screen.press('mine ');
    await until(() => box.read('../data/oaw.db').includes('mine one'));
    const second = await openScreen(box, [], WIDE);
    await second.see('mine one');
    await second.press(KEYS.ctrl('q'), 'd');
    await second.exited;
    await screen.press(KEYS.ctrl('q'), 'k');
    await screen.exited;
    await (await openScreen(box, [], WIDE)).see('mine one');
  });

  test('two oaws that keep work in one file both get theirs back', async () => {
    const { box, screen } = await editing('a.txt', 'one\n');
    const second = await openScreen(box, ['a.txt'], WIDE);
    await second.see('━ [a.txt]');
    for (const [one, text] of [
      [second, 'second '],
      [screen, 'first '],
    ]) {
      await one.press(text, KEYS.ctrl('q'), 'k');
      await one.exited;
    }
    const next = await openScreen(box, [], WIDE);
    await next.see(/first one.*restored: a.txt, other-version\/a.txt/s);
  });

  test('unsaved work is marked for the model, and follows a file that the agent moves', async () => {
    const { box, server, screen } = await editing('a.txt', 'one\n', { settings: { permissionMode: 'acceptEdits' } });
    await screen.press('mine ', KEYS.alt('5'));
    server.play(call('move_file', { path: 'a.txt', destination: 'b.txt' }), { text: 'Done.' });
    await screen.send('Move it');
    await screen.see(/b.txt ●.*Done\./s);
    expect(server.chats[0].messages.at(-1).content).toContain('with unsaved changes');
    await screen.press(KEYS.ctrl('s'));
    await screen.see('Saved b.txt');
    expect([box.read('b.txt'), box.has('a.txt')]).toEqual(['mine one\n', false]);
  });

  test('saving asks before it makes a project that has moved anew', async () => {
    const { box, screen } = await editing('a.txt', 'one\n');
    fs.renameSync(box.project, `${box.root}/moved`);
    await screen.press('mine ', KEYS.ctrl('s'));
    await screen.see('The folder has gone');
    await screen.press('n');
    await screen.lose('The folder has gone');
    expect(fs.existsSync(box.project)).toBe(false);
  });

  test('unsaved work survives a dropped connection, and still does not overwrite a later change', async () => {
    const { box, screen } = await editing('a.txt', 'one\n');
    await screen.press('mine ');
    await screen.see('mine one');
    screen.child.kill('SIGHUP');
    await screen.exited;
    box.write('a.txt', 'theirs\n');
    const between = await openScreen(box, [], WIDE);
    await between.see('changed on disk');
    await between.press(KEYS.ctrl('q'), 'k');
    await between.exited;
    const next = await openScreen(box, [], WIDE);
    await next.see(/a.txt ●\] {2}changed on disk.*mine one.*Unsaved work was restored/s);
    await next.press(KEYS.ctrl('q'), 's');
    await next.see('Changed on disk');
    await next.press('o');
    await next.exited;
    expect(box.read('a.txt')).toBe('mine one\n');
  });
});

describe("the agent's edits", () => {
  const LONG = Array.from({ length: 120 }, (_, n) => `line ${n + 1} here\n`).join('');
  const change = (n) => call('edit_file', { path: 'a.txt', old_text: `line ${n} here`, new_text: `line ${n} changed` });

  test('show as a diff of the whole file, with changed words and keys between hunks, and leave the focus alone', async () => {
    const { server, screen } = await workspace({ 'a.txt': LONG }, { args: ['--permission-mode', 'acceptEdits'] });
    server.play(change(10), change(100), { text: 'Done.' });
    await screen.send('Change it');
    await screen.see(/agent's edit, change 2\/2.*Done\./s);
    await screen.press('still here');
    await screen.see('› still here');
    await screen.press(KEYS.alt('3'), KEYS.ctrl('j'), ']');
    await screen.see(/change 1\/2.*10 - line 10 here.*10 \+ line 10 changed.*30 {3}line 30/s);
    expect([screen.cellAt('changed').isInverse(), screen.cellAt('line 10').isInverse()].map(Boolean)).toEqual([
      true,
      false,
    ]);
    await screen.press('\r');
    await screen.see('[a.txt]  10:1');
  });

  test('can be rejected and accepted in the editor', async () => {
    const { server, box, screen } = await workspace();
    server.play(call('write_file', { path: 'new.txt', content: 'unwanted\n' }), call('edit_file', ROUNDING), {
      text: 'Done.',
    });
    await screen.send('Go');
    await screen.see('[new.txt ?]');
    await screen.seeApproval('Create new.txt');
    await screen.press(KEYS.alt('3'), 'n');
    await screen.see('[cart.js ?]');
    await screen.seeApproval('Edit src/cart.js');
    await screen.press('y');
    await screen.see(/\[cart.js\] {2}agent's edit.*Done/s);
    expect([box.has('new.txt'), box.read('src/cart.js').includes('Math.round')]).toEqual([false, true]);
  });

  test('never take the keys of a user who answered an earlier one and went on to type', async () => {
    const { server, screen } = await workspace();
    const gate = deferred();
    server.play(call('delete_file', { path: 'package.json' }), { ...call('edit_file', ROUNDING), before: gate });
    await screen.send('Go');
    await screen.seeApproval('Delete package.json');
    await screen.press('y');
    await screen.open('check.js');
    await screen.press('// to');
    gate.release();
    await screen.seeApproval('Edit src/cart.js');
    await screen.press('d', 'a', 'y');
    await screen.see('// today');
  });

  test('never replace the text that the user is typing in', async () => {
    const { server, box, screen } = await workspace(SHOP, { args: ['--permission-mode', 'acceptEdits'] });
    const gate = deferred();
    server.play({ ...call('edit_file', ROUNDING), before: gate }, { text: 'Done.' });
    await screen.send('Go');
    await screen.open('src/cart.js');
    await screen.press('// mine');
    gate.release();
    await screen.see(/changed on disk.*Done\./s);
    await screen.press('!');
    await screen.see('// mine!export');
    expect(box.read('src/cart.js')).toBe(CART.replace(ROUNDING.old_text, ROUNDING.new_text));
  });
});

describe('previews', () => {
  async function previewing(name, content, options) {
    const opened = await editing(name, content, options);
    await opened.screen.press(KEYS.ctrl('e'));
    return opened;
  }

  test('Markdown is drawn, and Esc returns to its source', async () => {
    const { screen } = await previewing('a.md', '# Title\n\n- item\n');
    await screen.see('• item');
    await screen.press(KEYS.escape);
    await screen.see('# Title');
  });

  test('HTML is text: no script shows, nothing is fetched, and no browser opens from afar', async () => {
    const { server, box, screen } = await previewing('a.html', '', { env: { SSH_CONNECTION: 'far' } });
    box.write(
      'a.html',
      `<script>fetch('${server.url}/x')</script><p>Hello &amp; <b>bye</b></p><img src="${server.url}/x">`,
    );
    await screen.see('Hello & bye');
    await screen.press('o');
    await screen.see('no browser within reach');
    expect([screen.text.includes('fetch'), server.requests.some(({ url }) => url === '/x')]).toEqual([false, false]);
  });

  test('SVG is coloured half-blocks, and a broken one says so', async () => {
    const svg =
      '<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 4 1"><rect width="4" height="1" fill="#f00"/></svg>';
    const { box, screen } = await previewing('a.svg', svg, { env: { COLORTERM: 'truecolor' } });
    await screen.see('▀▀▀▀');
    expect(screen.cellAt('▀').getFgColor()).toBe(0xff0000);
    box.write('a.svg', '<svg');
    await screen.see('No preview');
  });
});
