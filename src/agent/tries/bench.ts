// Where tries are judged: a copy of the project, with the checks that may run and what they gave before any change.
import type { Finding } from '../../services/checks/failures.ts';
import { encodeText, readTextIfPresent } from '../../services/files/text-file.ts';
import { isTest } from '../../services/index/file-kinds.ts';
import { newSyntaxErrors } from '../../services/syntax/syntax-errors.ts';
import { count, oneLine } from '../../services/text/wording.ts';
import type { CheckRun } from '../check/checker.ts';
import { staticChecksFor } from '../check/choice.ts';
import { blindText, compare, failing, findingLines, isBlind, passText } from '../check/comparison.ts';
import type { Evidence } from '../run/ledger.ts';
import type { Turn } from '../run/turn.ts';
import { findOmission } from '../tools/edit/omissions.ts';
import { hashOf } from '../tools/file-state.ts';
import type { FileEdit } from '../written/change.ts';
import type { ExampleCheck } from './examples/example-check.ts';
import { type Spectrum, spectrumOf } from './spectrum.ts';
import type { Suite } from './suite.ts';

export interface Rejection {
  passes: false;
  /** For the user, such as "1 test still fails". */
  line: string;
  /** For the model. */
  report: string;
  /** How much still fails. Absent for a try that made things worse, or could not be run. */
  distance?: number;
}

export type Result = { passes: true; evidence: Evidence } | Rejection;

export class Bench {
  suites: Suite[] = [];
  examples?: ExampleCheck;
  /** The failures that the change has to mend. */
  owed: Finding[] = [];
  private readonly seen = new Set<string>();
  /** What the type checker and the linter gave before. That is found out only once one fails. */
  private readonly staticBaselines = new Map<string, CheckRun>();

  constructor(
    private readonly turn: Turn,
    readonly isForTests: boolean,
  ) {}

  get failures(): Finding[] {
    return this.suites.flatMap((suite) => suite.failures);
  }

  get spectrum(): Spectrum {
    const trace = this.suites.find((suite) => suite.trace)?.trace;
    if (this.owed.length) return this.owed.length === this.failures.length ? spectrumOf(trace) : new Map();
    return this.examples?.linesRun ? spectrumOf(trace, this.examples.linesRun) : new Map();
  }

  /** Whether anything here can show that a change does what was asked. */
  get canProve(): boolean {
    return this.owed.length > 0 || this.examples !== undefined || (this.isForTests && this.suites.length > 0);
  }

  /** True from the second time on. */
  hasSeen(edits: FileEdit[]): boolean {
    const fingerprint = hashOf(edits.map(({ file, after }) => file + after.replace(/\s+$/gm, '')).join());
    const isKnown = this.seen.has(fingerprint);
    this.seen.add(fingerprint);
    return isKnown;
  }

  /** Much quicker than the tests, but only an example that has shown the fault can rule a change out. */
  async suitsExamples(edits: FileEdit[]): Promise<boolean> {
    return !this.examples?.expectations.isSure || (await this.examples.faults(this.bytesOf(edits))).length === 0;
  }

  async judge(edits: FileEdit[]): Promise<Result> {
    const refusal = await this.refusal(edits);
    if (refusal) return refusal;
    const files = this.bytesOf(edits);
    const faults = (await this.examples?.faults(files)) ?? [];
    // Failing tests are the better witness, as an example may have been misread.
    if (faults.length && this.owed.length === 0)
      return rejection(`${count(faults.length, 'example')} still wrong`, faults.join('\n'), faults.length);

    const passes: string[] = [];
    const failure = (await this.runTests(edits, files, passes)) ?? (await this.runStatic(files, passes));
    if (failure) return failure;
    if (this.examples && faults.length === 0) passes.push("the request's examples hold");
    if (passes.length === 0) return { passes: true, evidence: this.turn.checker.notChecked };
    const text = passes.join(', ') + (this.canProve ? '' : ', but no test shows the change');
    return { passes: true, evidence: { check: 'passed', text } };
  }

