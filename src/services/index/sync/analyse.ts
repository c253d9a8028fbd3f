// All that the index keeps of one file, worked out from that file alone.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import { Failure } from '../../errors.ts';
import { isPrivateKey } from '../../files/secrets.ts';
import { decodeText } from '../../files/text-file.ts';
import { linesOf } from '../../text/wording.ts';
import type { SymbolFacts } from '../facts/facts.ts';
import { readFacts } from '../facts/read-facts.ts';
import { languageName } from '../file-kinds.ts';
import { readManifest } from '../languages/manifests.ts';
import { manifestPublications, type Publication, publicationsOf } from '../resolve/keys.ts';
import { type Chunk, chunksOf, type FileTerms, fileTermsOf } from '../search/chunks.ts';
import { entryReason, summaryOf } from '../understanding/file-summary.ts';
import type { Found } from './discovery.ts';

export interface Job extends Found {
  /** The hash of what the index holds now. */
  known?: string;
}

export interface Content {
  language?: string;
  lines: number;
  summary: string;
  entry?: string;
  /** A source file's facts, or a manifest, as JSON. */
  facts?: string;
  isSource: boolean;
  publications: Publication[];
  symbols: SymbolFacts[];
  chunks: Chunk[];
  terms: FileTerms;
}

export interface Analysis extends Job {
  hash?: string;
  /** Absent for a file that is skipped, or that has not changed. */
  content?: Content;
}

/** Nobody writes lines that are this long on average. */
const MINIFIED_LINE = 400;
const MIN_MINIFIED = 2000;
/** Larger files of these kinds hold data, and not settings. */
const MAX_CONFIGURATION = 100_000;

export async function analyse(root: string, job: Job): Promise<Analysis> {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(`${root}/${job.path}`);
  } catch {
    return { path: job.path, skipped: 'unreadable' };
  }
  const seen = { ...job, hash: hash('sha1', bytes, 'base64url') };
  if (seen.hash === job.known) return seen;
  try {
    const { text } = decodeText(bytes, job.path);
    const lines = linesOf(text);
    const skipped = reasonByContent(job.path, text, lines);
    return skipped ? { ...seen, skipped } : { ...seen, content: await contentOf(job.path, text, lines) };
  } catch (error) {
    if (error instanceof Failure) return { ...seen, skipped: 'binary' };
    throw error;
  }
}

function reasonByContent(file: string, text: string, lines: string[]): string | undefined {
  if (isPrivateKey(text)) return 'secret';
  const isProse = /\.(md|txt)$/i.test(file);
  if (!isProse && text.length > MIN_MINIFIED && text.length / lines.length > MINIFIED_LINE) return 'minified';
  return text.length > MAX_CONFIGURATION && /\.(json|xml|ya?ml)$/i.test(file) ? 'data' : undefined;
}

async function contentOf(file: string, text: string, lines: string[]): Promise<Content> {
  const source = await readFacts(file, text);
  const manifest = source ? undefined : readManifest(file, text);
  const symbols = source?.symbols ?? [];
  const summary = summaryOf(file, lines, symbols);
  const facts = source?.facts ?? manifest;
  return {
    language: languageName(file),
    lines: lines.length,
    summary,
    entry: source && entryReason(file, text, symbols),
    facts: facts && JSON.stringify(facts),
    isSource: source !== undefined,
    publications: source
      ? publicationsOf(file, source.facts, source.description)
      : manifestPublications(file, manifest ?? {}),
    symbols,
    chunks: chunksOf(file, lines, symbols),
    terms: fileTermsOf(file, symbols, summary),
  };
}
