// Reads what a project's manifests say about where its modules are.
import { parse } from 'jsonc-parser';
import { baseName } from '../../files/paths.ts';
import { isRecord } from '../../records.ts';
import type { Manifest } from '../facts/description.ts';

export function readManifest(file: string, text: string): Manifest | undefined {
  const name = baseName(file);
  if (name === 'go.mod') return { name: /^module\s+"?([^\s"]+)/m.exec(text)?.[1] };
  if (name === 'Cargo.toml')
    return { name: /^\[package\][^[]*?^name\s*=\s*"(.+?)"/ms.exec(text)?.[1]?.replaceAll('-', '_') };
  if (name === 'package.json') return packageManifest(objectOf(parse(text)));
  return /[tj]sconfig.*\.json$/.test(name) ? compilerConfig(objectOf(parse(text))) : undefined;
}

function packageManifest(json: Record<string, unknown>): Manifest {
  const exported = Object.entries(objectOf(json.exports)).filter(([key]) => key.startsWith('.'));
  const main = [json.source, exported.length ? undefined : json.exports, json.module, json.main, json.types];
  const entries: [string, unknown][] = [...exported, ...Object.entries(objectOf(json.imports)), ['.', main]];
  return {
    name: stringsIn(json.name)[0],
    paths: entries.map(([pattern, targets]) => [pattern, stringsIn(targets)]),
    programs: [...stringsIn(json.bin), ...stringsIn(json.main)],
  };
}

function compilerConfig(json: Record<string, unknown>): Manifest {
  const options = objectOf(json.compilerOptions);
  return {
    baseUrl: stringsIn(options.baseUrl)[0],
    paths: Object.entries(objectOf(options.paths)).map(([pattern, targets]) => [pattern, stringsIn(targets)]),
    includes: [...stringsIn(json.extends), ...stringsIn(json.references)],
  };
}

function objectOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

/** Every string in a value, however it is nested. */
function stringsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(stringsIn) : [];
}
