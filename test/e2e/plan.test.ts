import fs from 'node:fs';
import Database from 'better-sqlite3';
import { describe, expect, test } from 'vitest';
import { MIGRATIONS } from '../../src/services/store/migrations.ts';
import { call, NEVER } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { CART, openScreen, ROUNDING, setUp, until, WIDE, workspace } from '../support/setup.js';

const DONE = { text: 'Done.' };
const STEPS = [
  { title: 'Round the total', files: ['src/cart.js'] },
  { title: 'Check it', commands: ['node check.js'] },
];
const SUBMIT = call('submit_plan', { steps: STEPS });
const CHECK = call('run_command', { command: 'node check.js' });
const statuses = ({ steps }) => steps.map(({ status }) => status);

async function drafted() {
  const { box, server } = await setUp();
  server.play(call('read_file', { path: 'src/cart.js' }), SUBMIT);
  return { box, server, plan: await box.json('plan', 'new', 'Mend the totals') };
}

describe('until approval', () => {
  test('only tools that read pass, whatever is allowed', async () => {
    const { box, server } = await setUp();
    const calls = [
      call('edit_file', ROUNDING),
      call('run_command', { command: 'touch a' }),
      call('use_tool', { name: 'delete_file', arguments: { path: 'check.js' } }),
      call('run_python', { code: 'open("a", "w")' }),
      call('start_process', { command: 'touch a' }),
      { text: '<tool_call>{"name": "write_file", "arguments": {"path": "a", "content": ""}}</tool_call>' },
    ];
    const allowances = ['edit_file', 'write_file', 'delete_file', 'run_command'].flatMap((name) => ['--allow', name]);
    server.play(...calls, SUBMIT);
    const first = await box.turn('Mend it', '--permission-mode', 'plan', ...allowances);
    expect(first.of('result')[0]).toMatchObject({
      status: 'done',
      text: expect.stringContaining('1. Round the total'),
    });
    // Nor does leaving plan mode get round it.
    server.play(...calls, DONE);
    const second = await box.turn('Just do it', '-c', '--permission-mode', 'acceptEdits', ...allowances);
    for (const run of [first, second]) expect(run.of('tool_result').filter(({ denied }) => denied)).toHaveLength(6);
    expect([box.read('src/cart.js'), box.has('a'), box.has('check.js')]).toEqual([CART, false, true]);
    expect(new Set(server.chats.map(({ tools }) => JSON.stringify(tools))).size).toBe(1);
    expect((await box.run(['plan', 'execute'])).stderr).toContain('awaiting approval');
  });

  test('a numbered list counts as a plan, and in a conversation under way the prefix stays', async () => {
    const { box, server } = await setUp();
    server.play(DONE, { text: "1. Edit src/cart.js.\n2. I'll run `npm test`" });
    await box.turn('Hello');
    await box.turn('Mend it', '-c', '--permission-mode', 'plan');
    expect(await box.json('plan', 'show')).toMatchObject({
      state: 'awaiting_approval',
      steps: [{ files: ['src/cart.js'] }, { commands: ['npm test'] }],
    });
    expect(server.chats.map(({ tools }) => tools)).toEqual([server.chats[0].tools, server.chats[0].tools]);
  });
});

