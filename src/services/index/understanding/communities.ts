// Groups of files that use each other more than they use the rest.
import { baseName, foldersAbove, parentOf } from '../../files/paths.ts';
import type { Sql } from '../sql.ts';
import { fileGraph, type SourceFile } from './file-graph.ts';
import { leiden } from './leiden.ts';

export interface Community {
  name: string;
  /** The most used first. */
  files: string[];
  /** Other communities by their positions, with the number of links to each, the most first. */
  uses: [community: number, links: number][];
}

/** Files of one folder belong together a little, even where no edge says so. */
const SIBLING_WEIGHT = 0.5;
const GENERIC_NAME = /^(index|mod|lib|main|base|__init__|utils?|types|helpers?|common|constants|errors?|exceptions)$/i;

/** The largest first. */
export function communitiesOf(sql: Sql): Community[] {
  return sql.derived('communities', () => {
    const { files, links } = fileGraph(sql);
    const position = new Map(files.map((file, index) => [file, index]));
    const at = (file: SourceFile) => position.get(file) as number;
    // A file that everything uses says little about where its users belong.
    const weights = links.map(({ source, target, edges }): [number, number, number] => [
      at(source),
      at(target),
      Math.log2(1 + edges) / Math.log2(2 + target.dependents),
    ]);
    const latestIn = new Map<string, number>();
    for (const [index, { path }] of files.entries()) {
      const sibling = latestIn.get(parentOf(path));
      if (sibling !== undefined) weights.push([sibling, index, SIBLING_WEIGHT]);
      latestIn.set(parentOf(path), index);
    }
    const membership = leiden(files.length, weights);

    const groups: SourceFile[][] = [];
    for (const [index, community] of membership.entries()) {
      groups[community] ??= [];
      groups[community].push(files[index] as SourceFile);
    }
    const kept = groups.filter((group) => group.length > 1 || files.length === 1).sort((a, b) => b.length - a.length);
    const homeOf = new Map(kept.flatMap((group, index) => group.map((file) => [file, index])));
    const uses = kept.map(() => new Map<number, number>());
    for (const { source, target } of links) {
      const [from = -1, to] = [homeOf.get(source), homeOf.get(target)];
      if (to !== undefined && to !== from) uses[from]?.set(to, (uses[from].get(to) ?? 0) + 1);
    }
    for (const group of kept) group.sort((a, b) => weightOf(b) - weightOf(a));
    const names = namesOf(kept, mainFolder(files, 0.95));
    return kept.map((group, index) => ({
      name: names[index] ?? '',
      files: group.map(({ path }) => path),
      uses: [...(uses[index] ?? [])].sort((a, b) => b[1] - a[1]),
    }));
  });
}

function weightOf({ dependents, lines }: SourceFile): number {
  return (dependents + 1) * Math.sqrt(lines);
}

/** The deepest folder that holds a share of some files. */
function mainFolder(files: SourceFile[], share: number): string {
  const counts = new Map<string, number>();
  for (const folder of files.flatMap(({ path }) => foldersAbove(path)))
    counts.set(folder, (counts.get(folder) ?? 0) + 1);
  const holding = [...counts].filter(([, count]) => count > files.length * share).map(([folder]) => folder);
  return holding.sort((a, b) => b.length - a.length)[0] ?? '';
}

/** A community goes by its folder; and where that does not set it apart, by its leading files too. */
function namesOf(groups: SourceFile[][], root: string): string[] {
  const folders = groups.map((group) => {
    const folder = mainFolder(group, 0.5);
    const inner = `${folder}/`.startsWith(`${root}/`) ? folder.slice(root.length + 1) : folder;
    return inner.split('/').slice(-3).join('/');
  });
  return groups.map((group, index) => {
    const folder = folders[index] ?? '';
    if (folder && folders.indexOf(folder) === folders.lastIndexOf(folder)) return folder;
    const stems = group.map(({ path }) => {
      const stem = baseName(path).replace(/\..*/, '');
      return GENERIC_NAME.test(stem) && parentOf(path) !== root ? baseName(parentOf(path)) || stem : stem;
    });
    const leaders = [...new Set(stems)]
      .filter((stem) => stem !== baseName(folder))
      .slice(0, 2)
      .join(', ');
    return folder && leaders ? `${folder}: ${leaders}` : leaders || folder;
  });
}
