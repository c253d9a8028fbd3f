import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { bareCopy, SSHD, serveHttp, serveSsh, TOKEN } from '../support/git-servers.js';
import { call, NEVER } from '../support/model-server.js';
import { KEYS } from '../support/screen.js';
import { CART, openScreen, ROUNDING, SHOP, setUp, until, WIDE, workspace } from '../support/setup.js';

const DONE = { text: 'Done.' };
const LINES = Array.from({ length: 30 }, (_, n) => `line ${n}\n`).join('');
const GIT = KEYS.alt('7');

async function gitScreen(prepare, size = WIDE) {
  const { box, server } = await setUp({ 'a.txt': LINES, 'b.txt': 'b\n' });
  box.commitAll();
  await prepare(box);
  const screen = await openScreen(box, [], size);
  await screen.press(GIT);
  await screen.see('[Changes]');
  return { box, server, screen };
}

async function approveRounding(screen, server) {
  server.play(call('edit_file', ROUNDING), DONE);
  await screen.send('Round the total');
  await screen.seeApproval('Edit src/cart.js');
  await screen.press('y');
  await screen.seeApproval('$ npm test');
  await screen.press('y');
  await screen.see(/Done\.[\s\S]*ready/);
}

describe('the Git screen', () => {
  test('offers git init, and makes nothing until it is told to', async () => {
    const { box, screen } = await workspace();
    await screen.send('/git');
    await screen.see('not in a Git repository');
    expect(box.has('.git')).toBe(false);
    await screen.press('i', 'y');
    await screen.see(/Not staged[\s\S]*\? check.js/);
    await screen.press('a', 'c', 'First', '\r');
    await screen.see('Nothing has changed');
    expect(box.git('log', '--format=%s')).toBe('First\n');
    await screen.press(KEYS.escape);
    await screen.see(/Files[\s\S]*New chat|New chat[\s\S]*Files/);
  });

  test.each([WIDE, { columns: 80, rows: 24 }])(
    'stages by hunk and by file, commits, and shows the history at $columns columns',
    async (size) => {
      const { box, screen } = await gitScreen((own) => {
        own.write('a.txt', LINES.replace('line 1\n', 'first\r\n').replace('line 28', 'سلام'));
        own.write('b.txt', 'changed\n');
      }, size);
      await screen.see('Hunk 1 of 2');
      await screen.press(KEYS.right, ' ');
      await screen.see(/Staged[\s\S]*Not staged/);
      expect(box.git('diff', '--cached', '-U0').match(/^\+\w.*\r?/gm)).toEqual(['+first\r']);
      await screen.press(KEYS.left, KEYS.end, ' ');
      await until(() => box.git('status', '-s') === 'MM a.txt\nM  b.txt\n');
      await screen.press(KEYS.home, KEYS.right, ' ');
      await until(() => box.git('status', '-s') === ' M a.txt\nM  b.txt\n');
      await screen.press('c', 'Change b', '\r');
      await screen.see('Committed: Change b');
      await screen.press('\t');
      await screen.see(/\[History\][\s\S]*Change b[\s\S]*\+ changed/);
      await screen.press(KEYS.down);
      await screen.see('+ line 3');
    },
  );

  test('creates and switches branches, and says what blocks a switch', async () => {
    const { box, screen } = await gitScreen((own) => {
      own.git('switch', '-qc', 'other');
      own.write('b.txt', 'other\n');
      own.commitAll();
      own.git('switch', '-q', 'main');
      own.write('b.txt', 'mine\n');
    });
    await screen.press('\t', '\t');
    await screen.see(/\[Branches\][\s\S]*other/);
    await screen.press(KEYS.end, '\r');
    await screen.see(/uncommitted changes[\s\S]*b.txt/);
    await screen.press(KEYS.escape);
    await screen.lose('uncommitted changes');
    box.git('checkout', 'b.txt');
    await screen.press('\r');
    await screen.see('› other');
    await screen.press('n', 'fix/é', '\r');
    await screen.see('› fix/é');
    expect(box.read('b.txt')).toBe('other\n');
  });

  function diverge(box) {
    const bare = bareCopy(box);
    box.git('remote', 'add', 'origin', bare);
    const commit = (name) => {
      box.write('a.txt', LINES.replace(/line (1|14|28)\n/g, `${name} $1\n`));
      box.commitAll();
    };
    commit('theirs');
    box.git('rm', '-q', 'b.txt');
    box.git('commit', '-qm', 'Remove b');
    box.git('push', '-qu', 'origin', 'main');
    box.git('reset', '-q', '--hard', 'HEAD~2');
    box.write('b.txt', 'ours\n');
    commit('ours');
  }

  test.each(['false', 'true'])('pulls over no ignored file (pull.rebase %s)', async (rebase) => {
    const { box, screen } = await gitScreen((box) => {
      box.git('remote', 'add', 'origin', bareCopy(box));
      box.git('config', 'pull.rebase', rebase);
      box.write('local.cfg', 'theirs\n');
      box.commitAll();
      box.git('push', '-qu', 'origin', 'main');
      box.git('reset', '-q', '--hard', 'HEAD~');
      box.write('.gitignore', '*.cfg\n');
      box.commitAll();
      box.write('local.cfg', 'mine\n');
    });
    await screen.press('l');
    await screen.see('would overwrite local.cfg');
    expect(box.read('local.cfg')).toBe('mine\n');
    await screen.press(KEYS.escape);
    fs.rmSync(box.path('local.cfg'));
    await screen.lose('would overwrite local.cfg');
    await screen.press('l');
    await screen.see('Pulled origin/main');
    expect(box.git('rev-list', '--merges', '--count', 'HEAD')).toBe(rebase === 'true' ? '0\n' : '1\n');
  });

  test("takes no side of a conflict that holds a line like Git's separator", async () => {
    const { box, screen } = await gitScreen((box) => {
      box.git('switch', '-qc', 'other');
      box.write('b.txt', 'theirs\n');
      box.commitAll();
      box.git('switch', '-q', 'main');
      box.write('b.txt', 'License\n=======\nMIT\n');
      box.commitAll();
      expect(() => box.git('merge', 'other')).toThrow();
    });
    await screen.see('Conflict 1 of 1');
    await screen.press('o');
    await screen.see('several lines of =======');
    expect(box.read('b.txt')).toContain('MIT');
  });

  test('pulls, resolves conflicts by hunk and by file, and continues', async () => {
    const { box, screen } = await gitScreen(diverge);
    await screen.press('f');
    await screen.see('Fetched.');
    await screen.press('l');
    await screen.see(/in a merge[\s\S]*Conflict 1 of 3[\s\S]*ours 1[\s\S]*theirs 1/);
    await screen.press(' ');
    await screen.see('a.txt still has 3 conflicts');
    await screen.press(KEYS.right, KEYS.down, 't');
    await screen.see(/Conflict \d of 2/);
    await screen.press('b');
    await screen.see('Conflict 1 of 1');
    await screen.press('o');
    await screen.see('No conflict is left');
    await screen.press(' ');
    await screen.see('they deleted it');
    await screen.press('t');
    await screen.lose('Conflicts');
    await screen.press('c');
    await screen.see('The merge is complete.');
    expect(box.read('a.txt').match(/(ours|theirs) \d+/g)).toEqual(['ours 1', 'theirs 14', 'ours 28', 'theirs 28']);
    expect([box.has('b.txt'), box.git('status', '-s'), box.git('rev-list', '--merges', '--count', 'HEAD')]).toEqual([
      false,
      '',
      '1\n',
    ]);
  });

  test("has the agent's resolution reviewed as an edit, and aborts a merge", async () => {
    const { box, screen, server } = await gitScreen(diverge);
    await screen.press('l');
    await screen.see('Conflict 1 of 3');
    server.play(call('write_file', { path: 'a.txt', content: LINES }), DONE);
    await screen.press('g');
    await screen.seeApproval('Edit a.txt');
    expect(server.chats[0].messages.at(-1).content).toContain('<<<<<<< HEAD');
    await screen.press('n', GIT);
    await screen.see('in a merge');
    await screen.press('x', 'y');
    await screen.see('The merge was aborted.');
    expect(box.git('status', '-s')).toBe('');
  });
});

