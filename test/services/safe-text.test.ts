import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createControlStripper, safeJson, showControls, stripControls } from '../../src/services/text/safe-text.ts';
import { chunkings, holds } from '../support/seeded.js';

const HOSTILE = 'a\x1b[2Jb\x1b]52;c;eA==\x07c\x1b]8;;http://x\x1b\\d\x9b1me\u202ef\x1bcg\r\x08\tسل\u200cام\n';
const CLEAN = 'abcdefg\tسل\u200cام\n';

test('escape sequences and overrides go; tabs, lines and the half-space stay', () => {
  expect(stripControls(HOSTILE)).toBe(CLEAN);
});

test('a stream is cleaned alike however it is chunked', () => {
  const stream = HOSTILE.replace('\x9b', '\x1b[');
  holds(fc.property(chunkings(stream), (chunks) => chunks.map(createControlStripper()).join('') === CLEAN));
});

test('previews spell controls out', () => {
  expect(showControls('a\x1b[8mb\rc\u202e')).toBe('a␛[8mb␍c<U+202E>');
});

test('JSON keeps its value and holds no control character', () => {
  expect(JSON.parse(safeJson(HOSTILE))).toBe(HOSTILE);
  expect(safeJson(HOSTILE)).not.toMatch(/[\x00-\x1f\x9b\u202e]/);
});
