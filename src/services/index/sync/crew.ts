import os from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import v8 from 'node:v8';
import type { Sql } from '../../store/sql.ts';
import { expectManyFiles } from '../../syntax/parser.ts';
import { Thread } from '../../threads.ts';
import type { Tasks } from './tasks.ts';

type Worker = Pick<Tasks, 'analyse' | 'resolve'>;

const MAX_HELPERS = 5;
/** Less work than this is done before a helper would have started. */
const BATCHES_PER_HELPER = 8;
/** A helper has more work waiting, as this thread hands it out only between its own batches. */
const QUEUED_PER_HELPER = 5;
/** With every core at work, optimising in each thread takes a third of the time. So only the hottest code is optimised. */
const THRIFTY_COMPILER = '--interrupt-budget=1000000 --no-turbo-inlining --always-sparkplug --no-parallel-scavenge';
const USUAL_COMPILER = '--interrupt-budget=67584 --turbo-inlining --no-always-sparkplug --parallel-scavenge';

/** Shares batches of work between this thread and helper threads. */
export class Crew {
  private readonly helpers: Thread<Tasks>[] = [];
  private own?: Promise<Tasks>;

  constructor(
    private readonly root: string,
    private readonly sql: Sql,
    private readonly signal: AbortSignal,
  ) {}

  /** Hands each batch to `work` with a worker to do it. This thread attends to its messages between batches. */
  async share<Batch>(batches: Batch[], work: (batch: Batch, worker: Worker) => Promise<void>): Promise<void> {
    if (batches.length === 0) return;
    this.hire(Math.floor(batches.length / BATCHES_PER_HELPER));
    // The parsers and the resolver are loaded only when there is something for them to do.
    this.own ??= import('./tasks.ts').then(({ Tasks }) => new Tasks(this.root, () => this.sql));
    const queue = batches.toReversed();
    // A helper's backlog shrinks with the work that is left, so that all threads finish together.
    const drain = async (worker: Worker, backlog = 0) => {
      try {
        while (queue.length > backlog * this.helpers.length) {
          this.signal.throwIfAborted();
          await work(queue.pop() as Batch, worker);
          await nextTurn();
        }
      } catch (error) {
        queue.length = 0;
        throw error;
      }
    };
    const remote = this.helpers.flatMap(({ ask }) => {
      const worker: Worker = { analyse: (jobs) => ask('analyse', jobs), resolve: (files) => ask('resolve', files) };
      return Array.from({ length: QUEUED_PER_HELPER }, (_, lane) => drain(worker, lane * 2));
    });
    await Promise.all([...remote, this.own.then(drain)]);
  }

  dismiss(): void {
    for (const helper of this.helpers) void helper.stop();
    if (this.helpers.length && isSlowToOptimise()) v8.setFlagsFromString(USUAL_COMPILER);
  }

  /** Starts helpers ahead of their work. */
  hire(wanted: number): void {
    if (wanted > 0) expectManyFiles();
    while (this.helpers.length < Math.min(wanted, MAX_HELPERS, os.availableParallelism() - 1)) {
      this.helpers.push(new Thread('index-helper', { root: this.root, file: this.sql.database.name }));
      if (isSlowToOptimise()) v8.setFlagsFromString(THRIFTY_COMPILER);
    }
  }
}

/** Later versions of V8 have a quick middle tier, and other names for these flags. */
function isSlowToOptimise(): boolean {
  return process.versions.v8.startsWith('11.3');
}
