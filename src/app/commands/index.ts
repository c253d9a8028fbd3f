// `oaw index`, `oaw search` and `oaw impact`.
import { findTargets } from '../../agent/tools/code/code-tool.ts';
import { messageOf, UsageFailure } from '../../services/errors.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { GitReader } from '../../services/git/git-reader.ts';
import { qualifiedName } from '../../services/index/graph/names.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import { callsLine, countsLine, doubtLines, impactSections } from '../../services/index/understanding/wording.ts';
import { ModelFailure } from '../../services/models/failures.ts';
import { count } from '../../services/text/wording.ts';
import type { Options } from '../options.ts';
import { ProgressLine, print, printError, printJson, printList } from '../stdio.ts';
import { openSyncedIndex, progressText } from './synced-index.ts';

export async function syncIndex(own: { rebuild?: boolean; vectors: boolean }, options: Options): Promise<void> {
  const { index, report } = await openSyncedIndex(options, own.rebuild);
  const vectors = own.vectors ? await embed(index) : undefined;
  const status = await index.ask('status');
  if (options.json) return printJson({ ...report, ...status, vectors }, 2);
  print(`${countsLine(status)}${vectors === undefined ? '' : `, ${count(vectors, 'vector')}`}`);
  print(callsLine(status));
  print(`${report.changed} read, ${report.removed} removed`);
  if (status.skipped.length)
    print(`Skipped: ${status.skipped.map(({ reason, count }) => `${count} ${reason}`).join('; ')}`);
}

/** Gives the number of vectors, if there is a model to make them. Keyword search is whole without. */
async function embed(index: ProjectIndex): Promise<number | undefined> {
  const progress = new ProgressLine();
  try {
    const embedder = await index.embedder();
    const model = await embedder.model();
    if (!model) {
      if (embedder.server) printError(`To search by meaning too: ollama pull ${embedder.wanted}`);
      return undefined;
    }
    await embedder.embedChunks((step) => progress.show(progressText(step))).finally(() => progress.clear());
    return await index.ask('vectorCount', model.identity);
  } catch (error) {
    const isAbsent = error instanceof ModelFailure && error.kind === 'unreachable';
    if (!isAbsent || index.hasVectors) printError(`The vectors are not up to date. ${messageOf(error)}`);
    return undefined;
  }
}

export async function searchIndex(query: string, limit: number, options: Options): Promise<void> {
  if (!query.trim()) throw new UsageFailure('The query is empty.');
  const { index } = await openSyncedIndex(options);
  const hits = await index.search(query, limit);
  index.close();
  printList(
    hits,
    options.json,
    ({ file, start, end, symbol }) => [`${file}:${start}-${end}`, symbol ?? ''],
    'Nothing matches.',
  );
}

export async function showImpact(targets: string[], depth: number | undefined, options: Options): Promise<void> {
  const opened = await openSyncedIndex(options);
  const deleted = await deletedAmong(targets, opened.folder);
  for (const name of deleted) printError(`oaw: ${name} has been deleted, so what used it cannot be listed.`);
  const present = targets.filter((target) => !deleted.includes(target));
  const changed = await Promise.all(present.map((target) => findTargets(target, opened)));
  const impact = await opened.index.ask('impact', changed.flat(), depth);
  if (options.json) {
    const [files, tests] = [impact.files, impact.tests].map((list) => list.map(({ node }) => node.file));
    const symbols = impact.symbols.map(({ node, hops, certain }) => ({
      name: qualifiedName(node),
      file: node.file,
      line: node.line,
      hops,
      certain,
    }));
    const complete = impact.complete && deleted.length === 0;
    return printJson({ files, tests, symbols, unresolved: impact.unresolved, complete }, 2);
  }
  const sections = impactSections(impact).flatMap(([heading, lines]) => [heading, ...lines.map((line) => `  ${line}`)]);
  print([...sections, ...doubtLines(impact)].join('\n'));
}

/** As in `oaw impact $(git diff --name-only)`. Alone, such a file is an error like any other that is not there. */
async function deletedAmong(targets: string[], folder: ProjectFolder): Promise<string[]> {
  const missing = targets.filter((target) => !folder.exists(target));
  if (missing.length === 0 || missing.length === targets.length) return [];
  const status = await new GitReader(folder.root).status();
  return missing.filter((target) => status?.marks.has(target));
}
