import { Failure } from '../errors.ts';
import type { Database } from './database.ts';
import { type Tally, UsageStore } from './usage.ts';

export interface ConversationSummary {
  id: string;
  title: string;
  createdAt: number;
  updatedAt: number;
}

const SHELVES = { current: 'NOT archived', archived: 'archived', all: '1' };
export type Shelf = keyof typeof SHELVES;

const SELECT_SUMMARIES = `SELECT id, title, created_at AS createdAt, updated_at AS updatedAt
  FROM conversations WHERE project_id = ?`;

/** The conversations of one project, each a list of events in JSON. */
export class ConversationStore {
  readonly usage: UsageStore;

  constructor(
    private readonly database: Database,
    private readonly projectId: string,
  ) {
    this.usage = new UsageStore(database, projectId);
  }

  /** Newest first. */
  list(limit = -1, shelf: Shelf = 'current'): ConversationSummary[] {
    const query = `${SELECT_SUMMARIES} AND ${SHELVES[shelf]} ORDER BY updated_at DESC LIMIT ?`;
    return this.database.prepare<[string, number], ConversationSummary>(query).all(this.projectId, limit);
  }

  /** Finds a conversation by its id, or by a start of it that no other shares. */
  find(id: string): ConversationSummary {
    const query = this.database.prepare<[string, string], ConversationSummary>(
      `${SELECT_SUMMARIES} AND instr(id, ?) = 1 LIMIT 2`,
    );
    const [found, other] = id ? query.all(this.projectId, id) : [];
    if (!found) throw new Failure(`This project has no conversation "${id}". List them with: oaw conversations`);
    if (other) throw new Failure(`Several conversations start with "${id}". Give more of the id.`);
    return found;
  }

  /** The conversations whose title, messages or answers hold some words, in their order. */
  search(words: string, among: ConversationSummary[]): ConversationSummary[] {
    const query = `SELECT instr(lower(title), lower(@words)) OR EXISTS (
        SELECT 1 FROM events INDEXED BY events_said WHERE conversation_id = conversations.id
          AND substr(json, 1, 14) IN ('{"type":"user"', '{"type":"text"', '{"type":"resul')
          AND instr(lower(json ->> 'text'), lower(@words)))
      FROM conversations WHERE id = @id`;
    const holds = this.database.prepare(query).pluck();
    return among.filter(({ id }) => holds.get({ id, words }));
  }

  rename(id: string, title: string): void {
    this.database.prepare('UPDATE conversations SET title = ? WHERE id = ?').run(title, id);
  }

  /** A new message restores it too. */
  setArchived(id: string, archived: boolean): void {
    this.database.prepare('UPDATE conversations SET archived = ? WHERE id = ?').run(Number(archived), id);
  }

  events(id: string): string[] {
    const query = 'SELECT json FROM events WHERE conversation_id = ? ORDER BY position';
    return this.database.prepare<[string], string>(query).pluck().all(id);
  }

  /**
   * Adds events to a conversation that holds `position` of them, creating it at 0.
   * False, with nothing written, when another process has changed it meanwhile.
   */
  append(id: string, title: string, position: number, events: string[], tally: Tally): boolean {
    const { database } = this;
    const write = database.transaction(() => {
      const length = database.prepare('SELECT coalesce(max(position) + 1, 0) FROM events WHERE conversation_id = ?');
      if (length.pluck().get(id) !== position) return false;
      database
        .prepare(
          `INSERT INTO conversations (id, project_id, title, created_at, updated_at) VALUES (?, ?, ?, @now, @now)
           ON CONFLICT (id) DO UPDATE SET updated_at = @now, archived = 0`,
        )
        .run(id, this.projectId, title, { now: Date.now() });
      const insert = database.prepare('INSERT INTO events (conversation_id, position, json) VALUES (?, ?, ?)');
      for (const [offset, json] of events.entries()) insert.run(id, position + offset, json);
      this.usage.add(tally);
      return true;
    });
    return write.immediate();
  }

  delete(id: string): void {
    const remove = this.database.transaction(() => {
      this.database.prepare('DELETE FROM conversations WHERE id = ?').run(id);
      this.database.prepare('DELETE FROM plans WHERE project_id = ? AND conversation_id = ?').run(this.projectId, id);
      this.database.prepare('DELETE FROM prompt_history WHERE conversation_id = ?').run(id);
    });
    remove();
  }
}
