import { UsageFailure } from '../errors.ts';

/** Reads an address as Ollama reads OLLAMA_HOST: `host`, `host:port`, `:port`, IPv6, or a URL. */
export function ollamaUrl(given: string): string {
  let address = given.trim().replace(/^["']|["']$/g, '');
  if (!address.includes('://')) {
    if (/^[\da-f]*:[\da-f]*:[\da-f:]*$/i.test(address)) address = `[${address}]`;
    const [, host = '', port = ':11434', rest = ''] = /^(\[.*\]|[^:/]*)(:[^/]*)?(.*)$/.exec(address) ?? [];
    address = `http://${host || '127.0.0.1'}${port}${rest}`;
  }
  const url = parse(address, given);
  // The native API does not live under the OpenAI-compatible path.
  url.pathname = url.pathname.replace(/\/(v1|api)\/?$/, '');
  return url.href.replace(/\/$/, '');
}

/** An address without a path gets /v1. */
export function apiUrl(given: string): string {
  const address = given.trim();
  const schemeless = !address.includes('://');
  const url = parse(schemeless ? `http://${address}` : address, given);
  if (schemeless && !isOwnNetwork(url.href)) url.protocol = 'https:';
  url.pathname = url.pathname.replace(/(\/chat\/completions)?\/*$/, '') || '/v1';
  return url.href;
}

function parse(address: string, given: string): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !/^https?:$/.test(url.protocol)) {
    throw new UsageFailure(`"${given}" is not a server address. Write one like http://127.0.0.1:11434`);
  }
  // These are addresses to listen on, not to connect to.
  if (url.hostname === '0.0.0.0') url.hostname = '127.0.0.1';
  if (url.hostname === '[::]') url.hostname = '[::1]';
  return url;
}

export function isLoopback(url: string): boolean {
  return /^(localhost|127(\.\d+){3}|\[::1\])$/.test(new URL(url).hostname);
}

/** This machine, or one on a private network. */
export function isOwnNetwork(url: string): boolean {
  const { hostname } = new URL(url);
  const privateAddress = /^(10\.\d+|192\.168|172\.(1[6-9]|2\d|3[01]))\.\d+\.\d+$|^\[f[cd][\da-f]{2}:/;
  return isLoopback(url) || privateAddress.test(hostname) || /^[\w-]+(\.local|\.lan)?$/.test(hostname);
}

/** An address without the password or query that may be in it. */
export function shownUrl(url: string): string {
  const { origin, pathname } = new URL(url);
  return origin + pathname.replace(/\/$/, '');
}

/** What a key is given for. Gateways route teams by path, and one server offers its protocols with and without /v1. */
export function endpointOf(url: string): string {
  return shownUrl(url).replace(/\/v1$/, '');
}

export function isAtOrUnder(url: string, endpoint: string): boolean {
  return `${shownUrl(url)}/`.startsWith(`${endpoint}/`);
}

/** As it was typed, but for who signs in, or a key in its query. */
export function maskedAddress(address: string): string {
  return address.replace(/^(\w+:\/\/)?[^/?]*@/, '$1…@').replace(/((?:key|token|secret|password|sig)=)[^&]*/gi, '$1…');
}
