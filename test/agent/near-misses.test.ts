import { expect, test } from 'vitest';
import { nearMisses } from '../../src/agent/tries/near-misses.ts';

const ABOVE = ['def pick(self, items, limit=3):', '    kept = [one for one in items if one]'];
const missesOf = (line) => nearMisses(line, ABOVE).map(({ text }) => text);

test.each([
  ['while low < high:', 'while low <= high:'],
  ['if (a && b) {', 'if (a || b) {'],
  ['if not kept:', 'if kept:'],
  ['return items[i:]', 'return items[i + 1:]'],
  ['return gcd(a, b)', 'return gcd(b, a)'],
  ['return min(self.items)', 'return min(kept)'],
  ['return items[:limit]', 'return kept[:limit]'],
])('%s may have been meant as %s', (line, meant) => {
  expect(missesOf(line)).toContain(meant);
});

test('strings and comments stay as they are', () => {
  expect(missesOf('log("a < b and 0")  # x > 1')).toEqual([]);
});
