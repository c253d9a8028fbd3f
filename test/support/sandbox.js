// A temporary project and data folder, in which the built program runs.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const OAW = fileURLToPath(new URL('../../bin/oaw.js', import.meta.url));

export class Sandbox {
  #runs = [];

  constructor(files = {}, env = {}) {
    this.root = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'oaw-test-')));
    this.project = path.join(this.root, 'shop');
    this.data = path.join(this.root, 'data');
    const windows = process.platform === 'win32' && { SystemRoot: process.env.SystemRoot, USERPROFILE: this.root };
    this.env = {
      PATH: process.env.PATH,
      HOME: this.root,
      LANG: 'C.UTF-8',
      OAW_DATA_DIR: this.data,
      ...windows,
      ...env,
    };
    fs.mkdirSync(this.project);
    this.write('../.gitconfig', '[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n');
    for (const [name, content] of Object.entries(files)) this.write(name, content);
  }

  path(name) {
    return path.resolve(this.project, name);
  }

  write(name, content) {
    fs.mkdirSync(path.dirname(this.path(name)), { recursive: true });
    fs.writeFileSync(this.path(name), content);
  }

  /** A shell script that can be run. */
  script(name, body) {
    this.write(name, `#!/bin/sh\n${body}\n`);
    fs.chmodSync(this.path(name), 0o755);
  }

  read(name) {
    return fs.readFileSync(this.path(name), 'utf8');
  }

  has(name) {
    return fs.existsSync(this.path(name));
  }

  /** Starts oaw. The result fills in as it runs, and its `finished` resolves to it. */
  start(args, { input, env, command = [process.execPath, OAW] } = {}) {
    const [program, ...leading] = command;
    const child = spawn(program, [...leading, ...args], {
      cwd: this.project,
      env: { ...this.env, ...env },
      stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
    });
    child.stdin?.on('error', () => {});
    // Null leaves the input open.
    if (input !== null) child.stdin?.end(input);
    const run = {
      child,
      stdout: '',
      stderr: '',
      get events() {
        const complete = this.stdout.split('\n').slice(0, -1);
        return complete.map((line) => JSON.parse(line));
      },
      of(type) {
        return this.events.filter((event) => event.type === type);
      },
    };
    for (const stream of ['stdout', 'stderr']) {
      child[stream].setEncoding('utf8').on('data', (text) => {
        run[stream] += text;
      });
    }
    run.finished = once(child, 'close').then(([code]) => Object.assign(run, { code }));
    this.#runs.push(run);
    return run;
  }

  run(args, options) {
    return this.start(args, options).finished;
  }

  /** One turn, with its events. */
  turn(prompt, ...args) {
    return this.run(['--output-format', 'stream-json', ...args, '-p', prompt]);
  }

  tool(name, args, ...options) {
    return this.run(['tool', name, JSON.stringify(args), ...options]);
  }

  async json(...args) {
    return JSON.parse((await this.run([...args, '--json'])).stdout);
  }

  git(...args) {
    // A status that is polled would take the index's lock from under oaw.
    const env = { ...this.env, GIT_OPTIONAL_LOCKS: '0' };
    return execFileSync('git', args, { cwd: this.project, env, encoding: 'utf8', stdio: 'pipe' });
  }

  commitAll() {
    if (!this.has('.git')) this.git('init', '-q', '-b', 'main');
    this.git('add', '-A');
    // Git would go on packing a large repository in the background.
    this.git('-c', 'gc.auto=0', '-c', 'maintenance.auto=false', 'commit', '-qm', 'Start');
  }

  /** Ends what is still running, which would write into the folder as it goes. */
  async close() {
    const running = this.#runs
      .map(({ child }) => child)
      .filter((child) => child.exitCode === null && !child.signalCode);
    await Promise.all(running.map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    this.remove();
  }

  remove() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }
}
