// Names a community after the folders and files that are most its own.
import { baseName, foldersAbove } from '../../files/paths.ts';
import type { SourceFile } from './file-graph.ts';

const MAX_PARTS = 2;
/** A name that accounts for this share of a community needs no second part. */
const ENOUGH = 0.6;
/** A name is more misleading when its folder is mostly another community's than when it leaves some of this one out. */
const PURITY_POWER = 2;
const GENERIC_NAME = /^(index|mod|lib|main|base|__init__|utils?|types|helpers?|common|constants|errors?|exceptions)$/i;

export function namesOf(groups: SourceFile[][], all: SourceFile[]): string[] {
  const whole = sizesOf(all);
  const folders = [...whole].filter(([path, size]) => size > (whole.get('') ?? 0) * 0.95 && !isFileOf(all, path));
  const root = folders.map(([path]) => path).sort((a, b) => b.length - a.length)[0] ?? '';
  const taken = new Set<string>();
  return groups.map((group) => {
    const own = sizesOf(group);
    const score = (path: string) => {
      const size = own.get(path) ?? 0;
      return size * (size / (whole.get(path) ?? 1)) ** PURITY_POWER;
    };
    const candidates = [...own.keys()].filter((path) => !holds(path, root));
    // Of folders that hold the same files, the deepest says most.
    candidates.sort((a, b) => score(b) - score(a) || b.length - a.length);

    const parts: string[] = [];
    const name = () => {
      const names = parts.map((path) => shortName(path, root, isFileOf(group, path)));
      return [...new Set(parts.length > 1 ? names.map(withoutFolder) : names)].join(', ');
    };
    for (const path of candidates) {
      const covered = parts.reduce((sum, part) => sum + (own.get(part) ?? 0), 0) / (own.get('') ?? 1);
      if ((covered >= ENOUGH || parts.length >= MAX_PARTS) && !taken.has(name())) break;
      if (!parts.some((part) => holds(part, path) || holds(path, part))) parts.push(path);
    }
    const unique = taken.has(name()) ? (group[0]?.path ?? '') : name();
    taken.add(unique);
    return unique;
  });
}

/** Of each file, and of each folder above them. A file that many use counts for more. */
function sizesOf(files: SourceFile[]): Map<string, number> {
  const sizes = new Map<string, number>();
  for (const { path, lines, dependents } of files) {
    const size = Math.sqrt((lines + 1) * Math.log2(2 + dependents));
    for (const place of [path, ...foldersAbove(path)]) sizes.set(place, (sizes.get(place) ?? 0) + size);
  }
  return sizes;
}

function isFileOf(files: SourceFile[], path: string): boolean {
  return files.some((file) => file.path === path);
}

function holds(folder: string, path: string): boolean {
  return !folder || `${path}/`.startsWith(`${folder}/`);
}

function shortName(path: string, root: string, isFile: boolean): string {
  const steps = (root && holds(root, path) ? path.slice(root.length + 1) : path).split('/');
  if (!isFile) return steps.slice(-2).join('/');
  const stem = baseName(path).replace(/(.)\..*/, '$1');
  return GENERIC_NAME.test(stem) ? [...steps.slice(-2, -1), stem].join('/') : stem;
}

function withoutFolder(name: string): string {
  return GENERIC_NAME.test(baseName(name)) ? name : baseName(name);
}
