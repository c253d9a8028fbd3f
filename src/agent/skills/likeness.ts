// How near a request is to each skill's description, by local feature vectors: stems, weighted by their rarity.
import fs from 'node:fs';
import { assetPath } from '../../services/assets.ts';
import { termsIn, type Word, wordsIn } from '../../services/memory/language/terms.ts';
import { BUCKETS, bucketOf } from './features.ts';
import type { Skill } from './skill.ts';

export const COUNTS_FILE = 'term-counts';

/** A term that so many example requests have says nothing. */
const EVERYDAY = 255;
const NAME_WEIGHT = 1.5;
/** The evidence that gives a nearness of a half, and the length of a description or request that costs nothing. */
const HALF = 2;
const USUAL_TERMS = 20;

const described = new Map<string, Set<string>>();
let counts: Buffer | undefined;

/**
 * For the build: how many of some requests have each term.
 * @public
 */
export function countTerms(requests: string[]): Uint8ClampedArray {
  const table = new Uint8ClampedArray(BUCKETS);
  for (const bucket of requests.flatMap((request) => termsIn(wordsIn(request)).map(bucketOf)))
    table[bucket] = (table[bucket] ?? 0) + 1;
  return table;
}

/** For each skill, from 0 to 1. A term that several descriptions have is shared among them. */
export function likenessByTerms(request: Word[], skills: Skill[]): number[] {
  const asked = termsIn(request);
  const vectors = skills.map(({ name, description }) => termsOf(`${name} ${description}`));
  const weights = asked.map((term) => rarityOf(term) / Math.sqrt(vectors.filter((terms) => terms.has(term)).length));
  return skills.map(({ name }, index) => {
    const terms = vectors[index] ?? new Set();
    const shares = asked.map((term, at) =>
      terms.has(term) ? (weights[at] ?? 0) * (termsOf(name).has(term) ? NAME_WEIGHT : 1) : 0,
    );
    const chance = Math.max(1, terms.size / USUAL_TERMS) * Math.max(1, asked.length / USUAL_TERMS);
    const evidence = shares.reduce((sum, share) => sum + share, 0) / Math.sqrt(chance);
    return evidence / (evidence + HALF);
  });
}

/** 1 for a term that no example has. */
function rarityOf(term: string): number {
  counts ??= fs.readFileSync(assetPath(COUNTS_FILE));
  return (1 - Math.log1p(counts[bucketOf(term)] ?? 0) / Math.log1p(EVERYDAY)) ** 1.5;
}

function termsOf(text: string): Set<string> {
  const terms = described.get(text) ?? new Set(termsIn(wordsIn(text)));
  described.set(text, terms);
  return terms;
}
