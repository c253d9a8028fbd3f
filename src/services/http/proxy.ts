import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { Failure } from '../errors.ts';
import { isLoopback } from './address.ts';

/** What HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY say of an address. Loopback never has a proxy. */
export function proxyFor(url: string): string | undefined {
  const proxy = isLoopback(url) ? '' : getProxyForUrl(url);
  if (!proxy) return undefined;
  // To a bare HOST:PORT the library gives the request's scheme, where curl and people mean plain HTTP.
  return Object.values(process.env).includes(proxy) ? proxy : proxy.replace(/^https:/, 'http:');
}

/** The request did not get past the proxy, so its status says nothing of the server or the key. */
export class ProxyRefusal extends Failure {
  constructor(status: number, { host }: URL) {
    super(
      status === 407
        ? 'The proxy wants a user name and password. Put them into its variable.'
        : `The proxy would not connect to ${host} (${status}). If that is on your own network, add it to NO_PROXY.`,
    );
  }
}

export async function agentThrough(proxy: string, { protocol }: URL): Promise<Agent> {
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy))
    throw new Failure('The proxy variable must hold an http:// or https:// address.');
  if (protocol === 'https:') return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy);
  return new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}
