import path from 'node:path';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { LIBRARY, manyFiles } from '../support/library.js';
import { KEYS } from '../support/screen.js';
import { openScreen, WIDE, workspace } from '../support/setup.js';

async function onSymbol(name, files = LIBRARY, options = {}) {
  const opened = await workspace(files, options);
  await opened.screen.see(/indexed \d+ files/);
  await opened.screen.press(KEYS.alt('2'), '/', name, '\r');
  await opened.screen.see(new RegExp(`Graph . ${name}`));
  return opened;
}

describe('the graph pane', () => {
  test('follows the file in the editor, and the function under the cursor, through unsaved lines', async () => {
    const { screen } = await workspace(LIBRARY);
    await screen.open('loans.ts');
    await screen.see('Graph · loans.ts');
    await screen.press('\r', '\r', '\r', KEYS.down, KEYS.down, KEYS.down);
    await screen.see(/├◄─ checkIn .*\n│\[Loan.close\] .*\n│╰─► lateFee/);
    expect(screen.text).toContain('╭◄╌ lose');
  });

  test('arrows select, Enter opens the definition highlighted, and typing there replaces nothing', async () => {
    const { screen } = await onSymbol('Loan.close');
    await screen.press(KEYS.down);
    await screen.see(() => screen.cellAt('lateFee')?.isInverse());
    await screen.press('\r');
    await screen.see(/━ \[fees.ts\] +2:17/);
    expect(screen.cellAt('lateFee(days').isInverse()).toBeTruthy();
    await screen.see('Graph · lateFee');
    await screen.press('x');
    await screen.see('function xlateFee(');
  });

  test('a click opens a node', async () => {
    const { screen } = await onSymbol('Loan.close');
    await screen.click('checkIn');
    await screen.see(/━ \[desk.ts\] +2:17/);
  });

  test('recentres, goes back, deepens and filters', async () => {
    const { screen } = await onSymbol('Loan.close');
    await screen.press(KEYS.down, 'c');
    await screen.see('Graph · lateFee');
    expect(screen.text).not.toContain('checkIn');
    await screen.press('f', ']');
    await screen.see(/depth 2[\s\S]*│ checkIn │[\s\S]*│ Loan.close │[\s\S]*┃ lateFee ┃/);
    await screen.press(KEYS.backspace);
    await screen.see('┃ Loan.close ┃');
    await screen.see('src/fees.ts:2');
    await screen.press('e', '1');
    await screen.see('only imports, extends, contains');
    await screen.lose('lateFee');
  });

  test('zooms out to files and folders, and in to symbols', async () => {
    const { screen } = await onSymbol('Loan.close');
    await screen.press('f', 'o');
    await screen.see('┃ loans.ts ┃');
    await screen.press('o');
    await screen.see(/Graph · src\/[\s\S]*main.ts[\s\S]*desk.ts[\s\S]*loans.ts[\s\S]*fees.ts/);
    await screen.press('o');
    await screen.see(/│ test\/ │[\s\S]*│ src\/ │/);
    await screen.press('o');
    await screen.see('This is the whole project.');
    await screen.press('\r', KEYS.up, KEYS.up, KEYS.up, KEYS.down, KEYS.down, 'i');
    await screen.see(/Inside loans.ts[\s\S]*│ Loan │[\s\S]*◈[\s\S]*│ ShortLoan │/);
  });

  test('shows a blast radius with its tests', async () => {
    const { screen } = await onSymbol('lateFee');
    await screen.press('f', 'r');
    await screen.see(/Reach of lateFee[\s\S]*testCheckIn[\s\S]*3 callers, 1 test/);
    await screen.press('r');
    await screen.see('Graph · lateFee');
  });

  test("puts a node into the chat, which sends that definition's lines", async () => {
    const { screen, server } = await onSymbol('checkIn');
    server.play({ text: 'It closes a loan.' });
    await screen.press('a');
    await screen.see('› checkIn @src/desk.ts:2-4');
    await screen.send('explain');
    await screen.see('It closes a loan.');
    const { content } = server.chats[0].messages.at(-1);
    expect(content).toContain('return loan.close();');
    expect(content).not.toContain('anything.close');
  });

  test('updates as files change, and gives way to the file when its symbol has gone', async () => {
    const { screen, box } = await onSymbol('lateFee');
    box.write('src/report.ts', "import { lateFee } from './fees';\nexport const owed = () => lateFee(1);\n");
    await screen.see('◄─ owed');
    box.write('src/fees.ts', 'export function waive() {}\n');
    await screen.see('Graph · fees.ts');
  });

  test('opens a fold, and keeps the selection in view', async () => {
    const { screen } = await onSymbol('shared', manyFiles(3));
    const hidden = () => Number(/\+(\d+) more/.exec(screen.text)?.[1]);
    await screen.see(hidden);
    const before = hidden();
    await screen.click(' more');
    await screen.see(() => hidden() !== before);
    await screen.press(...new Array(14).fill(KEYS.up));
    await screen.see(() => screen.cellAt(`+${before - 12} more`)?.isInverse());
    expect(screen.text).not.toContain('[shared]');
  });

  test('is a tab on a small screen, and is drawn in ASCII when borders are', async () => {
    const { screen } = await onSymbol('lateFee', LIBRARY, { columns: 80, rows: 24, settings: { borders: 'ascii' } });
    await screen.see('# lateFee #');
    expect(screen.text).toMatch(/^[ -~\n]*$/);
  });

  test('hides with the left pane or alone, and a layout stored without it gains it', async () => {
    const { screen, box } = await workspace(LIBRARY);
    await screen.see('Graph');
    await screen.press(KEYS.ctrl('b'));
    await screen.lose('Graph');
    await screen.press(KEYS.alt('2'));
    await screen.see(/Files[\s\S]*━ Graph/);
    await screen.leader('#');
    await screen.lose('Graph');
    await screen.press(KEYS.ctrl('q'));
    await screen.exited;
    const database = new Database(path.join(box.data, 'oaw.db'));
    const removed = "json_remove(json, '$.layout.shown.graph', '$.layout.graphShare')";
    expect(database.prepare(`UPDATE project_state SET json = ${removed} WHERE key = 'workspace'`).run().changes).toBe(
      1,
    );
    database.close();
    await (await openScreen(box, [], WIDE)).see('Graph · ');
  });
});

