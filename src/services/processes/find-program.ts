import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { contains } from '../files/paths.ts';

const projects = new Set<string>();

/** PATH may lead into a project, as an active virtual environment's does. What is there is not oaw's to run. */
export function distrustProgramsIn(project: string): void {
  if (!contains(project, os.homedir())) projects.add(project);
}

/** Relative entries are skipped, as they would let a project supply the program. */
export function programFolders(withProjects = false): string[] {
  const folders = (process.env.PATH ?? '')
    .split(path.delimiter)
    // Windows allows quotes around an entry.
    .map((folder) => folder.replace(/^"(.*)"$/, '$1'))
    .filter((folder) => path.isAbsolute(folder));
  return folders.filter((folder) => withProjects || !isInProject(folder));
}

/** Looks a program up on PATH, unless its path is absolute. `withProjects` is for one that the gate has passed. */
export function findProgram(name: string, withProjects = false): string | undefined {
  const file = process.platform === 'win32' && !path.extname(name) ? `${name}.exe` : name;
  const holding = programFolders(true).filter((folder) => fs.existsSync(path.resolve(folder, file)));
  const folder = holding.find((one) => withProjects || !isInProject(one));
  return folder && path.resolve(folder, file);
}

/** A program that the user has named, which on Windows may be a batch file. */
export function findCommand(name: string, withProjects = false): string | undefined {
  const endings = process.platform === 'win32' && !/\.(exe|cmd|bat)$/i.test(name) ? ['.exe', '.cmd', '.bat'] : [''];
  return endings.map((ending) => findProgram(name + ending, withProjects)).find(Boolean);
}

/** By any way there, as a link may lead into the project or out of it. */
function isInProject(folder: string): boolean {
  const real = fs.existsSync(folder) ? fs.realpathSync(folder) : folder;
  const isInside = [...projects].some((project) => contains(project, real));
  return isInside || (folder !== path.dirname(folder) && isInProject(path.dirname(folder)));
}
