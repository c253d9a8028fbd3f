import { setTimeout as sleep } from 'node:timers/promises';
import { Failure } from '../errors.ts';
import { isLoopback } from '../http/address.ts';
import { findProgram } from '../processes/find-program.ts';
import { startDetached } from '../processes/run.ts';
import type { OllamaServer } from './ollama.ts';

const START_TIMEOUT_MS = 30_000;
const POLL_MS = 100;

/** The installed Ollama, if it could serve this address. */
export function startableOllama(url: string): string | undefined {
  return isLoopback(url) ? findProgram('ollama') : undefined;
}

export async function startOllama(program: string, server: OllamaServer, signal: AbortSignal): Promise<void> {
  await startDetached(program, ['serve'], { env: { OLLAMA_HOST: new URL(server.url).host } });
  const deadline = Date.now() + START_TIMEOUT_MS;
  while (!(await server.version().catch(() => undefined))) {
    if (Date.now() > deadline) throw new Failure('Ollama did not start. Run `ollama serve` in a terminal to see why.');
    await sleep(POLL_MS, undefined, { signal });
  }
}
