// Decides which secret goes to an address.
import { Failure } from '../errors.ts';
import { endpointOf, isAtOrUnder } from '../http/address.ts';
import type { Credential } from '../http/endpoint.ts';
import type { KeyStore } from './key-store.ts';

/** A key from the environment, and the address that it was given for. */
export interface GivenKey {
  variable: string;
  key: string;
  url: string;
}

export class Credentials {
  /** Of `given`, the first that fits wins, and wins over a stored one if it is oaw's own variable. */
  constructor(
    readonly store: KeyStore,
    readonly given: GivenKey[],
  ) {}

  for(url: string): Credential | undefined {
    const given = this.given.find((one) => isAtOrUnder(url, endpointOf(one.url)));
    const kept = given?.variable.startsWith('OAW_') ? undefined : this.store.find(url);
    if (!kept) return given && keyCredential(given.key, given.variable);
    return kept.kind === 'key' ? this.storedKey(kept.endpoint) : this.signIn(kept.endpoint);
  }

  private storedKey(endpoint: string): Credential {
    let key: string | undefined;
    return { secret: async () => (key ??= await this.store.read(endpoint)) };
  }

  private signIn(endpoint: string): Credential {
    const session = import('./session.ts').then(({ Session }) => new Session(this.store, endpoint));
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
