// SEEDS sets how many runs each screen gets; `npm run test:stress` makes it 5.
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { LIBRARY } from '../support/library.js';
import { call } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { ROUNDING, SHOP, workspace } from '../support/setup.js';

const SEEDS = Array.from({ length: Number(process.env.SEEDS ?? 1) }, (_, n) => n + 1);
const ESCAPE = '\x1b[27u';
const BURSTS = SEEDS.length > 1 ? 40 : 10;
const SCREENS = {
  files: '1',
  graph: '2',
  editor: '3',
  chat: '5',
  index: '6',
  git: '7',
  plan: '8',
  memory: '9',
  skills: '0',
  dashboard: 'p',
  home: 'h',
  settings: 's',
};

const NAMED = 'up down left right home end pageUp pageDown ctrlUp shiftDown shiftTab backspace f12 shiftF12'.split(' ');
const PLAIN = [...'abcdefghijklmnopqrstuvwxyzADGPRU12/@][+-?.日س ', '\r', '\r', '\r', '\r', '\t', '\t', '\t', ESCAPE];
const keys = fc.oneof(
  { weight: 12, arbitrary: fc.constantFrom(...PLAIN) },
  { weight: 12, arbitrary: fc.constantFrom(...NAMED.map((name) => KEYS[name])) },
  // Those that would quit or suspend it, or reach a shell, are left out.
  { weight: 3, arbitrary: fc.constantFrom(...[...'abdefklnoprstuwxy'].map(KEYS.ctrl), ...[...'z=-v'].map(KEYS.alt)) },
  {
    weight: 1,
    arbitrary: fc.tuple(fc.constantFrom(0, 64, 65), fc.nat(150), fc.nat(36)).map((at) => KEYS.mouse(...at)),
  },
  { weight: 1, arbitrary: fc.tuple(fc.integer({ min: 2, max: 170 }), fc.integer({ min: 2, max: 50 })) },
);

describe.each(Object.entries(SCREENS))('random keys and sizes never crash the %s screen', (_, key) => {
  test.each(SEEDS)('seed %i', { timeout: 60_000 }, async (seed) => {
    const files = { ...SHOP, ...LIBRARY, 'README.md': '# Hi\n\n\tسلام 日本 👩‍💻\n' };
    const settings = { mouse: true, terminalShell: 'true' };
    const { box, server, screen } = await workspace(files, { git: true, settings, env: { EDITOR: 'true' } });
    box.write('check.js', '// Changed.\n');
    await box.run(['memory', 'add', 'The shop uses PostgreSQL.']);
    const replies = [
      { text: '1. Edit src/cart.js\n2. Some **text**.' },
      call('edit_file', ROUNDING),
      { text: 'Done.' },
    ];
    server.play(...Array(100).fill(replies).flat());
    await screen.open('loans.ts');

    const bursts = fc.array(fc.noBias(keys), { minLength: 20, maxLength: 20 });
    for (const burst of fc.sample(bursts, { seed: seed * 1000 + key.charCodeAt(0), numRuns: BURSTS })) {
      // Random keys wander off, so it is brought back.
      screen.write(ESCAPE.repeat(3) + KEYS.alt(key));
      for (const action of burst) {
        if (typeof action === 'string') screen.write(action);
        else screen.resize(...action);
        await screen.drawn();
      }
      expect(screen.ended, screen.text).toBeUndefined();
    }
    screen.resize(150, 36);
    await screen.press(...Array(4).fill(ESCAPE), KEYS.f1);
    await screen.see('Type to filter');
  });
});
