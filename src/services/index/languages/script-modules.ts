// Finds the file that an import names, through tsconfig paths and the packages of a workspace.
import { foldersAbove, joined, parentOf } from '../../files/paths.ts';
import type { Manifest, Module, ProjectView } from '../facts/description.ts';

const EXTENSIONS = ['.ts', '.tsx', '.js', '.jsx', '.mts', '.mjs', '.cts', '.cjs', '.d.ts'];
const EXTENSION = /(\.d)?\.[cm]?[jt]sx?$/;
const CONFIGS = ['tsconfig.json', 'jsconfig.json'];
const BUILD_FOLDER = /^(\.\/)?(dist|build|lib|out|esm|cjs)(\/(esm|cjs|types|src))?\//;
const MAX_CONFIGS = 12;

export function findScriptModule(specifier: string, from: string, project: ProjectView): Module | undefined {
  const isRelative = /^\.\.?(\/|$)/.test(specifier);
  const candidates = isRelative ? [joined(parentOf(from), specifier)] : places(specifier, from, project);
  for (const candidate of candidates) {
    const file = sourceAt(candidate, project);
    if (file) return { file };
  }
  return undefined;
}

/** An import may leave out the extension or `index`, or name the file that its source compiles to. */
function sourceAt(place: string, project: ProjectView): string | undefined {
  if (EXTENSION.test(place) && project.has(place)) return place;
  for (const stem of [place.replace(EXTENSION, ''), place ? `${place}/index` : 'index']) {
    const extension = EXTENSIONS.find((one) => project.has(stem + one));
    if (extension) return stem + extension;
  }
  return undefined;
}

function* places(specifier: string, from: string, project: ProjectView): Iterable<string> {
  const configs = configsFor(from, project);
  const withBase = configs.find(([, config]) => config.baseUrl !== undefined);
  const base = withBase && joined(parentOf(withBase[0]), withBase[1].baseUrl ?? '');
  for (const [file, config] of configs) {
    yield* mapped(specifier, config).map((target) => joined(base ?? parentOf(file), target));
  }
  if (base !== undefined) yield joined(base, specifier);

  const [, name = '', rest = ''] = /^(#|(?:@[^/]+\/)?[^/]+)(.*)$/s.exec(specifier) ?? [];
  const manifests =
    name === '#'
      ? foldersAbove(from).map((folder) => joined(folder, 'package.json'))
      : project.filesKnownAs(`package.json ${name}`, from);
  for (const file of manifests) {
    const targets = mapped(name === '#' ? specifier : `.${rest}`, project.manifest(file) ?? {});
    const sources = targets.flatMap((target) => [target.replace(BUILD_FOLDER, 'src/'), target]);
    const guesses = name === '#' ? [] : [`src${rest}`, `.${rest}`];
    yield* [...sources, ...guesses].map((target) => joined(parentOf(file), target));
  }
}

/** The nearest tsconfig, and those that it extends or refers to. */
function configsFor(from: string, project: ProjectView): [file: string, config: Manifest][] {
  const candidates = foldersAbove(from).flatMap((folder) => CONFIGS.map((name) => joined(folder, name)));
  const nearest = candidates.find((file) => project.has(file));
  const files = new Set(nearest ? [nearest] : []);
  const configs: [string, Manifest][] = [];
  for (const file of files) {
    const config = project.manifest(file);
    if (!config || configs.length >= MAX_CONFIGS) continue;
    configs.push([file, config]);
    for (const other of config.includes ?? []) {
      files.add(joined(parentOf(file), other.endsWith('.json') ? other : `${other}.json`));
    }
  }
  return configs;
}

/** What a manifest's patterns make of a specifier, the most particular pattern first. */
function mapped(specifier: string, { paths = [] }: Manifest): string[] {
  return paths
    .toSorted(([a], [b]) => b.length - a.length)
    .flatMap(([pattern, targets]) => {
      const [before = '', after] = pattern.split('*');
      if (after === undefined) return pattern === specifier ? targets : [];
      if (!specifier.startsWith(before) || !specifier.endsWith(after)) return [];
      const middle = specifier.slice(before.length, specifier.length - after.length);
      return targets.map((target) => target.split('*').join(middle));
    });
}
