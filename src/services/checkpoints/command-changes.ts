// Works out what a command did, by comparing the work tree with its snapshot.
import path from 'node:path';
import { messageOf } from '../errors.ts';
import { foldersAbove, joined } from '../files/paths.ts';
import { Git } from '../git/git.ts';
import type { Change, Checkpoint, Uncovered, Version } from './change.ts';
import { cleanContents } from './clean-files.ts';
import { Allowance, listed, type Snapshot, TOO_MANY } from './snapshot.ts';
import type { Store } from './store.ts';
import { type Content, isLink, type WorkFiles } from './work-files.ts';

/** What a path held before: nothing, a stored version, bytes, or the reason why that is not known. */
type Earlier = undefined | Version | Content | string;

/** The times of files come from a coarser clock. */
const CLOCK_LAG_MS = 10;

export interface Findings {
  candidates: Map<string, Earlier>;
  ignored: string[];
}

/** The paths that may have changed. */
export async function findCandidates(snapshot: Snapshot, files: WorkFiles): Promise<Findings> {
  const dirty = new Set(snapshot.dirty.map(([name]) => name));
  const wasIgnored = new Map(snapshot.ignored);
  const moved = snapshot.dirty.filter(([name, stamp]) => files.stamp(name) !== stamp);
  const candidates = new Map<string, Earlier>(
    moved.map(([name, , version, reason]) => [name, reason ?? version ?? undefined]),
  );
  const ignored = snapshot.ignored
    .filter(([name, stamp]) => !dirty.has(name) && files.stamp(name) !== stamp)
    .map(([name]) => name);
  const isUnderIgnored = (name: string) =>
    wasIgnored.has(name) || foldersAbove(name).some((one) => wasIgnored.has(`${one}/`));
  const allowance = new Allowance();
  const dirtyNow = new Set<string>();

  for (const { folder, index } of snapshot.repositories) {
    const git = new Git(path.join(files.root, folder));
    const inProject = (name: string) => (folder ? `${folder}/${name}` : name);
    if (folder && !files.stat(folder)) {
      candidates.set(`${folder}/`, 'a repository that was removed');
      continue;
    }
    try {
      const [records, nowIgnored] = await Promise.all([
        listed(git, index, '-t', '--modified', '--others'),
        listed(git, index, '--others', '--ignored', '--directory'),
      ]);
      const fresh = (tag: string) =>
        records.flatMap((record) =>
          record.startsWith(tag) && !dirty.has(inProject(record.slice(2))) ? [record.slice(2)] : [],
        );
      for (const [name, content] of await cleanContents(git, index, fresh('C'), allowance))
        candidates.set(inProject(name), content);
      // A file that the command has only stopped ignoring is not one that it made.
      for (const name of fresh('?')
        .map(inProject)
        .filter((one) => !isUnderIgnored(one))) {
        if (!name.endsWith('/')) candidates.set(name, undefined);
        else if (!snapshot.repositories.some((known) => known.folder === joined(name)))
          candidates.set(name, 'a new repository');
      }
      for (const record of records) dirtyNow.add(inProject(record.slice(2)));
      const made = nowIgnored.map(inProject).filter((name) => !isUnderIgnored(name) && !dirty.has(name));
      ignored.push(...made);
    } catch (error) {
      candidates.set(`${folder || '.'}/`, `Git could not compare it: ${messageOf(error)}`);
    }
  }
  for (const name of [...dirty, ...dirtyNow].filter((one) => dirty.has(one) !== dirtyNow.has(one))) {
    if (name.includes('\ufffd') && !files.stat(name)) candidates.set(name, 'its name is not UTF-8');
  }
  for (const name of candidates.keys()) if (files.isOwn(name)) candidates.delete(name);
  return { candidates, ignored: ignored.filter((name) => !files.isOwn(name)) };
}

/** Stores what changed. `others` are the checkpoints that were made meanwhile. To be called while writing to the store. */
export function storeChanges(
  { candidates, ignored }: Findings,
  others: Checkpoint[],
  files: WorkFiles,
  store: Store,
  startedAt: number,
) {
  const changes: Change[] = [];
  const foreign = foreignSteps(others);
  const uncovered: Uncovered[] = ignored
    .filter((name) => !foreign.has(name))
    .map((name) => ({ path: name, reason: 'ignored' }));
  const allowance = new Allowance();
  for (const [name, earlier] of candidates) {
    try {
      if (typeof earlier === 'string') throw new Error(earlier);
      const stats = files.obstacleTo(name) ? undefined : files.stat(name);
      if (stats?.isFile() && !earlier && !allowance.take(Math.min(stats.size, 2e7))) throw new Error(TOO_MANY);
      const last = stats && !stats.isDirectory() ? store.put(files.read(name)) : undefined;
      let before = earlier && 'bytes' in earlier ? store.put({ ...earlier, mode: likelyMode(earlier, last) }) : earlier;
      const isNew = (folder: string) => folder && (files.stat(folder)?.birthtimeMs ?? 0) >= startedAt - CLOCK_LAG_MS;
      // The command's are the stretches between what others wrote.
      const steps = foreign.get(name) ?? [];
      // What they wrote while the snapshot was being taken is in it already.
      const known = differs(before, steps[0]?.before) ? steps.findIndex((step) => !differs(step.after, before)) : -1;
      for (const step of [...steps.slice(known + 1), { before: last, after: last }]) {
        const newFolder = before ? undefined : foldersAbove(name).findLast(isNew);
        if (differs(before, step.before)) changes.push({ path: name, before, after: step.before, newFolder });
        before = step.after;
      }
    } catch (error) {
      if (!foreign.has(name)) uncovered.push({ path: name, reason: messageOf(error) });
    }
  }
  markOnlyCopies(changes, files, startedAt - CLOCK_LAG_MS);
  return { changes, uncovered };
}

/** A file that is older than the command, yet new at its path, was moved there. It matters unless undo puts it back. */
function markOnlyCopies(changes: Change[], files: WorkFiles, start: number): void {
  const restorable = new Set(changes.map(({ before }) => before?.id));
  const hasDeletions = changes.some(({ after }) => !after);
  for (const change of changes.filter(({ after }) => after && !restorable.has(after.id))) {
    const stats = files.stat(change.path);
    if (!stats?.birthtimeMs || stats.birthtimeMs >= start || stats.nlink > 1) continue;
    // One that was written too may have been changed where it stood, or be one of those that were deleted.
    if (stats.mtimeMs < start || (!change.before && !hasDeletions)) change.isOnlyCopy = true;
  }
}

function foreignSteps(others: Checkpoint[]): Map<string, Pick<Change, 'before' | 'after'>[]> {
  const steps = new Map<string, Pick<Change, 'before' | 'after'>[]>();
  const add = (name: string, step: Pick<Change, 'before' | 'after'>) =>
    steps.set(name, [...(steps.get(name) ?? []), step]);
  for (const { path: name, from, before, after } of others.flatMap(({ changes }) => changes)) {
    if (from) add(from, { before });
    add(name, { before: from ? undefined : before, after });
  }
  return steps;
}

/** Git knows only whether a file can be run. The rest of its mode is as it is now. */
function likelyMode(earlier: Content, now: Version | undefined): number {
  const isAlike = now && isLink(now) === isLink(earlier) && (now.mode & 0o100) === (earlier.mode & 0o100);
  return isAlike ? now.mode : earlier.mode;
}

function differs(a: Version | undefined, b: Version | undefined): boolean {
  return a?.id !== b?.id || ((a?.mode ?? 0) & 0o170100) !== ((b?.mode ?? 0) & 0o170100);
}
