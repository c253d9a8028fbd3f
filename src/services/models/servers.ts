import { apiUrl, ollamaUrl } from '../http/address.ts';
import type { Credential } from '../http/endpoint.ts';
import type { Provider } from '../settings/schema.ts';
import type { ModelServer } from './types.ts';

export function urlFor(provider: Provider, address: string): string {
  if (provider === 'ollama') return ollamaUrl(address);
  // Anthropic's clients are given the address without its version.
  return provider === 'openai' ? apiUrl(address) : apiUrl(address).replace(/(\/v1)?(\/messages)?(?=\?|$)/, '/v1');
}

/** Only the client that is used is loaded. */
export async function createServer(
  provider: Provider,
  url: string,
  keepAlive: string | number,
  credential?: Credential,
): Promise<ModelServer> {
  switch (provider) {
    case 'ollama':
      return new (await import('./ollama.ts')).OllamaServer(url, keepAlive, credential);
    case 'openai':
      return new (await import('./openai.ts')).OpenAiServer(url, credential);
    case 'anthropic':
      return new (await import('./anthropic.ts')).AnthropicServer(url, credential);
  }
}
