// Which embedding model to use, how to talk to it, and where it may run.
import os from 'node:os';
import { isLoopback } from '../../http/address.ts';
import { ModelFailure } from '../../models/failures.ts';
import { isSameModel } from '../../models/names.ts';
import type { OllamaServer } from '../../models/ollama.ts';
import { findProgram } from '../../processes/find-program.ts';
import { runProgram } from '../../processes/run.ts';
import type { ChunkText } from './vector-queries.ts';

export interface EmbeddingModel {
  name: string;
  /** Differs whenever the weights do. */
  identity: string;
  bytes: number;
}

/** The better first. */
export const DEFAULT_MODELS = ['embeddinggemma', 'nomic-embed-text'] as const;

/** Ollama adds none of the prefixes that these models were trained with. */
const PREFIXES: [model: RegExp, query: string, document: string][] = [
  [/embeddinggemma/i, 'task: code retrieval | query: ', 'title: '],
  [/nomic-embed/i, 'search_query: ', 'search_document: '],
  [/(^|[/-])e5-/i, 'query: ', 'passage: '],
  [/mxbai-embed|bge-(small|base|large)/i, 'Represent this sentence for searching relevant passages: ', ''],
];
/** About 500 tokens. The start of a definition says most, and time grows with length. */
const MAX_CHARACTERS = 1600;
const SHORTENING = 0.7;
/** A loaded model takes more than its file. */
const ROOM_FACTOR = 3;

export async function findEmbeddingModel(
  server: OllamaServer,
  wanted: readonly string[],
  signal: AbortSignal,
): Promise<EmbeddingModel | undefined> {
  const installed = await server.installed(signal);
  const [model] = wanted.flatMap((name) => {
    const exact = installed.filter((one) => isSameModel(one.name, name));
    return exact.length ? exact : installed.filter((one) => one.name.startsWith(`${name}:`));
  });
  return model && { name: model.name, identity: `${model.name} ${model.digest}`, bytes: model.size };
}

export function asQuery({ name }: EmbeddingModel, text: string): string {
  return (PREFIXES.find(([model]) => model.test(name))?.[1] ?? '') + text.slice(0, MAX_CHARACTERS);
}

export function asDocument({ name }: EmbeddingModel, { title, text }: Omit<ChunkText, 'hash'>): string {
  const prefix = PREFIXES.find(([model]) => model.test(name))?.[2] ?? '';
  return prefix + title + (prefix === 'title: ' ? ' | text: ' : '\n') + text.slice(0, MAX_CHARACTERS);
}

/** Ollama cuts a long text itself, but may still refuse it, as the cut text can come to more tokens than it counted. */
export async function embedFitting(
  server: OllamaServer,
  model: EmbeddingModel,
  texts: string[],
  onGpu: boolean,
  signal: AbortSignal,
): Promise<number[][]> {
  try {
    return await server.embed(model.name, texts, onGpu, signal);
  } catch (error) {
    const [first = '', ...others] = texts;
    if (!(error instanceof ModelFailure) || error.kind !== 'overflow' || texts.join('').length < 2) throw error;
    const retried = others.length ? texts : [first.slice(0, first.length * SHORTENING)];
    const vectors: number[][] = [];
    for (const text of retried) vectors.push(...(await embedFitting(server, model, [text], onGpu, signal)));
    return vectors;
  }
}

/** True only when the chat model is wholly on the GPU, and there is known to be room beside it. */
export async function fitsOnGpu(server: OllamaServer, model: EmbeddingModel): Promise<boolean> {
  const loaded = await server.loaded();
  const own = loaded.find(({ name }) => name === model.name);
  // Asking for another place than the one it is in would load it again.
  if (own) return own.size_vram > 0;
  if (loaded.length === 0 || loaded.some(({ size, size_vram }) => size_vram < size) || !isLoopback(server.url))
    return false;
  return (await freeGpuBytes(loaded.reduce((sum, { size }) => sum + size, 0))) > model.bytes * ROOM_FACTOR;
}

async function freeGpuBytes(used: number): Promise<number> {
  // Apple's GPUs may use two thirds of the memory.
  if (process.platform === 'darwin' && process.arch === 'arm64') return os.totalmem() * 0.65 - used;
  const program = findProgram('nvidia-smi');
  let output = '';
  const options = { cwd: os.tmpdir(), timeoutMs: 3000, onOutput: (text: string) => (output += text) };
  if (program) await runProgram(program, ['--query-gpu=memory.free', '--format=csv,noheader,nounits'], options);
  return Math.max(0, ...(output.match(/^\d+(?=\s*$)/gm) ?? []).map(Number)) * 2 ** 20;
}
