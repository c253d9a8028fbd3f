import { OpenAI } from 'openai/client';
import { Failure, messageOf, rootCause } from '../errors.ts';
import { shownUrl } from '../http/address.ts';
import { type Credential, Endpoint, FormBody } from '../http/endpoint.ts';
import { toResponse } from '../http/http.ts';
import { oneLine } from '../text/wording.ts';

export interface Transcriber {
  url: string;
  model: string;
  language?: string;
  credential?: Credential;
}

export async function transcribe({ url, model, language, credential }: Transcriber, wav: Buffer, signal: AbortSignal) {
  // The endpoint's headers replace the client's, which it fills from OPENAI_* variables meant for another server.
  const send = async (_: unknown, init?: RequestInit) => {
    const encoded = new Response(init?.body, { headers: init?.headers });
    const body = new FormBody(encoded.headers.get('content-type') ?? '', Buffer.from(await encoded.arrayBuffer()));
    return toResponse(await new Endpoint(url, credential).send('audio/transcriptions', body, signal));
  };
  // Without `Response`, the client would try this function on a data address first.
  const fetch = Object.assign(send, { Response });
  const client = new OpenAI({ baseURL: url, apiKey: 'unused', fetch, maxRetries: 0 });
  try {
    const file = new File([new Uint8Array(wav)], 'speech.wav', { type: 'audio/wav' });
    const { text } = await client.audio.transcriptions.create({ file, model, language });
    return text.trim();
  } catch (error) {
    signal.throwIfAborted();
    throw new Failure(
      `The recording could not be transcribed at ${shownUrl(url)}: ${oneLine(messageOf(rootCause(error)), 200)}`,
    );
  }
}
