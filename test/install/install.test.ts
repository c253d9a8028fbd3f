// Each way of installing oaw, outside the checkout. npm's registry must be within reach.
import { execFile, execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { doMainJob } from './main-job.js';

const WINDOWS = process.platform === 'win32';
const work = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'oaw-install-')));
afterAll(() => fs.rmSync(work, { recursive: true, force: true }));

const run = (program, args, cwd) => promisify(execFile)(program, args, { cwd, maxBuffer: 1e8 });
const npm = (args, cwd) => run(process.execPath, [process.env.npm_execpath, ...args], cwd);

async function install(name, ...args) {
  const prefix = path.join(work, name);
  const { stderr } = await npm(
    ['install', '--global', '--prefix', prefix, '--allow-scripts', 'better-sqlite3', ...args],
    work,
  );
  expect(stderr).not.toMatch(/EBADENGINE/);
  return WINDOWS
    ? [process.execPath, path.join(prefix, 'node_modules/oaw/bin/oaw.js')]
    : [path.join(prefix, 'bin/oaw')];
}

test('from the tarball', async () => {
  await npm(['pack', '--ignore-scripts', '--pack-destination', work]);
  const tarball = fs.readdirSync(work).find((name) => name.endsWith('.tgz'));
  const command = await install('tarball', path.join(work, tarball));
  await doMainJob(() => command);
});

test('from a Git URL', async () => {
  const command = await install('git', '--install-links', `git+${pathToFileURL(process.cwd())}`);
  await doMainJob(() => command);
});

describe('with no Node', () => {
  const name = path.join(work, 'release', `oaw-${process.platform}-${process.arch}`);
  beforeAll(() => run(process.execPath, ['scripts/package.js', path.join(work, 'release')]), 300_000);

  /** On Linux, a root that holds only a shell, the C and C++ libraries, the build and the test's folder. */
  function bare(box, ...command) {
    if (process.platform !== 'linux') return command;
    const linked = execFileSync('ldd', [process.execPath, '/bin/sh'], { encoding: 'utf8' }).match(/\/\S+(?= \()/g);
    const beside = ['librt.so.1', 'libutil.so.1'].map((file) => path.join(path.dirname(linked[0]), file));
    const binds = [...new Set([...linked, ...beside]), '/bin/sh', path.dirname(name)].flatMap((file) => [
      '--ro-bind-try',
      file,
      file,
    ]);
    const rest = ['--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp'];
    return [
      'bwrap',
      ...rest,
      ...binds,
      '--bind',
      box.root,
      box.root,
      '--setenv',
      'PATH',
      '/bin',
      '--die-with-parent',
      ...command,
    ];
  }

  test('the portable folder', () => {
    const folder = `${name}-portable`;
    const command = WINDOWS ? [`${folder}/runtime/node.exe`, `${folder}/app/bin/oaw.js`] : [`${folder}/oaw`];
    return doMainJob((box) => bare(box, ...command));
  });

  test('the single file', () => doMainJob((box) => bare(box, name + (WINDOWS ? '.exe' : ''))));
});
