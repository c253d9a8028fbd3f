// Calls the methods of an object that lives in a worker thread.
import { parentPort, Worker } from 'node:worker_threads';
import { codePath } from './assets.ts';
import { codeOf, Failure, messageOf } from './errors.ts';

type Methods<Service> = {
  [Name in keyof Service]: Service[Name] extends (...args: never[]) => unknown ? Name : never;
}[keyof Service];
type Method<Service, Name extends keyof Service> = Extract<Service[Name], (...args: never[]) => unknown>;

/** Calls a method by its name, wherever its object is. */
export type Ask<Service> = <Name extends Methods<Service>>(
  name: Name,
  ...args: Parameters<Method<Service, Name>>
) => Promise<Awaited<ReturnType<Method<Service, Name>>>>;

type Reply = { id: number; result?: unknown; error?: string; expected?: boolean } | { news: unknown };

export class Thread<Service, News = never> {
  private readonly worker: Worker;
  private readonly waiting = new Map<number, { resolve(result: never): void; reject(error: Error): void }>();
  private nextId = 0;
  private failure?: Error;

  /** `entry` is the name that the build gives the thread's code. The thread keeps oaw alive only while it is asked. */
  constructor(entry: string, workerData: unknown, onNews?: (news: News) => void) {
    this.worker = new Worker(codePath(entry), { workerData });
    this.worker.on('message', (reply: Reply) => ('news' in reply ? onNews?.(reply.news as News) : this.settle(reply)));
    this.worker.on('error', (error) => this.fail(new Failure(`A background thread failed: ${messageOf(error)}`)));
    this.worker.unref();
  }

  get isAlive(): boolean {
    return this.failure === undefined;
  }

  readonly ask: Ask<Service> = (name, ...args) =>
    new Promise((resolve, reject) => {
      if (this.failure) throw this.failure;
      this.waiting.set(this.nextId, { resolve, reject });
      this.worker.ref();
      this.worker.postMessage({ id: this.nextId++, name, args });
    });

  async stop(): Promise<void> {
    this.fail(new Failure('The background thread was stopped.'));
    await this.worker.terminate();
  }

  private settle({ id, result, error, expected }: Exclude<Reply, { news: unknown }>): void {
    const waiter = this.waiting.get(id);
    this.waiting.delete(id);
    if (this.waiting.size === 0) this.worker.unref();
    if (error === undefined) waiter?.resolve(result as never);
    else waiter?.reject(expected ? new Failure(error) : new Error(error));
  }

  private fail(failure: Error): void {
    this.failure ??= failure;
    for (const { reject } of this.waiting.values()) reject(failure);
    this.waiting.clear();
  }
}

/** In a thread: answers the calls that come from its `Thread`. */
export function serve(service: object): void {
  parentPort?.on('message', async ({ id, name, args }: { id: number; name: string; args: unknown[] }) => {
    try {
      parentPort?.postMessage({ id, result: await Reflect.apply(Reflect.get(service, name), service, args) });
    } catch (error) {
      const expected = error instanceof Failure || codeOf(error) !== undefined;
      parentPort?.postMessage({ id, expected, error: expected ? messageOf(error) : String((error as Error).stack) });
    }
  });
}

/** In a thread: tells its `Thread` something unasked. */
export function announce(news: unknown): void {
  parentPort?.postMessage({ news });
}
