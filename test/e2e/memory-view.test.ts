import { describe, expect, test } from 'vitest';
import { call, NEVER } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { openScreen, setUp, until, WIDE, workspace } from '../support/setup.js';

const DONE = { text: 'Done.' };
const listed = async (box) => (await box.json('memory', 'list')).map(({ text }) => text);

async function opened(...facts) {
  const { box, server } = await setUp();
  for (const fact of facts) await box.run(['memory', 'add', fact]);
  const screen = await openScreen(box, [], WIDE);
  await screen.leader('9');
  await screen.see('[Facts]');
  return { box, server, screen };
}

async function fill(screen, text) {
  await screen.see('One sentence');
  await screen.press(text);
  await screen.see(text);
  await screen.press('\r');
  await screen.lose('One sentence');
}

describe('the chat', () => {
  test('shows a stored fact, which a key takes back', async () => {
    const { box, server, screen } = await workspace();
    server.play(call('remember_fact', { fact: 'The port is 80' }), DONE);
    await screen.send('Remember the port');
    await screen.see(/The port is 80 \(Ctrl\+G u takes it back\)[\s\S]*Done/);
    await screen.leader('u');
    await screen.see('Taken back: The port is 80');
    expect(await listed(box)).toEqual([]);
  });

  test('says how many facts went with a message, and can show which', async () => {
    const { server, screen } = await workspace();
    await screen.send('/remember Deployments need a ticket');
    await screen.see('Remembered');
    server.play(DONE);
    await screen.send('How do we deploy?');
    await screen.see(/\+ 1 fact[\s\S]*Done/);
    await screen.press(KEYS.ctrl('o'));
    await screen.see('+ Deployments need a ticket');
  });
});

describe('the Memory view', () => {
  test('adds, searches, corrects, shows history and deletes', async () => {
    const { box, screen } = await opened('The port is 80', 'Lunch is at noon');
    await screen.press('a');
    await fill(screen, 'The port is 81');
    await screen.press('\r');
    await fill(screen, '00 today');
    await screen.press('h');
    await screen.see(/1 {2}The port is 80[\s\S]*corrected[\s\S]*8100/);
    await screen.press(KEYS.escape);
    await screen.lose('corrected');
    await screen.press('/', 'lunches');
    await screen.see(() => !screen.text.includes('8100 today   '));
    await screen.press(KEYS.escape);
    await screen.lose('/ lunches');
    await screen.press('d');
    await screen.see('with its history?');
    await screen.press('y');
    await until(async () => (await listed(box)).length === 1);
    expect(await listed(box)).toEqual(['Lunch is at noon']);
  });

  test('a new preference joins the prefix until the first message, and then goes into the next', async () => {
    const { server, screen } = await opened();
    await screen.press('\t');
    for (const preference of ['Answer in French', 'Be brief']) {
      await screen.see('a add');
      await screen.press('a');
      await fill(screen, preference);
      await screen.leader('5');
      server.play({ text: `Heard ${preference}.` });
      await screen.send('Hello');
      await screen.see(`Heard ${preference}.`);
      await screen.leader('9');
    }
    const [first, second] = server.chats.map(({ messages }) => messages.map(({ content }) => content));
    expect(first).toEqual([expect.stringContaining('- Answer in French'), 'Hello']);
    expect(second.slice(0, 2)).toEqual(first);
    expect(second.at(-1)).toBe('User preferences:\n- Be brief\n\nHello');
  });

  test('draws the entities, with the facts of the selected one', async () => {
    const { screen } = await opened('Checkout calls PayGate', 'pay_gate is maintained by Noor');
    await screen.press('\t', '\t', '\t');
    await screen.see(/Checkout[\s\S]*PayGate[\s\S]*Noor/);
    await screen.press('/');
    await screen.see('Centre on');
    await screen.press('pay gate', '\r');
    await screen.see(/┃ PayGate ┃[\s\S]*pay_gate is maintained by Noor/);
  });

  test('forgets the project only on the word, the open conversation included', async () => {
    const { box, server, screen } = await opened('The port is 80');
    await screen.leader('5');
    server.play(DONE);
    await screen.send('Hello');
    await screen.see('Done.');
    await screen.leader('9');
    for (const [answer, left] of [
      ['y', 1],
      ['forget', 0],
    ]) {
      await screen.press('x');
      await screen.see('undone');
      await screen.send(answer);
      await screen.see(left ? 'Nothing was forgotten' : 'is forgotten');
      expect([(await listed(box)).length, (await box.json('conversations')).length]).toEqual([left, left]);
    }
    expect(screen.text).not.toContain('Done.');
  });

  test('the idle model proposes facts for review, and gives way to a message', async () => {
    const { box, server } = await setUp();
    server.play(DONE, { before: NEVER }, DONE, { text: '- Releases need two approvals' });
    await box.turn('Releases need two approvals, so wait');
    await box.run(['config', 'set', 'memory.propose', 'true']);
    const screen = await openScreen(box, [], WIDE);
    await until(() => server.chats.length === 2);
    await screen.send('Hello');
    await screen.see('1 proposed fact');
    expect([server.abandoned, await listed(box)]).toEqual([1, []]);
    await screen.leader('9');
    await screen.see('Review 1');
    await screen.press('\t', '\t', '\t', '\t');
    await screen.see('[Review 1]');
    await screen.press('y');
    await screen.see('No proposal is waiting');
    expect(await listed(box)).toEqual(['Releases need two approvals']);
  });
});
