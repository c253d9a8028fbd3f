import type { Statement } from 'better-sqlite3';
import type { Database } from './database.ts';

/** Runs SQL, preparing each statement once. */
export class Sql {
  private readonly statements = new Map<string, Statement>();

  constructor(readonly database: Database) {}

  /** Gives the id of the row that was inserted last. */
  run(sql: string, ...values: unknown[]): number {
    return Number(this.prepared(sql).run(...values).lastInsertRowid);
  }

  all<Row>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql).all(...values) as Row[];
  }

  one<Row>(sql: string, ...values: unknown[]): Row | undefined {
    return this.prepared(sql).get(...values) as Row | undefined;
  }

  /** The first column of each row. */
  column<Value>(sql: string, ...values: unknown[]): Value[] {
    return this.prepared(sql)
      .pluck()
      .all(...values) as Value[];
  }

  /** Each row as an array. */
  tuples<Row extends unknown[]>(sql: string, ...values: unknown[]): Row[] {
    return this.prepared(sql)
      .raw()
      .all(...values) as Row[];
  }

  count(sql: string, ...values: unknown[]): number {
    return this.column<number>(sql, ...values)[0] ?? 0;
  }

  write<Result>(work: () => Result): Result {
    return this.database.transaction(work).immediate();
  }

  private prepared(sql: string): Statement {
    let statement = this.statements.get(sql);
    if (!statement) {
      statement = this.database.prepare(sql);
      this.statements.set(sql, statement);
    }
    return statement;
  }
}
