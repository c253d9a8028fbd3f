import type { IncomingMessage } from 'node:http';
import { unlessAborted } from '../waiting.ts';
import { jsonOf } from './body.ts';
import { HttpError, request } from './http.ts';

/** A key, or a sign-in whose token can be renewed. */
export interface Credential {
  secret(): Promise<string>;
  /** Gives another token for one that was refused. */
  renew?(refused: string): Promise<string>;
}

type Headers = Record<string, string>;

export const bearer = (secret: string): Headers => ({ authorization: `Bearer ${secret}` });

const sentSecrets = new Set<string>();

/** Some servers quote a key that they refuse. */
export function withoutSecrets(said: string): string {
  return [...sentSecrets].reduce((text, secret) => text.replaceAll(secret, '…'), said);
}

/** Sends requests with a credential, which goes to this origin alone. */
export class Endpoint {
  constructor(
    readonly url: string,
    private readonly credential?: Credential,
    /** The headers that carry a key. A sign-in's token is always a bearer's. */
    private readonly keyHeaders = bearer,
    private readonly headers: Headers = {},
  ) {}

  /** With a body it is a POST. Throws `HttpError` unless the status is 2xx. */
  async send(path: string, body: object | string | undefined, signal: AbortSignal): Promise<IncomingMessage> {
    const { credential } = this;
    const carry = credential?.renew ? bearer : this.keyHeaders;
    const attempt = (secret?: string) => {
      if (secret && secret.length > 7) sentSecrets.add(secret);
      const type = body instanceof FormBody ? body.type : 'application/json';
      const headers = { 'content-type': type, 'user-agent': 'oaw', ...this.headers, ...(secret && carry(secret)) };
      return request(this.resolve(path), { method: body ? 'POST' : 'GET', headers, body: bytesOf(body) }, signal);
    };
    const secret = credential && (await unlessAborted(signal, credential.secret()));
    try {
      return await attempt(secret).catch(async (error) => {
        if (!(error instanceof HttpError && error.status === 401 && secret && credential.renew)) throw error;
        return attempt(await unlessAborted(signal, credential.renew(secret)));
      });
    } catch (error) {
      if (error instanceof HttpError) error.message = withoutSecrets(error.message);
      throw error;
    }
  }

  async json<Body>(path: string, body: object | undefined, signal: AbortSignal): Promise<Body> {
    return jsonOf(await this.send(path, body, signal));
  }

  /** The address's own query stays, as Azure needs it. */
  private resolve(path: string): URL {
    const url = new URL(this.url);
    url.pathname = path.startsWith('/') ? path : `${url.pathname.replace(/\/$/, '')}/${path}`;
    return url;
  }
}

/** A body that is not JSON. */
export class FormBody {
  constructor(
    readonly type: string,
    readonly bytes: Buffer,
  ) {}
}

function bytesOf(body: object | string | undefined): Buffer | string | undefined {
  if (body instanceof FormBody) return body.bytes;
  return typeof body === 'object' ? JSON.stringify(body) : body;
}
