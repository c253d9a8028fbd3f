// For each language: `download` unpacks a package into a folder and says where it is, `settle` completes the project's
// files, and `tools` gives the mounts and variables with which its tests run offline.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { cached, EVAL_CACHE } from './cache.js';
import { INSIDE } from './confinement.js';

const PYTEST = 'pytest==8.3.5';
/** Where test runners write inside node_modules. */
const NODE_CACHES = ['.cache', '.vite', '.vite-temp'];
const GO_MODULES = path.join(EVAL_CACHE, 'go-modules');
const GO_BUILDS = path.join(EVAL_CACHE, 'go-builds');
const GO_FLAGS = '-mod=mod -modcacherw -buildvcs=false';

function run(cwd, [program, ...args], env = {}) {
  return execFileSync(program, args, { cwd, env: { ...process.env, ...env }, encoding: 'utf8', stdio: 'pipe' });
}

function unpack(folder) {
  const archive = path.join(folder, fs.readdirSync(folder)[0]);
  const target = path.join(folder, 'unpacked');
  fs.mkdirSync(target);
  run(target, archive.endsWith('.zip') ? ['python3', '-m', 'zipfile', '-e', archive, '.'] : ['tar', 'xf', archive]);
  return path.join(target, fs.readdirSync(target)[0]);
}

const python = {
  extensions: /\.pyi?$/,
  download(source, folder) {
    run(folder, ['python3', '-m', 'pip', 'download', '--no-deps', '--no-binary', source.split('==')[0], source]);
    return unpack(folder);
  },
  tools({ install = [] }) {
    const packages = install.some((one) => one.startsWith('pytest==')) ? install : [PYTEST, ...install];
    const venv = cached('venvs', packages, (folder) => makeVenv(folder, packages));
    return { mounts: ['--ro-bind', venv, `${INSIDE.project}/.venv`], env: {} };
  },
};

function makeVenv(folder, packages) {
  run(folder, ['python3', '-m', 'venv', '--without-pip', '--prompt', '.venv', folder]);
  const interpreter = path.join(folder, 'bin/python');
  run(folder, ['python3', '-m', 'pip', '--python', interpreter, 'install', ...packages]);
  const site = run(folder, [interpreter, '-c', 'import site; print(site.getsitepackages()[0])']).trim();
  fs.writeFileSync(path.join(site, 'project.pth'), `${INSIDE.project}/src\n${INSIDE.project}\n`);
  // Its scripts name the folder, which is mounted elsewhere.
  for (const entry of fs.readdirSync(path.join(folder, 'bin'), { withFileTypes: true })) {
    const file = path.join(folder, 'bin', entry.name);
    const text = entry.isFile() ? fs.readFileSync(file, 'utf8') : '';
    if (text.includes(folder)) fs.writeFileSync(file, text.replaceAll(folder, `${INSIDE.project}/.venv`));
  }
}

const javascript = {
  extensions: /\.[cm]?[jt]sx?$/,
  download(source, folder) {
    run(folder, ['npm', 'pack', '--ignore-scripts', source]);
    return unpack(folder);
  },
  tools({ install = [] }) {
    const installed = cached('node-modules', install, (folder) => {
      if (install.length)
        run(folder, ['npm', 'install', '--prefix', '.', '--ignore-scripts', '--no-audit', ...install]);
      for (const name of NODE_CACHES) fs.mkdirSync(path.join(folder, 'node_modules', name), { recursive: true });
    });
    const modules = `${INSIDE.project}/node_modules`;
    const writable = NODE_CACHES.flatMap((name) => ['--tmpfs', `${modules}/${name}`]);
    return {
      mounts: ['--ro-bind', path.join(installed, 'node_modules'), modules, ...writable],
      env: { npm_config_update_notifier: 'false', npm_config_offline: 'true' },
    };
  },
};

const go = {
  extensions: /\.go$/,
  download(source, folder) {
    // Not into the shared module cache, where an agent could read the original.
    const env = { GOMODCACHE: path.join(folder, 'modules'), GOFLAGS: '-modcacherw' };
    return JSON.parse(run(folder, ['go', 'mod', 'download', '-json', source], env)).Dir;
  },
  settle({ source }, folder) {
    const env = { GOMODCACHE: GO_MODULES, GOFLAGS: GO_FLAGS };
    if (!fs.existsSync(path.join(folder, 'go.mod'))) run(folder, ['go', 'mod', 'init', source.split('@')[0]], env);
    run(folder, ['go', 'list', '-deps', '-test', './...'], env);
  },
  tools() {
    for (const folder of [GO_MODULES, GO_BUILDS]) fs.mkdirSync(folder, { recursive: true });
    const caches = { GOMODCACHE: `${INSIDE.root}/go-modules`, GOCACHE: `${INSIDE.root}/go-builds` };
    return {
      mounts: ['--ro-bind', GO_MODULES, caches.GOMODCACHE, '--bind', GO_BUILDS, caches.GOCACHE],
      // With -count=1 no attempt is given another's test results.
      env: { ...caches, GOFLAGS: `${GO_FLAGS} -count=1`, GOPROXY: 'off', GOSUMDB: 'off', GOTOOLCHAIN: 'local' },
    };
  },
};

export const LANGUAGES = { python, javascript, go };
