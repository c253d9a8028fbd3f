// Finds and scores rows by the words that they share with a question.
import { type Entity, MAX_NAME_WORDS } from './language/statement.ts';
import { isCommon, isName, keyOf, relatedTo, termsIn, wordsIn } from './language/terms.ts';
import { entityTerm, type Layer, type Row, type Shelf } from './shelf.ts';

/** One word of the question, with the terms that answer it and what each is worth. */
interface Wanted {
  term: string;
  choices: [term: string, weight: number][];
}

interface Hit {
  term: string;
  weight: number;
  isExact: boolean;
}

export interface Match {
  score: number;
  /** Enough to be put before the model unasked. */
  isRelevant: boolean;
  /** The question's words that it answers. */
  terms: string[];
}

const MAX_CHARACTERS = 2000;
const MAX_TERMS = 24;
const RELATED = 0.5;
const COMMON = 0.35;
const NAMED = 0.5;
/** So many postings are read, the rarest terms' first, and so many rows are then scored in full. */
const POSTINGS = 16_000;
const CANDIDATES = 60;
const USUAL_LENGTH = 7;
/** A row is relevant if it answers this much of the question; or this much, with a word of its subject. */
const ENOUGH = { anywhere: 1 / 2, inSubject: 1 / 4 };

export class Question {
  /** The entities that it names. */
  readonly named: Set<string>;
  /** The keys of the words that it writes as names. */
  private readonly proper: Set<string>;
  private readonly wanted: Wanted[];
  private readonly frequencies = new Map<string, number>();
  private readonly size: number;
  private readonly telling: number;

  constructor(
    private readonly shelf: Shelf,
    private readonly layer: Layer,
    text: string,
    resolve = (key: string) => key,
  ) {
    const words = wordsIn(text.slice(0, MAX_CHARACTERS));
    this.size = shelf.size(layer);
    const terms = termsIn(words);
    this.telling = words.filter(({ isFunction, key }) => !isFunction && !isCommon(key)).length;
    this.proper = new Set(
      words.filter((word, at) => at > 0 && !word.startsClause && isName(word)).map(({ key }) => key),
    );
    const runs = words.slice(0, 4 * MAX_TERMS).flatMap((_, at) => {
      const lengths = Array.from({ length: MAX_NAME_WORDS }, (_, more) => words.slice(at, at + more + 1));
      return lengths.filter((run) => run.every(({ isFunction }) => !isFunction));
    });
    const keys = new Set(runs.map((run) => keyOf(run)).flatMap((key) => [key, resolve(key)]));
    this.named = new Set([...keys].filter((key) => shelf.frequency(layer, entityTerm(key), 1) > 0));
    const used = terms.length > MAX_TERMS ? terms.filter((term) => shelf.frequency(layer, term, 1)) : terms;
    this.wanted = used.slice(0, MAX_TERMS).map((term) => this.want(term, terms));
  }

  get isEmpty(): boolean {
    return this.wanted.length === 0;
  }

  /** Ids of the rows that may score best. */
  candidates(): number[] {
    const named = [...this.named].map((key): [string, number] => [
      entityTerm(key),
      this.rarity(entityTerm(key)) * NAMED,
    ]);
    const all = [...this.wanted.flatMap(({ choices }) => choices), ...named].sort((a, b) => b[1] - a[1]);
    const scores = new Map<number, number>();
    let left = POSTINGS;
    for (const [term, weight] of all) {
      const ids = this.shelf.holding(this.layer, term, Math.ceil(left / 2));
      left -= ids.length;
      for (const id of ids) scores.set(id, (scores.get(id) ?? 0) + weight);
    }
    const lowest = Float64Array.from(scores.values()).sort().at(-CANDIDATES) ?? 0;
    const best = [...scores].filter(([, score]) => score >= lowest).sort((a, b) => b[1] - a[1] || b[0] - a[0]);
    return best.slice(0, CANDIDATES).map(([id]) => id);
  }

  /** `answered` are words that count for nothing, as another row has answered them. */
  match({ terms, entities }: Pick<Row, 'terms' | 'entities'>, answered: string[] = []): Match {
    const hits = this.wanted.flatMap(({ term, choices }): Hit[] => {
      const choice = answered.includes(term) ? undefined : choices.find(([one]) => terms.includes(one));
      return choice ? [{ term, weight: choice[1], isExact: choice[0] === term }] : [];
    });
    const named = answered.length ? [] : entities.filter(({ key }) => this.named.has(key));
    const bonus = Math.max(0, ...named.map(({ key }) => this.rarity(entityTerm(key)) * NAMED));
    const length = 0.85 + (0.15 * terms.length) / USUAL_LENGTH;
    const score = (hits.reduce((sum, { weight }) => sum + weight, 0) + bonus) / length;

    const isRelevant = named.some((entity) => this.isProper(entity, entities[0])) || this.isEnough(hits, entities[0]);
    return { score, isRelevant, terms: hits.map(({ term }) => term) };
  }

  /** A fact's first word has a capital whether it is a name or not. */
  private isProper({ key, name }: Entity, first: Entity | undefined): boolean {
    return /.[A-Z]|[\s_./]/.test(name) || (/^[A-Z]/.test(name) && (key !== first?.key || this.proper.has(key)));
  }

  private isEnough(hits: Hit[], subject: Entity | undefined): boolean {
    const exact = hits.filter(({ isExact }) => isExact);
    if (this.telling === 0) return exact.length >= Math.max(2, this.wanted.length);
    const worth = ({ term, isExact }: Hit) => (isCommon(term) ? COMMON : 1) * (isExact ? 1 : RELATED);
    const evidence = hits.reduce((sum, hit) => sum + worth(hit), 0);
    const isInSubject = exact.some(({ term }) => !isCommon(term) && subject?.key.endsWith(term));
    const share = isInSubject ? ENOUGH.inSubject : ENOUGH.anywhere;
    // A long message has many words that are beside any one fact.
    return evidence >= Math.max(1, Math.min(this.telling * share, 2 + this.telling / 20));
  }

  private want(term: string, all: string[]): Wanted {
    const others = relatedTo(term).filter((other) => !all.includes(other));
    const scale = isCommon(term) ? COMMON : 1;
    const weighed = (one: string, share: number): [string, number] => [one, this.rarity(one) * scale * share];
    const related = others.filter((other) => this.frequency(other) > 0).map((other) => weighed(other, RELATED));
    return { term, choices: [weighed(term, 1), ...related.sort((a, b) => b[1] - a[1])] };
  }

  private frequency(term: string): number {
    const frequency = this.frequencies.get(term) ?? this.shelf.frequency(this.layer, term, POSTINGS / 4);
    this.frequencies.set(term, frequency);
    return frequency;
  }

  private rarity(term: string): number {
    return Math.log(1 + (this.size + 1) / (this.frequency(term) + 0.5));
  }
}
