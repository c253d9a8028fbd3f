import fc from 'fast-check';
import { expect, test } from 'vitest';
import { advance } from '../../src/agent/plan/plan.ts';
import { numberedSteps, stepLines } from '../../src/agent/plan/steps.ts';
import { ProjectFolder } from '../../src/services/files/project-folder.ts';
import { holds } from '../support/seeded.js';
import { createSandbox, SHOP } from '../support/setup.js';

const STEPS = ['a', 'b'].map((title) => ({ title, files: [], commands: [], status: 'pending' }));
const IDLE = { id: 'x', state: 'idle', steps: [] };
const eventOf = (type, step = 0) => ({
  type,
  ...(/draft|edit/.test(type) ? { steps: STEPS } : /start|finish/.test(type) && { step }),
});

test('a plan goes from idle to done, by way of an edit', () => {
  const events = [
    ...'explore draft submit edit submit approve finish'.split(' ').map((type) => eventOf(type)),
    eventOf('finish', 1),
  ];
  const states = events.map((_, index) => events.slice(0, index + 1).reduce(advance, IDLE).state);
  expect(states.join(' ')).toBe(
    'exploring drafting awaiting_approval drafting awaiting_approval executing executing done',
  );
});

test('no run of events executes steps that were not approved as they stand', () => {
  const type = fc.constantFrom(...'draft submit submit approve approve edit reject cancel start finish'.split(' '));
  let executed = 0;
  holds(
    fc.property(fc.array(fc.tuple(type, fc.nat(1)), { maxLength: 30, size: 'max' }), (events) => {
      let [plan, isApproved] = [advance(IDLE, { type: 'explore' }), false];
      for (const [name, step] of events) {
        const before = plan;
        try {
          plan = advance(Object.freeze(plan), eventOf(name, step));
        } catch (error) {
          expect(error.message).toMatch(/^This plan is/);
          continue;
        }
        expect(['done', 'cancelled']).not.toContain(before.state);
        isApproved = name === 'approve' || (isApproved && /start|finish/.test(name));
        expect(['executing', 'done'].includes(plan.state)).toBe(isApproved);
        executed += Number(isApproved);
      }
    }),
    1000,
  );
  expect(executed).toBeGreaterThan(50);
});

test.each(['\n', '\r\n'])(
  'a numbered list gives steps with their files and commands, and reads back as written',
  (ending) => {
    const folder = new ProjectFolder(createSandbox(SHOP).project, []);
    const text = `Here is the plan:

1. **Round it** in \`src/cart.js\`, using \`Math.round\` as Node.js has it.
   1. Then add docs/totals.md, and ../outside.md.
2) Run \`node check.js\`, and then:
\`\`\`sh
$ npm test
\`\`\`

Tell me if package.json should change too.`;
    const steps = numberedSteps(text.replaceAll('\n', ending), folder);
    expect(steps).toMatchObject([
      { title: expect.stringMatching(/^Round it in/), files: ['src/cart.js', 'docs/totals.md'], commands: [] },
      { files: [], commands: ['node check.js', 'npm test'] },
    ]);
    expect(numberedSteps(stepLines(steps).join(ending), folder)).toEqual(steps);
  },
);
