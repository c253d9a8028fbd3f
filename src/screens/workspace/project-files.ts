import type { Checkpoints } from '../../services/checkpoints/checkpoints.ts';
import { Debounce } from '../../services/debounce.ts';
import { FolderWatcher } from '../../services/files/folder-watcher.ts';
import { parentOf } from '../../services/files/paths.ts';
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { listFiles } from '../../services/files/search.ts';
import { GitReader, type GitStatus } from '../../services/git/git-reader.ts';
import type { ProjectIndex } from '../../services/index/project-index.ts';

type Listener = (folders: Set<string> | 'all') => void;

const GIT_QUIET_MS = 150;
const GIT_LONGEST_MS = 2000;
/** Folders out of sight are not watched, so the list of all files is trusted only for so long. */
const LIST_FRESH_MS = 5000;

/** What the panes know of the project's files, and the news when they change. */
export class ProjectFiles {
  readonly git: GitReader;
  status?: GitStatus;
  /** Each file that the agent has changed, with its lines from before the turn that last did. */
  readonly agentChanges = new Map<string, string[] | undefined>();
  private readonly listeners: Listener[] = [];
  private readonly watched = new Map<string, string[]>();
  private readonly watcher: FolderWatcher;
  private readonly gitRefresh = new Debounce(() => this.readStatus(), GIT_QUIET_MS, GIT_LONGEST_MS);
  private reading?: Promise<void>;
  private list?: { at: number; names: Promise<string[]> };

  constructor(
    readonly folder: ProjectFolder,
    readonly index: ProjectIndex,
    readonly checkpoints: Checkpoints,
    private readonly invalidate: () => void,
  ) {
    this.git = new GitReader(folder.root);
    this.watcher = new FolderWatcher(folder.root, (paths) => this.changed(new Set([...paths].map(parentOf))));
    this.gitRefresh.call();
  }

  onChange(listener: Listener): void {
    this.listeners.push(listener);
  }

  /** Sets the folders that one pane needs watched. */
  watch(owner: string, folders: string[]): void {
    this.watched.set(owner, folders);
    this.watcher.watch(['', '.git', ...[...this.watched.values()].flat()]);
  }

  close(): void {
    this.watcher.close();
  }

  changed(folders: Set<string> | 'all'): void {
    this.list = undefined;
    for (const listener of this.listeners) listener(folders);
    this.gitRefresh.call();
    this.invalidate();
  }

  /** Looks at everything again, for changes that no watch has seen. */
  refresh(): void {
    this.changed('all');
    this.index.changed();
  }

  /** Every file that is not ignored. */
  names(): Promise<string[]> {
    if (!this.list || performance.now() - this.list.at > LIST_FRESH_MS) {
      const listing = listFiles(this.folder, this.folder.resolve('.'));
      this.list = { at: 0, names: listing.then(({ items }) => items).catch(() => []) };
    }
    this.list.at = performance.now();
    return this.list.names;
  }

  /** One at a time, as it is slow in a large repository. */
  private async readStatus(): Promise<void> {
    if (this.reading) return this.reading.then(() => this.gitRefresh.call());
    this.reading = this.git.status().then((status) => {
      this.status = status;
      this.reading = undefined;
      this.invalidate();
    });
    return this.reading;
  }
}
