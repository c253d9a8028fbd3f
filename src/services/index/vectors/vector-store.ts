// Chunks' vectors, by the chunks' hashes. Each model has a database of its own, so two models' vectors never meet.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { Sql } from '../../store/sql.ts';
import { openCache } from '../database.ts';

/** So many are found by their signs alone, which is quick, and are then ordered by their exact values. */
const ROUGH_MATCHES = 200;

export class VectorStores {
  private readonly open = new Map<string, VectorStore>();
  private readonly folder: string;

  constructor(indexFolder: string) {
    this.folder = path.join(indexFolder, 'vectors');
  }

  /** `model` names the very weights, as a digest does. */
  of(model: string): VectorStore {
    const store =
      this.open.get(model) ?? new VectorStore(path.join(this.folder, `${hash('sha1', model).slice(0, 16)}.db`));
    this.open.set(model, store);
    return store;
  }

  removeAll(): void {
    for (const store of this.open.values()) store.close();
    this.open.clear();
    fs.rmSync(this.folder, { recursive: true, force: true });
  }
}

export class VectorStore {
  private readonly sql: Sql;

  constructor(file: string) {
    const database = openCache(file);
    createRequire(import.meta.url)('sqlite-vec').load(database);
    database.exec(
      'CREATE TABLE IF NOT EXISTS vectors (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, vector BLOB NOT NULL)',
    );
    this.sql = new Sql(database);
  }

  get size(): number {
    return this.sql.count('SELECT count(*) FROM vectors');
  }

  hashes(): string[] {
    return this.sql.column('SELECT hash FROM vectors');
  }

  add(entries: [hash: string, vector: number[]][]): void {
    const { sql } = this;
    sql.write(() => {
      for (const [chunk, values] of entries) {
        const vector = bytesOf(values);
        sql.run(`CREATE VIRTUAL TABLE IF NOT EXISTS signs USING vec0 (bits bit[${vector.length / 4}])`);
        const [id] = sql.column<number>(
          'INSERT OR IGNORE INTO vectors (hash, vector) VALUES (?, ?) RETURNING id',
          chunk,
          vector,
        );
        if (id) sql.run('INSERT INTO signs (rowid, bits) VALUES (?, vec_quantize_binary(?))', BigInt(id), vector);
      }
    });
  }

  remove(hashes: string[]): void {
    const { sql } = this;
    sql.write(() => {
      for (const id of hashes.flatMap((chunk) =>
        sql.column<number>('DELETE FROM vectors WHERE hash = ? RETURNING id', chunk),
      )) {
        sql.run('DELETE FROM signs WHERE rowid = ?', BigInt(id));
      }
    });
  }

  /** Hashes with their cosine similarity, the most similar first. */
  nearest(values: number[], limit: number): [hash: string, similarity: number][] {
    if (!this.sql.one('SELECT 1 FROM vectors LIMIT 1')) return [];
    return this.sql.tuples(
      `WITH rough AS MATERIALIZED (SELECT rowid AS id FROM signs WHERE bits MATCH vec_quantize_binary(@vector) AND k = ${ROUGH_MATCHES})
       SELECT hash, 1 - vec_distance_cosine(vector, @vector) AS similarity FROM rough JOIN vectors USING (id)
       ORDER BY similarity DESC LIMIT @limit`,
      { vector: bytesOf(values), limit },
    );
  }

  /** The cosine similarity of each of a few, where it has their vectors. */
  similarities(values: number[], hashes: string[]): Map<string, number> {
    const query = `SELECT hash, 1 - vec_distance_cosine(vector, ?) FROM vectors
      WHERE hash IN (SELECT value FROM json_each(?))`;
    return new Map(this.sql.tuples<[string, number]>(query, bytesOf(values), JSON.stringify(hashes)));
  }

  close(): void {
    this.sql.database.close();
  }
}

/** Padded, as signs are packed eight to a byte. */
function bytesOf(values: number[]): Buffer {
  const floats = new Float32Array(Math.ceil(values.length / 8) * 8);
  floats.set(values);
  return Buffer.from(floats.buffer);
}
