import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { agentCommit } from '../../src/services/checkpoints/agent-commit.ts';
import { pathsOf } from '../../src/services/checkpoints/change.ts';
import { Checkpoints } from '../../src/services/checkpoints/checkpoints.ts';
import { oneToUndo, toRedo, turnToUndo } from '../../src/services/checkpoints/choosing.ts';
import { mergeTexts } from '../../src/services/text/merge.ts';
import { holds } from '../support/seeded.js';
import { createSandbox, until } from '../support/setup.js';

const TEN = Array.from({ length: 10 }, (_, n) => `line ${n}\n`).join('');

function recording(files, { git = false, limits = { days: 30, megabytes: 500 }, inside = '' } = {}) {
  const box = createSandbox(files);
  vi.stubEnv('HOME', box.root);
  onTestFinished(() => void vi.unstubAllEnvs());
  if (git) box.commitAll();
  const store = path.join(box.data, 'store');
  const checkpoints = new Checkpoints(box.path(inside), store, () => limits);
  let turns = 0;
  const origin = () => ({ turn: String(++turns), request: 'mend the totals.' });
  const own = (name) => path.join(inside, name);
  return {
    box,
    store,
    checkpoints,
    write(name, content, from = origin()) {
      const write = () => (content === undefined ? fs.rmSync(box.path(own(name))) : box.write(own(name), content));
      return checkpoints.record(from, `Edit ${name}`, [{ path: name, bytes: content && Buffer.from(content) }], write);
    },
    async command(work) {
      const finish = await checkpoints.watch(origin(), 'Run it');
      await work();
      return finish();
    },
    /** Gives the conflicts. With any, and no choice, nothing is written. */
    async revert(choose = turnToUndo, choice = undefined) {
      const { checkpoints: chosen, title } = choose(await checkpoints.list());
      const plan = checkpoints.plan(chosen, choice);
      const conflicts = plan.steps.filter(({ conflict }) => conflict).map((step) => step.path);
      if (choice || conflicts.length === 0) checkpoints.apply(plan, title);
      return conflicts;
    },
  };
}

/** Every file but Git's own, with its bytes and whether it can be run. */
function contents(box) {
  const names = fs.readdirSync(box.project, { recursive: true }).filter((name) => !/(^|\/)\.git(\/|$)/.test(name));
  return Object.fromEntries(
    names.map((name) => {
      const stats = fs.lstatSync(box.path(name));
      const content = stats.isSymbolicLink()
        ? fs.readlinkSync(box.path(name))
        : stats.isFile() && fs.readFileSync(box.path(name), 'latin1');
      return [name, [content, stats.mode & 0o100]];
    }),
  );
}

describe('merging', () => {
  const text = fc
    .array(fc.constantFrom('a\n', 'b\n', 'c\r\n', '\n', 'd'), { maxLength: 12 })
    .map((lines) => lines.join(''));

  test('gives one side when the other is unchanged, or when both agree', () => {
    holds(
      fc.property(text, text, (base, changed) => {
        expect(mergeTexts(base, base, changed, 'markers')).toEqual({ text: changed, conflicts: 0 });
        const merged = [mergeTexts(base, changed, base, 'markers'), mergeTexts(base, changed, changed, 'markers')];
        expect(merged).toEqual([0, 1].map(() => ({ text: changed, conflicts: 0 })));
      }),
    );
  });

  test.each([
    ['neighbouring lines', 'a\nb\n', 'A\nb\n', 'a\nB\n', 'A\nB\n'],
    ['endings that were converted', 'a\nb\n', 'a\r\nb\r\nc\r\n', 'A\nb\n', 'A\r\nb\r\nc\r\n'],
    ['lines after what had no ending', 'a\nb\n', 'a\nb\nc\n', 'a\nB', 'a\nB\nc\n'],
    ['the same line', 'a\nb\n', 'a\nmine\n', 'a\nold\n', 'a\n<<<<<<< ours\nmine\n=======\nold\n>>>>>>> theirs\n'],
  ])('%s', (_, base, ours, theirs, merged) => {
    expect(mergeTexts(base, ours, theirs, 'markers').text).toBe(merged);
  });
});

