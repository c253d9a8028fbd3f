// One project's rows of memory, and the terms that lead to them. Nothing here can reach another project's.

import type { Database } from '../store/database.ts';
import { Sql } from '../store/sql.ts';
import type { Entity } from './language/statement.ts';

/** `scanned` is what the project's own files say. A `turn` and a `summary` come from a conversation. */
export type Kind = 'fact' | 'preference' | 'proposal' | 'scanned' | 'turn' | 'summary';
export type Layer = 'facts' | 'past';

export interface Row {
  id: number;
  kind: Kind;
  text: string;
  /** The id that a fact shares with its earlier and later values. */
  thread: number;
  /** When it began to hold, and when oaw was told. */
  since: number;
  learntAt: number;
  source: string;
  conversation: string | null;
  slot: string | null;
  terms: string[];
  entities: Entity[];
}

export type NewRow = Pick<Row, 'kind' | 'text' | 'source'> & Partial<Omit<Row, 'id'>>;

/** What held at `at`, by what had been learnt at `known`. */
export interface Moment {
  at: number;
  known: number;
}

const LAYERS: Partial<Record<Kind, Layer>> = { fact: 'facts', scanned: 'facts', turn: 'past', summary: 'past' };
const SELECT = `SELECT id, kind, text, thread, since, learnt_at AS learntAt, source, conversation_id AS conversation,
  slot, terms, entities FROM memories WHERE project_id = ?`;
/** Counting further would not change a term's weight much. */
const MAX_COUNT = 20_000;

export function now(): Moment {
  return { at: Date.now(), known: Number.MAX_SAFE_INTEGER };
}

export const entityTerm = (key: string) => `@${key}`;

export class Shelf {
  readonly sql: Sql;

  constructor(
    database: Database,
    readonly projectId: string,
  ) {
    this.sql = new Sql(database);
  }

  insert(given: NewRow): Row {
    const { sql, projectId } = this;
    const learntAt = given.learntAt ?? Date.now();
    const row = { conversation: null, slot: null, terms: [], entities: [], ...given, since: given.since ?? learntAt };
    const id = sql.run(
      `INSERT INTO memories (project_id, kind, text, thread, since, learnt_at, source, conversation_id, slot, terms, entities)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[projectId, row.kind, row.text, row.thread ?? 0, row.since, learntAt, row.source, row.conversation, row.slot],
      ...[row.terms.join(' '), JSON.stringify(row.entities.map(({ key, name }) => [key, name]))],
    );
    if (!row.thread) sql.run('UPDATE memories SET thread = id WHERE id = ?', id);
    const layer = LAYERS[row.kind];
    for (const term of layer ? [...row.terms, ...row.entities.map(({ key }) => entityTerm(key))] : [])
      sql.run('INSERT OR IGNORE INTO memory_terms VALUES (?, ?, ?)', this.nameOf(layer as Layer), term, id);
    return { ...row, id, learntAt, thread: row.thread ?? id };
  }

  delete({ id }: Row): void {
    this.sql.run('DELETE FROM memories WHERE project_id = ? AND id = ?', this.projectId, id);
  }

  select(condition: string, ...values: unknown[]): Row[] {
    type Stored = Omit<Row, 'terms' | 'entities'> & Record<'terms' | 'entities', string>;
    return this.sql.all<Stored>(`${SELECT} AND ${condition}`, this.projectId, ...values).map((row) => ({
      ...row,
      terms: row.terms.split(' '),
      entities: JSON.parse(row.entities).map(([key, name]: string[]) => ({ key, name })),
    }));
  }

  get(id: number): Row | undefined {
    return this.select('id = ?', id)[0];
  }

  /** A fact's values, the earliest first. */
  thread({ thread }: Pick<Row, 'thread'>): Row[] {
    return this.select('thread = ? ORDER BY since, id', thread);
  }

  /** The value that holds. Nothing records an end: a value lasts until the next begins. */
  valueAt({ thread }: Pick<Row, 'thread'>, { at, known } = now()): Row | undefined {
    return this.select(
      'thread = ? AND since <= ? AND learnt_at <= ? ORDER BY since DESC, id DESC LIMIT 1',
      thread,
      at,
      known,
    )[0];
  }

  /** The values that hold, the newest first. */
  current(kind: Kind, limit = -1, { at, known } = now()): Row[] {
    return this.select(
      `kind = ? AND since <= @at AND learnt_at <= @known AND NOT EXISTS (
         SELECT 1 FROM memories AS later WHERE later.project_id = memories.project_id AND later.thread = memories.thread
           AND (later.since, later.id) > (memories.since, memories.id) AND later.since <= @at AND later.learnt_at <= @known)
       ORDER BY id DESC LIMIT @limit`,
      kind,
      { at, known, limit },
    );
  }

  /** The newest first. */
  holding(layer: Layer, term: string, limit: number): number[] {
    const query = 'SELECT memory FROM memory_terms WHERE shelf = ? AND term = ? ORDER BY memory DESC LIMIT ?';
    return this.sql.column(query, this.nameOf(layer), term, limit);
  }

  frequency(layer: Layer, term: string, limit = MAX_COUNT): number {
    const query = 'SELECT count(*) FROM (SELECT 1 FROM memory_terms WHERE shelf = ? AND term = ? LIMIT ?)';
    return this.sql.count(query, this.nameOf(layer), term, limit);
  }

  size(layer: Layer): number {
    const query = 'SELECT count(*) FROM (SELECT 1 FROM memories WHERE project_id = ? AND kind = ? LIMIT ?)';
    return this.sql.count(query, this.projectId, layer === 'facts' ? 'fact' : 'turn', MAX_COUNT);
  }

  private nameOf(layer: Layer): string {
    return layer === 'facts' ? this.projectId : `${this.projectId}/${layer}`;
  }
}
