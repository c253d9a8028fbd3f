// A project's index, as the agent, the screens and the commands use it.
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { type Ask, Thread } from '../threads.ts';
import type { CodeIndex, IndexPlace, News, SyncRequest } from './code-index.ts';
import type { Answer, QueryArguments, QueryName } from './queries.ts';
import type { Hit } from './search/search.ts';
import type { SyncReport } from './sync/sync.ts';
import type { Embedder } from './vectors/embedder.ts';

export class ProjectIndex {
  private readonly listeners = new Set<(news: News) => void>();
  private thread?: Thread<CodeIndex, News>;
  private local?: Promise<CodeIndex>;
  private embedding?: Promise<Embedder>;

  constructor(
    readonly place: IndexPlace,
    private readonly createEmbedder: () => Promise<Embedder>,
  ) {}

  /** False for a folder that is no project, such as a home folder. That is indexed only on request. */
  get isWanted(): boolean {
    const { root } = this.place;
    return this.isWatching || (root !== path.resolve(os.homedir()) && root !== path.dirname(root));
  }

  /** Whether it keeps itself up to date. */
  get isWatching(): boolean {
    return this.thread?.isAlive === true;
  }

  get hasVectors(): boolean {
    return fs.existsSync(path.join(this.place.folder, 'vectors'));
  }

  subscribe(listener: (news: News) => void): void {
    this.listeners.add(listener);
  }

  /** Moves all its work to a thread, which follows the files from then on. */
  watch(): Promise<SyncReport> {
    if (!this.isWatching) this.thread = new Thread('index-thread', this.place, this.tell);
    return this.call('watch');
  }

  sync(request?: SyncRequest): Promise<SyncReport> {
    return this.call('sync', request);
  }

  /** Takes note of writes. When nothing is watching, the next question finds them. */
  changed(paths?: string[]): void {
    // A failure reaches the listeners.
    if (this.isWatching) this.sync({ paths }).catch(() => {});
  }

  /** Brings it up to date in the cheapest way: a watched index has only to finish what it is doing. */
  async catchUp(): Promise<void> {
    await (this.isWatching ? this.call('settled') : this.sync());
  }

  /** Answers from the index as it stands. */
  ask<Name extends QueryName>(name: Name, ...args: QueryArguments<Name>): Promise<Answer<Name>> {
    return this.call('query', name, args as never) as Promise<Answer<Name>>;
  }

  /** Keywords, fused with meaning when there are vectors and the query's own comes in time. */
  async search(query: string, limit: number): Promise<Hit[]> {
    const meaning = this.hasVectors
      ? await this.embedder().then(
          (one) => one.embedMessage(query),
          () => undefined,
        )
      : undefined;
    return this.ask('search', query, limit, meaning);
  }

  embedder(): Promise<Embedder> {
    this.embedding ??= this.createEmbedder();
    return this.embedding;
  }

  close(): void {
    void this.thread?.stop();
    for (const part of [this.local, this.embedding]) part?.then((opened) => opened.close()).catch(() => {});
  }

  private readonly tell = (news: News): void => {
    for (const listener of this.listeners) listener(news);
  };

  private readonly call: Ask<CodeIndex> = async (name, ...args) => {
    if (this.thread) return this.thread.ask(name, ...args);
    this.local ??= import('./code-index.ts').then(({ CodeIndex }) => new CodeIndex(this.place, this.tell));
    const index = await this.local;
    return Reflect.apply(index[name], index, args);
  };
}