test("no run of the user's edits, the agent's, undo and redo loses a line of the user's", async () => {
  const action = fc.record({
    kind: fc.constantFrom(
      'user',
      'user',
      'tweak',
      'agent',
      'agent',
      'create',
      'move',
      'undo',
      'undo',
      'undo one',
      'redo',
    ),
    file: fc.constantFrom('a.txt', 'ü/b.txt', 'c.txt'),
    at: fc.nat(20),
    choice: fc.constantFrom(undefined, 'mine', 'markers'),
  });
  let undone = 0;
  await holds(
    fc.asyncProperty(
      fc.array(action, { minLength: 8, maxLength: 25 }),
      fc.constantFrom('\n', '\r\n'),
      async (actions, ending) => {
        const { box, write, revert, checkpoints } = recording({ 'a.txt': TEN.replaceAll('\n', ending) });
        const linesIn = (file) => (box.has(file) ? (box.read(file).match(/.*\r?\n/g) ?? []) : []);
        const users = new Set();
        for (const [step, { kind, file, at, choice }] of actions.entries()) {
          const lines = linesIn(file);
          const place = at % (lines.length + 1);
          const replaces = Number(!users.has(lines[place]));
          if (kind === 'user' || kind === 'tweak') {
            users.add(`user ${step} é${ending}`);
            box.write(
              file,
              lines.toSpliced(place, kind === 'tweak' ? replaces : 0, `user ${step} é${ending}`).join(''),
            );
          } else if (kind === 'agent' || kind === 'create') {
            write(file, lines.toSpliced(place, kind === 'agent' ? replaces : 0, `agent ${step}${ending}`).join(''));
          } else if (kind === 'move' && box.has(file) && !box.has('c.txt')) {
            checkpoints.record({ turn: `m${step}` }, 'Move', [{ path: 'c.txt', from: file }], () =>
              fs.renameSync(box.path(file), box.path('c.txt')),
            );
          } else if (kind !== 'move') {
            const one = (all) => oneToUndo(all, all.filter(({ isUndone }) => !isUndone).at(-1 - (at % 3))?.id ?? '');
            const before = contents(box);
            const conflicts = await revert({ undo: turnToUndo, redo: toRedo }[kind] ?? one, choice).catch((error) => {
              if (!/There is no/.test(error.message)) throw error;
            });
            if (conflicts?.length && !choice) expect(contents(box)).toEqual(before);
            else if (conflicts) undone++;
          }
          expect(['a.txt', 'ü/b.txt', 'c.txt'].flatMap(linesIn)).toEqual(expect.arrayContaining([...users]));
        }
        box.remove();
      },
    ),
    150,
  );
  expect(undone).toBeGreaterThan(200);
});

describe('undo', () => {
  test('and redo give back the same bytes and modes, and remove the folders that were made', async () => {
    const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');
    const { box, write, revert, store } = recording({
      'wide.txt': utf16('a\r\nb\r\nc\r\n'),
      'run.sh': 'x',
      'kept/.keep': '',
    });
    fs.chmodSync(box.path('run.sh'), 0o750);
    const before = contents(box);
    for (const [name, content] of [
      ['wide.txt', utf16('A\r\nb\r\nc\r\n')],
      ['run.sh'],
      ['kept/new/deep/é.bin', '\0\xff'],
    ])
      write(name, content, { turn: 'one' });
    const after = contents(box);
    await revert();
    expect(contents(box)).toEqual(before);
    expect(fs.statSync(box.path('run.sh')).mode & 0o777).toBe(0o750);
    await revert(toRedo);
    expect(contents(box)).toEqual(after);
    box.write('wide.txt', utf16('A\r\nb\r\nسلام\r\n'));
    await revert();
    expect(fs.readFileSync(box.path('wide.txt'))).toEqual(utf16('a\r\nb\r\nسلام\r\n'));
    box.git('--git-dir', store, 'fsck', '--strict');
  });

  test('that overwrites on request can itself be taken back', async () => {
    const { box, write, revert } = recording({ 'a.txt': 'old\n' });
    write('a.txt', 'agent\n');
    box.write('a.txt', 'mine\n');
    expect(await revert(turnToUndo, 'checkpoint')).toEqual(['a.txt']);
    expect(box.read('a.txt')).toBe('old\n');
    await revert(toRedo);
    expect(box.read('a.txt')).toBe('mine\n');
  });

  test('writes nothing through a folder that has become a link, or after a change since the preview', async () => {
    const { box, write, revert, checkpoints } = recording({
      'lib/a.txt': 'old\n',
      '../outside/keep': '',
      'b.txt': 'b\n',
    });
    write('lib/a.txt', undefined);
    fs.rmdirSync(box.path('lib'));
    fs.symlinkSync(box.path('../outside'), box.path('lib'));
    expect(await revert(turnToUndo, 'checkpoint')).toEqual(['lib/a.txt']);
    expect(box.has('../outside/a.txt')).toBe(false);
    const plan = checkpoints.plan([write('b.txt', 'B\n')]);
    box.write('b.txt', 'mine\n');
    expect(() => checkpoints.apply(plan, 'Undo')).toThrow('b.txt has changed since the preview');
  });
});

