// KILLS sets how many; `npm run test:stress` makes it 200.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import Database from 'better-sqlite3';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { call } from '../support/model-server.js';
import { isInstalled, isRunning, processesIn } from '../support/programs.js';
import { KEYS } from '../support/screen.js';
import { openScreen, setUp, until, WIDE } from '../support/setup.js';

const KILLS = Number(process.env.KILLS ?? 12);
const ALLOWED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];
const BODY = 'A line that makes the file take a while to write.\n'.repeat(30_000);
const source = (n) => `import { f${n + 1} } from './f${n + 1}.js';\nexport function f${n}() { return f${n + 1}(); }\n`;
const FILES = {
  'notes.txt': `version 0\n${BODY}`,
  ...Object.fromEntries(Array.from({ length: 300 }, (_, n) => [`src/f${n}.js`, source(n)])),
};

/** Each starts some work, and gives its process and when it would be done. */
const WORK = {
  turn({ box, server }, round) {
    const [old_text] = box.read('notes.txt').split('\n', 1);
    server.play(
      call('edit_file', { path: 'notes.txt', old_text, new_text: `version ${round}` }),
      call('run_command', { command: `sleep 600 & touch src/made${round}.js` }),
      call('remember_fact', { fact: `Round ${round} has number ${round}.` }),
      { chunks: Array.from({ length: 20 }, (_, n) => `word${n} `), perSecond: 500 },
    );
    return box.start([...ALLOWED, ...(round ? ['--continue'] : []), '-p', 'Where does f7 call f8?']);
  },
  undo: ({ box }, round) => box.start(round % 2 ? ['undo', '--on-conflict', 'mine'] : ['redo']),
  index: ({ box }) => box.start(['index', '--rebuild']),
  async save({ box }) {
    const screen = await openScreen(box, ['notes.txt'], WIDE);
    await screen.see('A line that makes');
    await screen.press(KEYS.end, '7');
    await screen.see(/version \d*7/);
    const before = box.read('notes.txt');
    screen.write(KEYS.ctrl('s'));
    const finished = until(() => screen.ended || box.read('notes.txt') !== before);
    return { child: screen.child, finished, close: () => screen.close() };
  },
};

test(`${KILLS} kills leave no half-written file, unreadable conversation or orphan`, {
  timeout: 30_000 + KILLS * 5000,
}, async () => {
  const place = await setUp(FILES);
  const { box, server } = place;
  box.commitAll();
  const kinds = ['turn', 'index', 'turn', 'undo', 'turn', 'save'];
  // An undisturbed run of each shows how long a time there is to choose the moment from.
  const spans = {};
  for (const kind of new Set(kinds)) {
    const run = await WORK[kind](place, kind === 'turn' ? 0 : 1);
    const started = performance.now();
    await run.finished;
    spans[kind] = performance.now() - started;
    await run.close?.();
  }

  let cutShort = 0;
  for (const [index, share] of fc.sample(fc.noBias(fc.nat(1000)), { seed: 1, numRuns: KILLS }).entries()) {
    const kind = kinds[index % kinds.length];
    const run = await WORK[kind](place, index + 1);
    await sleep((spans[kind] * share) / 1000);
    run.child.kill('SIGKILL');
    await run.finished;
    await run.close?.();
    cutShort += Number(run.code === null);

    await until(() => processesIn(box.root).length === 0);
    const [first] = box.read('notes.txt').split('\n', 1);
    expect(first).toMatch(/^version \d+$/);
    expect(box.read('notes.txt') === `${first}\n${BODY}`).toBe(true);
    expect((await box.run(['checkpoints'])).code).toBe(0);
  }
  expect(cutShort).toBeGreaterThan(KILLS / 4);

  for (const file of fs.readdirSync(box.data, { recursive: true }).filter((name) => name.endsWith('.db'))) {
    const database = new Database(`${box.data}/${file}`);
    expect(database.pragma('integrity_check', { simple: true }), file).toBe('ok');
    database.close();
  }
  for (const { id } of await box.json('conversations')) {
    server.play({ text: 'Still here.' });
    expect(await box.run(['--resume', id, '-p', 'Go on'])).toMatchObject({ code: 0, stdout: 'Still here.\n' });
  }
  const edges = async () => (await box.run(['graph', '--format', 'jsonl'])).stdout.split('\n').sort();
  const synced = await edges();
  await box.run(['index', '--rebuild']);
  expect(await edges()).toEqual(synced);
  await box.tool('write_file', { path: 'last.txt', content: '' }, ...ALLOWED);
  expect(box.git('status', '--short')).not.toContain('.oaw-');
  expect(box.git('fsck')).not.toMatch(/error|missing/);
  expect(box.has('.git/index.lock')).toBe(false);
});

test.runIf(isInstalled('pkill'))('a kill also ends what a command started in a group of its own', async () => {
  const { box } = await setUp();
  const command = "timeout 100 sh -c 'echo $$ > pid; exec sleep 100'; echo done";
  const run = box.start(['tool', 'run_command', JSON.stringify({ command }), '--allow', 'run_command']);
  const pid = await until(() => box.has('pid') && Number(box.read('pid')));
  run.child.kill('SIGKILL');
  await expect.poll(() => isRunning(pid), { timeout: 20_000 }).toBe(false);
});
