// Groups of files that use each other more than they use the rest.

import { groupBy } from '../../../graph-ascii/graph.ts';
import { parentOf } from '../../files/paths.ts';
import type { Sql } from '../../store/sql.ts';
import { derived } from '../derived.ts';
import { namesOf } from './community-names.ts';
import { type FileLink, fileGraph, type SourceFile } from './file-graph.ts';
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

/** The largest first. */
export function communitiesOf(sql: Sql): Community[] {
  return derived(sql, 'communities', () => {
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

    const groups = [...groupBy(files, (file) => membership[at(file)]).values()];
    const kept = pooled(groups, links)
      .filter((group) => group.length > 1 || files.length === 1)
      .sort((a, b) => linesIn(b) - linesIn(a));
    const homeOf = new Map(kept.flatMap((group, index) => group.map((file) => [file, index])));
    const uses = kept.map(() => new Map<number, number>());
    for (const { source, target } of links) {
      const [from = -1, to] = [homeOf.get(source), homeOf.get(target)];
      if (to !== undefined && to !== from) uses[from]?.set(to, (uses[from].get(to) ?? 0) + 1);
    }
    for (const group of kept) group.sort((a, b) => weightOf(b) - weightOf(a));
    const names = namesOf(kept, files);
    return kept.map((group, index) => ({
      name: names[index] ?? '',
      files: group.map(({ path }) => path),
      uses: [...(uses[index] ?? [])].sort((a, b) => b[1] - a[1]),
    }));
  });
}

function linesIn(files: SourceFile[]): number {
  return files.reduce((sum, { lines }) => sum + lines, 0);
}

function weightOf({ dependents, lines }: SourceFile): number {
  return (dependents + 1) * Math.sqrt(lines);
}

/** Folders that stand side by side and are joined to nothing, such as locales, are one thing to a reader. */
function pooled(groups: SourceFile[][], links: FileLink[]): SourceFile[][] {
  const linked = new Set(links.flatMap(({ source, target }) => [source, target]));
  const poolOf = (group: SourceFile[]) =>
    group.some((file) => linked.has(file)) ? group : parentOf(parentOf(group[0]?.path ?? '')) || group;
  return [...groupBy(groups, poolOf).values()].map((pool) => pool.flat());
}