describe("a command's checkpoint", () => {
  const FILES = {
    '.gitignore': '*.log\nout/\n',
    'a.txt': TEN,
    'dirty.txt': 'one\n',
    'naïve 名.txt': 'x\n',
    'run.sh': 'x\n',
  };

  test('covers tracked, dirty and untracked files, names the rest, and leaves the repository alone', async () => {
    const { box, command, revert } = recording({ ...FILES, 'secret.log': 'kept\n' }, { git: true });
    box.write('dirty.txt', 'two\n');
    box.git('add', 'dirty.txt');
    box.write('dirty.txt', 'three\n');
    box.write('notes.txt', 'mine\n');
    const state = () => [
      box.git('ls-files', '-s'),
      box.git('for-each-ref'),
      box.git('count-objects'),
      fs.statSync(box.path('.git/index')).mtimeMs,
    ];
    const [before, repository] = [contents(box), state()];
    const { uncovered } = await command(() => {
      for (const name of ['a.txt', 'dirty.txt', 'made/new.txt', 'out/x']) box.write(name, 'changed\n');
      for (const name of ['notes.txt', 'naïve 名.txt']) fs.rmSync(box.path(name));
      box.write('.gitignore', 'out/\n');
      box.write('huge.bin', Buffer.alloc(20_000_001));
      fs.chmodSync(box.path('run.sh'), 0o755);
      fs.symlinkSync('a.txt', box.path('link'));
    });
    expect(uncovered).toEqual([
      { path: 'out/', reason: 'ignored' },
      { path: 'huge.bin', reason: 'over 20 MB' },
    ]);
    await revert();
    for (const name of ['out', 'huge.bin']) fs.rmSync(box.path(name), { recursive: true });
    expect([contents(box), state()]).toEqual([before, repository]);
  });

  test('leaves out what the editor and other conversations wrote meanwhile', async () => {
    const { box, command, write, checkpoints, revert } = recording(FILES, { git: true });
    const save = (name, text) =>
      checkpoints.byUser(
        () => [{ path: name, bytes: Buffer.from(text) }],
        () => box.write(name, text),
      );
    const { changes } = await command(() => {
      box.write('a.txt', TEN.replace('line 0', 'command'));
      save('a.txt', box.read('a.txt').replace('line 5', 'mine'));
      box.write('a.txt', box.read('a.txt').replace('line 9', 'command'));
      save('notes.txt', 'mine\n');
      write('dirty.txt', 'another chat\n');
    });
    expect(pathsOf(changes)).toEqual(['a.txt']);
    await revert();
    expect(['a.txt', 'notes.txt', 'dirty.txt'].map((name) => box.read(name))).toEqual([
      TEN.replace('line 5', 'mine'),
      'mine\n',
      'another chat\n',
    ]);
  });

  const LAYOUTS = {
    'an empty repository': (box) => box.git('init', '-q'),
    'a detached HEAD': (box) => [box.commitAll(), box.git('checkout', '-q', '--detach')],
    'a project below the top': (box) => [
      box.git('init', '-q', '..'),
      box.git('add', '.'),
      box.git('commit', '-qm', 'Start'),
    ],
    'a file that Git is told to trust': (box) => [
      box.commitAll(),
      box.git('update-index', '--assume-unchanged', 'sub/b.txt'),
    ],
    'a submodule': (box) => [
      ...['init -q', 'add .', 'commit -qm Start'].map((words) => box.git('-C', 'sub', ...words.split(' '))),
      box.commitAll(),
    ],
    'a worktree'(box) {
      box.commitAll();
      fs.renameSync(box.project, `${box.project}-main`);
      fs.mkdirSync(box.project);
      box.git('-C', `${box.project}-main`, 'worktree', 'add', '-q', box.project);
    },
    'autocrlf, with both endings checked out'(box) {
      box.commitAll();
      box.git('config', 'core.autocrlf', 'true');
      fs.rmSync(box.path('a.txt'));
      box.git('checkout', 'a.txt');
      expect(box.read('a.txt')).toContain('\r\n');
    },
  };

  test.each(Object.keys(LAYOUTS))('is exact in %s', async (layout) => {
    const { box, command, revert } = recording({ ...FILES, 'sub/b.txt': TEN });
    LAYOUTS[layout](box);
    const before = contents(box);
    await command(() =>
      ['a.txt', 'sub/b.txt', 'sub/new.txt', 'naïve 名.txt'].map((name) => box.write(name, 'changed\n')),
    );
    await revert();
    expect(contents(box)).toEqual(before);
  });

  test('brings back what a reset, a clean and a commit threw away', async () => {
    const { box, command, revert } = recording(FILES, { git: true });
    box.write('dirty.txt', 'mine\n');
    box.write('notes.txt', 'mine\n');
    const before = contents(box);
    await command(() =>
      ['reset -q --hard', 'clean -fq', 'rm -q a.txt', 'commit -qm Gone'].map((words) => box.git(...words.split(' '))),
    );
    await revert();
    expect(contents(box)).toEqual(before);
  });
});

