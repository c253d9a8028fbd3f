import fs from 'node:fs';
import path from 'node:path';
import { Debounce } from '../debounce.ts';
import { joined } from './paths.ts';

const QUIET_MS = 100;
/** A folder that never stops changing is still reported this often. */
const LONGEST_WAIT_MS = 1000;

/**
 * Reports changes in chosen folders of a project, once they pause.
 * On Linux each folder costs a watch, so only the chosen ones are watched. Elsewhere one watch covers the project,
 * as on Windows a watched folder cannot be moved.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, { watcher: fs.FSWatcher; inode: number }>();
  private changed = new Set<string>();
  private readonly report = new Debounce(() => this.flush(), QUIET_MS, LONGEST_WAIT_MS);

  /** `onChange` gets the paths that changed, relative to the root. */
  constructor(
    private readonly root: string,
    private readonly onChange: (paths: Set<string>) => void,
  ) {}

  /** `doubtful` are the folders that may have been replaced since they were last named here. */
  watch(folders: string[], doubtful = new Set(folders)): void {
    const recursive = process.platform !== 'linux';
    const wanted = new Set(recursive ? [''] : folders);
    for (const [folder, { watcher, inode }] of this.watchers) {
      // A folder that was deleted and made again needs a new watch.
      if (wanted.has(folder) && (!doubtful.has(folder) || inode === this.inodeOf(folder))) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
    for (const folder of wanted) {
      if (!this.watchers.has(folder)) this.start(folder, recursive);
    }
  }

  close(): void {
    for (const { watcher } of this.watchers.values()) watcher.close();
    this.watchers.clear();
  }

  private start(folder: string, recursive: boolean): void {
    try {
      const watcher = fs.watch(path.join(this.root, folder), { recursive }, (_, name) => {
        this.note(joined(folder, (name ?? '').replaceAll(path.sep, '/')));
      });
      this.watchers.set(folder, { watcher: watcher.on('error', () => this.note(folder)), inode: this.inodeOf(folder) });
    } catch {
      // It has gone, or cannot be watched. Refreshing by hand still works.
    }
  }

  private inodeOf(folder: string): number {
    const absolute = path.join(this.root, folder);
    return fs.existsSync(absolute) ? fs.statSync(absolute).ino : -1;
  }

  private note(file: string): void {
    this.changed.add(file);
    this.report.call();
  }

  private flush(): void {
    const { changed } = this;
    this.changed = new Set();
    this.onChange(changed);
  }
}
