import { type FolderEntry, listFolder } from '../../../services/files/folder-listing.ts';
import { parentOf } from '../../../services/files/paths.ts';

export interface TreeRow extends FolderEntry {
  depth: number;
}

export interface TreeState {
  open: string[];
  showIgnored: boolean;
}

/** The rows of the file tree. Only open folders are read, so a project's size does not matter. */
export class FileTree {
  readonly open: Set<string>;
  showIgnored: boolean;
  private readonly listings = new Map<string, FolderEntry[]>();
  private flattened?: TreeRow[];

  constructor(
    private readonly root: string,
    stored?: TreeState,
  ) {
    this.open = new Set(stored?.open);
    this.showIgnored = stored?.showIgnored ?? false;
  }

  get state(): TreeState {
    return { open: [...this.open], showIgnored: this.showIgnored };
  }

  get rows(): TreeRow[] {
    this.flattened ??= this.collect('', 0, false, []);
    return this.flattened;
  }

  setOpen(folder: string, open: boolean): void {
    if (open) this.open.add(folder);
    else this.open.delete(folder);
    this.forget(new Set([folder]));
  }

  /** Opens the folders above a path. */
  reveal(path: string): void {
    for (let folder = parentOf(path); folder; folder = parentOf(folder)) {
      if (!this.open.has(folder)) this.setOpen(folder, true);
    }
  }

  /** Has folders read again. Those below them are too, as an ignore file may have changed. */
  forget(folders: Set<string> | 'all'): void {
    for (const known of this.listings.keys()) {
      const isBelow = (folder: string) => folder === '' || `${known}/`.startsWith(`${folder}/`);
      if (folders === 'all' || [...folders].some(isBelow)) this.listings.delete(known);
    }
    this.flattened = undefined;
  }

  private collect(folder: string, depth: number, ignored: boolean, rows: TreeRow[]): TreeRow[] {
    for (const entry of this.listing(folder)) {
      if (entry.ignored && !this.showIgnored) continue;
      rows.push({ ...entry, depth, ignored: ignored || entry.ignored });
      if (entry.isFolder && this.open.has(entry.path))
        this.collect(entry.path, depth + 1, ignored || entry.ignored, rows);
    }
    return rows;
  }

  private listing(folder: string): FolderEntry[] {
    try {
      const entries = this.listings.get(folder) ?? listFolder(this.root, folder);
      this.listings.set(folder, entries);
      return entries;
    } catch {
      // It has gone, or may not be read.
      return [];
    }
  }
}
