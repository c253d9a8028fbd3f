import { describe, expect, test } from 'vitest';
import { call, MODEL } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { CART, ROUNDING, SHOP, workspace } from '../support/setup.js';

const NARROW = { columns: 100 };
const contents = (chat) => chat.messages.slice(1).map((message) => message.content);

describe('the transcript', () => {
  test('folds a run of reads, in which one failure stays one; and an edit is a card that folds', async () => {
    const { server, screen } = await workspace(SHOP, { ...NARROW, args: ['--permission-mode', 'acceptEdits'] });
    const reads = ['check.js', 'absent.js', 'src/cart.js'].map((path) => call('read_file', { path }));
    server.play(...reads, call('grep', { pattern: 'total' }), call('edit_file', ROUNDING), { text: 'Done.' });
    await screen.send('Go');
    await screen.see(/▸ read 2 files, searched once, 1 failed.*▾ edit_file src\/cart.js +\+1 -1.*Math.round.*Done/s);
    await screen.press(KEYS.ctrlUp, KEYS.up, '\r');
    await screen.lose('Math.round');
    await screen.press(KEYS.up, '\r');
    await screen.see(/✓ read_file check.js.*✗ read_file absent.js/s);
  });

  test('shows the model, tokens, time and cost of a reply, which /cost adds up', async () => {
    const settings = { [`models.${MODEL}.inputPrice`]: 10, [`models.${MODEL}.outputPrice`]: 100 };
    const { server, screen } = await workspace(SHOP, { ...NARROW, settings });
    server.play(...['One.', 'Two.'].map((text) => ({ text, promptTokens: 1000, outputTokens: 50 })));
    await screen.send('Hi?');
    await screen.see(/coder:7b · 1,000 in · 50 out · \d\.\ds · \$0.0150/);
    await screen.send('Again?');
    await screen.see('Two.');
    await screen.send('/cost');
    await screen.see('2 steps, 2,000 in, 100 out, $0.0300');
  });

  test('copies a reply or one of its code blocks, as it was written', async () => {
    const { server, screen } = await workspace(SHOP, NARROW);
    const text = '**سلام**\n\n```js\nfirst();\n```\n\n```\n\tsecond();\n```';
    server.play({ text });
    await screen.send('Hi');
    await screen.see(' in · ');
    await screen.send('/copy');
    await screen.see(() => screen.clipboard === text);
    await screen.press(KEYS.ctrlUp, 'b', KEYS.down, '\r');
    await screen.see(() => screen.clipboard === '\tsecond();');
  });

  test('regenerates an earlier reply, or edits its message, and keeps the old version', async () => {
    const { server, box, screen } = await workspace(SHOP, NARROW);
    server.play(...['A1.', 'B1.', 'C1.', 'B2.', 'B3.'].map((text) => ({ text })));
    for (const message of 'ABC') {
      await screen.send(`Ask ${message}`);
      await screen.see(new RegExp(`${message}1\\..*ready`, 's'));
    }
    await screen.press(KEYS.ctrlUp, KEYS.up, KEYS.up, 'r');
    await screen.see(/B2\..*ready/s);
    expect([contents(server.chats[3]), screen.text.includes('C1.')]).toEqual([['Ask A', 'A1.', 'Ask B'], false]);
    await screen.press(KEYS.ctrlUp, 'e');
    await screen.send(' again');
    await screen.see(/B3\..*ready/s);
    expect(contents(server.chats[4])).toEqual(['Ask A', 'A1.', 'Ask B again']);
    expect((await box.run(['conversations', 'show', (await box.json('conversations')).at(-1).id])).stdout).toContain(
      'C1.',
    );
  });

  test('renders mathematics, and leaves prices and code alone', async () => {
    const { server, screen } = await workspace(SHOP, NARROW);
    server.play({ text: 'So $x_1^2 \\le \\pi$ costs $5 or $6, `$a^2$`.\n\n$$\n\\frac{a+b}{2} = \\sqrt{n}\n$$' });
    await screen.send('Hi');
    await screen.see(/So x₁² ≤ π costs \$5 or \$6, \$a\^2\$\..*\(a\+b\)\/2 = √n/s);
  });
});

