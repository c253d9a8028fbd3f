// Type checkers and linters. Of those of one kind, a file gets the first that its nearest folder has set up.
import { findProgram } from '../processes/find-program.ts';
import { goPackages, LANGUAGES } from './languages.ts';
import { isUnfitToCheck, nodeProgram, runScript, scriptOf } from './node-scripts.ts';
import type { PackageFolder } from './package-folder.ts';
import { isConfigured, pythonProgram } from './python.ts';
import { type Spellings, withArguments } from './spellings.ts';

export interface StaticChecker {
  kind: 'types' | 'lint';
  files: RegExp;
  /** False or empty unless it is both configured and installed. `paths` are the files that still exist. */
  command(here: PackageFolder, paths: string[]): Spellings | false;
}

/** Given no files, these programs would check everything. */
const over = (paths: string[], program: Spellings, ...options: string[]) =>
  paths.length > 0 && withArguments(program, ...options, ...paths);

function typeScript(here: PackageFolder, paths: string[]): Spellings | false {
  const isTyped = paths.length === 0 || paths.some((file) => !/\.[cm]?jsx?$/i.test(file));
  const script = ['typecheck', 'type-check', 'check-types'].find((name) => scriptOf(here, name));
  if (script && here.nearest('node_modules', '.pnp.cjs') && !isUnfitToCheck(here, script))
    return runScript(here, script);
  // A tsconfig.json that only refers to others checks nothing.
  const isHollow =
    here.mentions('tsconfig.json', /"files"\s*:\s*\[\s*\]/) && !here.mentions('tsconfig.json', /"include"/);
  const config = isHollow ? 'tsconfig.app.json' : 'tsconfig.json';
  if (!here.exists(config) || !(isTyped || here.mentions(config, /"(allow|check)Js"\s*:\s*true/))) return false;
  return withArguments(nodeProgram(here, 'tsc'), '--noEmit', '--pretty', 'false', ...(isHollow ? ['-p', config] : []));
}

export const STATIC_CHECKERS: StaticChecker[] = [
  { kind: 'types', files: LANGUAGES.javascript, command: typeScript },
  {
    kind: 'types',
    files: LANGUAGES.python,
    command: (here, paths) =>
      (here.has(/^\.?mypy\.ini$/) || isConfigured(here, /^\[(tool\.)?mypy\]/m)) &&
      over(paths, pythonProgram(here, 'mypy'), '--no-pretty'),
  },
  {
    kind: 'types',
    files: LANGUAGES.python,
    command: (here, paths) =>
      (here.has(/^pyrightconfig\.json$/) || isConfigured(here, /^\[tool\.pyright\]/m)) &&
      over(paths, pythonProgram(here, 'pyright').slice(0, 1)),
  },
  {
    kind: 'types',
    files: LANGUAGES.rust,
    command: (here) => here.has(/^Cargo\.toml$/) && !!findProgram('cargo', true) && [['cargo', 'check', '--quiet']],
  },
  {
    kind: 'lint',
    files: LANGUAGES.javascript,
    command: (here, paths) =>
      here.has(/^biome\.jsonc?$/) &&
      over(paths, nodeProgram(here, 'biome'), 'lint', '--no-errors-on-unmatched', '--max-diagnostics=500'),
  },
  {
    kind: 'lint',
    files: LANGUAGES.javascript,
    command: (here, paths) =>
      (here.has(/^(eslint\.config\.|\.eslintrc)/) || here.mentions('package.json', /"eslintConfig"\s*:/)) &&
      over(paths, nodeProgram(here, 'eslint'), '--quiet'),
  },
  {
    kind: 'lint',
    files: LANGUAGES.python,
    // The configuration can turn fixing on.
    command: (here, paths) =>
      (here.has(/^\.?ruff\.toml$/) || isConfigured(here, /^\[tool\.ruff\b/m)) &&
      over(
        paths,
        pythonProgram(here, 'ruff'),
        ...['check', '--no-fix', '--no-fix-only', '--no-cache', '--force-exclude', '--output-format=concise'],
      ),
  },
  {
    kind: 'lint',
    files: LANGUAGES.python,
    command: (here, paths) =>
      (here.has(/^\.flake8$/) || isConfigured(here, /^\[flake8\]/m)) && over(paths, pythonProgram(here, 'flake8')),
  },
  {
    kind: 'lint',
    files: LANGUAGES.go,
    command: (here, paths) =>
      here.has(/^go\.mod$/) && !!findProgram('go', true) && [['go', 'vet', ...goPackages(paths)]],
  },
];
