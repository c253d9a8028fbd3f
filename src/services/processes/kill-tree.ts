import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { systemProgram } from './batch.ts';

/** Kills a process that leads its own group, with all its descendants. */
export function killTree(pid: number, signal: NodeJS.Signals = 'SIGKILL'): void {
  if (process.platform === 'win32') {
    spawnSync(systemProgram('taskkill.exe'), ['/PID', String(pid), '/T', '/F'], { stdio: 'ignore', windowsHide: true });
    return;
  }
  // A descendant may have started a group of its own.
  const targets = [-pid, ...descendants(pid).flatMap((member) => [-member, member])];
  for (const target of targets) {
    try {
      process.kill(target, signal);
    } catch {
      // It leads no group, or has gone already.
    }
  }
}

/** Linux only; elsewhere the process group has to do. */
function descendants(pid: number): number[] {
  try {
    const lists = fs
      .readdirSync(`/proc/${pid}/task`)
      .map((task) => fs.readFileSync(`/proc/${pid}/task/${task}/children`, 'utf8'));
    const children = lists.join(' ').split(' ').filter(Boolean).map(Number);
    return children.flatMap((child) => [child, ...descendants(child)]);
  } catch {
    return [];
  }
}
