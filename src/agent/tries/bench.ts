// Where tries are judged: a copy of the project, with the checks that may run and what they gave before any change.
import { testCommands } from '../../services/checks/commands.ts';
import type { Finding } from '../../services/checks/failures.ts';
import { encodeText, readTextIfPresent } from '../../services/files/text-file.ts';
import { isTest } from '../../services/index/file-kinds.ts';
import { newSyntaxErrors } from '../../services/syntax/syntax-errors.ts';
import { count, oneLine } from '../../services/text/wording.ts';
import type { CheckRun, Cleared, Limits } from '../check/checker.ts';
import {
  blindText,
  compare,
  failing,
  findingLines,
  findingsOf,
  isBlind,
  passText,
  shortCommand,
} from '../check/comparison.ts';
import type { Evidence } from '../run/ledger.ts';
import type { Turn } from '../run/turn.ts';
import { hashOf } from '../tools/file-state.ts';
import type { FileEdit } from '../written/change.ts';
import type { Example } from './examples/calls.ts';
import { Expectations } from './examples/expectations.ts';
import { linesRunIn, type Probe, resultsIn } from './examples/probe.ts';
import { type Spectrum, spectrumOf, type Trace, takeTrace, tracing } from './spectrum.ts';

export type Result =
  | { passes: true; evidence: Evidence }
  | {
      passes: false;
      /** For the user, such as "1 test still fails". */
      line: string;
      /** For the model. */
      report: string;
      /** How much still fails. Absent for a try that made things worse, or could not be run. */
      distance?: number;
    };

interface Examples {
  probe: Probe;
  check: Cleared;
  count: number;
  expectations: Expectations;
}

/** pytest prints a mark for each test, so a long silence in the middle is a test that does not end. */
const PYTEST_SILENCE_MS = 10_000;
/** As Node's test runner prints them. It counts a file that exits early as one test that passed. */
const NAMES_PASSING_TESTS = /^# Subtest: |^ℹ tests /m;
const EXAMPLES_LIMIT_MS = { go: 30_000, other: 3000 };
/** A try may bring an endless loop, so it gets only a few times as long as the check took before. */
const SLACK = { times: 3, ms: 3000 };

export class Bench {
  /** The failures that the change has to mend. */
  owed: Finding[] = [];
  private readonly baselines = new Map<Cleared, CheckRun | undefined>();
  private examples?: Examples;
  private readonly seen = new Set<string>();
  /** Runs one of the failing tests, or its file. */
  private quick?: { check: Cleared; env: Record<string, string> };
  private trace?: Trace;
  /** The lines that the examples ran before any change. */
  private ranByExamples?: Record<string, number[]>;

  constructor(
    private readonly turn: Turn,
    readonly mayChangeTests: boolean,
  ) {}

  get failures(): Finding[] {
    const runs = [...this.baselines].flatMap(([check, run]) => (run && check.kind === 'tests' ? run : []));
    return runs.flatMap(findingsOf);
  }

  get spectrum(): Spectrum {
    if (this.owed.length) return this.owed.length === this.failures.length ? spectrumOf(this.trace) : new Map();
    return this.examples && this.ranByExamples ? spectrumOf(this.trace, this.ranByExamples) : new Map();
  }

  get hasExamples(): boolean {
    return this.examples !== undefined;
  }

  get symptoms(): string[] {
    return this.examples?.expectations.symptoms ?? [];
  }

  /** Whether anything here fails now, and so can show that a change does what was asked. */
  get canProve(): boolean {
    return this.owed.length > 0 || this.examples !== undefined || (this.mayChangeTests && this.baselines.size > 0);
  }

  /** Finds out what the tests give. The other checks are run on the old code only if they fail on the new. */
  async prepare(checks: Cleared[]): Promise<void> {
    await this.turn.run.trial.refresh(this.turn.signal);
    for (const check of checks.filter(({ kind }) => kind !== 'examples'))
      this.baselines.set(check, check.kind === 'tests' ? await this.firstRun(check) : undefined);
  }

