// How a project's tests and linter are run, told from its files.
import fs from 'node:fs';
import path from 'node:path';
import { readTextIfPresent } from '../../../services/files/text-file.ts';
import { findProgram } from '../../../services/processes/find-program.ts';
import { packageScripts } from '../../../services/trust/content.ts';
import { pythonFor } from './programs.ts';

/** Each gives the words of a command, or nothing if the project is not of its kind. `only` is a file or folder. */
type Detector = (project: ProjectFiles, only: string[]) => string[] | false | undefined;

const PYTHON_TEST = /^test.*\.py$/;
const MANAGERS = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun', 'bun.lockb': 'bun' };

class ProjectFiles {
  private readonly names: string[];

  constructor(readonly root: string) {
    this.names = fs.readdirSync(root);
  }

  has(pattern: RegExp): boolean {
    return this.names.some((name) => pattern.test(name));
  }

  mentions(file: string, pattern: RegExp): boolean {
    return pattern.test(readTextIfPresent(path.join(this.root, file), file)?.text ?? '');
  }

  script(name: string, only: string[]): string[] | undefined {
    const script = packageScripts(this.root)[name];
    if (typeof script !== 'string' || script.includes('no test specified')) return undefined;
    const manager =
      Object.entries(MANAGERS).find(
        ([lock, program]) => this.names.includes(lock) && findProgram(program, true),
      )?.[1] ?? 'npm';
    const call = name === 'test' && manager !== 'bun' ? [name] : ['run', name];
    return [manager, ...call, ...(only.length && manager === 'npm' ? ['--'] : []), ...only];
  }

  /** The project's own copy of a program, else the system's. */
  program(name: string): string[] | undefined {
    const own = ['.venv/bin', 'venv/bin', 'node_modules/.bin', 'vendor/bin'].map((folder) => `${folder}/${name}`);
    const found = own.find((file) => fs.existsSync(path.join(this.root, file))) ?? (findProgram(name, true) && name);
    return found ? [found] : undefined;
  }

  /** By itself, unittest looks only in packages. */
  unittestArguments([only]: string[]): string[] {
    const target = only ?? (this.has(PYTHON_TEST) ? undefined : this.names.find((name) => /^tests?$/.test(name)));
    const isThere = (name: string) => fs.existsSync(path.join(this.root, target ?? '', name));
    const isFolder = target && fs.statSync(path.join(this.root, target), { throwIfNoEntry: false })?.isDirectory();
    if (!isFolder) return only ? [only] : [];
    if (!isThere('__init__.py')) return ['discover', '-s', target];
    return only ? ['discover', '-s', only, '-t', '.'] : [];
  }

  get isPython(): boolean {
    const folders = this.names.filter(
      (name) =>
        /^(tests?|src)$/.test(name) &&
        fs.statSync(path.join(this.root, name), { throwIfNoEntry: false })?.isDirectory(),
    );
    return (
      this.has(/^(pyproject\.toml|pytest\.ini|setup\.cfg)$|\.py$/) ||
      folders.some((name) => new ProjectFiles(path.join(this.root, name)).has(/\.py$/))
    );
  }
}

const withArguments = (program: string[] | undefined, ...args: string[]) => program && [...program, ...args];
const goPackages = ([only]: string[]) => (only ? `./${only.replace(/\/?[^/]*\.go$/, '')}` : './...');

const TESTS: Detector[] = [
  (project, only) => project.script('test', only),
  (project) => project.has(/^Cargo\.toml$/) && ['cargo', 'test'],
  (project, only) => project.has(/^go\.mod$/) && ['go', 'test', goPackages(only)],
  (project) => project.has(/^pom\.xml$/) && [project.has(/^mvnw$/) ? './mvnw' : 'mvn', '-B', '-q', 'test'],
  (project) => project.has(/^build\.gradle/) && [project.has(/^gradlew$/) ? './gradlew' : 'gradle', 'test'],
  (project) => project.has(/\.(sln|csproj)$/) && ['dotnet', 'test'],
  (project, only) => project.has(/^\.rspec$/) && ['bundle', 'exec', 'rspec', ...only],
  (project, only) => project.has(/^phpunit\.xml/) && withArguments(project.program('phpunit'), ...only),
  (project) =>
    project.has(/^manage\.py$/) &&
    !project.has(/^(pytest\.ini|conftest\.py)$/) && [pythonFor(project.root) ?? 'python', 'manage.py', 'test'],
  (project, only) => project.isPython && withArguments(project.program('pytest'), '-q', '--tb=short', ...only),
  (project) => project.mentions('Makefile', /^test\s*:/m) && ['make', 'test'],
  (project, only) =>
    project.isPython && [pythonFor(project.root) ?? 'python', '-m', 'unittest', ...project.unittestArguments(only)],
  (project) => project.has(/^Rakefile$/) && ['rake', 'test'],
];

const LINTERS: Detector[] = [
  (project, only) => project.script('lint', only),
  (project, only) => project.has(/^biome\.jsonc?$/) && withArguments(project.program('biome'), 'lint', only[0] ?? '.'),
  (project, only) =>
    project.has(/^(eslint\.config\.|\.eslintrc)/) && withArguments(project.program('eslint'), only[0] ?? '.'),
  (project) => project.mentions('Makefile', /^lint\s*:/m) && ['make', 'lint'],
  (project) => project.has(/^Cargo\.toml$/) && ['cargo', 'clippy', '--quiet'],
  (project, only) => project.has(/^go\.mod$/) && ['go', 'vet', goPackages(only)],
  (project, only) =>
    project.isPython &&
    !project.has(/^\.flake8$/) &&
    withArguments(project.program('ruff'), 'check', '--output-format=concise', ...only),
  (project, only) => project.isPython && withArguments(project.program('flake8'), ...only),
  (project, only) => project.has(/^\.rubocop\.yml$/) && withArguments(project.program('rubocop'), ...only),
];

export function detect(what: 'tests' | 'linter', root: string, only?: string): string[] | undefined {
  const project = new ProjectFiles(root);
  // A name that starts like an option must not be taken for one.
  const paths = only && only !== '.' ? [only.replace(/^-/, './-')] : [];
  for (const detector of what === 'tests' ? TESTS : LINTERS) {
    const words = detector(project, paths);
    if (words) return words;
  }
  return undefined;
}
