// Keeps a Hindsight server up to date, and asks it, without ever holding a turn up for long.
import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../errors.ts';
import { shownUrl } from '../../http/address.ts';
import { lookupSignal } from '../../http/http.ts';
import { tryLock } from '../../store/lock.ts';
import { oneLine } from '../../text/wording.ts';
import { within } from '../../waiting.ts';
import type { Outbox } from './outbox.ts';
import type { HindsightPlace } from './place.ts';
import type { HindsightServer, RemoteFact } from './server.ts';

/** For all the waits of one turn together. */
const PATIENCE_MS = 800;
const REQUEST_LIMIT_MS = 120_000;
const RETRY_MS = 5000;

export class Hindsight {
  /** Why the last request failed. */
  trouble?: string;
  private patience = PATIENCE_MS;
  private delivery?: Promise<void>;
  private retry?: NodeJS.Timeout;
  private readonly closing = new AbortController();

  constructor(
    readonly place: HindsightPlace,
    private readonly outbox: Outbox,
    private readonly folder: string,
  ) {}

  /** It has been waited for as long as one turn may. */
  get isLate(): boolean {
    return this.patience <= 1;
  }

  startTurn(patienceMs = PATIENCE_MS): void {
    this.patience = patienceMs;
  }

  /** Sends what waits. Whatever is left is tried again for as long as oaw runs. Never rejects. */
  deliver(): Promise<void> {
    this.delivery ??= this.deliverNow().finally(() => {
      this.delivery = undefined;
      clearTimeout(this.retry);
      if (!this.closing.signal.aborted && this.outbox.waiting)
        this.retry = setTimeout(() => this.deliver(), RETRY_MS).unref();
    });
    return this.delivery;
  }

  async recall(query: string): Promise<RemoteFact[]> {
    if (this.isLate) return [];
    return (await this.patiently(this.ask((server) => server.recall(this.place.bank, query)))) ?? [];
  }

  /** Its own model takes a while, so this is to be started early, and waited for `patiently`. */
  reflect(query: string): Promise<string | undefined> {
    return this.ask((server) => server.reflect(this.place.bank, query));
  }

  async patiently<Answer>(work: Promise<Answer>): Promise<Answer | undefined> {
    const started = performance.now();
    const answer = await within(Math.max(0, this.patience), work);
    this.patience -= performance.now() - started;
    return answer;
  }

  /** What cannot be delivered in time stays for the next run. */
  async close(): Promise<void> {
    if (this.outbox.waiting) await this.patiently(this.deliver());
    this.closing.abort();
  }

  private async deliverNow(): Promise<void> {
    await this.ask(async (server) => {
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const lock = tryLock(path.join(this.folder, 'hindsight.lock'));
      try {
        if (lock) await this.outbox.deliver(server);
      } finally {
        lock?.release();
      }
    });
  }

  private async ask<Answer>(request: (server: HindsightServer) => Promise<Answer>): Promise<Answer | undefined> {
    try {
      const { HindsightServer } = await import('./server.ts');
      const answer = await request(
        new HindsightServer(this.place, lookupSignal(this.closing.signal, REQUEST_LIMIT_MS)),
      );
      this.trouble = undefined;
      return answer;
    } catch (error) {
      if (!this.closing.signal.aborted)
        this.trouble = `Hindsight at ${shownUrl(this.place.url)}: ${oneLine(messageOf(error), 200)}`;
      return undefined;
    }
  }
}
