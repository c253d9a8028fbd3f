// Finds a Rust module's file. A specifier is `crate`, `self`, `super`, `./child` or `crate NAME`.
import { baseName, foldersAbove, joined, parentOf } from '../../files/paths.ts';
import type { Module, ProjectView } from '../facts/description.ts';

const ROOTS = ['lib.rs', 'main.rs'];
/** Each file directly in one of these is a crate of its own. */
const CRATE_FOLDER = /(^|\/)(bin|tests|examples|benches)$/;

export function findRustModule(specifier: string, from: string, project: ProjectView): Module | undefined {
  const file = candidates(specifier, from, project).find((one) => project.has(one));
  return file === undefined ? undefined : { file };
}

function candidates(specifier: string, from: string, project: ProjectView): string[] {
  if (specifier === 'self') return [from];
  if (specifier.startsWith('./')) return filesOf(joined(childFolder(from), specifier));
  if (specifier.startsWith('crate ')) {
    const manifests = project.filesKnownAs(`Cargo.toml ${specifier.slice('crate '.length)}`, from);
    return manifests.map((manifest) => joined(parentOf(manifest), 'src/lib.rs'));
  }
  if (specifier === 'crate') {
    return isCrateRoot(from)
      ? [from]
      : foldersAbove(from).flatMap((folder) => ROOTS.map((name) => joined(folder, name)));
  }
  const folder = specifier.split('::').reduce((inner) => parentOf(inner), childFolder(from));
  return [...filesOf(folder), ...ROOTS.map((name) => joined(folder, name))];
}

function isCrateRoot(file: string): boolean {
  return ROOTS.includes(baseName(file)) || CRATE_FOLDER.test(parentOf(file));
}

/** Where the files of a module's children are. */
function childFolder(file: string): string {
  return isCrateRoot(file) || baseName(file) === 'mod.rs' ? parentOf(file) : file.slice(0, -'.rs'.length);
}

function filesOf(module: string): string[] {
  return [`${module}.rs`, joined(module, 'mod.rs')];
}