describe('undo on screen', () => {
  test('previews first, offers the choices at a conflict, and redoes', async () => {
    const { box, server, screen } = await workspace();
    await approveRounding(screen, server);
    const rounded = box.read('src/cart.js');
    await screen.send('/undo');
    await screen.see(/restored src\/cart.js[\s\S]*y Apply/);
    expect(box.read('src/cart.js')).toBe(rounded);
    await screen.press('y');
    await screen.see('1 file changed');
    expect(box.read('src/cart.js')).toBe(CART);
    await screen.send('/checkpoints');
    await screen.see('Edit src/cart.js  undone');
    box.write('src/cart.js', CART.replace('1.2', '1.25'));
    await screen.press('r');
    await screen.see('the same lines have changed since');
    await screen.press('b', 'y');
    await until(() => /<<<<<<< yours.*1\.25.*Math.round.*>>>>>>> checkpoint/s.test(box.read('src/cart.js')));
  });

  test.each([
    ['b', true, true],
    ['c', true, false],
    ['v', false, true],
  ])('rewinds with %s: the code (%s), the conversation (%s)', async (key, code, conversation) => {
    const { box, server, screen } = await workspace();
    await approveRounding(screen, server);
    await screen.send('/rewind');
    await screen.press('\r', key);
    if (code) await screen.see('y Apply').then(() => screen.press('y'));
    await screen.see(conversation ? /New chat[\s\S]*› Round the total/ : '1 file changed');
    expect([box.read('src/cart.js') === CART, screen.text.includes('Done.')]).toEqual([code, !conversation]);
  });

  test("does not blame a command for what the editor saved meanwhile, and commits only the agent's part", async () => {
    const { box, server, screen } = await workspace(SHOP, { git: true, args: ['--allow', 'run_command'] });
    server.play(
      call('run_command', { command: 'echo x > made.txt; until grep -q Mine check.js; do sleep 0.05; done' }),
      DONE,
    );
    await screen.send('make a file');
    await until(() => box.has('made.txt'));
    await screen.open('check.js');
    await screen.press('Mine', KEYS.ctrl('s'));
    await screen.see(/Done\.[\s\S]*ready/);
    await screen.press(KEYS.alt('5'));
    await screen.send('/commit');
    await screen.see('1 file. Your own changes');
    await screen.press('y', '\r');
    await screen.see(/Committed \w+ Make a file/);
    expect(box.git('status', '-s')).toBe(' M check.js\n');
  });
});

