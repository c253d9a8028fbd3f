// Compares a check's run with an earlier one, and puts the result into words.
import type { Finding } from '../../services/checks/failures.ts';
import { clip, count, linesOf } from '../../services/text/wording.ts';
import type { CheckRun } from './checker.ts';

export interface Comparison {
  /** What fails now and did not before. */
  fresh: Finding[];
  /** What fails now as it did before. */
  old: Finding[];
}

/** The id of a failure whose output could not be read. */
export const UNREAD = '';
const HANG = 'hang';
/** As Python prints the stack of a test that takes too long. Only the project's own paths are relative. */
const STACK_LINE = /^ +File "(?![/<]|\w:|\.venv)([^"]+)", line (\d+) in /gm;
const TAIL_LINES = 12;
const MAX_TAIL = 800;
const MAX_SHOWN = 4;

/** A run that failed has at least one. */
export function findingsOf(run: CheckRun): Finding[] {
  if (run.ok || (run.isEmpty && run.findings.length === 0)) return [];
  if (run.hangs) {
    const message = `It does not end: it was stopped after ${Math.round(run.durationMs / 1000)} s, perhaps in an endless loop.`;
    const frames = [...run.output.matchAll(STACK_LINE)].map(([, file = '', line]) => ({ file, line: Number(line) }));
    return [...run.findings, { id: HANG, message, frames }];
  }
  if (run.findings.length) return run.findings;
  const tail = linesOf(run.output.trim()).slice(-TAIL_LINES).join('\n');
  return [{ id: UNREAD, message: clip(tail.slice(-MAX_TAIL), MAX_TAIL), frames: [] }];
}

export function compare(now: CheckRun, before: CheckRun | undefined): Comparison {
  const known = (before ? findingsOf(before) : []).map(({ id }) => id);
  const comparison: Comparison = { fresh: [], old: [] };
  for (const finding of findingsOf(now)) {
    const twin = known.indexOf(finding.id);
    if (twin >= 0) known.splice(twin, 1);
    comparison[twin >= 0 ? 'old' : 'fresh'].push(finding);
  }
  return comparison;
}

/** For the model. */
export function findingLines(findings: Finding[], most = MAX_SHOWN): string {
  const shown = findings.slice(0, most).map(({ test, message, frames: [frame] }) => {
    const heading = [test, frame && `(${frame.file}:${frame.line})`].filter(Boolean).join(' ');
    return heading ? `${heading}:\n${message}` : message;
  });
  return [...shown, ...(findings.length > most ? [`[and ${findings.length - most} more]`] : [])].join('\n');
}

/** Such as "2 tests still fail". */
export function failing(findings: Finding[], { kind }: CheckRun['check'], adverb = ''): string {
  const isCounted = findings.every(({ test }) => test);
  const subject = isCounted ? count(findings.length, 'test') : kind === 'tests' ? 'the tests' : `the ${kind} check`;
  const isPlural = isCounted ? findings.length > 1 : kind === 'tests';
  return [subject, adverb, isPlural ? 'fail' : 'fails'].filter(Boolean).join(' ');
}

/** No test ran, or the whole suite fails as it did before. Either way it says nothing of the change. */
export function isBlind(run: CheckRun, old: Finding[]): boolean {
  const hasDetails = run.check.kind === 'tests' ? Boolean(run.passed) : old.every(({ id }) => id !== UNREAD);
  return run.isEmpty || (old.length > 0 && !hasDetails);
}

export function blindText({ check, isEmpty }: CheckRun): string {
  return `${shortCommand(check)} ${isEmpty ? 'ran no test' : 'failed before the change too'}`;
}

/** Such as "`pytest` passed (12 tests)". `old` are the failures that are not the change's. */
export function passText({ check, passed }: CheckRun, old: Finding[]): string {
  const command = shortCommand(check);
  if (old.length) return `${command} shows no new failure (${failing(old, check, 'already')})`;
  return `${command} passed${passed ? ` (${count(passed, 'test')})` : ''}`;
}

/** Without its options, which say little and fill the line. */
export function shortCommand({ line, words, folder }: CheckRun['check']): string {
  const end = words.findIndex((word, at) => word.startsWith('-') && !(at === 1 && /^(-m|--test)$/.test(word)));
  const [program = '', ...rest] = end < 0 ? words : words.slice(0, end);
  const command = line ?? [program.slice(program.lastIndexOf('/') + 1), ...rest].join(' ');
  return `\`${clip(command, 80)}\`${folder === '.' ? '' : ` in ${folder}`}`;
}
