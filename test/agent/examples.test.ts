import { expect, test } from 'vitest';
import { examplesIn } from '../../src/agent/tries/examples/calls.ts';
import { Expectations } from '../../src/agent/tries/examples/expectations.ts';

test.each([
  ['pad("a)", 3) gives "a)", not "a)  ".', [{ call: 'pad("a)", 3)', values: ['a)', 'a)  '] }]],
  ['Cart([1]).total() 应该是 1.20。', [{ call: 'Cart([1]).total()', values: ['1.2'] }]],
  ["It's odd: keys({'a': 1}) isn't ['a'] but None", [{ call: "keys({'a': 1})", values: ['a', 'null'] }]],
  ['Add scale(value, by=2), so that scale(3) is 6', [{ call: 'scale(3)', values: ['6'] }]],
  ['Call total() twice (see 2)', []],
  ['f(1, [2 gives 3', []],
  ['clean("/home/me/photos", 3) leaves 2 files', []],
])('the examples in %s', (request, examples) => {
  expect(examplesIn(request)).toEqual(examples);
});

const printed = (text) => ({ forms: [text], isError: text.endsWith('Error') });

test.each([
  ['f(1) gives 2, not 3', ['2'], ['3'], true],
  ['f(1) gives 2, not 3', ['2'], ['2'], false],
  ['f(1) gives 2, not 3', ['2'], ['33'], false],
  ['f(1) gives 2, which is too small', ['2'], ['5'], true],
  ['f(1) gives 2, which is too small', ['2'], ['TypeError'], false],
  ['f(0) should raise ValueError', ['0'], ['ValueError'], true],
  ['f(1) should be True and f(2) False', ['False', 'True'], ['True', 'True'], false],
  ['f(1) gives 2 and f(2) gives 3. They should give 4 and 5', ['2', '3'], ['4', '5'], true],
  ['f(1) gives 2, not 3; f(5) is 6 and must stay so', ['2', '6'], ['3', '6'], true],
  ['f(1) gives 2, not 3; f(5) is 6 and must stay so', ['2', '6'], ['3', '7'], false],
])('"%s" from %j to %j holds: %s', (request, before, after, holds) => {
  const expectations = new Expectations(examplesIn(request), before.map(printed), []);
  expect(expectations.faults(after.map(printed)).length === 0).toBe(holds);
});

test.each([
  ['cart.add(1) should give 2', { forms: ['NameError', "name 'cart' is not defined"], isError: true }, 0],
  ['add(1) should give 2', { forms: ['NameError', "name 'add' is not defined"], isError: true }, 1],
  ['After run("x") the count is 3, not 4', { forms: ['None'], isError: false }, 0],
])('"%s" is used only if it shows what the request speaks of', (request, before, count) => {
  expect(new Expectations(examplesIn(request), [before], ['add']).count).toBe(count);
});
