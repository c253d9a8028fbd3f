// The packages that a manifest names.
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { isRecord } from '../records.ts';

const at = (value: unknown, ...path: string[]): unknown =>
  path.reduce((inside, key) => (isRecord(inside) ? inside[key] : undefined), value);
const keysOf = (value: unknown) => (isRecord(value) ? Object.keys(value) : []);
const all = (text: string, pattern: RegExp) => [...text.matchAll(pattern)].map(([, name = '']) => name);
const requirements = (text: string) => all(text, /^([a-z\d][\w.-]*)(?![\w+.-]*:)/gim);

const READERS: Record<string, (text: string) => string[]> = {
  'package.json': (text) => ['dependencies', 'devDependencies'].flatMap((key) => keysOf(at(parseJson(text), key))),
  'composer.json': (text) => keysOf(at(parseJson(text), 'require')),
  'Cargo.toml'(text) {
    const toml = parseToml(text);
    return [at(toml, 'dependencies'), at(toml, 'workspace', 'dependencies')].flatMap(keysOf);
  },
  'pyproject.toml'(text) {
    const toml = parseToml(text);
    const listed = [at(toml, 'project', 'dependencies') ?? []].flat().join('\n');
    return [...requirements(listed), ...keysOf(at(toml, 'tool', 'poetry', 'dependencies'))];
  },
  'requirements.txt': requirements,
  'go.mod': (text) => all(text, /^(?:require)?[ \t]+([\w./-]+) v\S+[ \t\r]*$/gm),
  Gemfile: (text) => all(text, /^[ \t]*gem +['"]([\w.-]+)/gm),
  'pom.xml': (text) => all(text, /<dependency>\s*<groupId>[^<]*<\/groupId>\s*<artifactId>([\w.-]+)/g),
};

export const MANIFESTS = Object.keys(READERS);

/** Throws for a manifest that is malformed. */
export function dependenciesIn(manifest: string, text: string): string[] {
  return (READERS[manifest]?.(text) ?? []).filter((name) => /^[\w@][\w@./-]{0,99}$/.test(name));
}
