// One bank of a Hindsight server, through its official client.
import { createClient, sdk } from '@vectorize-io/hindsight-client';
import { HttpError, request, toResponse } from '../../http/http.ts';
import type { HindsightPlace } from './place.ts';

export interface RemoteFact {
  text: string;
  document?: string;
}

/** It refuses a query of over 500 tokens, and no token is shorter than a byte. */
const MAX_QUERY_BYTES = 490;
const MAX_TOKENS = 600;

export class HindsightServer {
  constructor(
    private readonly place: HindsightPlace,
    private readonly signal: AbortSignal,
  ) {}

  /** The server does its work later. It takes one `operation` once, however often that is sent. */
  async retain(bank: string, document: string, operation: string, content: string, since: number): Promise<void> {
    const items = [{ content, document_id: document, timestamp: new Date(since).toISOString() }];
    await sdk.retainMemories({ ...this.request(bank), body: { items, async: true, operation_id: operation } });
  }

  async isAtWork(bank: string, operation: string): Promise<boolean> {
    const path = { bank_id: bank, operation_id: operation };
    const answer = await ifPresent(sdk.getOperationStatus({ ...this.request(bank), path }));
    return answer?.data.status === 'pending' || answer?.data.status === 'processing';
  }

  async deleteDocument(bank: string, document: string): Promise<void> {
    await ifPresent(sdk.deleteDocument({ ...this.request(bank), path: { bank_id: bank, document_id: document } }));
  }

  async deleteBank(bank: string): Promise<void> {
    await ifPresent(sdk.deleteBank(this.request(bank)));
  }

  async recall(bank: string, query: string): Promise<RemoteFact[]> {
    const body = { query: shortened(query), budget: 'low' as const, max_tokens: MAX_TOKENS };
    const answer = await ifPresent(sdk.recallMemories({ ...this.request(bank), body }));
    return (answer?.data.results ?? []).map(({ text, document_id }) => ({ text, document: document_id ?? undefined }));
  }

  /** Undefined from a server that has no model. */
  async reflect(bank: string, query: string): Promise<string | undefined> {
    const body = { query: shortened(query), budget: 'low' as const, max_tokens: MAX_TOKENS };
    return (await ifPresent(sdk.reflect({ ...this.request(bank), body }), 400))?.data.text;
  }

  private request(bank: string) {
    const { url, key } = this.place;
    const send = async (outgoing: Request) => {
      const [headers, body] = [Object.fromEntries(outgoing.headers), (await outgoing.text()) || undefined];
      return toResponse(await request(new URL(outgoing.url), { method: outgoing.method, headers, body }, this.signal));
    };
    const headers = key ? { authorization: `Bearer ${key}` } : undefined;
    const client = createClient({ baseUrl: url, headers, fetch: send as typeof fetch });
    return { client, path: { bank_id: bank }, throwOnError: true as const };
  }
}

function shortened(query: string): string {
  return Buffer.from(query).subarray(0, MAX_QUERY_BYTES).toString();
}

function ifPresent<Answer>(request: Promise<Answer>, absent = 404): Promise<Answer | undefined> {
  return request.catch((error) => {
    if (error instanceof HttpError && (error.status === absent || error.status === 404)) return undefined;
    throw error;
  });
}
