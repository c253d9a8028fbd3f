import { Debounce } from '../../../services/debounce.ts';
import { Failure, messageOf } from '../../../services/errors.ts';
import type { News } from '../../../services/index/code-index.ts';
import type { ProjectIndex } from '../../../services/index/project-index.ts';
import type { Progress, SyncReport } from '../../../services/index/sync/sync.ts';
import type { Embedder } from '../../../services/index/vectors/embedder.ts';
import type { EmbeddingModel } from '../../../services/index/vectors/embedding-models.ts';
import type { Settings } from '../../../services/settings/settings.ts';
import { hintFor } from '../keymap.ts';

export interface Activity {
  label: string;
  fraction: number;
}

/** Start-up comes first. */
const START_DELAY_MS = 150;
/** A file that is being saved again and again is embedded once. */
const EMBED_QUIET_MS = 1000;
const LABELS: Record<Progress['stage'], string> = { reading: 'indexing', linking: 'linking', embedding: 'embedding' };

/** The index's work in the background, as the screen follows it: syncing, embedding, and pulling the model for that. */
export class Indexing {
  /** Undefined until the first sync has ended. */
  files?: number;
  trouble?: string;
  /** The model that makes the vectors. */
  vectors?: EmbeddingModel;
  private syncing?: Activity;
  private embedding?: Activity;
  private embedder?: Embedder;
  private isPaused = false;
  private embeddingRun: Promise<void> = Promise.resolve();
  private readonly listeners: (() => void)[] = [];
  private readonly embedSoon = new Debounce(() => this.embed(), EMBED_QUIET_MS);

  constructor(
    readonly index: ProjectIndex,
    private readonly settings: Settings,
    private readonly invalidate: () => void,
    private readonly tell: (level: 'info' | 'warning', text: string) => void,
  ) {
    index.subscribe((news) => this.onNews(news));
  }

  get activity(): Activity | undefined {
    return this.syncing ?? this.embedding;
  }

  /** Called after each sync that changed something, and when the vectors have. */
  onChange(listener: () => void): void {
    this.listeners.push(listener);
  }

  /** The index, once it has something to answer from. */
  ready(): ProjectIndex {
    if (this.files !== undefined) return this.index;
    const isUnderWay = this.index.isWanted && !this.trouble;
    throw new Failure(
      isUnderWay ? 'The project is still being indexed.' : `There is no index. See ${hintFor('showIndex')}.`,
    );
  }

  start(): void {
    if (this.index.isWanted) setTimeout(() => this.index.watch().catch(() => {}), START_DELAY_MS);
  }

  async sync(rebuild = false): Promise<SyncReport> {
    const first = this.index.isWatching ? undefined : await this.index.watch();
    return first && !rebuild ? first : this.index.sync({ rebuild });
  }

  /** The chat model has the machine while it works. */
  setPaused(paused: boolean): void {
    this.isPaused = paused;
    this.embedder?.setPaused(paused);
  }

  async pullModel(): Promise<void> {
    const embedder = await this.index.embedder();
    const { server, wanted } = embedder;
    if (!server)
      throw new Failure('Searching by meaning needs Ollama, and the setting embeddingModel other than none.');
    if (this.embedding) throw new Failure(`The index is ${this.embedding.label} already.`);
    try {
      this.embedding = { label: `pulling ${wanted}`, fraction: 0 };
      const parts = (await embedder.model(true)) ? [] : server.pull(wanted, new AbortController().signal);
      for await (const { completed, total } of parts) {
        this.embedding = { label: `pulling ${wanted}`, fraction: completed / (total || 1) };
        this.invalidate();
      }
    } finally {
      this.embedding = undefined;
    }
    this.tell('info', `Search will use ${(await embedder.model(true))?.name} too, as each chunk gets its vector.`);
    this.embed();
  }

  private onNews(news: News): void {
    this.syncing = 'progress' in news ? activityOf(news.progress) : undefined;
    if ('trouble' in news) this.trouble = news.trouble;
    if ('synced' in news) {
      const { changed, removed, files } = news.synced;
      const isNews = this.files === undefined || this.trouble !== undefined || changed + removed > 0;
      this.files = files;
      this.trouble = undefined;
      if (!isNews) return;
      for (const listener of this.listeners) listener();
      this.embedSoon.call();
    }
    this.invalidate();
  }

  /** One run at a time. */
  private embed(): void {
    const run = () =>
      this.embedChunks().catch((error) => this.tell('warning', `Embedding stopped. ${messageOf(error)}`));
    this.embeddingRun = this.embeddingRun.then(run);
  }

  private async embedChunks(): Promise<void> {
    // The chat says when the server cannot be reached.
    const embedder = await this.index.embedder().catch(() => undefined);
    const model = await embedder?.model().catch(() => null);
    if (!embedder?.server || model === null || !this.files) return;
    if (!model) return this.offerModel(embedder.wanted);
    this.embedder = embedder;
    this.vectors = model;
    embedder.setPaused(this.isPaused);
    try {
      await embedder.embedChunks((progress) => {
        this.embedding = activityOf(progress);
        this.invalidate();
      }, true);
    } finally {
      this.embedding = undefined;
      for (const listener of this.listeners) listener();
      this.invalidate();
    }
  }

  private offerModel(name: string): void {
    if (!this.settings.get('offerEmbedding')) return;
    this.settings.remember('offerEmbedding', false);
    this.tell('info', `Search works by keywords. /embed pulls ${name} in the background, to search by meaning too.`);
  }
}

function activityOf({ stage, done, total }: Progress): Activity {
  return { label: LABELS[stage], fraction: done / (total || 1) };
}
