import fc from 'fast-check';
import { expect, test } from 'vitest';
import { diffTexts, hunksBetween, patchLines } from '../../src/services/text/diff.ts';
import { rank } from '../../src/services/text/rank.ts';
import { holds } from '../support/seeded.js';

const lines = fc.array(fc.constantFrom('a', 'b', 'c', '', '-x', '@@ -1,1 +1,1 @@'), { maxLength: 30, size: 'max' });
const text = (list) => list.map((line) => `${line}\n`).join('');

test('a diff leads from either text to the other', () => {
  holds(
    fc.property(lines, lines, (before, after) => {
      const { lines: hunks } = diffTexts(text(before), text(after));
      expect([patchLines(before, hunks, 'apply'), patchLines(after, hunks, 'undo')]).toEqual([after, before]);
    }),
  );
});

test('hunks replace the old lines with the new', () => {
  holds(
    fc.property(lines, lines, (before, after) => {
      const rebuilt = [...before];
      for (const { at, removed, added } of hunksBetween(before, after))
        rebuilt.splice(at, removed, ...after.slice(at, at + added));
      expect(rebuilt).toEqual(after);
    }),
  );
});

test('the best match is found in a huge list, whatever signs the query has', () => {
  const names = [...Array.from({ length: 9000 }, (_, n) => `src/cart/part-${n}.ts`), 'src/cart.ts', 'app/[id]/a-b^.ts'];
  const best = (query) => rank(query, names, (name) => name)[0];
  expect(['cart', 'prt8999', '[id]-^', '\\'].map(best)).toEqual([
    'src/cart.ts',
    'src/cart/part-8999.ts',
    'app/[id]/a-b^.ts',
    undefined,
  ]);
});
