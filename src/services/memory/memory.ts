// Joins the parts of one project's memory.
import type { Graph } from '../../graph-ascii/graph.ts';
import type { ProjectIndex } from '../index/project-index.ts';
import { projectFolders } from '../settings/folders.ts';
import { stripControls } from '../text/safe-text.ts';
import { oneLine } from '../text/wording.ts';
import { within } from '../waiting.ts';
import { Audit } from './audit.ts';
import { type EntityNode, entityGraph } from './entity-graph.ts';
import { Facts } from './facts.ts';
import { Hindsight } from './hindsight/hindsight.ts';
import { Outbox } from './hindsight/outbox.ts';
import { hindsightPlace, ownBank } from './hindsight/place.ts';
import { termsIn, wordsIn } from './language/terms.ts';
import type { MemoryHome } from './project-memory.ts';
import { type Near, Recall, type Recalled } from './recall.ts';
import type { Moment, Shelf } from './shelf.ts';
import { FactVectors } from './vectors.ts';

export interface Findings {
  own: Recalled[];
  /** From Hindsight, and not this project's own. */
  shared: { text: string; isRelevant: boolean }[];
}

const EMBEDDING = { patienceMs: 2000, facts: 64 };
/** Hindsight gives an order and no measure. Its best count as this near in meaning. */
const REMOTE_MARGINS = [0.25, 0.15, 0.1];
const MAX_REMOTE_TEXT = 500;

export class Memory {
  readonly facts: Facts;
  readonly vectors: FactVectors;
  readonly outbox: Outbox;
  readonly hindsight?: Hindsight;
  scanProblems: string[] = [];
  private readonly audit: Audit;

  constructor(
    private readonly home: MemoryHome,
    readonly shelf: Shelf,
    private readonly index: ProjectIndex,
  ) {
    const { folders, id, settings } = home;
    const place = hindsightPlace(home, settings);
    const own = projectFolders(folders, id);
    this.audit = new Audit(folders.data, id);
    this.outbox = new Outbox(shelf);
    this.hindsight = place && new Hindsight(place, this.outbox, own.data);
    this.vectors = new FactVectors(shelf, own.memory, () => index.embedder());
    this.facts = new Facts(shelf, this.audit, (thread) => {
      this.outbox.note(thread, place?.bank);
      void this.hindsight?.deliver();
    });
    if (this.outbox.waiting) void this.hindsight?.deliver();
  }

  /** By keywords, the graph and time alone, which needs no waiting. */
  lookUp(query: string, moment?: Moment): Recalled[] {
    return new Recall(this.shelf, 'facts', query, { moment, resolve: this.facts.resolve }).run();
  }

  /** With vectors and Hindsight too, if they answer in time. A server knows nothing of past moments. */
  async recall(query: string, moment?: Moment): Promise<Findings> {
    if (termsIn(wordsIn(query.slice(0, 2000))).length === 0) return { own: this.lookUp(query, moment), shared: [] };
    const [near, remote = []] = await Promise.all([
      this.vectors.near(query).catch((): Near[] => []),
      moment || !this.home.settings.get('memory.enabled') ? [] : this.hindsight?.recall(query),
    ]);
    const threads = remote.map(({ document }) => this.outbox.threadOf(document));
    for (const [place, margin] of REMOTE_MARGINS.entries()) {
      const fact = threads[place] && this.shelf.valueAt({ thread: threads[place] });
      if (fact) near.push([fact.id, margin]);
    }
    const recall = new Recall(this.shelf, 'facts', query, { moment, near, resolve: this.facts.resolve });
    const own = recall.run();
    // What the server has of this project's own facts may be outdated or withdrawn.
    const texts = remote.flatMap(({ text }, place) =>
      threads[place] ? [] : oneLine(stripControls(text), MAX_REMOTE_TEXT),
    );
    const others = [...new Set(texts)].filter((text) => !own.some(({ row }) => row.text === text));
    return { own, shared: others.map((text) => ({ text, isRelevant: recall.judge(text) })) };
  }

  /** For a question that was asked, which is worth embedding new facts for. */
  async search(query: string, moment?: Moment): Promise<Findings> {
    await within(EMBEDDING.patienceMs, this.vectors.catchUp(EMBEDDING.facts)).catch(() => undefined);
    return this.recall(query, moment);
  }

  graph(focus?: string): Graph<EntityNode> {
    return entityGraph(this.shelf, this.facts.resolve, focus);
  }

  async scan(): Promise<void> {
    if (!this.index.isWanted) return;
    await this.index.catchUp();
    this.scanProblems = await (await import('./scan.ts')).scanProject(this.shelf, this.index);
  }

  /** Its conversations too. Unsaved files, settings and rules are no memory, and stay. */
  forget(): void {
    const { sql } = this.shelf;
    const bank = ownBank(this.home);
    sql.write(() => {
      for (const table of ['memories', 'conversations', 'plans', 'prompt_history', 'skill_events', 'activity'])
        sql.run(`DELETE FROM ${table} WHERE project_id = ?`, this.home.id);
      this.outbox.forgetAll(bank, this.hindsight?.place.bank === bank);
      this.audit.removeAll();
    });
    this.vectors.removeAll();
    // Deleting zeroes a row, but not the copies that moving it between pages has left.
    sql.database.exec('VACUUM');
    void this.hindsight?.deliver();
  }
}
