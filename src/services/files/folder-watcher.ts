import fs from 'node:fs';
import path from 'node:path';
import { Debounce } from '../debounce.ts';

const QUIET_MS = 100;
/** A folder that never stops changing is still reported this often. */
const LONGEST_WAIT_MS = 1000;

/**
 * Reports changes in chosen folders of a project, once they pause.
 * On Linux each folder costs a watch, so only those on screen are watched. Elsewhere one watch covers the project,
 * as on Windows a watched folder cannot be moved.
 */
export class FolderWatcher {
  private readonly watchers = new Map<string, { watcher: fs.FSWatcher; inode: number }>();
  private changed = new Set<string>();
  private readonly report = new Debounce(() => this.flush(), QUIET_MS, LONGEST_WAIT_MS);

  /** `onChange` gets the folders that changed, relative to the root. */
  constructor(
    private readonly root: string,
    private readonly onChange: (folders: Set<string>) => void,
  ) {}

  watch(folders: string[]): void {
    const recursive = process.platform !== 'linux';
    const wanted = new Set(recursive ? [''] : folders);
    for (const [folder, { watcher, inode }] of this.watchers) {
      // A folder that was deleted and made again needs a new watch.
      if (wanted.has(folder) && inode === this.inodeOf(folder)) continue;
      watcher.close();
      this.watchers.delete(folder);
    }
    for (const folder of wanted) {
      if (!this.watchers.has(folder)) this.start(folder, recursive);
    }
  }

  private start(folder: string, recursive: boolean): void {
    try {
      const watcher = fs.watch(path.join(this.root, folder), { recursive }, (_, name) => {
        this.note(recursive ? parentOf((name ?? '').replaceAll('\\', '/')) : folder);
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

  private note(folder: string): void {
    this.changed.add(folder);
    this.report.call();
  }

  private flush(): void {
    const { changed } = this;
    this.changed = new Set();
    this.onChange(changed);
  }
}

/** The folder of a path that is relative to the project; empty for the root. */
export function parentOf(file: string): string {
  return file.slice(0, Math.max(0, file.lastIndexOf('/')));
}
