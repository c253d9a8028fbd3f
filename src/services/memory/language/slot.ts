// Whether two sentences give different values to one thing.
import { isName, isNumber, isUnit, keyOf, stemOf, type Word } from './terms.ts';
import { ATTRIBUTES, LISTING_VERBS, PERSIAN_COPULA, SINGLE_ACTIVE, SINGLE_PASSIVE } from './vocabulary.ts';

export type Clause = Record<'subject' | 'verbs' | 'object', Word[]>;

export interface Slot {
  /** What follows the subject, without the value. */
  text: string;
  /** It holds one value at a time. Not so "Billing depends on X". */
  isSingle: boolean;
}

const stems = (words: string[]) => new Set(words.map(stemOf));
const [ATTRIBUTE, LISTING] = [stems(ATTRIBUTES), stems(LISTING_VERBS)];
const [ACTIVE, PASSIVE] = [stems(SINGLE_ACTIVE), stems(SINGLE_PASSIVE)];
/** Their values are often plain words. */
const TAKES_A_WORD = stems(['branch', 'name', 'format']);
const USE = stemOf('use');

const nounsOf = (words: Word[]) => words.filter(({ isFunction }) => !isFunction);
const isValue = (word: Word) => isNumber(word) || isName(word) || isUnit(word);

export function slotOf({ subject, verbs, object }: Clause): Slot | undefined {
  const verb = verbs.at(-1);
  const content = nounsOf(object);
  const says = (pattern: RegExp) => [...subject, ...verbs, ...object].some(({ text }) => pattern.test(text));
  if (!verb || content.length === 0 || says(/^(not|never|no)$/i)) return undefined;

  const purposeAt = object.findIndex(({ text }) => /^(for|as)$/.test(text));
  if (verb.key === USE && purposeAt > 0 && purposeAt < object.length - 1)
    return { text: `use ${keyOf(nounsOf(object.slice(purposeAt)))}`, isSingle: true };

  const isCopula = /^(is|are)$/.test(verb.text) || PERSIAN_COPULA.test(verb.text);
  const head = nounsOf(subject).at(-1)?.key ?? '';
  const isBare = content.length <= 2 && object.every((word) => !word.isFunction || word.text === 'now');
  if (isCopula && isBare && ATTRIBUTE.has(head) && (content.every(isValue) || TAKES_A_WORD.has(head)))
    return { text: 'is', isSingle: true };

  const numbers = content.filter(isNumber);
  const values = numbers.length ? numbers : content.filter(isName);
  if (values.length === 0) return undefined;
  const rest = object.filter((word) => !values.includes(word) && !isUnit(word) && !/^(now|the)$/.test(word.text));
  const isSingleRelation = verbs.length > 1 ? PASSIVE.has(verb.key) || says(/^now$/) : ACTIVE.has(verb.key);
  return {
    text: isCopula && rest.length === 0 ? 'is' : [verb, ...rest].map(({ key }) => key).join(' '),
    isSingle: numbers.length ? !LISTING.has(verb.key) : isSingleRelation && head !== '',
  };
}
