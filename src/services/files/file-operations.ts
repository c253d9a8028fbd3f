// Creating and moving entries of a project, never over something that is there.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import type { ProjectPath } from './project-folder.ts';

export function createEntry(target: ProjectPath, kind: 'file' | 'folder'): void {
  if (isTaken(target)) throw new Failure(`${target.name} already exists.`);
  fs.mkdirSync(kind === 'folder' ? target.entry : path.dirname(target.entry), { recursive: true });
  if (kind === 'file') fs.writeFileSync(target.entry, '', { flag: 'wx' });
}

export function checkMove(from: ProjectPath, to: ProjectPath): void {
  // Where names ignore case, `a.ts` to `A.ts` finds the file itself in the way.
  const changesCase =
    from.real === to.real && from.name !== to.name && from.name.toLowerCase() === to.name.toLowerCase();
  if (isTaken(to) && !changesCase) throw new Failure(`${to.name} already exists. Give the full new path.`);
}

export function moveEntry(from: ProjectPath, to: ProjectPath): void {
  checkMove(from, to);
  fs.mkdirSync(path.dirname(to.entry), { recursive: true });
  fs.renameSync(from.entry, to.entry);
}

/** The names of all that is not a folder, at or under a path. */
export function filesAt({ entry, name }: Pick<ProjectPath, 'entry' | 'name'>): string[] {
  if (!fs.lstatSync(entry).isDirectory()) return [name];
  return fs
    .readdirSync(entry)
    .flatMap((inner) => filesAt({ entry: path.join(entry, inner), name: `${name}/${inner}` }));
}

function isTaken({ entry }: ProjectPath): boolean {
  return fs.lstatSync(entry, { throwIfNoEntry: false }) !== undefined;
}
