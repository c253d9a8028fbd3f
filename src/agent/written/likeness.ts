/** A sign says less about which line is meant than a word does. */
const SIGN_WEIGHT = 0.4;

export type Tokens = Map<string, number>;

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}_$]+/gu) ?? [];
}

export function tokensOf(text: string): Tokens {
  const tokens: Tokens = new Map();
  for (const [token, word] of text.matchAll(/([\p{L}\p{N}_]+)|\S/gu))
    tokens.set(token, (tokens.get(token) ?? 0) + (word ? 1 : SIGN_WEIGHT));
  return tokens;
}

/** From 0, for nothing shared, to 1. */
export function overlap(a: Tokens, b: Tokens): number {
  let shared = 0;
  let total = 0;
  for (const [token, weight] of a) {
    shared += Math.min(weight, b.get(token) ?? 0);
    total += weight;
  }
  for (const weight of b.values()) total += weight;
  return total && (2 * shared) / total;
}

export function likeness(a: string[], b: string[]): number {
  return overlap(tokensOf(a.join('\n')), tokensOf(b.join('\n')));
}

/** The item with the highest score; undefined if another has the same. */
export function clearBest<Item>(items: Item[], score: (item: Item) => number): Item | undefined {
  const [best, next] = items.map((item) => ({ item, score: score(item) })).sort((a, b) => b.score - a.score);
  return best?.score === next?.score ? undefined : best?.item;
}
