// Usage: npm run package -- [FOLDER]
// Builds, for this platform and with this Node inside, a portable folder and a single file that need no Node.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';
import { inject } from 'postject';

const out = path.resolve(process.argv[2] ?? 'release');
const name = `oaw-${process.platform}-${process.arch}`;
const portable = path.join(out, `${name}-portable`);
const app = path.join(portable, 'app');
const EXE = process.platform === 'win32' ? '.exe' : '';
/** What a package needs only to be installed or compiled. */
const INSTALLERS = ['prebuild-install', 'node-addon-api'];
const UNNEEDED = /\.(md|ts|map|pdb)$|^better-sqlite3\/(deps|src|build\/(?!Release(\/better_sqlite3\.node)?$))/;
const SEA_FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

/** Optional ones that are not for this platform are not installed. */
function dependenciesOf(folder, found = new Set()) {
  const { dependencies, optionalDependencies } = JSON.parse(fs.readFileSync(path.join(folder, 'package.json'), 'utf8'));
  for (const dependency of Object.keys({ ...dependencies, ...optionalDependencies })) {
    const installed = path.join('node_modules', dependency);
    if (found.has(installed) || INSTALLERS.includes(dependency) || !fs.existsSync(installed)) continue;
    dependenciesOf(installed, found.add(installed));
  }
  return found;
}

function buildPortable() {
  fs.rmSync(portable, { recursive: true, force: true });
  const filter = (file) => !UNNEEDED.test(path.relative('node_modules', file).replaceAll(path.sep, '/'));
  for (const folder of dependenciesOf('.')) fs.cpSync(folder, path.join(app, folder), { recursive: true, filter });
  for (const file of ['bin', 'dist/assets', 'dist/code']) fs.cpSync(file, path.join(app, file), { recursive: true });
  fs.copyFileSync('LICENSE', path.join(portable, 'LICENSE'));
  // Not beside the launcher, where it would hide the user's own Node once that folder is on PATH.
  fs.cpSync(fs.realpathSync(process.execPath), path.join(portable, 'runtime', `node${EXE}`));
  if (EXE) {
    fs.writeFileSync(path.join(portable, 'oaw.cmd'), '@"%~dp0runtime\\node.exe" "%~dp0app\\bin\\oaw.js" %*\r\n');
    return;
  }
  const launcher = `#!/bin/sh
self=$0
if [ -L "$self" ]; then self=$(readlink -f "$self"); fi
case $self in */*) here=\${self%/*} ;; *) here=. ;; esac
exec "$here/runtime/node" "$here/app/bin/oaw.js" "$@"
`;
  fs.writeFileSync(path.join(portable, 'oaw'), launcher, { mode: 0o755 });
}

async function buildSingleFile() {
  const work = fs.mkdtempSync(path.join(out, 'work-'));
  const names = fs.readdirSync(app, { recursive: true }).filter((file) => fs.statSync(path.join(app, file)).isFile());
  const digest = createHash('sha256');
  for (const file of names.sort()) digest.update(file).update(fs.readFileSync(path.join(app, file)));
  const files = names.map((file) => [file, fs.statSync(path.join(app, file)).mode & 0o777]);
  const [contents, main, output, config] = ['contents', 'main.js', 'blob', 'sea.json'].map((one) =>
    path.join(work, one),
  );
  fs.writeFileSync(contents, JSON.stringify({ id: digest.digest('hex').slice(0, 16), files }));
  await build({ entryPoints: ['src/app/single-file.ts'], bundle: true, platform: 'node', outfile: main });
  const assets = { contents, ...Object.fromEntries(names.map((file) => [file, path.join(app, file)])) };
  fs.writeFileSync(config, JSON.stringify({ main, output, assets, disableExperimentalSEAWarning: true }));
  execFileSync(process.execPath, ['--experimental-sea-config', config], { stdio: 'pipe' });

  const single = path.join(out, name + EXE);
  const codesign = (...args) => process.platform === 'darwin' && execFileSync('codesign', [...args, single]);
  fs.copyFileSync(process.execPath, single);
  fs.chmodSync(single, 0o755);
  codesign('--remove-signature');
  await inject(single, 'NODE_SEA_BLOB', fs.readFileSync(output), {
    sentinelFuse: SEA_FUSE,
    machoSegmentName: 'NODE_SEA',
  });
  codesign('--sign', '-');
  fs.rmSync(work, { recursive: true });
  return single;
}

buildPortable();
console.log(`${portable}\n${await buildSingleFile()}`);
