// Paths. Inside a project they have `/`, and the root is the empty string.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { UsageFailure } from '../errors.ts';

/** The folder of a path; empty for one in the root. */
export function parentOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/')));
}

export function joined(...parts: string[]): string {
  const result = path.posix.join(...parts);
  return result === '.' || result === './' ? '' : result.replace(/\/$/, '');
}

/** The folders that hold a file, the nearest first. */
export function foldersAbove(file: string): string[] {
  const folders = [parentOf(file)];
  while (folders.at(-1)) folders.push(parentOf(folders.at(-1) ?? ''));
  return folders;
}

export function baseName(file: string): string {
  return file.slice(file.lastIndexOf('/') + 1);
}

/** Any path that a person typed, with a leading `~` as a shell would take it. */
export function typedPath(typed: string, from = '.'): string {
  return path.resolve(from, typed.replace(/^~(?=$|[\\/])/, os.homedir()));
}

export function realFolder(directory: string): string {
  if (!fs.existsSync(directory) || !fs.statSync(directory).isDirectory())
    throw new UsageFailure(`"${directory}" is not a folder.`);
  return fs.realpathSync.native(directory);
}

/** Both are absolute. A folder contains itself. */
export function contains(folder: string, file: string): boolean {
  const relative = path.relative(folder, file);
  return relative !== '..' && !relative.startsWith(`..${path.sep}`) && !path.isAbsolute(relative);
}
