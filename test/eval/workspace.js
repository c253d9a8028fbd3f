// A temporary project with its language's tools, and a home, in which confined programs run.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { INSIDE, runConfined } from './confinement.js';
import { readFiles, withTexts, writeFiles } from './files.js';
import { LANGUAGES } from './languages.js';

const GIT_CONFIG = `[user]
name = Developer
email = developer@example.com
[init]
defaultBranch = main
[gc]
auto = 0
[maintenance]
auto = false
`;
/** What agents keep for themselves is no change to the project. */
const AGENTS_FILES = '.aider*\n.oaw/\n.pi/\n';
const COMMAND_SECONDS = 60;

export class Workspace {
  #tools;

  constructor(project, files) {
    this.#tools = LANGUAGES[project.language].tools(project);
    this.root = fs.mkdtempSync(path.join(os.tmpdir(), 'oaw-eval-'));
    for (const name of ['project', 'home', 'tmp']) fs.mkdirSync(this.path(name));
    writeFiles(this.path('project'), files);
    this.writeHome({ '.gitconfig': GIT_CONFIG });
  }

  path(name) {
    return path.join(this.root, name);
  }

  writeHome(texts) {
    writeFiles(this.path('home'), withTexts(new Map(), texts));
  }

  /** The project gets a copy of the repository, so nothing that an agent does to Git counts here. */
  commit() {
    this.#git('init', '-q', '-b', 'main', '--template=');
    writeFiles(this.path('git'), withTexts(new Map(), { 'info/exclude': AGENTS_FILES }));
    this.#git('add', '--all', '--force');
    this.#git('-c', 'user.name=Developer', '-c', 'user.email=developer@example.com', 'commit', '-qm', 'Start');
    this.#git('config', '--unset', 'core.worktree');
    fs.cpSync(this.path('git'), this.path('project/.git'), { recursive: true });
  }

  /** The files as they are now, without the ignored ones. */
  files() {
    const names = this.#git('ls-files', '-z', '--cached', '--others', '--exclude-standard');
    return readFiles(this.path('project'), names.split('\0').filter(Boolean));
  }

  diff() {
    this.#git('add', '--force', '--intent-to-add', '--ignore-removal', '--', ...this.files().keys());
    return this.#git('diff', 'HEAD');
  }

  run(argv, { mounts = [], env = {}, ...limits }) {
    const own = [
      ...['--bind', this.path('project'), INSIDE.project],
      ...['--bind', this.path('home'), INSIDE.home],
      ...['--bind', this.path('tmp'), '/tmp'],
    ];
    // `npm run` puts oaw's own tools on the path.
    const system = process.env.PATH.split(':').filter((folder) => !folder.includes('node_modules'));
    const PATH = [`${INSIDE.project}/.venv/bin`, `${INSIDE.project}/node_modules/.bin`, ...system].join(':');
    return runConfined(argv, {
      ...limits,
      mounts: [...own, ...this.#tools.mounts, ...mounts],
      env: { PATH, HOME: INSIDE.home, LANG: 'C.UTF-8', ...this.#tools.env, ...env },
    });
  }

  remove() {
    fs.rmSync(this.root, { recursive: true, force: true, maxRetries: 5 });
  }

  #git(...args) {
    const env = {
      PATH: process.env.PATH,
      GIT_DIR: this.path('git'),
      GIT_WORK_TREE: this.path('project'),
      GIT_LITERAL_PATHSPECS: '1',
    };
    const options = { cwd: this.path('project'), env, encoding: 'utf8', stdio: 'pipe', maxBuffer: 1e9 };
    return execFileSync('git', ['-c', 'maintenance.auto=false', ...args], options);
  }
}

/** Runs a shell command on a fresh copy of the files. */
export async function runOn(project, files, command) {
  const workspace = new Workspace(project, files);
  try {
    const run = await workspace.run(['sh', '-c', command], { seconds: COMMAND_SECONDS });
    const ending = run.timedOut ? 'timed out' : `exit ${run.code}`;
    const output = `$ ${command}\n${(run.stdout + run.stderr).slice(-4000)}[${ending}]\n`;
    return { passed: run.code === 0, output };
  } finally {
    workspace.remove();
  }
}
