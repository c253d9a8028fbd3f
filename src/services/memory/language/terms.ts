// Turns prose into the terms by which memory matches it.
import { termsOf } from '../../text/terms.ts';
import { COMMON_WORDS, FUNCTION_WORDS, RELATED_WORDS, SAME_WORDS } from './vocabulary.ts';

export interface Word {
  text: string;
  /** Its stems, then for an identifier the stem of its whole. */
  terms: string[];
  /** The same for every spelling of it. */
  key: string;
  isFunction: boolean;
  /** Punctuation comes before it. */
  startsClause: boolean;
  isQuoted: boolean;
}

const WORD = /[\p{L}\p{N}_@](?:[\p{L}\p{M}\p{N}_]|[-./:@](?=[\p{L}\p{N}_]))*[+#%]*/gu;
const ASCII_WORD = /[\w@](?:\w|[-./:@](?=\w))*[+#%]*/g;
const FIRST_NAMES = new Map(SAME_WORDS.flatMap(([first = '', ...rest]) => rest.map((word) => [word, first])));

/** Persian as one keyboard would type it: its affixes come joined, spaced or half-spaced. */
function normalised(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/[۰-۹٠-٩]/g, (digit) => String(digit.charCodeAt(0) % 16))
    .replace(/[يى]/g, 'ی')
    .replace(/ك/g, 'ک')
    .replace(/[\u064b-\u065f]|\u0640|\u200d|\u200e|\u200f/g, '')
    .replace(/(^|\s)(ن?می)[\u200c ]/g, '$1$2')
    .replace(/(?<=[آ-ی]{2})[\u200c ]?ها(یی?)?(?![آ-ی])/g, '')
    .replaceAll('\u200c', ' ');
}

/** The stemmer leaves "deploi" of deployed, but "deploy" of deployment. */
function stemsOf(word: string): string[] {
  return termsOf(word).map((term) => term.replace(/y$/, 'i'));
}

export function stemOf(word: string): string {
  return stemsOf(FIRST_NAMES.get(word) ?? word).at(-1) ?? word;
}

export function wordsIn(given: string): Word[] {
  const isAscii = Buffer.byteLength(given) === given.length;
  const text = (isAscii ? given : normalised(given)).replace(/['’][st]\b/g, '');
  let end = 0;
  return [...text.matchAll(isAscii ? ASCII_WORD : WORD)].map(({ 0: written, index }) => {
    const gap = text.slice(end, index);
    end = index + written.length;
    return { ...spelling(written), startsClause: /[,;:.!?()\n—؛،؟]/.test(gap), isQuoted: /[`"“]$/.test(gap) };
  });
}

function spelling(text: string): Pick<Word, 'text' | 'terms' | 'key' | 'isFunction'> {
  const lower = text.toLowerCase();
  const isFunction = FUNCTION_WORDS.has(lower);
  const known = FIRST_NAMES.get(lower.replaceAll('.', ''));
  // C++ is not C#, and 1.20 is not 12.0.
  if (!known && /[+#]$|^\d[\d.:]*%?$/.test(text)) return { text, terms: [lower], key: lower, isFunction };
  const parts = (known ?? text).split(/[-_./:@]|(?<=[a-z\d])(?=[A-Z][a-z])/).filter(Boolean);
  const stems = parts.map((part) => (/^\w+$/.test(part) ? stemOf(part.toLowerCase()) : stemsOf(part).join(' ')));
  const terms = stems.flatMap((stem) => stem.split(' ')).filter(Boolean);
  const key = terms.join('') || lower;
  return { text, terms: terms.length > 1 ? [...terms, key] : terms, key, isFunction };
}

export function keyOf(words: Word[]): string {
  return words.map(({ key }) => key).join('');
}

export function isName({ text, isQuoted }: Word): boolean {
  return isQuoted || /^[A-Z]|[a-z][A-Z]|\w[_./]\w|[a-z]-?\d/.test(text);
}

export function isNumber({ text }: Word): boolean {
  return /^v?\d/.test(text);
}

export function isUnit({ text }: Word): boolean {
  return /^((second|minute|hour|day|week|month|year)s?|ms|[kmg]b)$/i.test(text);
}

export function termsIn(words: Word[]): string[] {
  return [...new Set(words.flatMap(({ terms, isFunction }) => (isFunction ? [] : terms)))];
}

const COMMON = new Set(COMMON_WORDS.map(stemOf));
let related: string[][] | undefined;

export function isCommon(term: string): boolean {
  return COMMON.has(term) || term.length === 1;
}

export function relatedTo(term: string): string[] {
  related ??= RELATED_WORDS.map((group) => group.map(stemOf));
  return related.flatMap((group) => (group.includes(term) ? group.filter((other) => other !== term) : []));
}
