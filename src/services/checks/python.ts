// Which Python environment a package uses, and how its programs are called.
import fs from 'node:fs';
import path from 'node:path';
import { findProgram } from '../processes/find-program.ts';
import type { PackageFolder } from './package-folder.ts';
import { pythonFor } from './programs.ts';
import type { Spellings } from './spellings.ts';

export const PYTHON_PACKAGE = /^(pyproject\.toml|setup\.(py|cfg)|(pytest|tox)\.ini|manage\.py)$/;
const INTERPRETERS = ['python', 'python3'];

export function isPython(here: PackageFolder): boolean {
  return (
    here.has(/^(pyproject\.toml|pytest\.ini|setup\.cfg)$|\.py$/) ||
    ['test', 'tests', 'src'].some((name) => here.child(name).has(/\.py$/))
  );
}

/** A program's file in the project's virtual environment, else in the active one. */
function inEnvironment(here: PackageFolder, name: string): string | undefined {
  const filesIn = (folder: string) => [`${folder}/bin/${name}`, `${folder}/Scripts/${name}.exe`];
  const active = process.env.VIRTUAL_ENV;
  const activeFiles = active && path.isAbsolute(active) ? filesIn(active) : [];
  return here.nearest(...['.venv', 'venv', 'env'].flatMap(filesIn)) ?? activeFiles.find((file) => fs.existsSync(file));
}

/** uv and Poetry may keep the environment outside the project. Their lock files tell what it has. */
function throughManager(here: PackageFolder, name: string): string[] | undefined {
  if (inEnvironment(here, 'python')) return undefined;
  const manages = (manager: string) => {
    const lock = here.nearest(`${manager}.lock`);
    return lock && findProgram(manager, true) && (name === 'python' || here.text(lock).includes(`name = "${name}"`));
  };
  if (manages('uv')) return ['uv', 'run', '--no-sync', name];
  return manages('poetry') ? ['poetry', 'run', name] : undefined;
}

/** Those of `names` that PATH leads to in the folder of `file`, and so in the same environment. */
function namesBeside(here: PackageFolder, file: string, names: string[]): string[] {
  const folder = path.dirname(path.resolve(here.absolute, file));
  return names.filter((name) => path.dirname(findProgram(name, true) ?? '') === folder);
}

/** A bare name reads better than a path outside the project, and is what a user's rules would name. */
function ordered(own: string | undefined, names: string[]): string[] {
  if (!own) return names;
  return path.isAbsolute(own) ? [...names, own] : [own, ...names];
}

export function interpreter(here: PackageFolder): Spellings {
  const managed = throughManager(here, 'python');
  if (managed) return [managed];
  const own = inEnvironment(here, 'python');
  if (own) return ordered(own, namesBeside(here, own, INTERPRETERS)).map((name) => [name]);
  const usual = pythonFor(here.absolute) ?? 'python';
  const others = namesBeside(here, findProgram(usual, true) ?? usual, INTERPRETERS);
  return [...new Set([usual, ...others])].map((name) => [name]);
}

/** For a program that is also a module of the same name, such as pytest. */
export function pythonProgram(here: PackageFolder, name: string): Spellings {
  const own = inEnvironment(here, name);
  const managed = !own && throughManager(here, name);
  if (managed) return [managed];
  const file = own ?? findProgram(name, true);
  if (!file) return [];
  const ownPython = own && inEnvironment(here, 'python');
  const isBeside = ownPython && path.dirname(ownPython) === path.dirname(file);
  const programs = ordered(own, namesBeside(here, file, [name]));
  const pythons = ordered(isBeside ? ownPython : undefined, namesBeside(here, file, INTERPRETERS));
  return [...programs.map((program) => [program]), ...pythons.map((python) => [python, '-m', name])];
}

/** Whether one of the files that Python's tools share has a match. */
export function isConfigured(here: PackageFolder, pattern: RegExp): boolean {
  const files = ['pyproject.toml', 'setup.cfg', 'tox.ini', 'pytest.ini', '.pytest.ini', 'pytest.toml'];
  return files.some((file) => here.mentions(file, pattern));
}

/** By itself, unittest looks only in packages. */
export function unittestArguments(here: PackageFolder, paths: string[]): string[] {
  const [only] = paths;
  const target = only ?? (here.has(/^test.*\.py$/) ? undefined : here.find(/^tests?$/));
  if (!target || !here.exists(`${target}/`)) return paths;
  if (!here.exists(`${target}/__init__.py`)) return ['discover', '-s', target];
  return only ? ['discover', '-s', only, '-t', '.'] : [];
}
