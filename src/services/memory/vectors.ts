// The facts' vectors. They are a cache, by id: a fact's text never changes.
import fs from 'node:fs';
import type { Embedder } from '../index/vectors/embedder.ts';
import { VectorStores } from '../index/vectors/vector-store.ts';
import type { Near } from './recall.ts';
import type { Shelf } from './shelf.ts';

const BATCH = 16;
const NEAREST = 30;
/** Among fewer, nothing can be said to stand out. */
const MIN_CROWD = 8;
const AMONG_FEW = 0.1;
const MIN_MARGIN = 0.08;

export class FactVectors {
  private readonly stores: VectorStores;

  constructor(
    private readonly shelf: Shelf,
    private readonly folder: string,
    private readonly embedder: () => Promise<Embedder>,
  ) {
    this.stores = new VectorStores(folder);
  }

  get exist(): boolean {
    return fs.existsSync(this.folder);
  }

  /** Embeds facts that have no vector, the newest first, if there is a model for it. */
  async catchUp(limit = Number.POSITIVE_INFINITY): Promise<void> {
    if (this.shelf.size('facts') === 0 && !this.exist) return;
    const embedder = await this.embedder();
    const model = await embedder.model();
    if (!model) return;
    const store = this.stores.of(model.identity);
    const query = "SELECT CAST(id AS TEXT) FROM memories WHERE project_id = ? AND kind = 'fact' ORDER BY id DESC";
    const ids = new Set(this.shelf.sql.column<string>(query, this.shelf.projectId));
    const stored = new Set(store.hashes());
    store.remove([...stored].filter((id) => !ids.has(id)));
    const missing = [...ids].filter((id) => !stored.has(id)).slice(0, limit);
    for (let next = 0; next < missing.length; next += BATCH) {
      const rows = missing.slice(next, next + BATCH).flatMap((id) => this.shelf.get(Number(id)) ?? []);
      const vectors = await embedder.embedTexts(rows.map(({ text }) => text));
      // The project may have been forgotten meanwhile.
      const entries = rows.flatMap(({ id }, at): [string, number[]][] => {
        const vector = vectors[at];
        return vector && this.shelf.get(id) ? [[String(id), vector]] : [];
      });
      if (entries.length === 0) return;
      this.stores.of(model.identity).add(entries);
    }
  }

  /** Models differ in what similarity unrelated texts have, so each is measured from the middle of the crowd. */
  async near(text: string): Promise<Near[]> {
    const meaning = this.exist ? await (await this.embedder()).embedMessage(text) : undefined;
    const nearest = meaning ? this.stores.of(meaning.model).nearest(meaning.vector, NEAREST) : [];
    if (nearest.length < MIN_CROWD) return nearest.slice(0, 1).map(([id]) => [Number(id), AMONG_FEW]);
    const usual = nearest[nearest.length >> 1]?.[1] ?? 0;
    const margins = nearest.map(([id, similarity]): Near => [Number(id), (similarity - usual) / (1 - usual || 1)]);
    return margins.filter(([, margin]) => margin >= MIN_MARGIN);
  }

  removeAll(): void {
    this.stores.removeAll();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}