test('the store is pruned by size and by age, and keeps the latest turn', async () => {
  const limits = { days: 30, megabytes: 1 };
  const { write, checkpoints, store, box, revert } = recording({}, { limits });
  const { randomBytes } = await import('node:crypto');
  for (const name of 'abcde') write(name, randomBytes(400_000));
  const titles = async () => (await checkpoints.list()).map(({ title }) => title);
  expect(await titles()).toEqual(['Edit d', 'Edit e']);
  const objects = fs
    .readdirSync(`${store}/objects`, { recursive: true })
    .map((name) => fs.statSync(`${store}/objects/${name}`));
  expect(objects.filter(({ size }) => size > 100_000)).toHaveLength(2);
  vi.setSystemTime(Date.now() + 31 * 86_400_000);
  onTestFinished(() => void vi.useRealTimers());
  write('e', randomBytes(1_500_000));
  expect(await titles()).toEqual(['Edit e']);
  await revert();
  expect(fs.statSync(box.path('e')).size).toBe(400_000);
  box.git('--git-dir', store, 'fsck');
});

describe("committing the agent's changes", () => {
  async function commit(checkpoints) {
    const found = await agentCommit(checkpoints);
    if (found.files.length) await found.commit(found.message);
    return found;
  }

  test.each(['false', 'true'])(
    "leaves the user's staged and unstaged work in the same file as it was (autocrlf %s)",
    async (autocrlf) => {
      const { box, write, checkpoints } = recording(
        { 'app/a.txt': TEN, 'app/gone.txt': 'x\n', 'other.txt': 'x\n' },
        { git: true, inside: 'app' },
      );
      box.git('config', 'core.autocrlf', autocrlf);
      fs.rmSync(box.path('app/a.txt'));
      box.git('checkout', '.');
      const edit = (from, to) => box.read('app/a.txt').replace(from, to);
      box.write('app/a.txt', edit('line 0', 'staged'));
      box.write('other.txt', 'staged\n');
      box.git('add', '.');
      write('a.txt', edit('line 5', 'agent'));
      write('né.txt', 'agent\n');
      write('gone.txt', undefined);
      box.write('app/a.txt', edit('line 9', 'unstaged'));
      box.write('app/né.txt', 'agent\nmine\n');
      const before = contents(box);
      await commit(checkpoints);
      const changed = (...args) => box.git(...args, '-U0').match(/^[-+]\w.*/gm);
      expect(changed('show', '--format=')).toEqual(['-line 5', '+agent', '-x', '+agent']);
      expect(changed('diff', '--cached')).toEqual(['-line 0', '+staged', '-x', '+staged']);
      expect(changed('diff')).toEqual(['-line 9', '+unstaged', '+mine']);
      expect([box.git('log', '-1', '--format=%s'), contents(box)]).toEqual(['Mend the totals\n', before]);
      expect((await commit(checkpoints)).files).toEqual([]);
    },
  );

  test("leaves out secrets, changes to the user's uncommitted lines, and what the user has reverted", async () => {
    const { box, write, checkpoints } = recording({ 'a.txt': TEN, 'b.txt': TEN }, { git: true });
    box.write('a.txt', TEN.replace('line 1', 'mine'));
    write('a.txt', TEN.replace('line 1', 'mine, mended'));
    write('b.txt', TEN.replace('line 1', 'agent'));
    box.write('b.txt', TEN.replace('line 8', 'mine'));
    write('.env', 'KEY=1\n');
    const { files, leftOut } = await commit(checkpoints);
    expect([files, leftOut.map((one) => one.path)]).toEqual([[], ['.env', 'a.txt']]);
  });

  test("makes a repository's first commit", async () => {
    const { box, write, checkpoints } = recording({ 'mine.txt': 'x\n' });
    box.git('init', '-q');
    write('a.txt', 'agent\n');
    await commit(checkpoints);
    expect([box.git('ls-tree', '--name-only', 'HEAD'), box.git('status', '-s')]).toEqual(['a.txt\n', '?? mine.txt\n']);
  });
});

