import fc from 'fast-check';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { KeyDecoder } from '../../src/screens/terminal/key-decoder.ts';
import { chunkings, holds } from '../support/seeded.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

/** Strings are reads from the terminal, and numbers are pauses in milliseconds. */
function decode(...inputs) {
  const keys = [];
  const decoder = new KeyDecoder(
    (key) => keys.push(key),
    () => {},
    Date.now,
  );
  for (const input of [...inputs, 5000]) {
    if (typeof input === 'number') vi.advanceTimersByTime(input);
    else decoder.feed(input);
  }
  return keys;
}

const names = (...inputs) => decode(...inputs).map((key) => key.name);

const SEQUENCES = {
  '\x1b[A': 'up',
  '\x1bOB': 'down',
  '\x1b[1;5D': 'ctrl+left',
  '\x1b[1~': 'home',
  '\x1b[F': 'end',
  '\x1b[3;5~': 'ctrl+delete',
  '\x1b[6~': 'pagedown',
  '\x1bOP': 'f1',
  '\x1b[[A': 'f1',
  '\x1b[11~': 'f1',
  '\x1b[24~': 'f12',
  '\x1b[Z': 'shift+tab',
  '\x1b[13;2u': 'shift+enter',
  '\x1b[27;2;13~': 'shift+enter',
  '\x1bb': 'alt+b',
  '\x1b\x7f': 'alt+backspace',
  '\x07': 'ctrl+g',
  '\x7f': 'backspace',
  ж: 'ж',
};

test('any run of keys is decoded, however it is split into reads', () => {
  const typed = fc.array(fc.constantFrom(...Object.keys(SEQUENCES)), { maxLength: 12 });
  holds(
    fc.property(
      typed.chain((keys) => fc.tuple(fc.constant(keys), chunkings(keys.join('')))),
      ([keys, reads]) => void expect(names(...reads)).toEqual(keys.map((key) => SEQUENCES[key])),
    ),
  );
});

test('after any rubbish and a pause, the next key is read as usual', () => {
  const unit = fc.oneof(
    fc.constantFrom(...'\x1b\x1b[]O<;~M2\x07\\', '\x1b[200~'),
    fc.string({ unit: 'binary', maxLength: 1 }),
  );
  holds(
    fc.property(fc.array(fc.string({ unit, maxLength: 12 })), (reads) => {
      expect(names(...reads, 5000, '\x1b[A').at(-1)).toBe('up');
    }),
    1000,
  );
});

test('a lone Escape is a key once nothing follows it', () => {
  expect(names('\x1b', 60, 'b')).toEqual(['escape', 'b']);
  expect(names('\x1b\x1b')).toEqual(['escape', 'escape']);
  expect(names('\x1b\r')).toEqual(['alt+enter']);
});

test('a marked paste is one key, with its line endings normalised', () => {
  holds(
    fc.property(chunkings('\x1b[200~y\r\na\rb\x1b[A\x1b[201~\x07'), (reads) => {
      expect(decode(...reads)).toEqual([
        { name: 'paste', text: 'y\na\nb\x1b[A' },
        { name: 'ctrl+g', bytes: '\x07' },
      ]);
    }),
  );
});

test('a paste whose end is lost gives the keyboard back', () => {
  expect(names('\x1b[200~abc', 3000, '\r')).toEqual(['paste', 'enter']);
});

test('without markers, Enter close to a character is a new line', () => {
  expect(decode('y\r\nb\r').map((key) => key.text)).toEqual(['y', '\n', 'b', '\n']);
  expect(decode('yes')[0].burst).toBe(true);
  expect(names('a', 10, '\r')).toEqual(['a', 'paste']);
  expect(names('a', 40, '\r', 40, '\n')).toEqual(['a', 'enter', 'ctrl+j']);
});

test("the terminal's own reports are not keys", () => {
  expect(names('\x1b]11;rgb:0/0/0\x1b\\\x1b[?62;c\x1b[<0;1;1m\x1b[Ia')).toEqual(['a']);
});
