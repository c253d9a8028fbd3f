import fs from 'node:fs';
import path from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { SKIPPED_FOLDERS } from './ignore-rules.ts';
import { readTextIfPresent } from './text-file.ts';

export interface FolderEntry {
  /** Relative to the project, with `/`. */
  path: string;
  name: string;
  isFolder: boolean;
  /** Ignored by Git, or a folder of dependencies. */
  ignored: boolean;
}

const ENVIRONMENT_MARKS = ['pyvenv.cfg', 'conda-meta'];

/** One folder's entries, folders first. `folder` is relative to `root`, and empty for the root itself. */
export function listFolder(root: string, folder: string): FolderEntry[] {
  const rules = rulesFor(root, folder);
  const entries = fs.readdirSync(path.join(root, folder), { withFileTypes: true }).map((entry) => {
    const relative = folder ? `${folder}/${entry.name}` : entry.name;
    const absolute = () => path.join(root, relative);
    const isFolder = entry.isDirectory() || (entry.isSymbolicLink() && fs.existsSync(`${absolute()}/`));
    const isEnvironment = isFolder && ENVIRONMENT_MARKS.some((mark) => fs.existsSync(path.join(absolute(), mark)));
    const ignored =
      isEnvironment || SKIPPED_FOLDERS.includes(entry.name) || isIgnored(relative + (isFolder ? '/' : ''), rules);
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

interface Rules {
  /** The folder that the patterns are relative to, with its final `/`. */
  base: string;
  patterns: Ignore;
}

/** The ignore files that bear on a folder, the nearest first. */
function rulesFor(root: string, folder: string): Rules[] {
  const parts = folder ? folder.split('/') : [];
  const bases = parts.map((_, index) => `${parts.slice(0, index + 1).join('/')}/`).reverse();
  const files = [...[...bases, ''].map((base) => [base, `${base}.gitignore`]), ['', '.git/info/exclude']];
  return files.flatMap(([base = '', file = '']) => {
    try {
      const text = readTextIfPresent(path.join(root, file))?.text;
      return text ? [{ base, patterns: ignore({ ignorecase: false, allowRelativePaths: true }).add(text) }] : [];
    } catch {
      // An ignore file that cannot be read hides nothing.
      return [];
    }
  });
}

function isIgnored(file: string, rules: Rules[]): boolean {
  for (const { base, patterns } of rules) {
    const { ignored, unignored } = patterns.test(file.slice(base.length));
    if (ignored || unignored) return ignored;
  }
  return false;
}
