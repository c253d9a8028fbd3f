// A request as a sparse vector, for the classifier of the built-in skills. Features are hashed into a fixed table.
import { crc32 } from 'node:zlib';
import type { Word } from '../../services/memory/language/terms.ts';

export const BUCKETS = 2 ** 16;

/** Each bucket with its value. The vector's length is 1 at most. */
export type Features = Map<number, number>;

/** The length of about four words. A shorter request is less evidence, and must not be scaled up to as much. */
const SHORTEST = 3;
const GRAM = 4;
const WEIGHTS = { word: 1, pair: 0.6, gram: 0.3 };

/** Stems, neighbouring pairs, and runs of letters, which bear typing slips and Persian endings. */
export function featuresOf(request: string, words: Word[]): Features {
  const features: Features = new Map();
  const add = (name: string, weight: number) => features.set(bucketOf(name), weight);
  const keys = words.map(({ key, text }) =>
    /\w[_./]\w|[a-z][A-Z]/.test(text) ? '#name' : /^\d/.test(key) ? '#number' : key,
  );
  const telling = keys.filter((_, index) => !words[index]?.isFunction);
  for (const { text } of words.filter(({ isFunction }) => !isFunction)) {
    const letters = ` ${text.toLowerCase()} `;
    for (let at = 0; at + GRAM <= letters.length; at++) add(`~${letters.slice(at, at + GRAM)}`, WEIGHTS.gram);
  }
  for (const list of [keys, telling]) {
    for (const [index, key] of list.entries()) add(`${list[index - 1] ?? '^'} ${key}`, WEIGHTS.pair);
  }
  for (const key of [...keys, ...words.flatMap(({ terms }) => terms)]) add(key, WEIGHTS.word);
  for (const mark of request.match(/<<<|>>>|[?؟"]|n['’]t/g) ?? []) add(mark, WEIGHTS.word);
  const length = Math.max(SHORTEST, Math.hypot(...features.values()));
  return new Map([...features].map(([bucket, value]) => [bucket, value / length]));
}

export function bucketOf(feature: string): number {
  return crc32(feature) % BUCKETS;
}