describe('oaw plan', () => {
  test('executes what was named unasked, and stops at what was not', async () => {
    const { box, server, plan } = await drafted();
    expect((await box.json('plan', 'approve', plan.id)).state).toBe('executing');
    const others = [
      call('run_command', { command: 'node check.js; touch a' }),
      call('write_file', { path: 'a', content: '' }),
    ];
    server.play(call('edit_file', ROUNDING), DONE, ...others, DONE);
    const stopped = await box.run(['plan', 'execute', '--json']);
    expect([stopped.code, statuses(JSON.parse(stopped.stdout)), box.has('a')]).toEqual([3, ['done', 'started'], false]);
    server.play(CHECK, DONE, call('run_command', { command: 'node check.js' }), DONE);
    expect(await box.json('plan', 'execute')).toMatchObject({ state: 'done' });
    expect(server.chats.at(-1).messages.at(-1).content).toBe('1 test passed');
    expect((await box.turn('Again', '-c')).code).toBe(3);
  });

  test('goes on after a kill in mid-execution', async () => {
    const { box, server } = await drafted();
    await box.run(['plan', 'approve']);
    server.play(call('edit_file', ROUNDING), DONE);
    const asked = server.chats.length;
    server.relay = (body) => JSON.stringify(body.messages.at(-1)).includes('Do step 2') && NEVER;
    const run = box.start(['plan', 'execute']);
    await until(
      async () => server.chats.length >= asked + 2 && statuses(await box.json('plan', 'show'))[1] === 'started',
    );
    expect((await box.run(['plan', 'execute'])).stderr).toContain('being executed');
    run.child.kill('SIGKILL');
    await run.finished;
    server.relay = undefined;
    server.play(CHECK, DONE);
    expect(statuses(await box.json('plan', 'execute'))).toEqual(['done', 'done']);
  });

  test('edits, reorders, rejects and cancels, and refuses what makes no sense', async () => {
    const { box } = await drafted();
    await box.run(['plan', 'approve']);
    expect(await box.json('plan', 'edit', '--order', '2,1')).toMatchObject({
      state: 'drafting',
      steps: STEPS.toReversed(),
    });
    const input = `\ufeff${JSON.stringify({ steps: [{ title: 'Mine', files: ['./a.md'] }] })}`;
    expect((await box.run(['plan', 'edit'], { input })).stdout).toContain('[ ] 1. Mine\n   Files: a.md');
    for (const args of [['--order', '1,1'], ['--steps', '[{'], ['--steps', '[{"title": "x", "files": ["../a"]}]'], []])
      expect((await box.run(['plan', 'edit', ...args])).code).toBe(2);
    expect((await box.json('plan', 'reject')).state).toBe('rejected');
    expect((await box.run(['plan', 'approve'])).stderr).toBe('oaw: This plan is rejected, so it cannot be approved.\n');
    await box.run(['plan', 'edit', '--steps', '1. Again']);
    await box.run(['plan', 'cancel']);
    expect(await box.json('plan', 'list')).toMatchObject([{ state: 'cancelled', request: 'Mend the totals' }]);
  });

  test('works in a database of the first release, whose conversations stay whole', async () => {
    const { box, server } = await setUp();
    fs.mkdirSync(box.data);
    const database = new Database(`${box.data}/oaw.db`).exec(`${MIGRATIONS[0]}; PRAGMA user_version = 1`);
    database.prepare("INSERT INTO projects VALUES ('p', ?, 'shop', 1)").run(box.project);
    database
      .exec(`INSERT INTO conversations VALUES ('old', 'p', 'Hello', 1, 1);
      INSERT INTO events VALUES ('old', 0, '{"type":"user","text":"Hello"}'), ('old', 1, '{"type":"text","text":"Hi there."}')`)
      .close();
    server.play(SUBMIT);
    await box.turn('Mend it', '-r', 'old', '--permission-mode', 'plan');
    expect(server.chats[0].messages[2].content).toBe('Hi there.');
    expect(await box.json('plan', 'list')).toMatchObject([{ conversation: 'old' }]);
  });
});

describe('the plan view', () => {
  test('edits and reorders a plan, ticks it off, and asks about the rest', async () => {
    const { box, server, screen } = await workspace();
    server.play(call('submit_plan', { steps: STEPS.toReversed() }));
    await screen.send('/plan Mend the totals');
    await screen.see(/awaiting approval[\s\S]*1\. Check it[\s\S]*runs +node check.js[\s\S]*changes src\/cart.js/);
    await screen.press(KEYS.alt('8'), ']', 'a', 'Note it', '\t', '\t', 'touch note', '\r');
    await screen.see(/drafting[\s\S]*1\. Round the total[\s\S]*2\. Check it[\s\S]*3\. Note it/);
    const touch = (name) => call('run_command', { command: `touch ${name}` });
    server.play(call('edit_file', ROUNDING), DONE, CHECK, DONE, touch('note'), touch('other'), DONE);
    await screen.press('y');
    await screen.seeApproval('$ npm test');
    await screen.leader('y');
    await screen.seeApproval('touch other');
    await screen.press(KEYS.alt('8'));
    await screen.see(/\[✓\] 1\.[\s\S]*\[✓\] 2\.[\s\S]*\[▸\] 3\./);
    await screen.leader('y');
    await screen.see('The plan is done.');
    expect([box.has('note'), box.has('other')]).toEqual([true, true]);
  });

  test('has a plan from before a restart, to execute or reject', async () => {
    const { box, server } = await drafted();
    box.write('src/cart.js', CART.replace(ROUNDING.old_text, ROUNDING.new_text));
    const screen = await openScreen(box, [], WIDE);
    await screen.see('A plan is unfinished');
    await screen.press(KEYS.alt('8'), 'n');
    await screen.see('It is rejected.');
    server.play(CHECK, DONE);
    await screen.press('d', 'y');
    await screen.see(/Mend the totals[\s\S]*The plan is done/);
    expect(await box.json('plan', 'show')).toMatchObject({ state: 'done', steps: [STEPS[1]] });
  });
});

test('a step does not allow what it forbids, and one that is ticked stays done through an edit', async () => {
  const { box, server } = await setUp();
  const steps =
    '1. Reject carts without items in src/cart.js. Do not touch check.js\n2. Run `npm test`, and never run `git reset --hard`';
  server.play({ text: steps });
  await box.run(['plan', 'new', 'Round it']);
  await box.run(['plan', 'edit', '--steps', `[x] ${steps}`]);
  expect((await box.json('plan', 'show')).steps).toMatchObject([
    { files: ['src/cart.js'], status: 'done' },
    { commands: ['npm test'], status: 'pending' },
  ]);
});
