// A project's checkpoints: their files in a private Git repository, and their order and state in a database beside it.

import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../errors.ts';
import { randomId } from '../ids.ts';
import { type Database, openSqlite } from '../store/database.ts';
import { parseStored } from '../store/stored-json.ts';
import { type Checkpoint, statesOf, type Version } from './change.ts';
import { Objects } from './objects.ts';
import type { Content } from './work-files.ts';

export type NewCheckpoint = Pick<Checkpoint, 'kind' | 'title' | 'changes' | 'turn'> & Partial<Checkpoint>;

export interface Limits {
  days: number;
  megabytes: number;
}

const FORMAT = 1;
const TABLES = `
  CREATE TABLE IF NOT EXISTS checkpoints (
    position INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, turn TEXT NOT NULL, created_at INTEGER NOT NULL,
    undone INTEGER NOT NULL DEFAULT 0, objects TEXT NOT NULL, bytes INTEGER NOT NULL, json TEXT NOT NULL);
  CREATE INDEX IF NOT EXISTS checkpoints_by_turn ON checkpoints (turn);
  -- Commands under way, each with what is needed to finish its checkpoint after a kill.
  CREATE TABLE IF NOT EXISTS commands (id TEXT PRIMARY KEY, objects TEXT NOT NULL, json TEXT NOT NULL);
  PRAGMA user_version = ${FORMAT}`;
const SELECT = 'SELECT undone, json FROM checkpoints';
const DAY_MS = 86_400_000;
const PRUNE_EVERY_MS = 3_600_000;

export class Store {
  readonly objects: Objects;
  readonly database: Database;

  constructor(readonly folder: string) {
    this.objects = new Objects(folder);
    this.database = openSqlite(path.join(folder, 'checkpoints.db'));
    this.database.exec('PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = NORMAL');
    const format = this.database.pragma('user_version', { simple: true }) as number;
    if (format > FORMAT) throw new Failure(`The checkpoints in ${folder} were written by a newer oaw. Upgrade oaw.`);
    if (format < FORMAT) this.writing(() => this.database.exec(TABLES));
  }

  /** The position of the latest checkpoint. */
  get position(): number {
    return this.database.prepare('SELECT coalesce(max(position), 0) FROM checkpoints').pluck().get() as number;
  }

  /** Objects are put inside this, so that no other process prunes one before its checkpoint is there. */
  writing<Result>(work: () => Result): Result {
    return this.database.transaction(work).immediate();
  }

  put(content: Content | undefined, flush = false): Version | undefined {
    return content && { id: this.objects.put('blob', content.bytes, flush), mode: content.mode };
  }

  get(version: Version | undefined): Content | undefined {
    return version && { bytes: this.objects.get(version.id), mode: version.mode };
  }

  add(given: NewCheckpoint): Checkpoint {
    const checkpoint = {
      id: randomId(8),
      createdAt: Date.now(),
      uncovered: [],
      reverts: [],
      isUndone: false,
      ...given,
    };
    const { id, turn, createdAt, changes, title } = checkpoint;
    // An undo's title quotes the user, whose words must be removable.
    const message = /^(un|re)do$/.test(checkpoint.kind) ? checkpoint.kind : title;
    const blobs = changes.flatMap(({ before, after }) => [before?.id, after?.id].flatMap((one) => one ?? []));
    const objects = [
      ...new Set([...blobs, ...(changes.length ? this.objects.putBranch(id, message, statesOf(changes)) : [])]),
    ];
    const bytes = objects.reduce((sum, object) => sum + this.objects.sizeOf(object), 0);
    this.database
      .prepare('INSERT INTO checkpoints (id, turn, created_at, objects, bytes, json) VALUES (?, ?, ?, ?, ?, ?)')
      .run(id, turn, createdAt, objects.join(' '), bytes, JSON.stringify(checkpoint));
    return checkpoint;
  }

  remove(id: string): void {
    this.database.prepare('DELETE FROM checkpoints WHERE id = ?').run(id);
  }

  /** The oldest first. */
  since(position: number): Checkpoint[] {
    return this.select('position > ?', position);
  }

  inTurns(turns: string[]): Checkpoint[] {
    return this.select('turn IN (SELECT value FROM json_each(?))', JSON.stringify(turns));
  }

  /** Taking back an undo brings back what it had undone, and so on down. */
  setUndone(ids: string[], isUndone: boolean): void {
    for (const { id, reverts } of this.select('id IN (SELECT value FROM json_each(?))', JSON.stringify(ids))) {
      this.database.prepare('UPDATE checkpoints SET undone = ? WHERE id = ?').run(Number(isUndone), id);
      this.setUndone(reverts, !isUndone);
    }
  }

  /** Drops whole turns, the oldest first. The latest always stays. */
  prune({ days, megabytes }: Limits): void {
    const mark = path.join(this.folder, 'pruned');
    const { database, objects } = this;
    const total = database.prepare('SELECT total(bytes) FROM checkpoints').pluck().get() as number;
    const isDue = Date.now() - (fs.statSync(mark, { throwIfNoEntry: false })?.mtimeMs ?? 0) > PRUNE_EVERY_MS;
    if (!isDue && total <= megabytes * 1e6) return;
    this.writing(() => {
      const turns = database
        .prepare<[], { turn: string; bytes: number; at: number }>(
          'SELECT turn, total(bytes) AS bytes, max(created_at) AS at FROM checkpoints GROUP BY turn ORDER BY max(position) DESC',
        )
        .all();
      const latest = turns.findIndex(({ bytes }) => bytes > 0);
      let kept = 0;
      for (const [index, { turn, bytes, at }] of turns.entries()) {
        kept += bytes;
        const isPast = kept > megabytes * 1e6 || Date.now() - at > days * DAY_MS;
        if (isPast && index > latest) database.prepare('DELETE FROM checkpoints WHERE turn = ?').run(turn);
      }
    });
    // Only once the rows have gone for good may their objects go.
    this.writing(() => {
      const column = (query: string) => database.prepare<[], string>(query).pluck().all();
      const lists = column('SELECT objects FROM checkpoints UNION ALL SELECT objects FROM commands');
      objects.keepOnly(
        new Set(column('SELECT id FROM checkpoints')),
        new Set(lists.flatMap((list) => list.split(' '))),
      );
      fs.writeFileSync(mark, '');
    });
  }

  private select(condition: string, value: string | number): Checkpoint[] {
    const query = this.database.prepare<[unknown], { undone: number; json: string }>(
      `${SELECT} WHERE ${condition} ORDER BY position`,
    );
    return query.all(value).map(({ undone, json }) => ({ ...parseStored<Checkpoint>(json), isUndone: undone === 1 }));
  }
}
