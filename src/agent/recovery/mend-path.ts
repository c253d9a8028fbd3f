import path from 'node:path';
import type { ProjectFolder } from '../../services/files/project-folder.ts';

const PLACEHOLDER = /^(\$\{?(?!HOME\b)\w+\}?|<[\w -]+>|\{+\w+\}+|(\.?\/)?path\/to(\/(your\/)?project)?)(\/|$)/;

/**
 * Models put invented roots before real paths, as in `/home/user/lib/a.js` or `${root}/lib`.
 * A path under a folder that really exists is left as it is, for the gate to judge.
 */
export function mendPath(given: string, folder: ProjectFolder): string {
  const exists = (name: string) => folder.exists(name);
  if (exists(given)) return given;
  if (PLACEHOLDER.test(given)) return given.replace(PLACEHOLDER, '') || '.';
  const parent = path.dirname(given);
  const invented = path.isAbsolute(given) && (parent === path.dirname(parent) || !exists(parent));
  if (!invented || given.startsWith(folder.root)) return given;
  const parts = given.split(/[\\/]/).filter(Boolean);
  return parts.map((_, start) => parts.slice(start).join('/')).find(exists) ?? given;
}
