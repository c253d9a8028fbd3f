// A test command in the trial copy, with what it gave before any change.
import { testCommands } from '../../services/checks/commands.ts';
import type { Finding } from '../../services/checks/failures.ts';
import { isPytest } from '../../services/checks/test-runners.ts';
import { isTest } from '../../services/index/file-kinds.ts';
import type { CheckRun, Cleared, Limits } from '../check/checker.ts';
import { findingsOf, shortCommand } from '../check/comparison.ts';
import type { Turn } from '../run/turn.ts';
import { STACK_AFTER_MS, type Trace, takeTrace, tracing } from './spectrum.ts';

/** pytest prints a mark for each test, so a long silence in the middle is a test that does not end. */
const PYTEST_SILENCE_MS = 10_000;
/** A try may bring an endless loop, so it gets only a few times as long as the tests took before. */
const SLACK = { times: 3, ms: 3000, unknownMs: 30_000 };
/** As Node's test runner prints them. It counts a file that exits early as one test that passed. */
const NAMES_PASSING_TESTS = /^# Subtest: |^ℹ tests /m;

export class Suite {
  readonly failures: Finding[];
  /** Runs one of the failing tests, or its file. */
  private quick?: { check: Cleared; env: Record<string, string> };

  private constructor(
    readonly before: CheckRun,
    readonly trace: Trace | undefined,
    private readonly turn: Turn,
  ) {
    this.failures = findingsOf(before);
  }

  static async run(check: Cleared, turn: Turn): Promise<Suite> {
    const { run, checker } = turn;
    run.emit({ type: 'progress', text: `running ${shortCommand(check)}` });
    if (!isPytest(check.words)) return new Suite(await checker.inCopy(check), undefined, turn);
    const { files, env } = tracing(check.folder);
    run.trial.show(files);
    const before = await checker.inCopy(check, { silenceMs: PYTEST_SILENCE_MS, env });
    return new Suite(before, takeTrace(run.trial.root, check.folder), turn);
  }

  /** Most tries fail, and one failing test shows that sooner than all of them. */
  async focusOn({ test = '', frames }: Finding): Promise<void> {
    const file = frames.findLast((frame) => isTest(frame.file))?.file;
    if (!file || this.before.check.line) return;
    const [check] = await this.turn.checker.clear(testCommands(this.turn.run.workplace.folder.root, [file], [file]));
    const env: Record<string, string> = /^\w+$/.test(test) ? { PYTEST_ADDOPTS: `-k ${test}` } : {};
    if (check && check.command !== this.before.check.command) this.quick = { check, env };
  }

  async runQuickly(): Promise<CheckRun | undefined> {
    if (!this.quick) return undefined;
    const { hangs, durationMs } = this.before;
    const untilItHung = Math.max(0, durationMs - PYTEST_SILENCE_MS - STACK_AFTER_MS);
    const limits = hangs ? { totalMs: untilItHung * SLACK.times + SLACK.ms } : this.limits;
    return this.turn.checker.inCopy(this.quick.check, { ...limits, env: this.quick.env });
  }

  runWhole(): Promise<CheckRun> {
    return this.turn.checker.inCopy(this.before.check, this.limits);
  }

  /** A try may have skipped tests, or ended the run before those that it was to mend. */
  wasDodged(now: CheckRun, owed: Finding[]): boolean {
    const { passed, skipped = Infinity } = this.before;
    const mended = this.failures.filter((one) => one.test && owed.includes(one));
    const fewest = passed === undefined ? 0 : passed + Math.sign(mended.length);
    const isUnnamed = ({ test = '' }: Finding) =>
      !now.output.includes(test.replaceAll('#', '\\#')) && !now.output.includes(test);
    const isMissing = NAMES_PASSING_TESTS.test(now.output) && mended.some(isUnnamed);
    return isMissing || (now.passed ?? 0) < fewest || (now.skipped ?? 0) > skipped;
  }

  private get limits(): Limits {
    const { ok, hangs, passed, durationMs } = this.before;
    if (hangs) return { silenceMs: PYTEST_SILENCE_MS, totalMs: durationMs * SLACK.times };
    // A suite that could not load has not shown how long it takes.
    return {
      totalMs:
        durationMs * SLACK.times +
        (ok || passed || this.failures.some(({ test }) => test) ? SLACK.ms : SLACK.unknownMs),
    };
  }
}
