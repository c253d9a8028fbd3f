// Decides which secret goes to an address.
import { Failure } from '../errors.ts';
import type { Credential } from '../http/endpoint.ts';
import type { KeyStore } from './key-store.ts';

/** A key from the environment, and the address that it was given for. */
export interface GivenKey {
  variable: string;
  key: string;
  url: string;
}

export class Credentials {
  private readonly stored = new Map<string, Credential>();

  /** Of `given`, the first that fits wins, and wins over a stored one if it is oaw's own variable. */
  constructor(
    readonly store: KeyStore,
    readonly given: GivenKey[],
  ) {}

  for(url: string): Credential | undefined {
    const { origin } = new URL(url);
    const given = this.given.find((one) => new URL(one.url).origin === origin);
    const kept = given?.variable.startsWith('OAW_') ? undefined : this.store.find(url);
    if (!kept) return given && keyCredential(given.key, given.variable);
    const credential = this.stored.get(origin) ?? (kept.kind === 'key' ? this.storedKey(origin) : this.signIn(origin));
    this.stored.set(origin, credential);
    return credential;
  }

  /** Gives a sentence on where it is kept. */
  keep(url: string, key: string): Promise<string> {
    this.stored.delete(new URL(url).origin);
    return this.store.write(url, 'key', key);
  }

  private storedKey(origin: string): Credential {
    let key: string | undefined;
    return { secret: async () => (key ??= await this.store.read(origin)) };
  }

  private signIn(origin: string): Credential {
    const session = import('./session.ts').then(({ Session }) => new Session(this.store, origin));
    return { secret: async () => (await session).token(), renew: async (refused) => (await session).token(refused) };
  }
}

/** `name` is what a message calls it. */
export function keyCredential(key: string, name = 'The key'): Credential {
  return {
    async secret() {
      if (!/^[ -~]+$/.test(key)) throw new Failure(`${name} holds a line break or a character that no key has.`);
      return key;
    },
  };
}