  async addExamples(examples: Example[], probe: Probe, check: Cleared, newNames: string[]) {
    const setUp = { probe, check, count: examples.length };
    const output = await this.runExamples(setUp, new Map());
    const expectations = new Expectations(examples, resultsIn(output, examples.length), newNames);
    this.ranByExamples = linesRunIn(output);
    if (expectations.count) this.examples = { ...setUp, expectations };
  }

  /** Most tries fail, and one failing test shows that sooner than the whole suite. */
  async addQuickCheck(): Promise<void> {
    const { run, checker } = this.turn;
    const [{ test = '', frames = [] } = {}] = this.owed;
    const file = frames.findLast((frame) => isTest(frame.file))?.file;
    if (!file || run.workplace.checks.tests) return;
    const [check] = await checker.clear(testCommands(run.workplace.folder.root, [file], [file]));
    const env: Record<string, string> = /^\w+$/.test(test) ? { PYTEST_ADDOPTS: `-k ${test}` } : {};
    if (check && ![...this.baselines.keys()].some(({ command }) => command === check.command))
      this.quick = { check, env };
  }

  async suitsExamples(edits: FileEdit[]): Promise<boolean> {
    return !this.examples?.expectations.isSure || (await this.exampleFaults(this.bytesOf(edits))).length === 0;
  }

