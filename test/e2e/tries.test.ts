// Tries, as a person and a script see them.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { CALC, doubleAs, FIXED, RED } from '../support/calculator.js';
import { deferred } from '../support/deferred.js';
import { MODEL, NEVER } from '../support/model-server.js';
import { isInstalled } from '../support/programs.js';
import { KEYS } from '../support/screen.js';
import { openScreen, setUp, until } from '../support/setup.js';

const UNATTENDED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];
const saying = (text) => ({ text });

async function small(files = RED, provider = 'ollama') {
  const { server, box } = await setUp(files, provider);
  server.models[MODEL] = { parameters: '2.5B' };
  server.cards = [{ id: MODEL, meta: { n_params: 2.5e9 } }];
  server.answer = () => 'edit';
  return { server, box };
}

test('a person allows the tests once, watches the tries, and approves a diff that has passed', async () => {
  const { server, box } = await small();
  const second = deferred();
  server.play(saying(doubleAs('n + 3')), { ...saying(doubleAs('n * 2')), before: second });
  const screen = await openScreen(box, [], { columns: 80, rows: 24 });
  await screen.send('Fix double');
  await screen.seeApproval('$ npm test');
  await screen.press('y');
  await screen.see('try 2 · 1 test still fails');
  second.release();
  await screen.seeApproval('try 2 · `npm test` passed (2 tests)');
  expect(box.read('calc.js')).toBe(CALC);
  await screen.press('y');
  await screen.see('✓ Changed calc.js · `npm test` passed (2 tests)');
  expect(box.read('calc.js')).toBe(FIXED);
});

test('Esc stops the tries, and /nearest applies the best of those that failed', async () => {
  const { server, box } = await small();
  box.write('../data/settings.json', '{ "tries": { "max": 1 } }');
  server.play({ before: NEVER }, saying(doubleAs('n + 3')));
  const screen = await openScreen(box, UNATTENDED);
  await screen.send('Fix double');
  await until(() => server.chats.length === 1);
  await screen.press(KEYS.escape);
  await screen.see('Interrupted.');
  await screen.send('Fix double');
  await screen.see(/\/nearest applies it.*None of 1 try passed/s);
  expect(box.read('calc.js')).toBe(CALC);
  await screen.send('/nearest');
  await screen.see('Changed calc.js');
  expect(box.read('calc.js')).toContain('n + 3');
});

test.each(['ollama', 'openai'])(
  'a script gets the files, the check and the exit status, through %s',
  async (provider) => {
    const { server, box } = await small(RED, provider);
    box.write('../data/settings.json', '{ "tries": { "max": 1 } }');
    server.play(saying(doubleAs('n + 3')), saying(doubleAs('n * 2')));
    const failed = await box.turn('Fix double', ...UNATTENDED);
    expect([failed.code, failed.events.at(-1)]).toMatchObject([3, { status: 'stopped', files: [] }]);
    const fixed = await box.turn('Fix double', ...UNATTENDED);
    expect([fixed.code, fixed.events.at(-1)]).toMatchObject([0, { files: ['calc.js'], check: 'passed' }]);
    await box.run(['undo']);
    expect(box.read('calc.js')).toBe(CALC);
  },
);

test('a kill in the middle of a try leaves the project as it was, and the next run clears the copy away', async () => {
  const { server, box } = await small();
  box.commitAll();
  box.write('../tmp/keep', '');
  box.env.TMPDIR = box.path('../tmp');
  const marking = `require('fs').writeFileSync(${JSON.stringify(box.path('../trying'))}, '') ?? setInterval(() => {}, 99)`;
  server.play(saying(doubleAs(marking)), saying(doubleAs('n * 2')));
  const run = box.start([...UNATTENDED, '-p', 'Fix double']);
  await until(() => box.has('../trying'));
  run.child.kill('SIGKILL');
  await run.finished;
  expect(box.git('status', '--porcelain')).toBe('');
  await box.turn('Fix double', ...UNATTENDED);
  expect(fs.readdirSync(box.env.TMPDIR).filter((name) => name.startsWith('oaw'))).toEqual([]);
});

test('in the mode auto, tries run unasked in the sandbox and cannot write the project', async () => {
  const { server, box } = await small();
  const writing = `(() => { try { require('fs').writeFileSync(${JSON.stringify(box.path('litter'))}, ''); } catch {} return n * 2; })()`;
  server.play(saying(doubleAs(writing)));
  const run = await box.turn('Fix double', '--permission-mode', 'auto');
  expect([run.events.at(-1).check, box.has('litter')]).toEqual(['passed', false]);
});

test.runIf(isInstalled('pytest'))(
  'pytest shows the branch that only the failing test takes, far down a long function',
  async () => {
    const branches = Array.from(
      { length: 30 },
      (_, at) => `    if n == ${at}:\n        return ${at === 24 ? 0 : at * 2}\n`,
    );
    const { server, box } = await small({
      'pyproject.toml': '',
      'src/table/__init__.py': `def look_up(n):\n${branches.join('')}`,
      'tests/test_table.py': `import pytest\nfrom table import look_up\n\n@pytest.mark.parametrize("n", range(30))\ndef test_it(n):\n    assert look_up(n) == n + n\n`,
    });
    box.env.PYTHONPATH = box.path('src');
    server.play(saying('```python\n    if n == 24:\n        return 48\n```'));
    const run = await box.turn('Fix look_up', ...UNATTENDED);
    expect(server.chats[0].messages.at(-1).content).toMatch(/^(?!.*n == 3:).*n == 24:/s);
    expect([run.events.at(-1).check, box.read('src/table/__init__.py').includes('return 48')]).toEqual([
      'passed',
      true,
    ]);
  },
);
