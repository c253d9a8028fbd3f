import path from 'node:path';
import type { Folders } from './folders.ts';
import { readJsonObject, writeJsonObject } from './json-file.ts';

/** API keys, in a file that only its owner can read. Each is filed under the origin it was given for. */
export class KeyStore {
  readonly file: string;

  constructor(folders: Folders) {
    this.file = path.join(folders.config, 'credentials.json');
  }

  get(url: string): string | undefined {
    const key = readJsonObject(this.file)[new URL(url).origin];
    return typeof key === 'string' ? key : undefined;
  }

  set(url: string, key: string): void {
    writeJsonObject(this.file, { ...readJsonObject(this.file), [new URL(url).origin]: key });
  }
}
