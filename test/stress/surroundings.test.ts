// Disks, folders, pipes and connections that fail under a running oaw.
import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { SSHD, serveSsh } from '../support/git-servers.js';
import { call, NEVER } from '../support/model-server.js';
import { CAN_MOUNT, privateMounts } from '../support/mounts.js';
import { isRunning, processesIn } from '../support/programs.js';
import { OAW } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { CART, openScreen, ROUNDING, setUp, until, WIDE, workspace } from '../support/setup.js';

const ALLOWED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];
const EDIT = ['tool', 'edit_file', JSON.stringify(ROUNDING), ...ALLOWED];
const NO_TRACE = expect.not.stringMatching(/\n +at /);
const fill = (folder) => `cat /dev/zero > ${folder}/ballast || true`;

describe.runIf(CAN_MOUNT)('a full disk', () => {
  async function smallDisk(folder) {
    const place = await setUp();
    const mounts = await privateMounts(place.box);
    mounts.sh(`cp -a ${folder} copy; mount -t tmpfs -o size=8m none ${folder}; cp -a copy/. ${folder}`);
    return { ...place, ...mounts };
  }

  test('under the project fails an edit, which leaves the file whole and no checkpoint', async () => {
    const { box, command, sh } = await smallDisk('shop');
    sh(fill('shop'));
    expect((await box.run(EDIT, { command })).stdout).toContain('disk is full');
    expect([sh('cat shop/src/cart.js'), sh('ls -A shop/src')]).toEqual([CART, 'cart.js\n']);
    expect(await box.json('checkpoints')).toEqual([]);
  });

  test('under the project keeps the work in the editor until it can be saved', async () => {
    const { box, command, sh } = await smallDisk('shop');
    const screen = await openScreen(box, ['src/cart.js', '-C', box.project], { ...WIDE, command });
    await screen.see('items.reduce');
    sh(fill('shop'));
    await screen.press('// mine', KEYS.ctrl('s'));
    await screen.see('disk is full');
    sh('rm shop/ballast');
    await screen.press(KEYS.ctrl('s'));
    await until(() => sh('cat shop/src/cart.js') === `// mine${CART}`);
  });

  test("under oaw's data refuses edits, still answers, and says what is not saved", async () => {
    const { box, server, command, sh } = await smallDisk('data');
    await box.run(['projects', 'add', '.'], { command });
    sh(fill('data'));
    server.play(call('edit_file', ROUNDING), { text: 'Sorry.' });
    const run = await box.run([...ALLOWED, '-p', 'Round the total'], { command });
    expect(run).toMatchObject({ code: 3, stdout: 'Sorry.\n', stderr: expect.stringMatching(/not being saved.*full/) });
    expect([box.read('src/cart.js'), run.stderr]).toEqual([CART, NO_TRACE]);
    for (const args of [['index'], ['config', 'set', 'maxSteps', '9'], ['memory', 'add', 'We use tabs.']])
      expect(await box.run(args, { command })).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/^oaw: .*full/),
      });
  });

  test("under oaw's data leaves the workspace running, and the conversation is saved once there is room", async () => {
    const { box, server, command, sh } = await smallDisk('data');
    const screen = await openScreen(box, [], { ...WIDE, command });
    sh(fill('data'));
    server.play({ text: `First. ${Array.from({ length: 3000 }, (_, n) => n).join(' ')}` }, { text: 'Second.' });
    await screen.send('One');
    await screen.see('not being saved');
    sh('rm data/ballast');
    await screen.send('Two');
    await screen.see('Second.');
    const [{ id }] = JSON.parse((await box.run(['conversations', '--json'], { command })).stdout);
    expect((await box.run(['conversations', 'show', id], { command })).stdout).toMatch(/One.*First.*Two/s);
  });
});

