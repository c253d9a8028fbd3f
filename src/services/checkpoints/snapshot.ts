// What a Git work tree holds before a command, kept cheaply: clean files are in the repository already.
import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../errors.ts';
import { joined } from '../files/paths.ts';
import { Git } from '../git/git.ts';
import { repositoryOf } from '../git/repository.ts';
import type { Version } from './change.ts';
import type { Store } from './store.ts';
import type { WorkFiles } from './work-files.ts';

export interface Snapshot {
  /** The project's own, then its submodules and the repositories inside it. Each has a copy of its index. */
  repositories: { folder: string; index: string }[];
  /** The files that differ from the index or are not in it. One that is there has a version, or a reason why not. */
  dirty: [path: string, stamp: string, version?: Version | null, reason?: string | null][];
  /** A folder's path ends in `/`. */
  ignored: [path: string, stamp: string][];
}

const MAX_FILES = 5000;
const MAX_BYTES = 100_000_000;
export const TOO_MANY = 'past the limit of 5,000 files and 100 MB';
/** A file this new may change again without its stamp doing so. */
const CLOCK_STEP_MS = 2000;

/** The room that one command's files may take. */
export class Allowance {
  private files = MAX_FILES;
  private bytes = MAX_BYTES;

  take(bytes: number): boolean {
    if (this.files < 1 || bytes > this.bytes) return false;
    this.files--;
    this.bytes -= bytes;
    return true;
  }
}

/** Runs `ls-files` against a copy of an index. Gives its records. */
export async function listed(git: Git, index: string, ...options: string[]): Promise<string[]> {
  const args = ['--literal-pathspecs', 'ls-files', '-z', '--exclude-standard', ...options];
  return (await git.look(args, { env: { GIT_INDEX_FILE: index } })).toString().split('\0').filter(Boolean);
}

export class Snapshots {
  private readonly known = new Map<string, { stamp: string; version?: Version }>();

  constructor(private readonly files: WorkFiles) {}

  /** Copies the indexes into `scratch`, and lists what they do not account for. */
  async survey(scratch: string, named: string[]) {
    const found = { repositories: [] as Snapshot['repositories'], dirty: new Set(named), ignored: [] as string[] };
    const folders = repositoryOf(this.files.root) ? [''] : [];
    for (const folder of folders) {
      const git = new Git(path.join(this.files.root, folder));
      const index = path.join(scratch, `index-${found.repositories.length}`);
      copyIndex(await git.indexFile(), index);
      found.repositories.push({ folder, index });
      const [records, ignored] = await Promise.all([
        listed(git, index, '-v', '--stage', '--modified', '--others'),
        listed(git, index, '--others', '--ignored', '--directory'),
      ]);
      for (const name of ignored) found.ignored.push(folder ? `${folder}/${name}` : name);
      // Only `H` is a file that Git has found clean. It does not look at those that it is told to skip or to trust.
      for (const record of records.filter((one) => !one.startsWith('H 1') || one.startsWith('H 160000'))) {
        const name = joined(folder, record.slice(record.startsWith('?') ? 2 : record.indexOf('\t') + 1));
        const isRepository = record.endsWith('/') || record.includes(' 160000 ');
        if (this.files.isOwn(name)) continue;
        if (!isRepository) found.dirty.add(name);
        else if (this.files.stat(`${name}/.git`) && !folders.includes(name)) folders.push(name);
      }
    }
    return found;
  }

  /** Stores the dirty files, the smallest first. To be called while writing to the store. */
  take(found: Awaited<ReturnType<Snapshots['survey']>>, store: Store): Snapshot {
    const { files } = this;
    const allowance = new Allowance();
    const sized = [...found.dirty].map((name) => ({ name, stats: files.stat(name) }));
    sized.sort((a, b) => (a.stats?.size ?? 0) - (b.stats?.size ?? 0));
    const dirty = sized.map(({ name, stats }): Snapshot['dirty'][number] => {
      const stamp = files.stamp(name);
      if (!stats) return [name, stamp];
      if (!allowance.take(Math.min(stats.size, MAX_BYTES / 5))) return [name, stamp, null, TOO_MANY];
      const known = this.known.get(name);
      if (known?.version && known.stamp === stamp && store.objects.sizeOf(known.version.id))
        return [name, stamp, known.version];
      try {
        const version = store.put(files.read(name));
        const isSettled = Date.now() - stats.ctimeMs > CLOCK_STEP_MS;
        if (isSettled) this.known.set(name, { stamp, version });
        return [name, isSettled ? stamp : 'new', version];
      } catch (error) {
        return [name, stamp, null, messageOf(error)];
      }
    });
    return { repositories: found.repositories, dirty, ignored: found.ignored.map((name) => [name, files.stamp(name)]) };
  }
}

/** Git distrusts entries that are as new as their index, so the copy keeps its time. An empty repository has none. */
function copyIndex(from: string, to: string): void {
  const stats = fs.statSync(from, { throwIfNoEntry: false });
  if (!stats) return;
  fs.copyFileSync(from, to);
  fs.utimesSync(to, stats.atime, Math.floor(stats.mtimeMs / 1000));
}
