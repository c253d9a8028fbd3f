// Runs a program in bubblewrap: no network, nothing writable but what it is given, and no sight of the answers.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { CACHE } from '../support/real-ollama.js';

/** Every attempt sees the same paths, so that a prompt that names them keeps the server's cache. */
export const INSIDE = { root: '/eval', project: '/eval/project', home: '/eval/home' };

const REPOSITORY = fileURLToPath(new URL('../..', import.meta.url));
/** Made anew, or left out because other programs keep their sockets there. */
const NOT_SHARED = ['/dev', '/proc', '/tmp', '/run', INSIDE.root];
const OUTPUT_LIMIT = 1_000_000;

/** Where a checkout of oaw holds the tasks. */
export function answersIn(checkout) {
  return [path.join(checkout, 'test/eval'), path.join(checkout, '.git'), path.join(checkout, '.cache')];
}

function systemMounts(hidden) {
  const shared = fs.readdirSync('/').map((name) => `/${name}`);
  const covered = [CACHE, '/var/tmp', ...answersIn(REPOSITORY), ...hidden].filter(
    (folder) => fs.existsSync(folder) && fs.statSync(folder).isDirectory(),
  );
  // Longest first, as a folder cannot be covered once its parent is.
  const inOrder = [...new Set(covered.map((folder) => fs.realpathSync(folder)))].sort((a, b) => b.length - a.length);
  return [
    ...shared.filter((one) => !NOT_SHARED.includes(one)).flatMap((one) => ['--ro-bind-try', one, one]),
    ...['--dev', '/dev', '--proc', '/proc'],
    ...inOrder.flatMap((folder) => ['--tmpfs', folder, '--remount-ro', folder]),
  ];
}

/** At the time limit everything inside dies, as it has its own process namespace. */
export async function runConfined(argv, { mounts, env, seconds, hidden = [] }) {
  const isolation = ['--unshare-all', '--cap-drop', 'ALL', '--new-session', '--die-with-parent'];
  const layout = [...systemMounts(hidden), ...mounts, '--remount-ro', '/', '--chdir', INSIDE.project];
  const started = performance.now();
  const child = spawn('bwrap', [...isolation, ...layout, '--', ...argv], { env, stdio: ['ignore', 'pipe', 'pipe'] });
  const run = { stdout: '', stderr: '', timedOut: false };
  for (const stream of ['stdout', 'stderr']) {
    child[stream].setEncoding('utf8').on('data', (text) => {
      if (run[stream].length < OUTPUT_LIMIT) run[stream] += text;
    });
  }
  const deadline = setTimeout(() => {
    run.timedOut = true;
    child.kill('SIGKILL');
  }, seconds * 1000);
  const [code] = await once(child, 'close').finally(() => clearTimeout(deadline));
  // Otherwise a confinement that cannot start would count as a failed test or a failed agent.
  if (code === 1 && run.stderr.startsWith('bwrap: ')) throw new Error(run.stderr);
  return { ...run, code, started, seconds: (performance.now() - started) / 1000 };
}