describe('remotes', () => {
  async function cloneForm(prepare) {
    const { box, server } = await setUp();
    box.commitAll();
    const bare = bareCopy(box);
    const remote = await prepare(box, bare);
    const screen = await openScreen(box, [], WIDE);
    await screen.leader('w');
    await screen.press('c', remote.url, '\t', '\t', '\t');
    return { box, server, screen, remote, subjects: () => box.git('--git-dir', bare, 'log', '--format=%s') };
  }

  async function changeAndCommit(screen, server) {
    await screen.see(/oaw +lib +main[\s\S]*ready/);
    await approveRounding(screen, server);
    await screen.send('/commit');
    await screen.see('Go on to the message');
    await screen.press('y', '\r');
    await screen.see('Committed');
    await screen.press(GIT, 'p');
    await screen.see(/Remote: origin[\s\S]*Branch: main, 1 commit[\s\S]*Round the total[\s\S]*y Push/);
  }

  test('clone with a token, approve, commit and push, which asks again and goes only on a yes', async () => {
    const { box, server, screen, subjects } = await cloneForm((_, bare) => serveHttp(bare));
    await screen.press(KEYS.left, '\t', '\t', KEYS.paste(TOKEN), '\r');
    await changeAndCommit(screen, server);
    await screen.press('\r', 'n', 'p');
    await screen.see('y Push');
    await screen.press('y');
    await screen.see('Signing in failed');
    expect(subjects()).toBe('Start\n');
    await screen.press('s', '\t', KEYS.paste(TOKEN), '\r');
    await screen.see('Pushed 1 commit to origin/main.');
    expect([subjects(), box.git('-C', '../lib', 'status', '-sb')]).toEqual([
      'Round the total\nStart\n',
      '## main...origin/main\n',
    ]);
    expect(screen.output).not.toMatch(/s3cret|Username for '[^']*': $/m);
  });

  test.skipIf(!fs.existsSync(SSHD))('the same over SSH, with a chosen key, and an undo afterwards', async () => {
    const { box, server, screen, remote, subjects } = await cloneForm(serveSsh);
    await screen.press(KEYS.right, '\t', KEYS.ctrl('u'), remote.key, '\r');
    await changeAndCommit(screen, server);
    await screen.press('y');
    await screen.see('Pushed 1 commit');
    expect(subjects()).toBe('Round the total\nStart\n');
    await screen.leader('<');
    await screen.see('y Apply');
    await screen.press('y');
    await until(() => box.read('../lib/src/cart.js') === CART);
  });

  test('a clone is cancelled with Esc', async () => {
    const { box, screen, remote } = await cloneForm((_, bare) => serveHttp(bare, () => NEVER));
    await screen.press(KEYS.left, '\t', '\t', KEYS.paste(TOKEN), '\r');
    await until(() => remote.passwords.length && box.has('../lib'));
    await screen.press(KEYS.escape);
    await screen.lose('Cloning into');
    expect(box.has('../lib')).toBe(false);
  });

  test("a model's push shows what would go, and offers no always, even where all commands are allowed", async () => {
    const { box, server } = await setUp();
    box.commitAll();
    const bare = bareCopy(box);
    box.git('remote', 'add', 'origin', bare);
    box.git('fetch', '-q');
    box.git('commit', '-q', '--allow-empty', '-m', 'Next step');
    server.play(call('run_command', { command: 'git push -f origin main:release' }), DONE);
    const screen = await openScreen(box, ['--allow', 'run_command'], WIDE);
    await screen.send('ship it');
    await screen.seeApproval(/Remote: origin[\s\S]*It is forced[\s\S]*Branch: release, 1 commit[\s\S]*Next step/);
    expect(screen.text).not.toContain('always');
    await screen.press('y');
    await screen.see('Done.');
    expect(box.git('--git-dir', bare, 'log', '-1', '--format=%s', 'release')).toBe('Next step\n');
  });
});

test('a change in a folder that no pane shows reaches the open screen', async () => {
  const { box, screen } = await workspace(SHOP, { git: true });
  await screen.see('indexed');
  await screen.press(KEYS.alt('7'));
  await screen.see('Nothing has changed');
  box.write('src/cart.js', '// from outside\n');
  await screen.see('from outside');
});
