import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../errors.ts';

const RENAME_TRIES = process.platform === 'win32' ? 10 : 1;
const RENAME_PAUSE_MS = 50;
const TEMPORARY = /^\.oaw-(\d+)-\w+\.tmp$/;

const swept = new Set<string>();

/**
 * Replaces a file in one step, so that a crash leaves the old content or the new.
 * An existing file keeps its mode and owner, and a link to it stays a link. `newMode` applies to a new file,
 * and `mode` to any.
 */
export function writeAtomically(file: string, content: Buffer | string, newMode = 0o666, mode?: number): void {
  const existing = fs.statSync(file, { throwIfNoEntry: false });
  const target = existing ? fs.realpathSync(file) : file;
  // A rename would get round a read-only mode.
  if (existing) fs.accessSync(target, fs.constants.W_OK);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  removeLeftovers(path.dirname(target));
  const temporary = path.join(path.dirname(target), `.oaw-${process.pid}-${Date.now().toString(36)}.tmp`);
  try {
    fs.writeFileSync(temporary, content, { flag: 'wx', mode: existing ? 0o600 : newMode, flush: true });
    if (existing) {
      if (process.getuid?.() === 0) fs.chownSync(temporary, existing.uid, existing.gid);
      else if (process.getgroups?.().includes(existing.gid)) keepGroup(temporary, existing.gid);
      fs.chmodSync(temporary, existing.mode);
    }
    if (mode !== undefined) fs.chmodSync(temporary, mode);
    replace(temporary, target);
  } catch (error) {
    if (fs.existsSync(temporary)) fs.rmSync(temporary);
    if (error instanceof Error) error.message = error.message.replace(temporary, target);
    throw error;
  }
}

/** If a write fails, the files before it are put back. */
export function writeAllOrNone(writes: { path: string; bytes: Buffer }[]): void {
  const written: { file: string; had?: Buffer }[] = [];
  try {
    for (const { path: file, bytes } of writes) {
      const had = fs.existsSync(file) ? fs.readFileSync(file) : undefined;
      writeAtomically(file, bytes);
      written.push({ file, had });
    }
  } catch (error) {
    for (const { file, had } of written) {
      if (had) writeAtomically(file, had);
      else fs.rmSync(file);
    }
    throw error;
  }
}

function keepGroup(file: string, group: number): void {
  if (fs.statSync(file).gid !== group) fs.chownSync(file, -1, group);
}

/** Removes the unfinished files of an oaw that was killed. A folder is listed once a run. */
export function removeLeftovers(folder: string): void {
  if (swept.has(folder)) return;
  swept.add(folder);
  try {
    for (const name of fs.readdirSync(folder)) {
      const writer = TEMPORARY.exec(name)?.[1];
      if (writer && !isAlive(Number(writer))) fs.rmSync(path.join(folder, name), { force: true });
    }
  } catch {
    // The folder has gone, or cannot be listed.
  }
}

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) !== 'ESRCH';
  }
}

/** On Windows, a virus scanner or an indexer holds a file that was just written for a moment. */
function replace(temporary: string, target: string, tries = RENAME_TRIES): void {
  try {
    fs.renameSync(temporary, target);
  } catch (error) {
    if (tries === 1 || !/^(EPERM|EBUSY|EACCES)$/.test(codeOf(error) ?? '')) throw error;
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, RENAME_PAUSE_MS);
    replace(temporary, target, tries - 1);
  }
}
