import { expect, test } from 'vitest';
import { writeAllOrNone } from '../../src/services/files/atomic-write.ts';
import { createSandbox } from '../support/setup.js';

test('a write that fails puts the files before it back', () => {
  const box = createSandbox({ 'old.txt': 'old', plain: '' });
  const writes = ['old.txt', 'new.txt', 'plain/under.txt'].map((name) => ({
    path: box.path(name),
    bytes: Buffer.from('new'),
  }));
  expect(() => writeAllOrNone(writes)).toThrow();
  expect([box.read('old.txt'), box.has('new.txt')]).toEqual(['old', false]);
});
