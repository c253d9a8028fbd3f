import fs from 'node:fs';
import path from 'node:path';

/** Looks a program up on PATH, unless its path is absolute. Relative entries are skipped, as they would let a project supply the program. */
export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' && !path.extname(name) ? `${name}.exe` : name;
  const folders = (process.env.PATH ?? '').split(path.delimiter).filter((folder) => path.isAbsolute(folder));
  return folders.map((folder) => path.resolve(folder, file)).find((candidate) => fs.existsSync(candidate));
}