describe('the composer', () => {
  test('completes commands and paths', async () => {
    const { server, screen } = await workspace({ ...SHOP, 'my notes.txt': 'remember this' }, NARROW);
    server.play({ text: 'Read.' });
    await screen.press('/con');
    await screen.see(/\/context +Show where/);
    await screen.press('\r');
    await screen.see('Context: ');
    await screen.press('See @mynot');
    await screen.see('▸ my notes.txt');
    await screen.press('\t');
    await screen.send('please');
    await screen.see(/\+ my notes.txt.*Read\./s);
    expect(server.lastMessage.content).toContain('remember this');
  });

  test('attaches an image for a model that sees, and says so when it cannot', async () => {
    const { server, screen } = await workspace({ 'a.png': Buffer.from([137, 0, 1]) }, NARROW);
    server.models.seer = { capabilities: ['completion', 'tools', 'vision'] };
    server.play({ text: 'Blind.' }, { text: 'Seen.' });
    await screen.send('@a.png what is it');
    await screen.see(/cannot see images.*Blind/s);
    await screen.send('/model seer');
    await screen.see('Model: seer');
    await screen.send('@a.png and now');
    await screen.see('Seen.');
    expect(server.chats.map((chat) => chat.messages.at(-1).images)).toEqual([undefined, ['iQAB']]);
  });

  test("runs !commands unasked, and the model hears of them with the user's next message", async () => {
    const { server, screen } = await workspace(SHOP, NARROW);
    server.play({ text: 'Noted.' });
    await screen.send('!echo $((6*7))');
    await screen.see(/✓ ! echo.*42/s);
    await screen.send('Explain');
    await screen.see('Noted.');
    expect(server.chats.map(contents)).toEqual([['I ran `echo $((6*7))`:\n42', 'Explain']]);
  });

  test('/init asks the agent for AGENTS.md, which the next conversation loads', async () => {
    const { server, screen } = await workspace(SHOP, { ...NARROW, args: ['--permission-mode', 'acceptEdits'] });
    server.play(
      call('write_file', { path: 'AGENTS.md', content: 'Run npm test.' }),
      { text: 'Written.' },
      { text: 'Hello.' },
    );
    await screen.send('/init');
    await screen.see('Written.');
    await screen.send('/new');
    await screen.send('Hi');
    await screen.see('Hello.');
    expect([contents(server.chats[0])[0], server.chats[2].messages[0].content].join()).toMatch(
      /write AGENTS.md.*Run npm test/s,
    );
  });
});

describe("the editor's file", () => {
  async function asking(screen, server, message) {
    const answer = `Answer ${server.chats.length}.`;
    server.play({ text: answer });
    await screen.press(KEYS.alt('5'));
    await screen.send(message);
    await screen.see(answer);
    return server.lastMessage.content;
  }

  test('goes with a message, with its selection; not again unchanged; and not once its chip is removed', async () => {
    const { server, screen } = await workspace();
    await screen.open('src/cart.js');
    await screen.press(KEYS.down, KEYS.shiftDown);
    await screen.see('[src/cart.js:2-2]');
    const first = await asking(screen, server, 'Why');
    expect(first).toContain(CART.trim());
    expect(first).toMatch(/Selected: src\/cart.js:2-2:\n```\n {2}return items[^\n]*\n```/);
    expect(await asking(screen, server, 'And')).not.toContain('export function');
    await screen.press(KEYS.ctrl('x'));
    await screen.lose('Ctrl+X removes');
    expect(await asking(screen, server, 'Plain')).toBe('Plain');
  });

  test('goes as an outline above 3,000 characters, and never when it is a secret', async () => {
    const big = `def first(a):\n${'    a = step(a)\n'.repeat(200)}`;
    const { server, screen } = await workspace({ 'big.py': big, '.env': 'KEY=hidden' });
    await screen.open('big.py');
    const sent = await asking(screen, server, 'Why');
    expect([sent.includes('1\tdef first(a):'), sent.includes('step(a)')]).toEqual([true, false]);
    await screen.open('.env');
    expect(await asking(screen, server, 'Plain')).toBe('Plain');
  });
});

describe('Persian', () => {
  const SALAM = '\ufee1\ufefc\ufeb3';
  const DONYA = '\ufe8e\ufbff\ufee7\ufea9';

  test('is shaped, ordered and right-aligned by paragraph, in the composer too, and is sent and stored logically', async () => {
    const { server, box, screen } = await workspace(SHOP, NARROW);
    server.play({ text: 'سلام `f(a)` دنیا\n\nEnglish سلام دنیا end' });
    await screen.press('سلام دنیا');
    await screen.see(new RegExp(`› +${DONYA} ${SALAM} │`));
    const { cursorX, cursorY } = screen.terminal.buffer.active;
    expect(cursorX).toBe(screen.lines[cursorY].indexOf(DONYA) - 1);
    await screen.press('\r');
    await screen.see(new RegExp(`${DONYA} f\\(a\\) ${SALAM} │.*│ English ${DONYA} ${SALAM} end`, 's'));
    expect([server.lastMessage.content, (await box.json('conversations'))[0].title]).toEqual([
      'سلام دنیا',
      'سلام دنیا',
    ]);
  });

  test('is left to the terminal once the user picks the line that reads correctly', async () => {
    const { screen } = await workspace(SHOP, NARROW);
    await screen.send('/bidi');
    await screen.see('Which line reads correctly?');
    await screen.press('2', 'سلام');
    await screen.see(/› +سلام │/);
  });
});

test('a regenerated reply gets the file that its message carried, not the one that is open now', async () => {
  const { server, screen } = await workspace({ 'a.txt': 'apples\n', 'b.txt': 'bananas\n' });
  server.play({ text: 'First.' }, { text: 'Second.' });
  await screen.open('a.txt');
  await screen.press(KEYS.alt('5'));
  await screen.send('Explain this');
  await screen.see('First.');
  await screen.open('b.txt');
  await screen.press(KEYS.alt('5'));
  await screen.send('/retry');
  await screen.see('Second.');
  expect(server.chats[1].messages).toEqual(server.chats[0].messages);
});

test("interrupting a command of one's own gives the queued messages back", async () => {
  const { server, screen } = await workspace();
  await screen.send('!echo started; sleep 100');
  await screen.see(/started.*started/s);
  await screen.send('Then this');
  await screen.press(KEYS.escape);
  await screen.see(/─ *│\n.*› Then this/);
  expect(server.chats).toEqual([]);
});