describe('a command', () => {
  test('that moved in what no checkpoint covers is not undone unasked, though its other moves are', async () => {
    const { box, command, revert } = recording(
      { '.gitignore': 'out/\n', 'out/deep/r.txt': 'R', 'a.txt': 'A' },
      { git: true },
    );
    await until(() => Date.now() - fs.statSync(box.path('a.txt')).mtimeMs > 50);
    await command(() => {
      fs.renameSync(box.path('out/deep/r.txt'), box.path('r.txt'));
      fs.renameSync(box.path('a.txt'), box.path('b.txt'));
    });
    expect(await revert()).toEqual(['r.txt']);
    await revert(turnToUndo, 'mine');
    expect([box.read('r.txt'), box.read('a.txt'), box.has('b.txt')]).toEqual(['R', 'A', false]);
  });

  test('that moved such a file in and added to it is not undone unasked either', async () => {
    const { box, command, revert } = recording({ '.gitignore': '*.log\n', 'a.log': 'A' }, { git: true });
    await until(() => Date.now() - fs.statSync(box.path('a.log')).mtimeMs > 50);
    await command(() => {
      fs.renameSync(box.path('a.log'), box.path('a.txt'));
      fs.appendFileSync(box.path('a.txt'), 'B');
    });
    expect(await revert()).toEqual(['a.txt']);
  });

  test('that made a folder of a file is undone and redone, unless the folder has gained a file', async () => {
    const { box, command, revert } = recording({ x: 'X' }, { git: true });
    await command(() => {
      fs.rmSync(box.path('x'));
      box.write('x/deep/n', 'N');
    });
    box.write('x/mine', 'M');
    expect(await revert()).toEqual(['x']);
    fs.rmSync(box.path('x/mine'));
    expect([await revert(), box.read('x')]).toEqual([[], 'X']);
    expect([await revert(toRedo), box.read('x/deep/n')]).toEqual([[], 'N']);
  });

  test.runIf(process.platform === 'linux')('that removed files whose names are not UTF-8 says so', async () => {
    const { box, command } = recording({ 'a.txt': 'A' });
    const [tracked, untracked] = ['caf\xe9.py', 'un\xe9.txt'].map((name) => Buffer.from(box.path(name), 'latin1'));
    fs.writeFileSync(tracked, '');
    box.commitAll();
    fs.writeFileSync(untracked, '');
    expect(await command(() => {})).toBeUndefined();
    const { uncovered } = await command(() => [tracked, untracked].map((file) => fs.rmSync(file)));
    expect(uncovered.map(({ reason }) => reason)).toEqual(['its name is not UTF-8', 'its name is not UTF-8']);
  });
});
