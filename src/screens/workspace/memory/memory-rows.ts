// The rows of the Memory view, read again only when the database has changed.
import { searchPast } from '../../../agent/memory/episodes.ts';
import type { Memory } from '../../../services/memory/memory.ts';
import type { Row } from '../../../services/memory/shelf.ts';
import { rank } from '../../../services/text/rank.ts';

export const VIEWS = ['Facts', 'Preferences', 'Past', 'Graph', 'Review'] as const;
export type View = (typeof VIEWS)[number];

/** Older facts are found by searching. */
const MAX_LISTED = 2000;

export class MemoryRows {
  private readonly kept = new Map<View, { key: string; rows: Row[] }>();

  constructor(private readonly memory: Memory) {}

  /** Differs after any write, by this process or another. */
  get version(): string {
    return (
      this.memory.shelf.sql.column<string>(
        "SELECT total_changes() || ' ' || data_version FROM pragma_data_version",
      )[0] ?? ''
    );
  }

  of(view: View, filter: string): Row[] {
    const kept = this.kept.get(view);
    if (kept?.key === `${this.version} ${filter}`) return kept.rows;
    const rows = this.read(view, filter);
    this.kept.set(view, { key: `${this.version} ${filter}`, rows });
    return rows;
  }

  private read(view: View, filter: string): Row[] {
    const { shelf } = this.memory;
    if (view === 'Past') return searchPast(shelf, filter);
    const kind = view === 'Facts' ? 'fact' : view === 'Review' ? 'proposal' : 'preference';
    const latest = shelf.current(kind, MAX_LISTED);
    if (!filter) return latest;
    const recalled =
      kind === 'fact' ? this.memory.lookUp(filter).filter((one) => one.row.kind === kind && !one.isOutdated) : [];
    // A word that is half typed is no term yet.
    return recalled.length ? recalled.map(({ row }) => row) : rank(filter, latest, ({ text }) => text);
  }
}
