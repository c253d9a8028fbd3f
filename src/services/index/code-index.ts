// One project's index, in the thread that holds its database.
import path from 'node:path';
import { isDamage, messageOf } from '../errors.ts';
import { FolderWatcher } from '../files/folder-watcher.ts';
import { distrustProgramsIn } from '../processes/find-program.ts';
import { exclusively } from '../store/lock.ts';
import { Sql } from '../store/sql.ts';
import { openCache, prepareTables, removeCache } from './database.ts';
import { type Answer, QUERIES, type QueryArguments, type QueryName } from './queries.ts';
import { Crew } from './sync/crew.ts';
import { Discovery } from './sync/discovery.ts';
import { type Progress, type SyncReport, sync } from './sync/sync.ts';
import { VectorStores } from './vectors/vector-store.ts';

export interface IndexPlace {
  /** The project. */
  root: string;
  /** Where its index is kept. */
  folder: string;
  /** oaw's configuration and data, which are never indexed. */
  ownFolders: string[];
}

export type News = { progress: Progress } | { synced: SyncReport } | { trouble: string };

export interface SyncRequest {
  /** The paths that have changed. Without them, every file is looked at. */
  paths?: string[];
  rebuild?: boolean;
}

/** Linux allows each user only so many watches, and other programs need some. */
const MAX_WATCHED_FOLDERS = 6000;

export class CodeIndex {
  private readonly file: string;
  private readonly vectors: VectorStores;
  private readonly closing = new AbortController();
  private readonly folders = new Set<string>();
  private opened?: Sql;
  private watcher?: FolderWatcher;
  private running: Promise<unknown> = Promise.resolve();
  /** The sync that waits for the running one. Further requests join it. */
  private waiting?: { request: SyncRequest; done: Promise<SyncReport> };

  constructor(
    private readonly place: IndexPlace,
    private readonly tell: (news: News) => void,
  ) {
    // Each thread keeps its own list.
    distrustProgramsIn(place.root);
    this.file = path.join(place.folder, 'index.db');
    this.vectors = new VectorStores(place.folder);
  }

  sync(request: SyncRequest = {}): Promise<SyncReport> {
    if (this.waiting) {
      const joined = this.waiting.request;
      joined.paths = joined.paths && request.paths && [...joined.paths, ...request.paths];
      joined.rebuild ||= request.rebuild;
      return this.waiting.done;
    }
    const own = { ...request };
    const done = this.running.then(() => {
      this.waiting = undefined;
      return this.mending(
        () => this.syncNow(own),
        () => this.syncNow({}),
      );
    });
    this.waiting = { request: own, done };
    this.running = done.catch((error) => this.tell({ trouble: messageOf(error) }));
    return done;
  }

  /** Syncs now, and from then on whenever a file changes. */
  watch(): Promise<SyncReport> {
    this.watcher ??= new FolderWatcher(
      this.place.root,
      (paths) => void this.sync({ paths: [...paths] }).catch(() => {}),
    );
    return this.sync();
  }

  /** Resolves when no sync is due. */
  async settled(): Promise<void> {
    await this.running;
  }

  query<Name extends QueryName>(name: Name, args: QueryArguments<Name>): Promise<Answer<Name>> {
    const ask = async () =>
      Reflect.apply(QUERIES[name], undefined, [
        { sql: this.sql, root: this.place.root, vectors: this.vectors },
        ...args,
      ]);
    return this.mending(ask, () => this.sync().then(ask));
  }

  /** Ends the running sync. The next one takes up its work. */
  close(): void {
    this.closing.abort();
  }

  private get sql(): Sql {
    if (!this.opened) {
      this.opened = new Sql(openCache(this.file));
      prepareTables(this.opened.database);
    }
    return this.opened;
  }

  /** Runs work; and if that finds the index damaged, throws the index away and runs `again`. */
  private async mending<Result>(work: () => Promise<Result>, again: () => Promise<Result>): Promise<Result> {
    try {
      return await work();
    } catch (error) {
      if (!isDamage(error) && !/^no such (column|table)/.test(messageOf(error))) throw error;
      this.opened?.database.close();
      this.opened = undefined;
      removeCache(this.file);
      this.vectors.removeAll();
      return again();
    }
  }

  private async syncNow({ paths, rebuild }: SyncRequest): Promise<SyncReport> {
    const { root, folder, ownFolders } = this.place;
    const { sql } = this;
    const { signal } = this.closing;
    const crew = new Crew(root, sql, signal);
    const work = async () => {
      prepareTables(sql.database, rebuild);
      if (rebuild) this.vectors.removeAll();
      const isEmpty = !sql.one('SELECT 1 FROM files LIMIT 1');
      // A helper takes as long to start as the walk does to finish.
      const walk = await new Discovery(root, ownFolders, isEmpty ? undefined : paths).run(
        () => isEmpty && crew.hire(1),
      );
      this.watchFolders(walk);
      return sync(sql, walk, crew, (progress) => this.tell({ progress }));
    };
    const report = await exclusively(path.join(folder, 'lock'), signal, work).finally(() => crew.dismiss());
    this.tell({ synced: report });
    return report;
  }

  private watchFolders(walk: Discovery): void {
    if (!this.watcher) return;
    for (const folder of this.folders) if (walk.covers(folder)) this.folders.delete(folder);
    for (const folder of walk.folders) this.folders.add(folder);
    const depth = (folder: string) => folder.split('/').length;
    const all = [...this.folders];
    const watched =
      all.length > MAX_WATCHED_FOLDERS ? all.sort((a, b) => depth(a) - depth(b)).slice(0, MAX_WATCHED_FOLDERS) : all;
    this.watcher.watch(watched, new Set(walk.folders));
  }
}
