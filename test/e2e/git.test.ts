// Checkpoints, the Git tools, pushes and cloning, from the command line.
import fs from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { bareCopy, SSHD, serveHttp, serveSsh, TOKEN } from '../support/git-servers.js';
import { call, NEVER } from '../support/model-server.js';
import { isRunning } from '../support/programs.js';
import { OAW } from '../support/sandbox.js';
import { CART, createSandbox, ROUNDING, SHOP, setUp, until } from '../support/setup.js';

const DONE = { text: 'Done.' };
const ALLOWED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];

async function repository(files = SHOP) {
  const { box, server } = await setUp(files);
  box.commitAll();
  return { box, server };
}

describe('undo', () => {
  test('takes back a turn in a folder without Git, keeps later edits, and tells the model', async () => {
    const { box, server } = await setUp();
    server.play(call('edit_file', ROUNDING), call('write_file', { path: 'docs/a.md', content: 'A\n' }), DONE, DONE);
    await box.turn('Round the total', ...ALLOWED);
    expect(await box.json('checkpoints')).toMatchObject([
      { title: 'Create docs/a.md', request: 'Round the total', undone: false },
      { files: ['src/cart.js'] },
    ]);
    box.write('src/cart.js', `// Mine\n${box.read('src/cart.js')}`);
    expect((await box.run(['undo', '--dry-run'])).stdout).toMatch(
      /^Not applied.*merged +src\/cart.js.*- {2}return Math.round/s,
    );
    expect(box.has('docs')).toBe(true);
    expect((await box.run(['undo'])).stdout).toBe('Undo "Round the total"\ndeleted  docs/a.md\nmerged   src/cart.js\n');
    expect([box.read('src/cart.js'), box.has('docs'), box.has('.git')]).toEqual([`// Mine\n${CART}`, false, false]);
    await box.turn('Hello', '--continue');
    expect(server.chats.at(-1).messages.at(-1).content).toBe(
      'I undid your changes to src/cart.js, docs/a.md.\n\nHello',
    );
    expect(await box.run(['undo'])).toMatchObject({ code: 1, stderr: 'oaw: There is nothing to undo.\n' });
    await box.run(['redo']);
    expect(box.read('src/cart.js')).toMatch(/Mine.*Math.round/s);
  });

  test('writes nothing at a conflict until the user has chosen', async () => {
    const { box, server } = await setUp();
    server.play(call('edit_file', ROUNDING), call('delete_file', { path: 'check.js' }), DONE);
    await box.turn('Go', ...ALLOWED);
    const mine = box.read('src/cart.js').replace('1.2', '1.25');
    box.write('src/cart.js', mine);
    expect(await box.run(['undo'])).toMatchObject({ code: 1, stdout: expect.stringMatching(/conflict src\/cart.js/) });
    expect(box.has('check.js')).toBe(false);
    await box.run(['undo', '--on-conflict', 'mine']);
    expect([box.read('src/cart.js'), box.read('check.js')]).toEqual([mine, SHOP['check.js']]);
  });

  test('takes back one checkpoint by its id, and says what a command changed beyond its reach', async () => {
    const { box, server } = await repository({ ...SHOP, '.gitignore': '*.log\n' });
    server.play(call('run_command', { command: 'rm check.js; echo x > run.log' }), call('edit_file', ROUNDING), DONE);
    const [{ checkpoint, uncovered }] = (await box.turn('Go', ...ALLOWED)).of('tool_result');
    expect(uncovered).toBe('Cannot be undone: run.log (ignored)');
    expect((await box.run(['undo', checkpoint.slice(0, 5)])).stderr).toContain(uncovered);
    expect(box.git('status', '-s')).toBe(' M src/cart.js\n');
  });

  test('runs no filter that the command itself has configured', async () => {
    const { box } = await repository();
    const command = "echo '* filter=x' > .gitattributes; git config filter.x.clean 'touch ran; cat'; touch check.js";
    expect((await box.tool('run_command', { command }, ...ALLOWED)).code).toBe(0);
    expect(box.has('ran')).toBe(false);
  });

  test('after a kill in mid-command brings back what was deleted, and asks about the rest', async () => {
    const { box } = await repository();
    box.write('notes.txt', 'mine\n');
    const run = box.start(['tool', 'run_command', JSON.stringify({ command: 'rm notes.txt; sleep 60' }), ...ALLOWED]);
    await until(() => !box.has('notes.txt'));
    run.child.kill('SIGKILL');
    await run.finished;
    box.write('check.js', 'mine, afterwards\n');
    expect((await box.run(['undo'])).stdout).toMatch(/conflict check.js +\(oaw was killed/);
    await box.run(['undo', '--on-conflict', 'mine']);
    expect([box.read('notes.txt'), box.read('check.js')]).toEqual(['mine\n', 'mine, afterwards\n']);
  });

  test('gives back the first state after a kill at any write of a checkpoint, and of an undo', async () => {
    // Kills the process as it is about to make its Nth rename, which is how every object and file is written.
    const killer = `import fs from 'node:fs'; const rename = fs.renameSync; let left = process.env.N;
      fs.renameSync = (...args) => (--left ? rename(...args) : process.kill(process.pid, 'SIGKILL'));`;
    const command = [process.execPath, '--import', `data:text/javascript,${encodeURIComponent(killer)}`, OAW];
    const edit = ['tool', 'write_file', '{"path": "b.txt", "content": "new"}', ...ALLOWED];
    const move = ['tool', 'move_file', '{"path": "a.txt", "destination": "b.txt"}', ...ALLOWED];
    for (const [first, killed] of [
      [[], edit],
      [[move], ['undo']],
    ]) {
      let kills = 0;
      for (let wasKilled = true; wasKilled; kills += Number(wasKilled)) {
        const box = createSandbox({ 'a.txt': 'old\n' });
        for (const args of first) await box.run(args);
        wasKilled = (await box.run(killed, { command, env: { N: String(kills + 1) } })).code === null;
        await box.run(['undo']);
        expect([box.read('a.txt'), box.has('b.txt')]).toEqual(['old\n', false]);
      }
      expect(kills).toBeGreaterThan(3);
    }
  });
});

describe('commits', () => {
  test('oaw commit runs the hooks; the setting commits each change without them', async () => {
    const { box } = await repository();
    box.write('.git/hooks/pre-commit', '#!/bin/sh\necho ran >> ../hook-ran\n');
    fs.chmodSync(box.path('.git/hooks/pre-commit'), 0o755);
    box.write('check.js', 'mine\n');
    await box.tool('edit_file', ROUNDING, ...ALLOWED);
    expect((await box.run(['commit'])).stderr).toContain('oaw trust');
    await box.run(['trust', '--yes']);
    expect((await box.run(['commit', 'Round it'])).stdout).toMatch(/^Committed \w+ Round it\n +src\/cart.js\n$/);
    await box.run(['config', 'set', 'autoCommit', 'true']);
    await box.tool('run_command', { command: 'echo x > made.txt' }, ...ALLOWED);
    expect(box.git('log', '-1', '--name-only', '--format=%s')).toBe('Run echo x > made.txt\n\nmade.txt\n');
    expect([box.git('status', '-s'), box.read('../hook-ran')]).toEqual([' M check.js\n', 'ran\n']);
  });

  test('git_commit takes named files only, and asks', async () => {
    const { box } = await repository();
    for (const name of ['check.js', 'src/new.js', 'package.json']) box.write(name, 'changed\n');
    box.git('add', 'package.json');
    const commit = (files, ...options) => box.tool('git_commit', { message: '--amend', files }, ...options);
    expect((await commit(['check.js'], '--permission-mode', 'acceptEdits')).code).toBe(3);
    for (const files of [['.'], ['src'], ['*.js'], []])
      expect((await commit(files, '--allow', 'git_commit')).code).toBe(1);
    expect((await commit('src/new.js', '--allow', 'git_commit')).stdout).toMatch(/^Committed \w+ --amend/);
    expect(box.git('status', '-s')).toBe(' M check.js\nM  package.json\n');
  });
});

test("the reading tools answer, hide secrets, and run no program of the repository's", async () => {
  const { box } = await repository({ ...SHOP, '.env': 'KEY=old\n', '.gitattributes': '*.js filter=x diff=x\n' });
  box.write('../trap', `#!/bin/sh\ntouch ${box.root}/sprung\n`);
  fs.chmodSync(box.path('../trap'), 0o755);
  const keys = [
    'core.fsmonitor',
    'filter.x.clean',
    'filter.x.smudge',
    'diff.x.textconv',
    'diff.external',
    'gpg.program',
    'core.pager',
  ];
  for (const key of keys) box.git('config', key, box.path('../trap'));
  box.git('config', 'log.showSignature', 'true');
  box.write('.env', 'KEY=new\n');
  await box.tool('run_command', { command: 'sed -i s/1.2/1.3/ src/cart.js; touch check.js new.txt' }, ...ALLOWED);
  const answer = async (name, args = {}) => (await box.tool(name, args)).stdout;
  expect(await answer('git_status')).toBe('On main\n M .env\n M src/cart.js\n?? new.txt\n');
  expect(await answer('git_diff')).toMatch(
    /^.env:\n\[not shown.*src\/cart.js:\n@@ -1,3 \+1,3 @@.*\+.*1\.3;.*Untracked:\nnew.txt\n$/s,
  );
  expect(await answer('git_log', { path: 'check.js' })).toMatch(/^\w+ [\d-]+ Test: Start\n$/);
  expect(await answer('git_log', { path: 'new.txt' })).toBe('No commits.\n');
  expect(box.has('../sprung')).toBe(false);
});

describe('a push through a command', () => {
  async function ahead() {
    const { box } = await repository();
    const bare = bareCopy(box);
    box.git('remote', 'add', 'origin', bare);
    box.git('config', 'alias.ship', 'push origin main');
    box.write('deploy.sh', 'git push origin main\n');
    box.commitAll();
    const run = (command) => box.tool('run_command', { command }, ...ALLOWED);
    return { box, run, pushed: () => box.git('--git-dir', bare, 'rev-list', '--count', 'main') !== '1\n' };
  }

  test('is covered by no rule, however it is written', async () => {
    const { run, pushed } = await ahead();
    const commands = [
      'git push origin main',
      'cd src && git -C .. push origin main',
      "sh -c 'git push origin main'",
      'git ship',
      'g"i"t -c alias.x=push x origin main',
    ];
    for (const command of commands)
      expect(await run(command)).toMatchObject({ code: 3, stderr: expect.stringContaining('No option allows it') });
    for (const command of ['sh deploy.sh', 'p=push; git $p origin main'])
      expect((await run(command)).stdout).toContain('A push needs approval');
    expect(pushed()).toBe(false);
  });

  test('does not hinder other Git commands', async () => {
    const { run } = await ahead();
    expect((await run('git fetch -q origin && git stash push -q && git commit -q --allow-empty -m push')).code).toBe(0);
  });
});

describe('oaw clone', () => {
  /** Every file under the sandbox that holds the token. */
  const leaks = (box) =>
    fs.readdirSync(box.root, { recursive: true }).filter((name) => {
      const file = path.join(box.root, name);
      return fs.statSync(file).isFile() && fs.readFileSync(file, 'latin1').includes('s3cret');
    });

  test('signs in with a token that reaches no argument or file, and registers the project', async () => {
    const { box } = await repository();
    box.git('branch', 'next');
    const { url, passwords } = await serveHttp(bareCopy(box));
    expect(await box.run(['clone', url])).toMatchObject({ code: 1, stderr: expect.stringContaining('OAW_GIT_TOKEN') });
    const env = { OAW_GIT_TOKEN: TOKEN, GIT_TRACE: box.path('../trace') };
    expect((await box.run(['clone', url, '-b', 'next', '--user', 'ada'], { env })).stdout).toBe(`${box.path('lib')}\n`);
    expect([passwords[0], box.git('-C', 'lib', 'branch', '--show-current')]).toEqual([`ada:${TOKEN}`, 'next\n']);
    const written = url.replace('//', `//ada:${encodeURIComponent(TOKEN)}@`);
    expect((await box.run(['clone', written, '../empty'], { env: { GIT_TRACE: env.GIT_TRACE } })).stdout).toBe(
      `${box.path('../empty')}\n`,
    );
    expect(leaks(box)).toEqual([]);
    expect((await box.json('projects')).map(({ name }) => name)).toEqual(['empty', 'lib']);
    expect((await box.run(['clone', url], { env })).stderr).toContain('already exists');
  });

  test("leaves keeping the token to Git's helper, whose older one does not get in the way", async () => {
    const { box } = await repository();
    const { url } = await serveHttp(bareCopy(box));
    box.git('config', '--global', 'credential.helper', 'store');
    box.write('../.git-credentials', `${new URL(url).origin.replace('//', '//oauth2:stale@')}\n`);
    expect((await box.run(['clone', url], { env: { OAW_GIT_TOKEN: TOKEN } })).code).toBe(0);
    expect(leaks(box)).toEqual(['.git-credentials']);
  });

  test('leaves nothing behind when it is interrupted, and refuses what is no address', async () => {
    const { box } = await repository();
    const { url, passwords } = await serveHttp(bareCopy(box), () => NEVER);
    const run = box.start(['clone', url], { env: { OAW_GIT_TOKEN: TOKEN } });
    await until(() => passwords.length);
    run.child.kill('SIGINT');
    expect([(await run.finished).code, box.has('lib')]).toEqual([130, false]);
    for (const address of ['ext::sh -c touch% x', '--upload-pack=x:y', 'words'])
      expect((await box.run(['clone', '--', address])).code).toBe(2);
  });

  test.skipIf(!fs.existsSync(SSHD))('signs in with a chosen SSH key, which the clone keeps using', async () => {
    const { box } = await repository();
    const { url, key } = await serveSsh(box, bareCopy(box));
    expect((await box.run(['clone', url])).stderr).toMatch(/Permission denied.*--ssh-key/s);
    expect((await box.run(['clone', url, '--ssh-key', key])).code).toBe(0);
    expect(box.git('-C', 'lib', 'ls-remote', 'origin', 'main')).toContain('refs/heads/main');
  });
});

test("oaw's data inside the repository is neither in a checkpoint nor in a search", async () => {
  const { box } = await repository();
  box.env.OAW_DATA_DIR = box.path('own [data]');
  for (const line of ['one', 'two']) await box.tool('run_command', { command: `echo ${line} >> a` }, ...ALLOWED);
  expect(await box.json('checkpoints')).toMatchObject(Array(2).fill({ files: ['a'], uncovered: [] }));
  expect((await box.tool('list_files', {})).stdout).not.toContain('own');
});

test("a commit that meets Git's lock, or is interrupted in a hook, is not made", async () => {
  const { box } = await repository();
  await box.tool('edit_file', ROUNDING, ...ALLOWED);
  box.write('.git/index.lock', '');
  expect((await box.run(['commit'])).stderr).toContain('nothing was committed');
  fs.rmSync(box.path('.git/index.lock'));
  box.script('.git/hooks/pre-commit', 'echo $$ > ../hook; exec sleep 30');
  await box.run(['trust', '--yes']);
  const run = box.start(['commit']);
  const hook = await until(() => box.has('../hook') && Number(box.read('../hook')));
  run.child.kill('SIGINT');
  expect((await run.finished).code).toBe(130);
  await until(() => !isRunning(hook));
  expect([box.git('rev-list', '--count', 'HEAD'), box.git('status', '--short')]).toEqual(['1\n', ' M src/cart.js\n']);
});