  /** True from the second time on. Spacing and comments make no difference. */
  hasSeen(edits: FileEdit[]): boolean {
    const texts = edits.map(
      ({ file, after }) => file + after.replace(/[ \t](#|\/\/) [^'"\n]*$|(?<=\S)[ \t]+|^\s*\n/gm, ''),
    );
    return this.seen.size === this.seen.add(hashOf(texts.join())).size;
  }

  async judge(edits: FileEdit[]): Promise<Result> {
    const { run, checker } = this.turn;
    const refusal = await this.refusal(edits);
    if (refusal) return refusal;
    const files = this.bytesOf(edits);
    const faults = await this.exampleFaults(files);
    const wrongExample = {
      passes: false,
      line: `${count(faults.length, 'example')} still wrong`,
      report: faults.join('\n'),
    } as const;
    // Failing tests are the better witness, as an example may have been misread.
    if (faults.length && this.owed.length === 0) return { ...wrongExample, distance: faults.length };

    const early = await this.quickFailure(files);
    if (early) return early;

    const passes: string[] = [];
    for (const check of this.baselines.keys()) {
      run.trial.show(files);
      const now = await checker.inCopy(check, this.limitsFor(check));
      const before = now.ok ? this.baselines.get(check) : await this.baseline(check);
      const failure = this.failure(now, before);
      if (failure) return failure;
      if (this.hasDodged(now, before))
        return { passes: false, line: 'it keeps tests from running', report: 'Fewer tests ran than before.' };
      const { old } = compare(now, before);
      if (isBlind(now, old)) checker.excuse = blindText(now);
      else passes.push(passText(now, old));
    }
    if (this.examples && faults.length === 0) passes.push("the request's examples hold");
    return { passes: true, evidence: this.evidence(passes) };
  }

  private async exampleFaults(files: Map<string, Buffer>): Promise<string[]> {
    const { examples } = this;
    return examples?.expectations.faults(resultsIn(await this.runExamples(examples, files), examples.count)) ?? [];
  }

  /** The failures that the quick check does not run count as still there. */
  private async quickFailure(files: Map<string, Buffer>): Promise<Result | undefined> {
    const [whole] = this.baselines.keys();
    if (!this.quick || !whole) return undefined;
    this.turn.run.trial.show(files);
    const now = await this.turn.checker.inCopy(this.quick.check, { ...this.limitsFor(whole), env: this.quick.env });
    const failure = this.failure(now, this.baselines.get(whole));
    if (!failure || failure.passes || failure.distance === undefined) return failure;
    const distance = this.owed.length;
    return { ...failure, distance, line: failing(this.owed, whole, 'still') };
  }

  private async firstRun(check: Cleared): Promise<CheckRun> {
    const { run, checker } = this.turn;
    run.emit({ type: 'progress', text: `running ${shortCommand(check)}` });
    if (!check.words.includes('--tb=short')) return checker.inCopy(check);
    const { files, env } = tracing(check.folder);
    run.trial.show(files);
    const traced = await checker.inCopy(check, { silenceMs: PYTEST_SILENCE_MS, env });
    this.trace ??= takeTrace(run.trial.root, check.folder);
    return traced;
  }

  private evidence(passes: string[]): Evidence {
    const { excuse } = this.turn.checker;
    if (passes.length === 0) return { check: 'none', text: `not checked${excuse ? `: ${excuse}` : ''}` };
    return { check: 'passed', text: passes.join(', ') + (this.canProve ? '' : ', but no test shows the change') };
  }

  private failure(now: CheckRun, before: CheckRun | undefined): Result | undefined {
    const { fresh, old } = compare(now, before);
    const left = old.filter(({ id }) => this.owed.some((one) => one.id === id));
    if (fresh.length) {
      const line = now.hangs ? 'the tests do not end' : failing(fresh, now.check, 'newly');
      return {
        passes: false,
        line,
        report: findingLines(fresh, 1),
        distance: this.mayChangeTests ? fresh.length : undefined,
      };
    }
    if (left.length)
      return {
        passes: false,
        line: failing(left, now.check, 'still'),
        report: findingLines(left, 1),
        distance: left.length,
      };
    return undefined;
  }

  /** A try may have skipped tests, or ended the run before them. */
  private hasDodged(now: CheckRun, before: CheckRun | undefined): boolean {
    if (now.check.kind !== 'tests' || !before || this.mayChangeTests) return false;
    const mended = before.findings.filter((one) => one.test && this.owed.includes(one));
    const fewest = before.passed === undefined ? 0 : before.passed + Math.sign(mended.length);
    const isMissing =
      NAMES_PASSING_TESTS.test(now.output) && mended.some(({ test = '' }) => !now.output.includes(test));
    return isMissing || (now.passed ?? 0) < fewest || (now.skipped ?? 0) > (before.skipped ?? Infinity);
  }

  private async refusal(edits: FileEdit[]): Promise<Result | undefined> {
    const stray = edits.find(({ file }) => isTest(file) && !this.mayChangeTests);
    if (stray) return { passes: false, line: 'it changes a test', report: 'Change the code, not the tests.' };
    // A grammar's complaint is only a suspicion, which counts when nothing better can be run.
    for (const { file, before, after } of this.baselines.size || this.examples ? [] : edits) {
      const [error] = await newSyntaxErrors(file, before ?? '', after);
      if (error)
        return { passes: false, line: 'a syntax error', report: `${error.problem}: ${oneLine(error.text, 120)}` };
    }
    return undefined;
  }

  private async baseline(check: Cleared): Promise<CheckRun | undefined> {
    if (!this.baselines.get(check)) {
      this.turn.run.trial.show(new Map());
      this.baselines.set(check, await this.turn.checker.inCopy(check));
    }
    return this.baselines.get(check);
  }

  private limitsFor(check: Cleared): Limits {
    const before = this.baselines.get(check);
    // A suite that could not load, or that hung, has not shown how long it takes.
    if (!before || (!before.ok && !before.hangs && !before.passed))
      return { totalMs: before && before.durationMs * SLACK.times + 10 * SLACK.ms };
    return before.hangs
      ? { silenceMs: SLACK.ms, totalMs: before.durationMs * SLACK.times }
      : { totalMs: before.durationMs * SLACK.times + SLACK.ms };
  }

  private async runExamples({ probe, check }: Omit<Examples, 'expectations'>, files: Map<string, Buffer>) {
    this.turn.run.trial.show(new Map([...files, [probe.file, Buffer.from(probe.source)]]));
    const totalMs = EXAMPLES_LIMIT_MS[check.words[0] === 'go' ? 'go' : 'other'];
    return (await this.turn.checker.inCopy(check, { totalMs })).output;
  }

  private bytesOf(edits: FileEdit[]): Map<string, Buffer> {
    const { folder } = this.turn.run.workplace;
    const entries = edits.map(({ file, after }): [string, Buffer] => {
      const { real } = folder.resolve(file);
      return [
        folder.resolve(real).name,
        encodeText({ encoding: 'utf8', ...readTextIfPresent(real, file), text: after }, file),
      ];
    });
    return new Map(entries);
  }
}
