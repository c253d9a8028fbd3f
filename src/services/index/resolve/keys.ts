// The keys under which one file's names are found from others.
import { baseName } from '../../files/paths.ts';
import type { Description, Manifest } from '../facts/description.ts';
import type { FileFacts, ScopeFacts } from '../facts/facts.ts';

/** Stands, among a scope's names, for its bases and for what it opens. */
export const REST = '<rest>';

export type Publication = [key: string, scope: number];

export function qualify(prefix: string, name: string): string {
  return prefix ? `${prefix}.${name}` : name;
}

export function nameKey(family: string, dottedName: string): string {
  return `${family} ${dottedName}`;
}

/** Says only that a namespace exists. */
export function namespaceKey(family: string, dottedName: string): string {
  return `${family} ${dottedName}.`;
}

export function extensionKey(
  description: Description,
  file: string,
  fileScope: ScopeFacts,
  type: string,
  name: string,
) {
  const reach = { file, namespace: fileScope.qualified, anywhere: '' }[description.extensionsWithin ?? 'anywhere'];
  return `${description.family} ${reach}+${type}.${name}`;
}

export function publicationsOf(file: string, { scopes }: FileFacts, description: Description): Publication[] {
  const publications = (description.keysOf?.(file) ?? []).map((key): Publication => [key, 0]);
  for (const [index, scope] of scopes.entries()) {
    const { qualified, kind } = scope;
    if (qualified === undefined && kind !== 'extension') continue;
    const names = new Set(scope.bindings.filter((binding) => !binding.hidden).map((binding) => binding.name));
    if (scope.bases?.length || (scope.opens && kind === 'namespace')) names.add(REST);
    for (const name of names) {
      const key =
        qualified === undefined
          ? extensionKey(description, file, scopes[0] as ScopeFacts, scope.name ?? '', name)
          : nameKey(description.family, qualify(qualified, name));
      publications.push([key, index]);
    }
    const parts = qualified && kind !== 'class' ? qualified.split('.') : [];
    for (const [last] of parts.entries()) {
      publications.push([namespaceKey(description.family, parts.slice(0, last + 1).join('.')), 0]);
    }
  }
  return publications;
}

export function manifestPublications(file: string, manifest: Manifest): Publication[] {
  return manifest.name ? [[`${baseName(file)} ${manifest.name}`, 0]] : [];
}

/** Stands for a file's existence and content, among the things that a resolution read. */
export function fileKey(file: string): string {
  return `/${file}`;
}
