import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseCommand } from '../../src/services/processes/parse-command.ts';
import { holds } from '../support/seeded.js';

const WORDS =
  'git npm ./run.sh a.b -x --to=a/b A=1 @scope/p 12 a:b + - if then do for time export unset in $a a;b'.split(' ');

test('a command means the same with a comment after it, which only the grammar can read', () =>
  holds(
    fc.asyncProperty(fc.array(fc.constantFrom(...WORDS), { minLength: 1, maxLength: 4 }), async (words) => {
      const plain = await parseCommand(words.join(' '), 'sh');
      const commented = await parseCommand(`${words.join(' ')} # note`, 'sh');
      expect(plain.hazard === undefined).toBe(commented.hazard === undefined);
      if (!plain.hazard) expect(plain.parts).toEqual(commented.parts);
    }),
    1000,
  ));
