// A stored OAuth sign-in. Its token is renewed shortly before it ends, or when it is refused.
import { Failure } from '../errors.ts';
import { exclusively } from '../store/lock.ts';
import type { KeyStore } from './key-store.ts';

export interface SignIn {
  issuer: string;
  clientId: string;
  /** The command that made it. */
  command?: string;
  accessToken: string;
  refreshToken?: string;
  renewAt?: number;
}

export class Session {
  private known?: SignIn;

  constructor(
    private readonly store: KeyStore,
    private readonly endpoint: string,
  ) {}

  async token(refused?: string): Promise<string> {
    const isGood = ({ accessToken, renewAt = Infinity }: SignIn) => accessToken !== refused && Date.now() < renewAt;
    this.known ??= await this.read();
    if (isGood(this.known)) return this.known.accessToken;
    // A refresh token may work only once, and another oaw may have used it.
    this.known = await exclusively(`${this.store.file}.lock`, new AbortController().signal, async () => {
      const stored = await this.read();
      return isGood(stored) ? stored : this.renew(stored, stored.accessToken === refused);
    });
    return this.known.accessToken;
  }

  private async read(): Promise<SignIn> {
    return JSON.parse(await this.store.read(this.endpoint));
  }

  private async renew(old: SignIn, wasRefused: boolean): Promise<SignIn> {
    const renewed = await (await import('./oauth.ts')).refresh(old).catch((error) => {
      if (wasRefused) throw error;
      // The issuer cannot be asked. A token is renewed early, so it may still serve.
      return old;
    });
    if (renewed === old) return old;
    if (!renewed) {
      const command =
        old.command ??
        `oaw auth sign-in --issuer ${old.issuer} --client-id ${old.clientId} --base-url ${this.endpoint}`;
      throw new Failure(`Your sign-in for ${this.endpoint} has ended. Sign in again with: ${command}`);
    }
    await this.store.write(this.endpoint, 'sign-in', JSON.stringify(renewed));
    return renewed;
  }
}
