import fuzzysort from 'fuzzysort';
import { escapeRegExp } from './wording.ts';

/** Scoring is the slow part, so of a huge list only this many likely items are scored. */
const MAX_SCORED = 2000;

/** The items that hold each word of a query as a run of letters in order, best first. */
export function rank<Item>(query: string, items: Item[], textOf: (item: Item) => string): Item[] {
  const words = query.trim().split(/\s+/).filter(Boolean);
  if (words.length === 0) return items;
  let candidates = items;
  if (items.length > MAX_SCORED) {
    const holding = (patterns: RegExp[]) =>
      items.filter((item) => patterns.every((pattern) => pattern.test(textOf(item))));
    const whole = holding(words.map((word) => new RegExp(escapeRegExp(word), 'i')));
    candidates = whole.length ? whole : holding(words.map(lettersInOrder));
    if (candidates.length > MAX_SCORED) candidates = shortest(candidates, textOf);
  }
  return fuzzysort.go(query, candidates, { key: textOf }).map((result) => result.obj);
}

/** Written so that it never backtracks. */
function lettersInOrder(word: string): RegExp {
  const letters = [...word].map(escapeRegExp);
  return new RegExp(`^${letters.map((letter) => `[^${letter}]*${letter}`).join('')}`, 'iu');
}

function shortest<Item>(items: Item[], textOf: (item: Item) => string): Item[] {
  const longest = Uint32Array.from(items, (item) => textOf(item).length).sort()[MAX_SCORED] ?? 0;
  const shorter = items.filter((item) => textOf(item).length < longest);
  return shorter.concat(items.filter((item) => textOf(item).length === longest)).slice(0, MAX_SCORED);
}
