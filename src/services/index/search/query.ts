import { termsOf, wordsOf } from '../../text/terms.ts';

export interface Query {
  terms: string[];
  /** The words that are written as code is: `parseUrl`, `parse_url`, `Url.parse`; or the only word. */
  identifiers: string[];
  /** The whole query is one name. */
  isName: boolean;
}

const STOP_WORDS = new Set(
  `a an and any are as at be by can could do does did for from has have how i in into is it its me my of on or our please
  should so that the their them then there these this those to us via was we were what when where which while who why will
  with within would you your`.split(/\s+/),
);
const IDENTIFIER = /[\p{L}_$][\p{L}\d_$]*(?:(?:\.|::|#)[\p{L}_$][\p{L}\d_$]*)*/gu;
const LOOKS_LIKE_CODE = /[\p{Ll}\d]\p{Lu}|\p{Lu}{2}\p{Ll}{2}|\w(_|\.|::|#)\w|^_/u;
const MAX_TERMS = 24;
const MAX_CHARACTERS = 2000;

export function isStopWord(word: string): boolean {
  return STOP_WORDS.has(wordsOf(word.replace(/['’]s$/, '')).join(''));
}

export function parseQuery(whole: string): Query {
  const text = whole.slice(0, MAX_CHARACTERS).trim();
  const words = text.split(/\s+/).filter((word) => !isStopWord(word));
  const terms = termsOf(words.length ? words.join(' ') : text);
  const names = [...text.matchAll(IDENTIFIER)].filter(
    ({ 0: name, index }) =>
      name === text || LOOKS_LIKE_CODE.test(name) || text[index - 1] === '`' || text[index + name.length] === '(',
  );
  return {
    terms: [...new Set(terms)].slice(0, MAX_TERMS),
    identifiers: [...new Set(names.map(([name]) => name))].slice(0, MAX_TERMS),
    isName: names[0]?.[0] === text,
  };
}
