// Turns code and prose into search terms: identifiers are split, and word forms are joined.
import { stemmer } from 'stemmer';

const WORD = /[\p{L}\p{M}\p{N}_]+/gu;
const ASCII_WORD = /\w{2,}/g;
const PLAIN_WORD = /^[a-z_]+$/;
/** Patterns over all of Unicode take milliseconds to compile, which ASCII is spared. */
const ASCII_PART = /[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g;
const PART = /\p{Lu}+(?!\p{Ll})\p{N}*|\p{Lu}?[\p{Ll}\p{Lo}\p{Lm}\p{M}]+\p{N}*|\p{N}+/gu;
/** These scripts put no spaces between words, so each pair of characters counts as one. */
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]+/gu;
const SAME_LETTERS: Record<string, string> = { ي: 'ی', ى: 'ی', ك: 'ک', ة: 'ه' };
const MAX_WORD = 60;
const MAX_REMEMBERED = 100_000;

const remembered = new Map<string, string>();
const stems = new Map<string, string>();

/** A text's terms with spaces between them. An identifier gives its parts, and then its whole. */
export function termText(text: string): string {
  const words = isAscii(text) ? text.match(ASCII_WORD) : spaced(text).match(WORD);
  return words ? words.map(termsOfWord).join('') : '';
}

export function termsOf(text: string): string[] {
  return termText(text).split(' ').filter(Boolean);
}

/** The parts of identifiers, as written but in lower case. */
export function wordsOf(text: string): string[] {
  return ((isAscii(text) ? text.match(ASCII_PART) : spaced(text).match(PART)) ?? []).map((part) => part.toLowerCase());
}

function isAscii(text: string): boolean {
  return Buffer.byteLength(text) === text.length;
}

function spaced(text: string): string {
  const pairs = (run: string) => [...run].map((_, index, all) => all.slice(index, index + 2).join('')).join(' ');
  return text.normalize('NFKC').replace(UNSPACED, (run) => ` ${pairs(run)} `);
}

function termsOfWord(word: string): string {
  let terms = remembered.get(word);
  if (terms === undefined) {
    const parts = word.length > MAX_WORD ? [] : partsOf(word);
    const forms = parts.length > 1 ? [...parts, parts.join('')] : parts;
    terms = forms.map((form) => (form.length > 1 || form > 'z' ? `${stemOf(form)} ` : '')).join('');
    if (remembered.size > MAX_REMEMBERED) for (const cache of [remembered, stems]) cache.clear();
    remembered.set(word, terms);
  }
  return terms;
}

/** The same parts come up in many identifiers, and stemming is slow. */
function stemOf(part: string): string {
  let stem = stems.get(part);
  if (stem === undefined) {
    stem = stemmer(part);
    stems.set(part, stem);
  }
  return stem;
}

function partsOf(word: string): string[] {
  return PLAIN_WORD.test(word)
    ? word.split('_').filter(Boolean)
    : (word.match(isAscii(word) ? ASCII_PART : PART) ?? []).map(folded);
}

/** Without case or accents, and with one form of each letter that Arabic and Persian keyboards type differently. */
function folded(part: string): string {
  const lower = part.toLowerCase();
  if (/^\w*$/.test(lower)) return lower;
  const plain = lower.normalize('NFD').replace(/[\u0300-\u036f\u064b-\u065f]/g, '');
  return plain.replace(/[يىكة]/g, (letter) => SAME_LETTERS[letter] ?? letter);
}
