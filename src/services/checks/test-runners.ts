// The test runners, in the order in which a folder is tried for them.
import { goPackages, LANGUAGES } from './languages.ts';
import { optionsToEnd, runScript, scriptOf, takesFiles } from './node-scripts.ts';
import type { PackageFolder } from './package-folder.ts';
import { interpreter, isConfigured, isPython, PYTHON_PACKAGE, pythonProgram, unittestArguments } from './python.ts';
import { type Spellings, spelling, withArguments } from './spellings.ts';

export interface TestRunner {
  /** Absent for one that serves any language. */
  language?: RegExp;
  /** False or empty when the folder does not use this runner. `paths` are ignored by one that takes none. */
  command(here: PackageFolder, paths: string[], options: string[]): Spellings | false;
  /** What makes a run that nobody watches complete, regular and offline. */
  options?(here: PackageFolder): string[];
  /** For a runner that would also start where there is no suite. */
  hasSuite?(here: PackageFolder): boolean;
  canNarrow?(here: PackageFolder): boolean;
}

function hasPythonSuite(here: PackageFolder): boolean {
  if (here.folder !== '.' && !here.has(PYTHON_PACKAGE)) return false;
  return here.holds(/^(test.*|.*_test)\.py$/) || isConfigured(here, /--doctest-modules|^python_files\b/m);
}

function pytestOptions(here: PackageFolder): string[] {
  // `python -m pytest` imports from the working folder. With this, `pytest` does too.
  const imports = isConfigured(here, /^pythonpath\b/m) ? [] : ['-o', 'pythonpath=.'];
  // A run that stopped at its first failure would hide the others. A second -q would hide the totals.
  return [
    '-rfE',
    '-p',
    'no:cacheprovider',
    '--continue-on-collection-errors',
    '--maxfail=0',
    '--verbosity=-1',
    ...imports,
  ];
}

const SHORT_TRACEBACKS = '--tb=short';

/** Its program has many spellings, so it is told by an option that only it is given. */
export function isPytest(words: string[]): boolean {
  return words.includes(SHORT_TRACEBACKS);
}

export const TEST_RUNNERS: TestRunner[] = [
  {
    language: LANGUAGES.javascript,
    command: (here, paths, options) => runScript(here, 'test', [...options, ...paths]),
    options: (here) => optionsToEnd(scriptOf(here, 'test') ?? ''),
    canNarrow: (here) => takesFiles(scriptOf(here, 'test') ?? ''),
  },
  {
    language: LANGUAGES.rust,
    command: (here, _, options) => here.has(/^Cargo\.toml$/) && [['cargo', 'test', ...options]],
    options: () => ['--no-fail-fast'],
  },
  {
    language: LANGUAGES.go,
    command: (here, paths, options) => here.has(/^go\.mod$/) && [['go', 'test', ...goPackages(paths), ...options]],
    // Go names the tests that passed or were skipped only with this.
    options: () => ['-v'],
    hasSuite: (here) => here.holds(/_test\.go$/),
  },
  {
    language: LANGUAGES.jvm,
    command: (here, _, options) =>
      here.has(/^pom\.xml$/) && [[here.has(/^mvnw$/) ? './mvnw' : 'mvn', '-B', '-q', 'test', ...options]],
    options: () => ['--offline'],
  },
  {
    language: LANGUAGES.jvm,
    command: (here, _, options) =>
      here.has(/^build\.gradle/) && [[here.nearest('gradlew')?.replace(/^g/, './g') ?? 'gradle', 'test', ...options]],
    options: () => ['--offline'],
  },
  {
    language: LANGUAGES.dotnet,
    command: (here, _, options) => here.has(/\.(sln|csproj)$/) && [['dotnet', 'test', ...options]],
    options: () => ['--no-restore'],
    // The tests of a library are a project beside it, which only the solution runs.
    hasSuite: (here) => here.has(/\.sln$/) || here.mentions(here.find(/\.csproj$/) ?? '.csproj', /test|unit/i),
  },
  {
    language: LANGUAGES.ruby,
    command: (here, paths) => here.has(/^\.rspec$/) && [['bundle', 'exec', 'rspec', ...paths]],
  },
  {
    language: LANGUAGES.php,
    command: (here, paths) => here.has(/^phpunit\.xml/) && spelling(here.program('phpunit'), ...paths),
  },
  {
    language: LANGUAGES.python,
    command: (here, _, options) =>
      here.has(/^manage\.py$/) &&
      !here.has(/^(pytest\.ini|conftest\.py)$/) &&
      withArguments(interpreter(here), 'manage.py', 'test', ...options),
    options: () => ['--noinput'],
    hasSuite: hasPythonSuite,
  },
  {
    language: LANGUAGES.python,
    command: (here, paths, options) =>
      isPython(here) && withArguments(pythonProgram(here, 'pytest'), '-q', SHORT_TRACEBACKS, ...options, ...paths),
    options: pytestOptions,
    hasSuite: hasPythonSuite,
  },
  { command: (here) => here.mentions('Makefile', /^test\s*:/m) && [['make', 'test']] },
  {
    language: LANGUAGES.python,
    command: (here, paths) =>
      isPython(here) && withArguments(interpreter(here), '-m', 'unittest', ...unittestArguments(here, paths)),
    // A file of a folder that is no package would be imported, and so named, differently.
    canNarrow: (here) => unittestArguments(here, []).length === 0,
    hasSuite: hasPythonSuite,
  },
  { language: LANGUAGES.ruby, command: (here) => here.has(/^Rakefile$/) && [['rake', 'test']] },
];
