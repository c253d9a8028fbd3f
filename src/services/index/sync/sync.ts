// Brings the index up to date with the files. It can be killed at any point, and the next run finishes its work.
import type { Sql } from '../../store/sql.ts';
import type { Analysis, Job } from './analyse.ts';
import type { Crew } from './crew.ts';
import type { Discovery } from './discovery.ts';
import { Writer } from './writer.ts';

export interface Progress {
  stage: 'reading' | 'linking' | 'embedding';
  done: number;
  total: number;
}

export interface SyncReport {
  files: number;
  /** Files that were read because they are new or different. */
  changed: number;
  removed: number;
  /** Files whose edges were worked out. */
  linked: number;
}

interface Row {
  path: string;
  stamp: string | null;
  hash: string | null;
  skipped: string | null;
}

const BATCH_BYTES = 100_000;
/** What a file costs however small it is. */
const FILE_OVERHEAD = 500;
const BATCHES_PER_COMMIT = 5;
const BATCH_FILES = 24;

export async function sync(
  sql: Sql,
  walk: Discovery,
  crew: Crew,
  onProgress: (progress: Progress) => void,
): Promise<SyncReport> {
  const writer = new Writer(sql);
  const rows = sql.all<Row>('SELECT path, stamp, hash, skipped FROM files').filter(({ path }) => walk.covers(path));
  const unseen = new Map(rows.map((row) => [row.path, row]));
  const jobs: Job[] = [];
  const skipped: Job[] = [];
  for (const found of walk.found) {
    const row = unseen.get(found.path);
    unseen.delete(found.path);
    if (found.skipped) {
      if (found.skipped !== row?.skipped) skipped.push(found);
    } else if (found.stamp !== row?.stamp || !found.stamp) jobs.push({ ...found, known: row?.hash ?? undefined });
  }
  const report = {
    changed: 0,
    removed: [...unseen.values()].filter((row) => !row.skipped).length,
    linked: 0,
  };

  if (unseen.size) writer.removeFiles([...unseen.keys()]);
  if (skipped.length) writer.putFiles(skipped);
  await readFiles(jobs, crew, (analyses, done) => {
    writer.putFiles(analyses);
    report.changed += analyses.filter(({ content }) => content).length;
    onProgress({ stage: 'reading', done, total: jobs.length });
  });

  writer.markReaders();
  const stale = sql.column<string>('SELECT path FROM files WHERE stale ORDER BY path');
  await crew.share(
    batches(stale, () => 1, BATCH_FILES),
    async (batch, worker) => {
      writer.putEdges(await worker.resolve(batch));
      report.linked += batch.length;
      onProgress({ stage: 'linking', done: report.linked, total: stale.length });
    },
  );
  return { ...report, files: sql.count('SELECT count(*) FROM files WHERE skipped IS NULL') };
}

/** Hands the results over several batches at a time, as each commit costs the text index a segment. */
async function readFiles(jobs: Job[], crew: Crew, commit: (analyses: Analysis[], done: number) => void): Promise<void> {
  const results: Analysis[][] = [];
  let done = 0;
  const sizeOf = (job: Job) => (job.bytes ?? 0) + FILE_OVERHEAD;
  await crew.share(batches(jobs, sizeOf, BATCH_BYTES), async (batch, worker) => {
    const analyses = await worker.analyse(batch);
    done += analyses.length;
    if (results.push(analyses) >= BATCHES_PER_COMMIT || done === jobs.length) commit(results.splice(0).flat(), done);
  });
}

function batches<Item>(items: Item[], sizeOf: (item: Item) => number, limit: number): Item[][] {
  const all: Item[][] = [];
  let size = limit;
  for (const item of items) {
    if (size >= limit) {
      all.push([]);
      size = 0;
    }
    all.at(-1)?.push(item);
    size += sizeOf(item);
  }
  return all;
}