  private async runTests(
    edits: FileEdit[],
    files: Map<string, Buffer>,
    passes: string[],
  ): Promise<Rejection | undefined> {
    this.turn.run.trial.show(files);
    for (const suite of this.suites) {
      const early = await suite.runQuickly();
      const first = early && this.failure(early, suite.before);
      // The failures that it did not run count as still there.
      if (first?.distance)
        return rejection(failing(this.owed, suite.before.check, 'still'), first.report, this.owed.length);
      if (first) return first;

      const now = await suite.runWhole();
      const failure = this.failure(now, suite.before);
      if (failure) return failure;
      if (!this.isForTests && suite.wasDodged(now, this.owed))
        return rejection('it keeps tests from running', 'Fewer tests ran than before.');
      const addsNothing = now.passed !== undefined && now.passed <= (suite.before.passed ?? 0);
      if (this.isForTests && addsNothing && edits.every(({ before }) => before === undefined))
        return rejection('no new test ran', 'The file holds no test that runs.', 1);
      this.notePass(now, suite.before, passes);
    }
    return undefined;
  }

  private async runStatic(files: Map<string, Buffer>, passes: string[]): Promise<Rejection | undefined> {
    const { run, checker } = this.turn;
    const wanted = run.trial.root ? staticChecksFor([...files.keys()], run.workplace) : [];
    for (const check of await checker.clear(wanted)) {
      run.trial.show(files);
      const now = await checker.inCopy(check);
      if (!now.ok && !this.staticBaselines.has(check.command)) {
        run.trial.show(new Map());
        this.staticBaselines.set(check.command, await checker.inCopy(check));
      }
      const before = this.staticBaselines.get(check.command);
      const failure = this.failure(now, before);
      // Its tests have passed, so it is nearer than any try whose tests fail.
      if (failure) return { ...failure, distance: 0 };
      this.notePass(now, before, passes);
    }
    return undefined;
  }

  private notePass(now: CheckRun, before: CheckRun | undefined, passes: string[]): void {
    const { old } = compare(now, before);
    if (isBlind(now, old)) this.turn.checker.excuse = blindText(now);
    else passes.push(passText(now, old));
  }

  private failure(now: CheckRun, before: CheckRun | undefined): Rejection | undefined {
    const { fresh, old } = compare(now, before);
    if (fresh.length) {
      const line = now.hangs ? 'the tests do not end' : failing(fresh, now.check, 'newly');
      return rejection(line, findingLines(fresh, 1), this.isForTests ? fresh.length : undefined);
    }
    const left = now.check.kind === 'tests' ? old.filter(({ id }) => this.owed.some((one) => one.id === id)) : [];
    return left.length ? rejection(failing(left, now.check, 'still'), findingLines(left, 1), left.length) : undefined;
  }

  private async refusal(edits: FileEdit[]): Promise<Rejection | undefined> {
    if (!this.isForTests && edits.some(({ file }) => isTest(file)))
      return rejection('it changes a test', 'Change the code, not the tests.');
    if (edits.some(({ file, before, after }) => findOmission(file, before ?? '', after)))
      return rejection('it leaves code out', 'Write every line out.');
    // A grammar's complaint is only a suspicion, which counts when nothing better can be run.
    for (const { file, before, after } of this.suites.length || this.examples ? [] : edits) {
      const [error] = await newSyntaxErrors(file, before ?? '', after);
      if (error) return rejection('a syntax error', `${error.problem}: ${oneLine(error.text, 120)}`);
    }
    return undefined;
  }

  private bytesOf(edits: FileEdit[]): Map<string, Buffer> {
    const { folder } = this.turn.run.workplace;
    const files = new Map<string, Buffer>();
    for (const { file, after } of edits) {
      const { real } = folder.resolve(file);
      const bytes = encodeText({ encoding: 'utf8', ...readTextIfPresent(real, file), text: after }, file);
      files.set(folder.resolve(real).name, bytes);
    }
    return files;
  }
}

export function rejection(line: string, report: string, distance?: number): Rejection {
  return { passes: false, line, report, distance };
}
