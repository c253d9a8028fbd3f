// The commands that check a change to some files.
import path from 'node:path';
import { languageOf } from './languages.ts';
import { PackageFolder } from './package-folder.ts';
import { STATIC_CHECKERS, type StaticChecker } from './static-checkers.ts';
import { TEST_RUNNERS, type TestRunner } from './test-runners.ts';

export interface CheckCommand {
  kind: 'tests' | 'types' | 'lint';
  /** The working folder, relative to the project; '.' for its root. */
  folder: string;
  /** Argument lists that run the same thing, the best first. A program with a `/` is resolved from `folder`. */
  spellings: string[][];
}

export const CHECK_ENVIRONMENT: Record<string, string> = {
  // Test runners then neither watch nor write snapshots.
  CI: 'true',
  NO_COLOR: '1',
  COLUMNS: '200',
  // Python trusts its cache by size and whole seconds, so it could run the code of the try before.
  PYTHONDONTWRITEBYTECODE: '1',
  PYTHONIOENCODING: 'utf-8',
  RUST_BACKTRACE: '1',
  // A check downloads nothing.
  GOPROXY: 'off',
  CARGO_NET_OFFLINE: 'true',
  UV_OFFLINE: '1',
  COREPACK_ENABLE_NETWORK: '0',
  npm_config_update_notifier: 'false',
};

interface Suite {
  here: PackageFolder;
  runner: TestRunner;
}

const foldersOver = (root: string, file: string) => new PackageFolder(root, path.posix.dirname(file)).upwards;
const isInside = ({ folder }: PackageFolder, file: string) => folder === '.' || file.startsWith(`${folder}/`);

/** A folder's suite for one language; or, given none, for each. */
function suitesIn(here: PackageFolder, language?: RegExp): Suite[] {
  const runners = TEST_RUNNERS.filter(
    (runner) =>
      (!language || (runner.language ?? language) === language) &&
      (runner.command(here, [], []) || []).length > 0 &&
      (runner.hasSuite?.(here) ?? true),
  );
  // `make test` stands for all the others, so it is never run beside one.
  const isAlone = language || !runners[0]?.language;
  const firsts = runners.filter(
    (one) => one.language && one === runners.find((first) => first.language === one.language),
  );
  return (isAlone ? runners.slice(0, 1) : firsts).map((runner) => ({ here, runner }));
}

/** The nearest suites above a file. Failing that, those of the project's outermost packages. */
function suitesFor(root: string, file: string): Suite[] {
  const language = languageOf(file);
  for (const here of foldersOver(root, file)) {
    const suites = suitesIn(here, language);
    if (suites.length) return suites;
  }
  const found: Suite[] = [];
  for (const here of new PackageFolder(root).downwards())
    if (!found.some((suite) => isInside(suite.here, here.folder))) found.push(...suitesIn(here, language));
  return found;
}

function commandOf({ here, runner }: Suite, only: string[]): CheckCommand {
  const own = only.filter((file) => isInside(here, file) && runner.language?.test(file));
  const paths = (runner.canNarrow?.(here) ?? true) ? own.map((file) => here.pathTo(file)) : [];
  const existing = paths.filter((file) => here.exists(file));
  const spellings = runner.command(here, existing, runner.options?.(here) ?? []) || [];
  return { kind: 'tests', folder: here.folder, spellings };
}

/**
 * The suites of the packages that hold `files`, or the root's when there are none. `only` narrows a suite to those
 * test files where its runner allows. All paths are relative to `root`.
 */
export function testCommands(root: string, files: string[], only: string[] = []): CheckCommand[] {
  // Files of one folder and language have the same suites.
  const samples = new Map(files.map((file) => [`${path.posix.dirname(file)} ${languageOf(file)}`, file]));
  const suites = (files.length ? [...samples.values()] : ['.']).flatMap((file) => suitesFor(root, file));
  const distinct = new Map(
    suites.map((suite) => [`${TEST_RUNNERS.indexOf(suite.runner)} ${suite.here.folder}`, suite]),
  );
  return [...distinct.values()].map((suite) => commandOf(suite, only));
}

interface Assignment {
  here: PackageFolder;
  checker: StaticChecker;
  files: string[];
}

function checkerFor(root: string, file: string, kind: StaticChecker['kind']): Assignment | undefined {
  const checkers = STATIC_CHECKERS.filter((checker) => checker.kind === kind && checker.files.test(file));
  for (const here of foldersOver(root, file)) {
    const checker = checkers.find((one) => (one.command(here, [here.pathTo(file)]) || []).length > 0);
    if (checker) return { here, checker, files: [] };
  }
  return undefined;
}

/** The type checkers, then the linters, that the project has set up for `files`. None of them rewrites a file. */
export function staticCommands(root: string, files: string[]): CheckCommand[] {
  const assignments = new Map<string, Assignment>();
  for (const kind of ['types', 'lint'] as const)
    for (const file of new Set(files)) {
      const found = checkerFor(root, file, kind);
      if (!found) continue;
      const key = `${STATIC_CHECKERS.indexOf(found.checker)} ${found.here.folder}`;
      if (!assignments.has(key)) assignments.set(key, found);
      assignments.get(key)?.files.push(file);
    }
  return [...assignments.values()].flatMap(({ here, checker, files }) => {
    const paths = files.map((file) => here.pathTo(file)).filter((file) => here.exists(file));
    const spellings = checker.command(here, paths);
    return spellings ? [{ kind: checker.kind, folder: here.folder, spellings }] : [];
  });
}
