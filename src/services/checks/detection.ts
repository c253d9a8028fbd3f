// The one command that runs a project's tests or its linter when somebody asks for them.
import { goPackages } from './languages.ts';
import { runScript } from './node-scripts.ts';
import { PackageFolder } from './package-folder.ts';
import { isPython, pythonProgram } from './python.ts';
import { spelling, withArguments } from './spellings.ts';
import { TEST_RUNNERS, type TestRunner } from './test-runners.ts';

const LINTERS: TestRunner['command'][] = [
  (here, paths) => runScript(here, 'lint', paths),
  (here, paths) => here.has(/^biome\.jsonc?$/) && spelling(here.program('biome'), 'lint', paths[0] ?? '.'),
  (here, paths) => here.has(/^(eslint\.config\.|\.eslintrc)/) && spelling(here.program('eslint'), paths[0] ?? '.'),
  (here) => here.mentions('Makefile', /^lint\s*:/m) && [['make', 'lint']],
  (here) => here.has(/^Cargo\.toml$/) && [['cargo', 'clippy', '--quiet']],
  (here, paths) => here.has(/^go\.mod$/) && [['go', 'vet', ...goPackages(paths)]],
  (here, paths) =>
    isPython(here) &&
    !here.has(/^\.flake8$/) &&
    withArguments(pythonProgram(here, 'ruff'), 'check', '--output-format=concise', ...paths),
  (here, paths) => isPython(here) && withArguments(pythonProgram(here, 'flake8'), ...paths),
  (here, paths) => here.has(/^\.rubocop\.yml$/) && spelling(here.program('rubocop'), ...paths),
];

/** `only` is a file or folder. */
export function detect(what: 'tests' | 'linter', root: string, only?: string): string[] | undefined {
  const here = new PackageFolder(root);
  // A name that starts like an option must not be taken for one.
  const paths = only && only !== '.' ? [only.replace(/^-/, './-')] : [];
  for (const command of what === 'tests' ? TEST_RUNNERS.map((runner) => runner.command) : LINTERS) {
    const [words] = command(here, paths, []) || [];
    if (words) return words;
  }
  return undefined;
}
