// What an edit means for the rest of the code: shown to the user before it, and told to the model after it.
import { describe, expect, test } from 'vitest';
import { stillFits } from '../../src/services/index/graph/broken-symbols.ts';
import { LIBRARY } from '../support/library.js';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { setUp, workspace } from '../support/setup.js';

const edit = (path, old_text, new_text) => ({ path, old_text, new_text });

async function resultOf(name, args, files = LIBRARY) {
  const { box } = await setUp(files);
  return (await box.tool(name, args, '--permission-mode', 'acceptEdits', '--allow', name)).stdout.trimEnd();
}

describe('an approval', () => {
  async function asking(toolCall, title, files = LIBRARY) {
    const opened = await workspace(files);
    opened.server.play(toolCall, { text: 'Done.' });
    await opened.screen.see(/indexed \d+ file/);
    await opened.screen.send('go');
    await opened.screen.seeApproval(title);
    return opened;
  }

  test('names the functions that change and what they reach, lists that on a key, and the card keeps it', async () => {
    const { screen } = await asking(
      call('edit_file', edit('src/fees.ts', 'days * 10', 'days * 12')),
      'Edit src/fees.ts',
    );
    expect(screen.text).toContain('changes lateFee; reaches 3 callers, 1 test');
    await screen.press(KEYS.ctrl('o'));
    await screen.see(/src\/loans.ts:3 Loan.close[\s\S]*src\/desk.ts:2 checkIn \(2 hops\)[\s\S]*test\/desk.test.ts/);
    await screen.press('y');
    await screen.see(/edit_file src\/fees.ts.*\n.*changes lateFee; reaches 3 callers, 1 test[\s\S]*Done\./);
  });

  test('counts a line added at the end of an indented function as a change to it', async () => {
    const files = { 'a.py': 'def f():\n    print(1)\n\n\ndef g():\n    f()\n' };
    const { screen } = await asking(
      call('edit_file', edit('a.py', 'print(1)', 'print(1)\n    print(2)')),
      'Edit a.py',
      files,
    );
    expect(screen.text).toContain('changes f; reaches 1 caller, no test');
  });

  test('says what a deletion reaches', async () => {
    const { screen } = await asking(call('delete_file', { path: 'src/fees.ts' }), 'Delete src/fees.ts');
    expect(screen.text).toContain('reaches 3 files, 1 test');
  });
});

describe("a tool's result", () => {
  test('lists the calls of a function whose signature changed', async () => {
    expect(await resultOf('edit_file', edit('src/loans.ts', 'close()', 'close(today: Date)'))).toBe(
      `Edited src/loans.ts.
The signature of Loan.close changed. Check these calls:
src/desk.ts:3: return loan.close();
src/desk.ts:6 (perhaps): anything.close();`,
    );
  });

  test('lists what still uses a name that has gone', async () => {
    const uses = `lateFee is gone, but still used:
src/loans.ts:1: import { lateFee } from './fees';
src/loans.ts:4: return lateFee(3);`;
    expect(await resultOf('edit_file', edit('src/fees.ts', 'lateFee', 'fine'))).toBe(`Edited src/fees.ts.\n${uses}`);
    expect(await resultOf('delete_file', { path: 'src/fees.ts' })).toBe(`Deleted src/fees.ts.\n${uses}`);
    expect(await resultOf('move_file', { path: 'src/fees.ts', destination: 'lib/fees.ts' })).toContain(
      'src/loans.ts:1:',
    );
  });

  test('leaves out the calls that the edit rewrote, and gives the others their new lines', async () => {
    const files = { 'a.py': 'def f(a):\r\n    return f(a - 1)\r\n\r\ndef g():\r\n    f(1)\r\n' };
    const change = edit('a.py', 'def f(a):\n    return f(a - 1)', 'def f(a, b):\n    print(b)\n    return f(a - 1, b)');
    expect(await resultOf('edit_file', change, files)).toMatch(/Check these calls:\na.py:6: f\(1\)$/);
  });

  test.each([
    ['on a line of its own', 'def f(\n    a,\n):\n    pass\n', '    a,\n', '    a,\n    b\n'],
    ['on a continued line', 'def f(x=g(),\n      a=1):\n    pass\n', 'a=1', '*, a'],
  ])('notices a parameter that changes %s', async (_, source, from, to) => {
    const files = { 'a.py': source, 'b.py': 'from a import f\nf(1)\n' };
    expect(await resultOf('edit_file', edit('a.py', from, to), files)).toContain('b.py:2: f(1)');
  });

  test('says nothing of a new body, an optional parameter, or a method that is now inherited', async () => {
    expect(await resultOf('edit_file', edit('src/fees.ts', '* 10', '* 12'))).toBe('Edited src/fees.ts.');
    expect(await resultOf('edit_file', edit('src/fees.ts', 'number)', 'number, rate = 10)'))).toBe(
      'Edited src/fees.ts.',
    );
    const files = {
      'a.py': 'class A:\n    def f(self): pass\n\nclass B(A):\n    x = 1\n    def f(self): return 2\n',
      'b.py': 'from a import B\nB().f()\n',
    };
    expect(await resultOf('edit_file', edit('a.py', '    def f(self): return 2\n', ''), files)).toBe('Edited a.py.');
  });
});

test.each([
  [true, 'def f(a):', 'def f( a, ):'],
  [true, 'def f():', 'def f(*args, **rest):'],
  [true, 'def f(a):', 'def f(a, b: dict[str, int] = g(1, 2)):'],
  [true, 'function f(a: A): B', 'function f(a: A, b?: Map<K, V>): B'],
  [true, 'void f(int a)', 'void f(int a, String... rest)'],
  [false, 'def f(a):', 'def f(a, b):'],
  [false, 'def f(a):', 'def f(a, *, b):'],
  [false, 'def f(a):', 'def f(ab=1):'],
  [false, 'def f(a):', 'async def f(a):'],
  [false, 'function f(a)', 'function f(a, done: () => void)'],
  [false, 'function f(a)', 'function f(a, { b = 1 })'],
  [false, 'func F(a int) int', 'func F(a int) (int, error)'],
])('every call still fits (%s) when %s becomes %s', (fits, before, after) => {
  expect(stillFits(before, after)).toBe(fits);
});
