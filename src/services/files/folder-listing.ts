import fs from 'node:fs';
import path from 'node:path';
import { ENVIRONMENT_MARKS, IgnoreRules, SKIPPED_FOLDERS } from './ignore-rules.ts';
import { foldersAbove } from './paths.ts';

export interface FolderEntry {
  /** Relative to the project, with `/`. */
  path: string;
  name: string;
  isFolder: boolean;
  /** Ignored by Git, or a folder of dependencies. */
  ignored: boolean;
}

/** One folder's entries, folders first. `folder` is relative to `root`, and empty for the root itself. */
export function listFolder(root: string, folder: string): FolderEntry[] {
  const rules = foldersAbove(`${folder}/.`).reduceRight((outer, inner) => outer.inside(inner), IgnoreRules.above(root));
  const entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true }).map((entry) => {
    const relative = folder ? `${folder}/${entry.name}` : entry.name;
    const absolute = () => path.join(root, relative);
    const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && fs.existsSync(`${absolute()}/`));
    const isEnvironment = isFolder && ENVIRONMENT_MARKS.some((mark) => fs.existsSync(path.join(absolute(), mark)));
    const ignored =
      isEnvironment || SKIPPED_FOLDERS.includes(entry.name) || rules.ignores(relative + (isFolder ? '/' : ''));
    return {
      order: `${isFolder ? 0 : 1}${entry.name.toLowerCase()}`,
      path: relative,
      name: entry.name,
      isFolder,
      ignored,
    };
  });
  return entries.sort((a, b) => (a.order < b.order ? -1 : 1));
}
