// Gives chunks and messages their vectors, without getting in the chat model's way.
import { Failure } from '../../errors.ts';
import type { OllamaServer } from '../../models/ollama.ts';
import { within } from '../../waiting.ts';
import type { ProjectIndex } from '../project-index.ts';
import type { Progress } from '../sync/sync.ts';
import {
  asDocument,
  asQuery,
  DEFAULT_MODELS,
  type EmbeddingModel,
  embedFitting,
  findEmbeddingModel,
  fitsOnGpu,
} from './embedding-models.ts';

export interface Meaning {
  model: string;
  vector: number[];
}

const BATCH = 8;
/** After this, keywords answer alone. */
const MESSAGE_PATIENCE_MS = 300;

export class Embedder {
  private found?: Promise<EmbeddingModel | undefined>;
  private onGpu?: Promise<boolean>;
  private latest?: { text: string; meaning: Promise<Meaning | undefined> };
  private pause?: { over: Promise<void>; end(): void };
  private batch = new AbortController();
  private readonly closing = new AbortController();

  /** With no server, there is no embedding. */
  constructor(
    readonly server: OllamaServer | undefined,
    private readonly configured: string | undefined,
    private readonly index: Pick<ProjectIndex, 'ask'>,
    /** Called when the server turns out to hold only one model at a time. */
    private readonly onEviction: () => void,
  ) {}

  /** The model to pull, if there is none. */
  get wanted(): string {
    return this.configured ?? DEFAULT_MODELS[0];
  }

  /** Undefined when the server has none. Throws when it cannot be asked. */
  model(lookAgain = false): Promise<EmbeddingModel | undefined> {
    if (!this.server) return Promise.resolve(undefined);
    if (lookAgain || !this.found) {
      this.found = findEmbeddingModel(
        this.server,
        this.configured ? [this.configured] : DEFAULT_MODELS,
        this.closing.signal,
      );
      this.found.catch(() => (this.found = undefined));
    }
    return this.found;
  }

  /** A message is embedded once, for all who ask. Undefined when that fails or is slow. */
  embedMessage(text: string): Promise<Meaning | undefined> {
    if (this.latest?.text !== text) {
      // A slow request is left to finish, so that the model is loaded for the next.
      const embedding = this.meaningOf(text, this.closing.signal).catch(() => undefined);
      this.latest = { text, meaning: within(MESSAGE_PATIENCE_MS, embedding) };
    }
    return this.latest.meaning;
  }

  /** While it is paused, no chunk is embedded. The batch under way is dropped, and done again afterwards. */
  setPaused(paused: boolean): void {
    if (paused && !this.pause) {
      let end = () => {};
      this.pause = { over: new Promise((resolve) => (end = resolve)), end };
      this.batch.abort();
    } else if (!paused) {
      this.pause?.end();
      this.pause = undefined;
    }
  }

  /** Embeds each chunk that has no vector. What it has done is kept however it ends. */
  async embedChunks(onProgress: (progress: Progress) => void, isStaying = false): Promise<void> {
    const { signal } = this.closing;
    const model = await this.model();
    if (!model) return;
    const { missing, total } = await this.index.ask('missingVectors', model.identity);
    // With nothing to embed, the model is still loaded, so that the first message finds it ready.
    if (missing.length === 0 && !this.onGpu && !this.pause && isStaying) await this.meaningOf('.', signal);
    for (let next = 0; next < missing.length; ) {
      onProgress({ stage: 'embedding', done: total - missing.length + next, total });
      const chunks = await this.index.ask('chunkTexts', missing.slice(next, next + BATCH));
      while (this.pause) await this.pause.over;
      this.batch = new AbortController();
      const { signal: dropped } = this.batch;
      try {
        const vectors = await this.embed(
          model,
          chunks.map((chunk) => asDocument(model, chunk)),
          AbortSignal.any([signal, dropped]),
        );
        await this.index.ask(
          'addVectors',
          model.identity,
          chunks.map(({ hash }, at) => [hash, vectors[at] ?? []]),
        );
        next += BATCH;
      } catch (error) {
        if (signal.aborted || !dropped.aborted) throw error;
      }
    }
  }

  /** For texts other than code. Gives none when there is no model. */
  async embedTexts(texts: string[]): Promise<number[][]> {
    const model = await this.model();
    while (this.pause) await this.pause.over;
    const documents = model ? texts.map((text) => asDocument(model, { title: '', text })) : [];
    return model ? this.embed(model, documents, this.closing.signal) : [];
  }

  close(): void {
    this.closing.abort();
  }

  private async meaningOf(text: string, signal: AbortSignal): Promise<Meaning | undefined> {
    const model = await this.model();
    const [vector] = model ? await this.embed(model, [asQuery(model, text)], signal) : [];
    return model && vector && { model: model.identity, vector };
  }

  private async embed(model: EmbeddingModel, texts: string[], signal: AbortSignal): Promise<number[][]> {
    const { server } = this;
    if (!server || texts.length === 0) return [];
    const before = this.onGpu ? [] : await server.loaded(signal);
    this.onGpu ??= fitsOnGpu(server, model).catch(() => false);
    const vectors = await embedFitting(server, model, texts, await this.onGpu, signal);
    const after = before.length ? await server.loaded(signal) : [];
    if (before.every(({ name }) => after.some((still) => still.name === name))) return vectors;
    this.found = Promise.resolve(undefined);
    this.onEviction();
    throw new Failure(
      `Ollama unloaded another model to load ${model.name}, so search now uses keywords alone. The setting is embeddingModel.`,
    );
  }
}
