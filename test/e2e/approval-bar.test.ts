import { expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { CART, openScreen, ROUNDING, SHOP, setUp } from '../support/setup.js';

const DONE = { text: 'All done.' };
const EDIT = call('edit_file', ROUNDING);
const run = (command) => call('run_command', { command });

async function asking(replies, options) {
  const { server, box } = await setUp(SHOP);
  server.play(...replies);
  const screen = await openScreen(box, [], options);
  await screen.send('Round the total');
  return { server, box, screen };
}

test('a person asks for a change, sees the diff, approves it, and the agent runs the tests', async () => {
  const { box, screen } = await asking([EDIT, run('npm test'), DONE], { columns: 80, rows: 24 });
  await screen.seeApproval('Edit src/cart.js');
  expect(screen.text).toMatch(/2 - {3}return items.reduce.*\n.*2 \+ {3}return Math.round.*Allow\?.*›/s);
  expect(box.read('src/cart.js')).toBe(CART);
  await screen.press('y');
  await screen.seeApproval('$ npm test');
  expect(box.read('src/cart.js')).toContain('Math.round');
  await screen.press('y');
  await screen.see(/1 test passed.*All done\./s);
});

test('n refuses, and Tab refuses with a reason', async () => {
  const { server, box, screen } = await asking([EDIT, run('touch ran'), DONE]);
  await screen.seeApproval('Edit src');
  await screen.press('n');
  await screen.seeApproval('$ touch ran');
  await screen.press('\t');
  await screen.see('Type the reason');
  await screen.send('not now');
  await screen.see('All done.');
  expect([box.read('src/cart.js'), box.has('ran')]).toEqual([CART, false]);
  expect(server.lastMessage.content).toBe('Denied by the user: not now');
});

test('"always" needs Enter, covers the prefix shown, and ends with the conversation', async () => {
  const { screen } = await asking([
    run('node check.js'),
    run('node check.js -v'),
    run('node -v'),
    DONE,
    run('node check.js'),
  ]);
  await screen.seeApproval('a always "node check.js"');
  await screen.press('a');
  await screen.see('Enter to always allow "node check.js"');
  await screen.press('\r');
  await screen.seeApproval('$ node -v');
  expect(screen.text).not.toContain('always');
  await screen.press('y');
  await screen.see('All done.');
  await screen.send('/new');
  await screen.send('Again');
  await screen.see('$ node check.js');
});

test('keys in the first half second do not answer', async () => {
  const { box, screen } = await asking([EDIT, DONE]);
  await screen.see('Allow?');
  screen.write('y');
  await screen.seeApproval('Edit src');
  await screen.press('n');
  await screen.see('All done.');
  expect(box.read('src/cart.js')).toBe(CART);
});

test.each([
  ['a marked paste', [KEYS.paste('y')], '› y'],
  ['an unmarked paste', ['y\rsecond'], 'second'],
  ['a draft', [...'okay'], '› okay'],
  ['a word that starts with a', [...'any'], '› any'],
])('%s never answers, and the menu still can', async (_, keys, draft) => {
  const { box, screen } = await asking([EDIT, DONE]);
  await screen.seeApproval('Edit src');
  await screen.press(...keys);
  await screen.see(draft);
  expect([screen.text.includes('Ctrl+G y yes'), box.read('src/cart.js')]).toEqual([true, CART]);
  await screen.press(KEYS.ctrl('g'), 'y');
  await screen.see('All done.');
  expect([screen.text.includes(draft), box.read('src/cart.js') === CART]).toEqual([true, false]);
});

test('the key in the place of y answers in a Persian layout', async () => {
  const { box, screen } = await asking([EDIT, DONE]);
  await screen.seeApproval('Edit src');
  await screen.press('غ');
  await screen.see('All done.');
  expect(box.read('src/cart.js')).toContain('Math.round');
});

test('a file that changed after the preview is asked about again', async () => {
  const { box, screen } = await asking([EDIT, DONE]);
  await screen.seeApproval('Edit src');
  box.write('src/cart.js', `// mine\n${CART}`);
  await screen.press('y');
  await screen.seeApproval('changed after the last preview');
  expect(box.read('src/cart.js')).not.toContain('Math.round');
  await screen.press('y');
  await screen.see('All done.');
  expect(box.read('src/cart.js')).toMatch(/^\/\/ mine.*Math.round/s);
});

test('hidden characters show, a long preview scrolls, and Esc abandons the request', async () => {
  const command = `echo \x1b[8ma\u202eb${'\necho'.repeat(60)}\ntouch last`;
  const { box, screen } = await asking([run(command)]);
  await screen.seeApproval('$ echo ␛[8ma<U+202E>b');
  expect(screen.text).toMatch(/\d+ more lines below/);
  await screen.press(...Array(4).fill(KEYS.pageDown));
  await screen.see(/│ {3}touch last/);
  await screen.press(KEYS.escape);
  await screen.see('Interrupted.');
  expect([screen.text.includes('Allow?'), box.has('last')]).toEqual([false, false]);
});

test('Shift+Tab lets edits run unasked', async () => {
  const { server, box } = await setUp();
  server.play(EDIT, DONE);
  const screen = await openScreen(box);
  await screen.press(KEYS.shiftTab);
  await screen.see('accept edits');
  await screen.send('Round');
  await screen.see(/▾ edit_file src\/cart.js +\+1 -1.*All done/s);
});
