// Reads what failed from the output of a test runner, a type checker or a linter.
import { stripControls } from '../text/safe-text.ts';
import { clip } from '../text/wording.ts';
import { diagnostics } from './formats/diagnostics.ts';
import type { Printed } from './formats/format.ts';
import { goTest } from './formats/go.ts';
import { jest, mocha, nodeCrash, nodeSpec, vitest } from './formats/javascript.ts';
import { cargoTest, dotnet, maven, phpunit, rspec } from './formats/others.ts';
import { conftest, pytest, pythonCrash, unittest } from './formats/python.ts';
import { tap } from './formats/tap.ts';
import { totalsOf } from './formats/totals.ts';
import { type Frame, Places } from './places.ts';

export type { Frame };

export interface Finding {
  /** The same from run to run, even when lines move. No two findings of a report share one. */
  id: string;
  /** The name of the test function or case itself. */
  test?: string;
  /** The failing line of source if it was printed, the error, and the values. */
  message: string;
  /** In the project's own files, the innermost first. */
  frames: Frame[];
}

export interface Report {
  findings: Finding[];
  passed?: number;
  skipped?: number;
  /** The runner says that no test ran, and nothing failed. */
  isEmpty: boolean;
}

const TEST_FORMATS = [
  pytest,
  conftest,
  unittest,
  tap,
  nodeSpec,
  mocha,
  jest,
  vitest,
  goTest,
  cargoTest,
  maven,
  rspec,
  phpunit,
  dotnet,
];
/** This bounds the work of every pattern. */
const MAX_LINE = 600;
const MAX_MESSAGE = 400;
const MAX_MESSAGE_LINE = 200;
const MAX_MESSAGE_LINES = 12;

export function readReport(output: string, where: { root: string; folder: string }): Report {
  const lines = output.split('\n').map((line) => stripControls(line).slice(0, MAX_LINE).trimEnd());
  const places = new Places(where.root, where.folder);
  const totals = totalsOf(lines);
  const failedTests = TEST_FORMATS.flatMap((format) => format(lines));
  // Tests that pass may print tracebacks and warnings too.
  const printed = failedTests.length || totals ? failedTests : otherFailures(lines, places);
  const findings = numbered(printed.map((one) => findingOf(one, places)));
  const isEmpty = totals !== undefined && totals.passed + totals.failed + findings.length === 0;
  return { findings, ...(totals && { passed: totals.passed, skipped: totals.skipped }), isEmpty };
}

function otherFailures(lines: string[], places: Places): Printed[] {
  const crash = [...pythonCrash(lines), ...nodeCrash(lines)].slice(0, 1);
  return crash.length ? crash : diagnostics(lines).filter(({ trace }) => places.frames(trace).length > 0);
}

function findingOf({ id, test, message, trace, folders }: Printed, places: Places): Finding {
  const shown = message.filter((line) => line.trim()).slice(0, MAX_MESSAGE_LINES);
  const tidied = shown.map((line) => clip(places.withoutPaths(withoutAddresses(line.trim())), MAX_MESSAGE_LINE));
  return {
    id: places.withoutRoot(withoutAddresses(id)),
    ...(test && { test: places.withoutRoot(test) }),
    message: clip(tidied.join('\n'), MAX_MESSAGE),
    frames: places.frames(trace, folders),
  };
}

const withoutAddresses = (text: string) => text.replace(/ at 0x[\da-f]{6,}|\b0xc[\da-f]{9}\b/gi, '');

/** A second error just like a known one is still a new error. */
function numbered(findings: Finding[]): Finding[] {
  const counts = new Map<string, number>();
  return findings.map((finding) => {
    const count = (counts.get(finding.id) ?? 0) + 1;
    counts.set(finding.id, count);
    return count > 1 ? { ...finding, id: `${finding.id} #${count}` } : finding;
  });
}
