import fs from 'node:fs';
import path from 'node:path';

/** The root of the Git work tree that holds a folder. */
export function repositoryOf(folder: string): string | undefined {
  if (fs.existsSync(path.join(folder, '.git'))) return folder;
  return folder === path.dirname(folder) ? undefined : repositoryOf(path.dirname(folder));
}
