import type { Agent } from 'node:http';
import { getProxyForUrl } from 'proxy-from-env';
import { Failure } from '../errors.ts';
import { isLoopback } from './address.ts';

/** What HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY say of an address. Loopback never has a proxy. */
export function proxyFor(url: string): string | undefined {
  return (!isLoopback(url) && getProxyForUrl(url)) || undefined;
}

export async function agentThrough(proxy: string, { protocol }: URL): Promise<Agent> {
  if (!/^https?:/.test(proxy) || !URL.canParse(proxy))
    throw new Failure('The proxy variable must hold an http:// or https:// address.');
  if (protocol === 'https:') return new (await import('https-proxy-agent')).HttpsProxyAgent(proxy);
  return new (await import('http-proxy-agent')).HttpProxyAgent(proxy);
}
