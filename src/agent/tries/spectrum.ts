// Which lines the failing tests run, and the passing ones do not. So far only pytest can be made to say.
import fs from 'node:fs';
import path from 'node:path';
import { assetPath } from '../../services/assets.ts';
import { joined } from '../../services/files/paths.ts';

/** For each file, how suspect each line is that a failure ran, from 0 to 1. */
export type Spectrum = Map<string, Map<number, number>>;

export interface Trace {
  tests: { failed: number; passed: number };
  lines: Record<string, Record<string, [failed: number, passed: number]>>;
}

const PLUGIN = 'oaw_trace';
export const STACK_AFTER_MS = 4000;
const OUTPUT = '.oaw-trace.json';

/** What has to be in the copy, and in the environment, for pytest to leave a trace in `folder`. */
export function tracing(folder: string) {
  const source = fs.readFileSync(assetPath('probes/pytest-trace.txt'));
  const plugins = [process.env.PYTEST_PLUGINS, PLUGIN].filter(Boolean).join(',');
  // This prints the stack of a test that does not end.
  const options = `${process.env.PYTEST_ADDOPTS ?? ''} -o faulthandler_timeout=${STACK_AFTER_MS / 1000}`;
  return {
    files: new Map([[joined(folder, `${PLUGIN}.py`), source]]),
    env: { PYTEST_PLUGINS: plugins, OAW_TRACE_FILE: OUTPUT, PYTEST_ADDOPTS: options },
  };
}

/** Undefined when there is none, as after a test that never ended. */
export function takeTrace(copy: string, folder: string): Trace | undefined {
  const file = path.join(copy, folder, OUTPUT);
  try {
    const { tests, lines }: Trace = JSON.parse(fs.readFileSync(file, 'utf8'));
    fs.rmSync(file);
    return {
      tests,
      lines: Object.fromEntries(Object.entries(lines).map(([name, own]) => [joined(folder, name), own])),
    };
  } catch {
    return undefined;
  }
}

/** By Ochiai's measure. With `ran`, those lines stand for the failure, and the tests only say what is sound. */
export function spectrumOf(trace: Trace | undefined, ran?: Record<string, number[]>): Spectrum {
  const spectrum: Spectrum = new Map();
  const failures = ran ? 1 : (trace?.tests.failed ?? 0);
  for (const file of Object.keys(ran ?? trace?.lines ?? {})) {
    const tallies = trace?.lines[file] ?? {};
    const scores = new Map<number, number>();
    for (const line of ran?.[file] ?? Object.keys(tallies).map(Number)) {
      const [own = 0, passed = 0] = tallies[line] ?? [];
      const failed = ran ? 1 : own;
      if (failed) scores.set(line, failed / Math.sqrt(failures * (failed + passed)));
    }
    if (scores.size) spectrum.set(file, scores);
  }
  return spectrum;
}
