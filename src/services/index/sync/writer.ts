// Writes files and their edges into the index. Each call leaves it whole, with any work that remains on record.
import { crc32 } from 'node:zlib';
import type { Sql } from '../../store/sql.ts';
import { fileOf, idRange, nodeId } from '../database.ts';
import { fileKey, type Publication } from '../resolve/keys.ts';
import type { Analysis, Content } from './analyse.ts';
import type { Resolution } from './resolution.ts';

export class Writer {
  /** Until a file has been resolved, no change can outdate one. */
  private readonly hasReaders: boolean;

  constructor(private readonly sql: Sql) {
    this.hasReaders = sql.one('SELECT 1 FROM reads LIMIT 1') !== undefined;
  }

  putFiles(analyses: Analysis[]): void {
    const { sql } = this;
    sql.write(() => {
      const contents = analyses.flatMap((analysis): [number, Content][] => {
        const { path, stamp, hash, known, content } = analysis;
        if (hash && hash === known) {
          sql.run('UPDATE files SET stamp = ? WHERE path = ?', stamp, path);
          return [];
        }
        const id = this.putFile(analysis);
        return content ? [[id, content]] : [];
      });
      // Last, as most other statements make the text index write out what it has gathered.
      for (const [id, content] of contents) this.putTerms(id, content);
    });
  }

  removeFiles(paths: string[]): void {
    this.sql.write(() => {
      for (const path of paths) {
        this.putFile({ path });
        this.sql.run('DELETE FROM files WHERE path = ?', path);
      }
    });
  }

  /** Marks each file whose resolution read something that has since changed. */
  markReaders(): void {
    const { sql } = this;
    const changed = new Set(sql.column<number>('SELECT key FROM changes'));
    if (changed.size === 0) return;
    sql.write(() => {
      for (const [file, keys] of sql.tuples<[number, Buffer]>('SELECT file, keys FROM reads')) {
        let at = 0;
        while (at < keys.length && !changed.has(keys.readUInt32LE(at))) at += 4;
        if (at < keys.length) sql.run('UPDATE files SET stale = 1 WHERE id = ?', file);
      }
      sql.run('DELETE FROM changes');
    });
  }

  putEdges(resolutions: Resolution[]): void {
    const { sql } = this;
    sql.write(() => {
      sql.run('DELETE FROM derived');
      for (const { file, edges, unresolved, reads } of resolutions) {
        this.clearEdges(file);
        const links = new Map<number, { imports: number; calls: number; extends: number }>();
        for (const [source, kind, line, target, certain] of edges) {
          sql.run('INSERT OR IGNORE INTO edges VALUES (?, ?, ?, ?, ?)', source, kind, line, target, certain);
          if (!certain || fileOf(target) === file) continue;
          const link = links.get(fileOf(target)) ?? { imports: 0, calls: 0, extends: 0 };
          link[kind]++;
          links.set(fileOf(target), link);
        }
        for (const [target, link] of links) {
          sql.run('INSERT INTO links VALUES (?, ?, ?, ?, ?)', file, target, link.imports, link.calls, link.extends);
        }
        for (const call of unresolved) sql.run('INSERT OR IGNORE INTO unresolved VALUES (?, ?, ?)', ...call);
        sql.run('INSERT INTO reads VALUES (?, ?)', file, reads);
        sql.run('UPDATE files SET stale = 0 WHERE id = ?', file);
      }
    });
  }

  private putFile({ path, stamp, hash, skipped, content }: Analysis): number {
    const { sql } = this;
    const before = sql.one<{ id: number; skipped: string | null }>(
      'SELECT id, skipped FROM files WHERE path = ?',
      path,
    );
    const id = sql.run(
      `INSERT OR REPLACE INTO files (id, path, stamp, hash, skipped, language, lines, summary, entry, stale)
       VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
      ...[before?.id, path, stamp, hash, skipped],
      ...[content?.language, content?.lines, content?.summary, content?.entry, Number(content?.isSource ?? 0)],
    );
    const hadContent = before && !before.skipped;
    if (!content && !hadContent) return id;
    const had = hadContent ? this.clearContent(id) : [];
    if (content) this.putContent(id, content);
    sql.run('DELETE FROM derived');
    if (!this.hasReaders) return id;

    // Whoever read the file itself has its key; the names matter only to those who looked for one in vain.
    const [old, now] = [had, content?.publications ?? []].map((list) => new Set(list.map(([key]) => key)));
    const different = [...(old ?? []), ...(now ?? [])].filter((key) => old?.has(key) !== now?.has(key));
    for (const key of [fileKey(path), ...different]) sql.run('INSERT OR IGNORE INTO changes VALUES (?)', crc32(key));
    return id;
  }

  private putContent(file: number, { facts, publications, symbols, chunks }: Content): void {
    const { sql } = this;
    if (facts) sql.run('INSERT INTO facts VALUES (?, ?)', file, facts);
    for (const [key, scope] of publications) sql.run('INSERT OR IGNORE INTO names VALUES (?, ?, ?)', key, file, scope);
    for (const [index, { name, kind, owner, parent, line, end, signature }] of symbols.entries()) {
      const row = [nodeId(file, index), name, kind, owner, nodeId(file, parent), line, end, signature];
      sql.run('INSERT INTO symbols VALUES (?, ?, ?, ?, ?, ?, ?, ?)', ...row);
    }
    for (const [index, { start, end, symbol, hash }] of chunks.entries()) {
      sql.run('INSERT INTO chunks VALUES (?, ?, ?, ?, ?)', nodeId(file, index), start, end, symbol, hash);
    }
  }

  private putTerms(file: number, { chunks, terms }: Content): void {
    const { sql } = this;
    for (const [index, { nameTerms, bodyTerms }] of chunks.entries()) {
      const row = [BigInt(nodeId(file, index)), nameTerms, bodyTerms];
      sql.run('INSERT INTO chunk_terms (rowid, name, body) VALUES (?, ?, ?)', ...row);
    }
    sql.run(
      'INSERT INTO file_terms (rowid, name, folder, symbols, summary) VALUES (?, ?, ?, ?, ?)',
      BigInt(file),
      ...terms,
    );
  }

  /** Gives what the file had published. */
  private clearContent(file: number): Publication[] {
    const { sql } = this;
    this.clearEdges(file);
    sql.run('DELETE FROM facts WHERE file = ?', file);
    sql.run('DELETE FROM file_terms WHERE rowid = ?', BigInt(file));
    sql.run('DELETE FROM chunk_terms WHERE rowid BETWEEN ? AND ?', ...idRange(file).map(BigInt));
    for (const table of ['symbols', 'chunks'])
      sql.run(`DELETE FROM ${table} WHERE id BETWEEN ? AND ?`, ...idRange(file));
    return sql.tuples<Publication>('DELETE FROM names WHERE file = ? RETURNING key, scope', file);
  }

  private clearEdges(file: number): void {
    const { sql } = this;
    for (const table of ['edges', 'unresolved'])
      sql.run(`DELETE FROM ${table} WHERE source BETWEEN ? AND ?`, ...idRange(file));
    sql.run('DELETE FROM links WHERE source = ?', file);
    sql.run('DELETE FROM reads WHERE file = ?', file);
  }
}
