import { hash } from 'node:crypto';
import path from 'node:path';
import { Failure, messageOf } from '../errors.ts';
import { endpointOf, isAtOrUnder } from '../http/address.ts';
import { isRecord } from '../records.ts';
import type { Folders } from '../settings/folders.ts';
import { readJsonObject, writeJsonObject } from '../settings/json-file.ts';

export interface Kept {
  endpoint: string;
  kind: 'key' | 'sign-in';
  place: 'keychain' | 'file';
}

/** A keychain that waits for a dialog on another screen never answers. */
const KEYCHAIN_PATIENCE_MS = 30_000;

/**
 * Secrets, each filed under the endpoint that it was given for. credentials.json lists them all, so that the keychain is
 * asked only for one that is there. Where there is no keychain, that file holds the secret too.
 */
export class KeyStore {
  readonly file: string;

  constructor(folders: Folders) {
    this.file = path.join(folders.config, 'credentials.json');
  }

  list(): Kept[] {
    return Object.entries(readJsonObject(this.file)).map(([endpoint, record]) => {
      const { kind = 'key', secret } = fieldsOf(record);
      return { endpoint, kind, place: secret === undefined ? 'keychain' : 'file' };
    });
  }

  /** The one that was given for this address, or for the nearest above it. */
  find(url: string): Kept | undefined {
    const fitting = this.list().filter(({ endpoint }) => isAtOrUnder(url, endpoint));
    return fitting.sort((a, b) => b.endpoint.length - a.endpoint.length)[0];
  }

  async read(endpoint: string): Promise<string> {
    const { secret } = fieldsOf(readJsonObject(this.file)[endpoint]);
    if (secret !== undefined) return secret;
    const stored = await this.inKeychain(endpoint, (entry, signal) => entry.getPassword(signal)).catch((error) => {
      throw new Failure(`The key for ${endpoint} is in the system keychain, which cannot be read: ${messageOf(error)}`);
    });
    if (!stored) throw new Failure(`The key for ${endpoint} is no longer in the system keychain. Run: oaw auth`);
    return stored;
  }

  /** Gives a sentence on where it is kept. */
  async write(url: string, kind: Kept['kind'], secret: string): Promise<string> {
    const endpoint = endpointOf(url);
    const isInKeychain = await this.inKeychain(endpoint, (entry, signal) => entry.setPassword(secret, signal)).then(
      () => true,
      () => false,
    );
    const inFile = kind === 'key' ? secret : { kind, secret };
    writeJsonObject(this.file, { ...readJsonObject(this.file), [endpoint]: isInKeychain ? { kind } : inFile }, 0o600);
    return isInKeychain
      ? 'It is kept in the system keychain.'
      : `No system keychain would take it, so it is kept in ${this.file}, which only you can read.`;
  }

  async remove({ endpoint, place }: Kept): Promise<void> {
    if (place === 'keychain') await this.inKeychain(endpoint, (entry, signal) => entry.deletePassword(signal));
    writeJsonObject(this.file, { ...readJsonObject(this.file), [endpoint]: undefined });
  }

  private async inKeychain<Result>(
    endpoint: string,
    use: (entry: import('@napi-rs/keyring').AsyncEntry, signal: AbortSignal) => Promise<Result>,
  ): Promise<Result> {
    const { AsyncEntry } = await import('@napi-rs/keyring');
    // Each settings folder has its own entries. Linux's other store, in the kernel, forgets at a restart.
    const account = `${endpoint} ${hash('sha256', this.file).slice(0, 8)}`;
    const entry = new AsyncEntry('oaw', account, { linux: { store: 'secret-service' } });
    return use(entry, AbortSignal.timeout(KEYCHAIN_PATIENCE_MS));
  }
}

function fieldsOf(record: unknown): { kind?: Kept['kind']; secret?: string } {
  return isRecord(record) ? record : { secret: typeof record === 'string' ? record : undefined };
}
