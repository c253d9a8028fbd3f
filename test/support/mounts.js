// File systems that only one test sees, for a disk that is really full or really read-only.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { onTestFinished } from 'vitest';
import { OAW } from './sandbox.js';

export const CAN_MOUNT = spawnSync('unshare', ['-rm', 'mount', '-t', 'tmpfs', 'none', '/tmp']).status === 0;

/** Gives the `command` that starts oaw among those mounts, and `sh`, which runs a script there. */
export async function privateMounts(box) {
  const holder = spawn('unshare', ['-rm', 'sh', '-c', 'echo; read _']);
  onTestFinished(() => void holder.kill());
  await once(holder.stdout, 'data');
  fs.mkdirSync(box.data, { recursive: true });
  const enter = ['-t', String(holder.pid), '-U', '-m', '--preserve-credentials', 'env', '-C'];
  return {
    command: ['nsenter', ...enter, box.project, process.execPath, OAW],
    sh: (script) =>
      execFileSync('nsenter', [...enter, box.root, 'sh', '-ec', script], { encoding: 'utf8', stdio: 'pipe' }),
  };
}
