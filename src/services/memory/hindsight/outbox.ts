// What Hindsight has yet to be told. A fact and its history are one document there, which holds the present value.
import { randomUUID } from 'node:crypto';
import { HttpError } from '../../http/http.ts';
import type { Shelf } from '../shelf.ts';
import type { HindsightServer } from './server.ts';

interface Document {
  bank: string;
  thread: number;
  /** The id of the change that waits, and of the last that was sent. */
  due: string;
  sent: string | null;
}

/** In place of a thread: the bank itself is to go. */
const WHOLE_BANK = 0;
const REFUSALS = [400, 409, 413, 422];
const ONE = 'project_id = @project AND bank = @bank AND thread = @thread';

export class Outbox {
  private readonly project: string;

  constructor(private readonly shelf: Shelf) {
    this.project = shelf.projectId;
  }

  get waiting(): number {
    return this.shelf.sql.count('SELECT count(*) FROM hindsight WHERE project_id = ? AND due NOT NULL', this.project);
  }

  /** Without a bank, as when no server is named today, only what a server has been sent is kept up to date. */
  note(thread: number, bank?: string): void {
    const { sql } = this.shelf;
    if (bank)
      sql.run(
        'INSERT OR IGNORE INTO hindsight (project_id, bank, thread) VALUES (?, ?, ?)',
        this.project,
        bank,
        thread,
      );
    for (const known of sql.column(
      'SELECT bank FROM hindsight WHERE project_id = ? AND thread = ?',
      this.project,
      thread,
    ))
      sql.run(`UPDATE hindsight SET due = @due WHERE ${ONE}`, {
        project: this.project,
        bank: known,
        thread,
        due: randomUUID(),
      });
  }

  /** The project's own bank goes whole. From a shared one, only what this project put there. */
  forgetAll(ownBank: string, isInUse: boolean): void {
    const { sql } = this.shelf;
    const had = sql.column(
      'DELETE FROM hindsight WHERE project_id = ? AND bank = ? RETURNING 1',
      this.project,
      ownBank,
    );
    sql.run('UPDATE hindsight SET due = ? WHERE project_id = ?', randomUUID(), this.project);
    if (had.length || isInUse) this.note(WHOLE_BANK, ownBank);
  }

  /** The thread of one of this project's documents. */
  threadOf(document: string | undefined): number | undefined {
    const start = this.documentOf('');
    return document?.startsWith(start) ? Number(document.slice(start.length)) : undefined;
  }

  /** Also what comes meanwhile. A change that the server refuses is kept, and does not hold up the rest. */
  async deliver(server: HindsightServer): Promise<void> {
    const query = 'SELECT bank, thread, due, sent FROM hindsight WHERE project_id = ? AND due NOT NULL ORDER BY thread';
    const tried = new Set<Document['due']>();
    const untried = () => this.shelf.sql.all<Document>(query, this.project).filter(({ due }) => !tried.has(due));
    let refusal: unknown;
    for (let documents = untried(); documents.length; documents = untried()) {
      for (const document of documents) {
        tried.add(document.due);
        await this.send(document, server).catch((error) => {
          if (!(error instanceof HttpError) || !REFUSALS.includes(error.status)) throw error;
          refusal = error;
        });
      }
    }
    if (refusal) throw refusal;
  }

  private async send({ bank, thread, due, sent }: Document, server: HindsightServer): Promise<void> {
    const { sql } = this.shelf;
    const key = { project: this.project, bank, thread, due };
    // The server would finish the earlier change after this one.
    if (sent && sent !== due && (await server.isAtWork(bank, sent))) return;
    if (!sql.one(`SELECT 1 FROM hindsight WHERE ${ONE} AND due = @due`, key)) return;
    const fact = this.shelf.valueAt({ thread });
    if (fact) {
      sql.run(`UPDATE hindsight SET sent = @due WHERE ${ONE}`, key);
      await server.retain(bank, this.documentOf(thread), due, fact.text, fact.since);
      sql.run(`UPDATE hindsight SET due = NULL WHERE ${ONE} AND due = @due`, key);
    } else {
      await (thread === WHOLE_BANK ? server.deleteBank(bank) : server.deleteDocument(bank, this.documentOf(thread)));
      sql.run(`DELETE FROM hindsight WHERE ${ONE} AND due = @due`, key);
    }
  }

  private documentOf(thread: number | ''): string {
    return `oaw-${this.project}-${thread}`;
  }
}
