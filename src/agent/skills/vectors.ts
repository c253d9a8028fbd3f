// The embeddings of the skills' descriptions. They are a cache that all projects share, by the text's hash.
import { hash } from 'node:crypto';
import type { ProjectIndex } from '../../services/index/project-index.ts';
import { VectorStores } from '../../services/index/vectors/vector-store.ts';
import { within } from '../../services/waiting.ts';
import type { Skill } from './skill.ts';

const BATCH = 16;
const PATIENCE_MS = 300;
/** Among fewer, nothing can be said to stand out. */
const MIN_CROWD = 5;

export class SkillVectors {
  private readonly stores: VectorStores;
  private embedding: Promise<void> = Promise.resolve();

  constructor(
    folder: string,
    private readonly index: ProjectIndex,
  ) {
    this.stores = new VectorStores(folder);
  }

  /** Embeds the descriptions that have no vector, one run at a time. A failure leaves the choice to words. */
  catchUp(skills: Skill[]): Promise<void> {
    this.embedding = this.embedding.then(() => this.embed(skills)).catch(() => {});
    return this.embedding;
  }

  /** How far each skill stands out from the middle of the crowd. Undefined unless all vectors come in time. */
  async margins(request: string, skills: Skill[]): Promise<number[] | undefined> {
    if (skills.length < MIN_CROWD) return undefined;
    const embedder = await this.index.embedder();
    const [meaning] = await Promise.all([embedder.embedMessage(request), within(PATIENCE_MS, this.catchUp(skills))]);
    if (!meaning) return undefined;
    const known = this.stores.of(meaning.model).similarities(meaning.vector, skills.map(keyOf));
    const similarities = skills.flatMap((skill) => known.get(keyOf(skill)) ?? []);
    if (similarities.length < skills.length) return undefined;
    const usual = similarities.toSorted((a, b) => a - b)[similarities.length >> 1] ?? 0;
    return similarities.map((similarity) => Math.max(0, (similarity - usual) / (1 - usual || 1)));
  }

  private async embed(skills: Skill[]): Promise<void> {
    const embedder = await this.index.embedder();
    const model = await embedder.model();
    if (!model) return;
    const store = this.stores.of(model.identity);
    const stored = new Set(store.hashes());
    const missing = skills.filter((skill) => !stored.has(keyOf(skill)));
    for (let next = 0; next < missing.length; next += BATCH) {
      const batch = missing.slice(next, next + BATCH);
      const vectors = await embedder.embedTexts(batch.map(textOf));
      store.add(batch.map((skill, at) => [keyOf(skill), vectors[at] ?? []]));
    }
  }
}

function textOf({ name, description }: Skill): string {
  return `${name}: ${description}`;
}

function keyOf(skill: Skill): string {
  return hash('sha1', textOf(skill));
}
