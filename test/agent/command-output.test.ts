import { expect, test } from 'vitest';
import { Share } from '../../src/agent/context/share.ts';
import { CommandOutput } from '../../src/agent/tools/run/command-output.ts';

function summary(...chunks) {
  const output = new CommandOutput();
  for (const chunk of chunks) output.add(chunk);
  return output.summary(new Share(500, (text) => text.length / 4));
}

const numbered = (from, to) => Array.from({ length: to - from }, (_, i) => `line ${from + i}\n`).join('');

test('colour codes go, also when split between chunks', () => {
  expect(summary(...'\x1b[31mred\x1b[0m\r\n\x1b]0;title\x07plain')).toBe('red\nplain');
});

test('progress redraws leave their last state', () => {
  expect(summary('10%\r50%\r100%\ndone\n')).toBe('100%\ndone');
  expect(summary('a 1%\nb 1%\n\x1b[2Aa 99%\nb 99%\n')).toBe('a 99%\nb 99%');
  expect(summary(...Array.from({ length: 9000 }, (_, i) => `\r${i} of 8999`))).toBe('8999 of 8999');
});

test('an error is not drawn over', () => {
  expect(summary('10%\rerror: disk full\r100%\n')).toContain('error: disk full');
});

test('repeats are counted', () => {
  expect(summary('start\n', 'retrying\n'.repeat(500), '\n\n\nend')).toBe('start\nretrying [repeated 500 times]\n\nend');
});

test('long output keeps its start, its end and the errors between', () => {
  const text = summary(numbered(0, 20_000), 'TypeError: boom\n  at cart.js:3\n', numbered(20_000, 40_000));
  expect(text).toMatch(/^line 0\n.*omitted.*TypeError: boom\n {2}at cart.js:3.*omitted.*line 39999$/s);
  expect(text.length).toBeLessThan(2100);
});

test('a line without end is bounded', () => {
  expect(summary(...Array(200).fill('x'.repeat(50_000))).length).toBeLessThan(500);
});
