// Tavily's search and extraction. Its own client cannot be interrupted, and sends requests even without a key.

import { keyCredential } from '../auth/credentials.ts';
import { Failure, messageOf } from '../errors.ts';
import { shownUrl } from '../http/address.ts';
import { Endpoint } from '../http/endpoint.ts';
import { HttpError, lookupSignal } from '../http/http.ts';
import { oneLine } from '../text/wording.ts';

export interface WebResult {
  title: string;
  url: string;
  content: string;
}

const TIME_LIMIT_MS = 60_000;
const RESULTS = 5;
const REASONS: Record<number, string> = {
  401: 'The key was refused',
  429: 'The rate limit was reached',
  432: "The plan's credits are used up",
  433: 'The spending cap was reached',
};

export class Tavily {
  constructor(
    private readonly url: string,
    private readonly key: string,
  ) {}

  async search(query: string, signal: AbortSignal): Promise<WebResult[]> {
    return (
      (await this.post<{ results?: WebResult[] }>('search', { query, max_results: RESULTS }, signal)).results ?? []
    );
  }

  async extract(url: string, signal: AbortSignal): Promise<string> {
    type Answer = { results?: { raw_content: string }[]; failed_results?: { error: string }[] };
    const { results, failed_results } = await this.post<Answer>('extract', { urls: [url], format: 'markdown' }, signal);
    if (!results?.[0])
      throw new Failure(`The page could not be read: ${failed_results?.[0]?.error ?? 'no reason was given'}`);
    return results[0].raw_content ?? '';
  }

  private async post<Answer>(route: string, body: object, signal: AbortSignal): Promise<Answer> {
    try {
      const endpoint = new Endpoint(this.url, keyCredential(this.key, 'TAVILY_API_KEY'));
      return await endpoint.json(route, body, lookupSignal(signal, TIME_LIMIT_MS));
    } catch (error) {
      signal.throwIfAborted();
      const reason = (error instanceof HttpError && REASONS[error.status]) || 'The request failed';
      throw new Failure(
        `${reason} at ${shownUrl(this.url)}: ${oneLine(messageOf(error).replaceAll(this.key, '…'), 200)}`,
      );
    }
  }
}