describe('the editor', () => {
  async function atLine(place, files = LIBRARY) {
    const opened = await workspace(files);
    await opened.screen.see(/indexed \d+ files/);
    await opened.screen.open(place);
    return opened;
  }

  test('goes to the definition of a method by its receiver, and back', async () => {
    const { screen } = await atLine('src/desk.ts:3', { ...LIBRARY, 'src/door.ts': 'class Door { close() {} }\n' });
    await screen.press(KEYS.end, KEYS.left, KEYS.left, KEYS.left, KEYS.f12);
    await screen.see(/\[loans.ts\] +3:3/);
    await screen.press(KEYS.ctrl('o'));
    await screen.see(/\[desk.ts\].* 3:20/);
  });

  test('asks before it goes by name alone, and says when it knows nothing', async () => {
    const { screen } = await atLine('src/desk.ts:6');
    await screen.press(KEYS.right, KEYS.right, KEYS.f12);
    await screen.see('The index has no definition of anything.');
    await screen.press(KEYS.end, KEYS.left, KEYS.left, KEYS.left, KEYS.f12);
    await screen.see(/by name alone[\s\S]*Loan.close +src\/loans.ts:3/);
  });

  test('lists callers, and opens the call', async () => {
    const { screen } = await atLine('src/loans.ts:4');
    await screen.press(KEYS.shiftF12);
    await screen.see(/2 calls of Loan.close[\s\S]*src\/desk.ts:3 checkIn[\s\S]*src\/desk.ts:6 lose +uncertain/);
    await screen.press('\r');
    await screen.see(/\[desk.ts\] +3:15/);
  });

  test("jumps to a symbol: the file's own until something is typed", async () => {
    const { screen } = await atLine('loans.ts');
    await screen.press(KEYS.ctrl('t'));
    await screen.see(/Loan +src\/loans.ts:2[\s\S]*Loan.close[\s\S]*ShortLoan/);
    await screen.press('ltfee', '\r');
    await screen.see(/\[fees.ts\] +2:17/);
  });
});

describe('the Index view', () => {
  test('lists what the index holds, and opens its branches', async () => {
    const { screen } = await workspace(LIBRARY);
    await screen.press(KEYS.alt('6'));
    await screen.see('7 files, 7 symbols');
    for (const text of [
      'no vectors',
      'Lends books to its members.',
      'TypeScript',
      'named in package.json',
      'Communities',
    ])
      expect(screen.text).toContain(text);
    await screen.press(KEYS.ctrlEnd, '\r');
    await screen.see(/▾ secret +1.*\n.* \.env/);
    await screen.press(KEYS.left, KEYS.left, KEYS.up, KEYS.right);
    await screen.see(/▾ src\/main.ts +uses 2.*\n.*▸ src\/(desk|loans).ts/);
    await screen.press('\r');
    await screen.see('[main.ts]');
  });

  test('syncs, indexes anew, and has the model rewrite the overview for later questions', async () => {
    const { screen, server, box } = await workspace(LIBRARY);
    await screen.send('/index');
    await screen.see('7 files');
    await screen.press('r');
    await screen.see('7 files read');
    await screen.press('s');
    await screen.see('0 files read');
    server.play({ text: '<think>Hm.</think>A desk for loans and fees.' });
    await screen.press('g');
    await screen.see(/ A desk for loans and fees\./);
    expect(server.chats[0].messages[0].content).toContain('Lends books to its members.');
    expect((await box.tool('get_project_overview', {})).stdout).toContain('A desk for loans and fees.');
  });

  test('gets the embedding model, and counts its vectors', async () => {
    const { screen } = await workspace(LIBRARY);
    await screen.press(KEYS.alt('6'));
    await screen.see('no vectors');
    await screen.press('e');
    await screen.see(/\d+ chunks, \d+ vectors from/);
  });
});