test.runIf(CAN_MOUNT)(
  'a read-only project can be searched and asked about, and an edit says why it fails',
  async () => {
    const { box } = await setUp();
    box.commitAll();
    const { command, sh } = await privateMounts(box);
    sh('mount --bind -o ro shop shop');
    expect((await box.run(['search', 'total'], { command })).stdout).toContain('src/cart.js');
    expect(await box.run(['tool', 'run_command', '{"command": "ls src"}', ...ALLOWED], { command })).toMatchObject({
      stdout: 'cart.js\n',
      stderr: '',
    });
    expect(await box.run(EDIT, { command })).toMatchObject({ code: 1, stdout: expect.stringMatching(/read-only/) });
  },
);

describe('a project that is deleted', () => {
  test('in mid-turn is not made again, and each tool says so', async () => {
    const { box, server } = await setUp();
    const calls = [
      call('write_file', { path: 'a/b.txt', content: 'b' }),
      call('run_command', { command: 'true' }),
      call('grep', { pattern: 'total' }),
      call('search_codebase', { query: 'total' }),
    ];
    const deleting = () => {
      fs.rmSync(box.project, { recursive: true });
      return { calls: calls.flatMap((one) => one.calls) };
    };
    server.play(deleting, { text: 'It has gone.' });
    const run = await box.turn('Go', ...ALLOWED);
    expect(run.of('tool_result').map(({ output }) => output)).toEqual(
      Array(4).fill(expect.stringContaining('has gone')),
    );
    expect(fs.existsSync(box.project)).toBe(false);
  });

  test('while it is open leaves every screen working, and unsaved work can still be saved', async () => {
    const { box, screen } = await workspace(undefined, { git: true });
    await screen.open('cart.js');
    await screen.press('// mine');
    fs.rmSync(box.project, { recursive: true });
    for (const key of '1235678903phs5') await screen.press(KEYS.alt(key), KEYS.down, '\x1b[27u');
    await screen.press(KEYS.f1);
    await screen.see('Type to filter');
    await screen.press('\x1b[27u');
    screen.child.kill('SIGHUP');
    await screen.exited;
    box.write('src/cart.js', CART);
    await (await openScreen(box, [], WIDE)).see('// mine');
  });
});

test('a reader that closes the pipe ends oaw quietly, with its command stopped and its conversation kept', async () => {
  const { box, server } = await setUp();
  server.play(call('run_command', { command: 'while :; do date +%N; sleep 0.01; done' }));
  const run = box.start(['--output-format', 'stream-json', ...ALLOWED, '-p', 'Go']);
  await until(() => run.of('tool_output').length);
  run.child.stdout.destroy();
  expect(await run.finished).toMatchObject({ code: 1, stderr: '' });
  await until(() => processesIn(box.root).length === 0);
  expect(await box.json('conversations')).toHaveLength(1);
});

test.runIf(fs.existsSync(SSHD))('a dropped SSH connection ends oaw and its shell, and loses no text', async () => {
  const { box, server } = await setUp();
  const { url, key } = await serveSsh(box, '');
  const variables = Object.entries(box.env).map(([name, value]) => `${name}='${value}'`);
  const remote = `cd ${box.project}; echo $$ > ../pid; exec env ${variables.join(' ')} ${process.execPath} ${OAW}`;
  const screen = await openScreen(box, [], {
    ...WIDE,
    command: [box.path('../bin/ssh'), '-t', '-i', key, url, remote],
  });
  server.play({ text: 'Half an answer', after: NEVER });
  await screen.send('A question');
  await screen.see('Half an answer');
  await screen.press('A draft', KEYS.alt('4'), 'sleep 600 & echo $((6 * 7))', '\r');
  await screen.see('42');
  await screen.leader('5');
  await screen.open('cart.js');
  await screen.press('// mine');
  await screen.see('// mine');
  await screen.close();
  await until(() => !isRunning(box.read('../pid')) && processesIn(box.project).length === 0);

  const again = await openScreen(box, ['--continue'], WIDE);
  await again.see(({ text }) => text.includes('Half an answer') && text.includes('// mine'));
  await again.press(KEYS.alt('5'), KEYS.up);
  await again.see('› A draft');
});
