import { Failure, messageOf } from '../../../services/errors.ts';
import { within } from '../../../services/waiting.ts';
import type { Share } from '../../context/share.ts';
import type { RunContext } from '../tool.ts';
import { CommandOutput } from './command-output.ts';
import { exitText, launch } from './runner.ts';

const MAX_RUNNING = 8;
const LONGEST_MS = 24 * 3_600_000;
/** Output that has paused for this long is taken to be complete. */
const QUIET_MS = 300;

export class BackgroundProcess {
  /** Such as "Exit code 1", once it has ended. */
  ending?: string;
  private output = new CommandOutput();
  private readonly stopping = new AbortController();
  private readonly ended: Promise<void>;
  private hasNews = false;
  private onOutput = () => {};

  constructor(
    readonly id: number,
    readonly command: string,
    context: RunContext,
  ) {
    const onOutput = (text: string) => {
      this.output.add(text);
      this.hasNews = true;
      this.onOutput();
    };
    const running = launch({ command }, context, { timeoutMs: LONGEST_MS, signal: this.stopping.signal, onOutput });
    this.ended = running.then(exitText, messageOf).then((text) => {
      this.ending = this.stopping.signal.aborted ? 'Stopped' : text;
    });
  }

  /** What it has written since the last reading. It waits a while for that to start, and for it to pause. */
  async read(share: Share, patienceMs: number): Promise<string> {
    const deadline = performance.now() + patienceMs;
    const more = () => new Promise<true>((resolve) => (this.onOutput = () => resolve(true)));
    const wait = () => Math.min(this.hasNews ? QUIET_MS : patienceMs, deadline - performance.now());
    while (wait() > 0 && (await within(wait(), Promise.race([more(), this.ended]))));
    const text = this.output.summary(share.part(0.8));
    this.output = new CommandOutput();
    this.hasNews = false;
    return [text, `[Process ${this.id}: ${this.ending ?? 'running'}]`].filter(Boolean).join('\n');
  }

  stop(): Promise<void> {
    this.stopping.abort();
    return this.ended;
  }
}

/** A project's commands that run on between calls. None outlives oaw. */
export class Background {
  private readonly all: BackgroundProcess[] = [];

  get running(): BackgroundProcess[] {
    return this.all.filter(({ ending }) => ending === undefined);
  }

  start(command: string, context: RunContext): BackgroundProcess {
    if (this.running.length >= MAX_RUNNING)
      throw new Failure(`${MAX_RUNNING} processes are running already. Stop one first.`);
    const started = new BackgroundProcess(this.all.length + 1, command, context);
    this.all.push(started);
    return started;
  }

  /** With no id, the latest. */
  find(id = this.all.length): BackgroundProcess {
    const found = this.all[id - 1];
    if (found) return found;
    const known = this.running.map((one) => `${one.id} (${one.command})`).join(', ');
    throw new Failure(`There is no such process. Running: ${known || 'none'}.`);
  }

  async stopAll(): Promise<void> {
    await Promise.all(this.running.map((one) => one.stop()));
  }
}
