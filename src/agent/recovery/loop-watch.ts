const WARN_AT = 3;
const STOP_AT = 5;
/** The longest cycle of calls that counts as a loop. */
const CYCLE = 6;
const DURATION = /\d+(\.\d+)?\s*(ms|s|seconds?)\b|duration_ms:? [\d.]+/g;

/** Notices the same calls giving the same results, with nothing new in between. */
export class LoopWatch {
  private recent: string[] = [];
  private readonly repeats = new Map<string, number>();

  record(name: string, args: object, output: string): 'fine' | 'warn' | 'stop' {
    const written = JSON.stringify([name, Object.entries(args).sort(), output.replace(DURATION, '')]);
    // A penalty on repeats makes a stuck model vary its spacing.
    const signature = written.replace(/ +/g, ' ');
    // Anything new is progress, so rerunning the tests after each edit is no loop.
    if (!this.recent.includes(signature)) this.repeats.clear();
    this.recent = [...this.recent, signature].slice(-CYCLE);
    const repeats = (this.repeats.get(signature) ?? 0) + 1;
    this.repeats.set(signature, repeats);
    if (repeats >= STOP_AT) return 'stop';
    return repeats >= WARN_AT ? 'warn' : 'fine';
  }
}
