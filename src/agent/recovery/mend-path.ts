import path from 'node:path';
import type { ProjectFolder } from '../../services/files/project-folder.ts';

const PLACEHOLDER = /^(\$\{?(?!HOME\b)\w+\}?|<[\w -]+>|\{+\w+\}+|(\.?\/)?path\/to(\/(your\/)?project)?)(\/|$)/;
const USUAL_ROOT = /^([^/]*|(\w:\/)?(home|Users)(\/[^/]+){1,2}|.*\b(project|repo|workspace))$/i;
const ESCAPE_LETTERS: Record<string, string> = { '\b': 'b', '\f': 'f', '\n': 'n', '\r': 'r', '\t': 't' };

/** `"src\new.ts"` is a Windows path, not a line feed, unless there is such a file. */
export function mendEscapes(given: string, folder: ProjectFolder): string {
  // An accent may be one character or two, and the names look the same.
  const spelt = [...new Set([given, given.normalize('NFC'), given.normalize('NFD')])].find((one) => folder.exists(one));
  return spelt ?? given.trim().replace(/[\b\f\n\r\t]/g, (control) => `\\${ESCAPE_LETTERS[control]}`);
}

/**
 * Models put invented roots before real paths, as in `/home/user/lib/a.js` or `${root}/lib`.
 * A path under a folder that really exists is left as it is, for the gate to judge. A tool `isBlind` when it changes a
 * file whatever that holds.
 */
export function mendPath(written: string, folder: ProjectFolder, isBlind: boolean): string {
  const given = mendEscapes(written, folder);
  const exists = (name: string) => folder.exists(name);
  if (exists(given)) return given;
  if (PLACEHOLDER.test(given)) return given.replace(PLACEHOLDER, '') || '.';
  const parent = path.dirname(given);
  const invented = path.isAbsolute(given) && (parent === path.dirname(parent) || !exists(parent));
  if (!invented || given.startsWith(folder.root)) return given;
  const parts = given.split(/[\\/]/).filter(Boolean);
  const found = parts.map((_, start) => parts.slice(start).join('/')).find(exists) ?? given;
  // A bare name, such as index.js, may be another folder's file.
  const root = parts.slice(0, -1).join('/');
  const isSure = found.includes('/') || USUAL_ROOT.test(root) || parts.at(-2) === path.basename(folder.root);
  return isBlind && !isSure ? given : found;
}
