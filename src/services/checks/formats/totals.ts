// How many tests passed, failed and were skipped.

export interface Totals {
  passed: number;
  failed: number;
  skipped: number;
}

type Counter = (line: string) => Partial<Totals>;

const count = (line: string, pattern: RegExp) =>
  [...line.matchAll(pattern)].reduce((sum, match) => sum + Number(match[1]), 0);

/** "2 failed, 1 passed" */
const numbersFirst: Counter = (line) => ({
  passed: count(line, /\b(\d+) (passed|passing|xpassed)/g),
  failed: count(line, /\b(\d+) (failed|failing|error)/g),
  skipped: count(line, /\b(\d+) (skipped|ignored|pending|todo|xfailed)/g),
});

/** "Failures: 2", "skipped=1", "pass 3" */
const numbersLast: Counter = (line) => ({
  passed: count(line, /\bpass(?:ed)?[:= ]+(\d+)/gi),
  failed: count(line, /\b(?<!expected )(?:fail|failed|failures|errors|cancelled)[:= ]+(\d+)/gi),
  skipped: count(line, /\b(?:skip|skipped|todo|incomplete|expected failures)[:= ]+(\d+)/gi),
});

/** For a runner that counts all its tests and those that did not pass. */
const restPassed =
  (counter: Counter, total?: RegExp): Counter =>
  (line) => {
    const { failed = 0, skipped = 0 } = counter(line);
    return { failed, skipped, passed: Number(total?.exec(line)?.[1] ?? 0) - failed - skipped };
  };

const SUMMARIES: [runner: string, line: RegExp, Counter][] = [
  ['pytest', /^(=+ )?(\d+ [a-z ]+(, \d+ [a-z ]+)*|no tests ran) in [\d.]+s/, numbersFirst],
  ['unittest', /^Ran \d+ tests? in /, restPassed(() => ({}), /(\d+)/)],
  ['unittest', /^(OK|FAILED) \([a-z ]+=\d/, restPassed(numbersLast)],
  ['node:test, tape', /^[#ℹ] (pass|fail|cancelled|skipped|todo) +\d+$/, numbersLast],
  ['mocha', /^ {2}\d+ (passing \(|(failing|pending)$)/, numbersFirst],
  ['Jest, Vitest', /^ *Tests:? +(\d+ [a-z]|no tests)|^No test(s| files) found/, numbersFirst],
  ['Go', /^ *--- PASS: /, () => ({ passed: 1 })],
  ['Go', /^ *--- FAIL: /, () => ({ failed: 1 })],
  ['Go', /^ *--- SKIP: /, () => ({ skipped: 1 })],
  ['Cargo', /^test result: /, numbersFirst],
  ['Maven', /^(\[\w+\] )?Tests run: .*Skipped: \d+$/, restPassed(numbersLast, /(\d+)/)],
  [
    'RSpec',
    /^\d+ examples?, \d+ failure/,
    restPassed((line) => numbersFirst(line.replace('failure', 'failed')), /(\d+)/),
  ],
  ['PHPUnit', /^(Tests: \d+, Assertions|OK \(\d+ tests?,|No tests executed)/, restPassed(numbersLast, /(\d+)/)],
  ['dotnet', /^(Passed|Failed)! +- Failed:/, numbersLast],
];

/** Undefined when the output has no totals. Those of several runs are added up. */
export function totalsOf(lines: string[]): Totals | undefined {
  const counts = lines.flatMap((line) => SUMMARIES.find(([, pattern]) => pattern.test(line))?.[2](line) ?? []);
  const sum = (key: keyof Totals) =>
    Math.max(
      0,
      counts.reduce((total, one) => total + (one[key] ?? 0), 0),
    );
  if (counts.length) return { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') };
  // Without -v, Go prints no count for a package whose tests ran.
  const packages = lines.filter((line) => /^(FAIL|ok {2}|\? {3})\t/.test(line));
  const isEmpty = packages.length > 0 && packages.every((line) => /\[no test.*\]$/.test(line));
  return isEmpty ? { passed: 0, failed: 0, skipped: 0 } : undefined;
}
