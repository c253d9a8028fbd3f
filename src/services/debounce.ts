/** Runs work once calls have paused, or after `longestMs` if they never do. */
export class Debounce {
  private timer?: NodeJS.Timeout;
  private since = 0;

  constructor(
    private readonly work: () => unknown,
    private readonly quietMs: number,
    private readonly longestMs = Number.POSITIVE_INFINITY,
  ) {}

  call(): void {
    if (!this.timer) this.since = performance.now();
    else if (performance.now() - this.since > this.longestMs) return;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.flush(), this.quietMs);
  }

  /** Runs the work now, if it is due. */
  flush(): void {
    if (!this.timer) return;
    clearTimeout(this.timer);
    this.timer = undefined;
    this.work();
  }
}
