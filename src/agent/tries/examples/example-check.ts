// Runs a request's examples in the trial copy, before any change and on each try.
import type { Cleared } from '../../check/checker.ts';
import type { Turn } from '../../run/turn.ts';
import type { Example } from './calls.ts';
import { Expectations } from './expectations.ts';
import { linesRunIn, type Probe, resultsIn } from './probe.ts';

type Runner = (files: Map<string, Buffer>) => Promise<string>;

/** Go has to compile first. */
const LIMIT_MS = { go: 30_000, other: 3000 };

export class ExampleCheck {
  private constructor(
    private readonly run: Runner,
    private readonly count: number,
    readonly expectations: Expectations,
    /** The lines that the examples ran before any change, where the language tells. */
    readonly linesRun?: Record<string, number[]>,
  ) {}

  /** Undefined when none of the examples turns out to show anything. */
  static async of(examples: Example[], newNames: string[], probe: Probe, check: Cleared, turn: Turn) {
    const totalMs = LIMIT_MS[check.words[0] === 'go' ? 'go' : 'other'];
    const run: Runner = async (files) => {
      turn.run.trial.show(new Map([...files, [probe.file, Buffer.from(probe.source)]]));
      return (await turn.checker.inCopy(check, { totalMs })).output;
    };
    const output = await run(new Map());
    const expectations = new Expectations(examples, resultsIn(output, examples.length), newNames);
    return expectations.count ? new ExampleCheck(run, examples.length, expectations, linesRunIn(output)) : undefined;
  }

  async faults(files: Map<string, Buffer>): Promise<string[]> {
    return this.expectations.faults(resultsIn(await this.run(files), this.count));
  }
}
