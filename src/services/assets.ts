import { fileURLToPath } from 'node:url';

/** A file that the build ships. This module and the bundle both sit two folders below the package root. */
export function assetPath(name: string): string {
  return fileURLToPath(new URL(`../../dist/assets/${name}`, import.meta.url));
}

/** One of the bundle's entry points. */
export function codePath(name: string): string {
  return fileURLToPath(new URL(`../../dist/code/${name}.cjs`, import.meta.url));
}
