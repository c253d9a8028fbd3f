import Database from 'better-sqlite3';
import { expect } from 'vitest';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { openScreen, ROUNDING, SHOP, setUp, WIDE } from '../support/setup.js';

/** Has an installed oaw use each native module, program, grammar and thread. `commandFor` gives how to start it. */
export async function doMainJob(commandFor) {
  const { box, server } = await setUp({ ...SHOP, 'logo.svg': '<svg xmlns="http://www.w3.org/2000/svg"/>' });
  new Database(box.path('shop.db')).exec("CREATE TABLE items (name); INSERT INTO items VALUES ('kettle')").close();
  const command = commandFor(box);
  server.play(
    call('search_codebase', { query: 'total' }),
    call('grep', { pattern: 'reduce' }),
    call('edit_file', ROUNDING),
    call('run_command', { command: 'echo checked' }),
    call('execute_sql_query', { database: 'shop.db', query: 'SELECT name FROM items' }),
    { text: 'Rounded.' },
  );
  const allowed = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];
  const turn = await box.run([...allowed, '--output-format', 'stream-json', '-p', '/debug the total'], { command });
  expect(turn).toMatchObject({ code: 0, stderr: '' });
  const outputs = ['src/cart.js', 'src/cart.js', 'src/cart.js', 'checked', 'kettle'];
  expect(turn.of('tool_result')).toMatchObject(
    outputs.map((text) => ({ ok: true, output: expect.stringContaining(text) })),
  );
  expect(box.read('src/cart.js')).toContain('Math.round');

  server.models.embeddinggemma = { capabilities: ['embedding'] };
  expect(await box.run(['index'], { command })).toMatchObject({ code: 0 });
  expect(server.embeds).not.toEqual([]);

  const screen = await openScreen(box, [], { ...WIDE, command });
  await screen.see(/indexed \d+ files/);
  await screen.press(KEYS.alt('h'));
  await screen.see(/Files by language.*█/s);
  await screen.press(KEYS.alt('4'));
  await screen.see(/[$#>] /);
  await screen.press('echo ab"cd"', '\r');
  await screen.see(/│ab"?cd/);
}
