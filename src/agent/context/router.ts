// Decides, without a model, what a message needs from the index.
import { isStopWord, parseQuery } from '../../services/index/search/query.ts';
import { termsOf } from '../../services/text/terms.ts';

export type Route = 'overview' | 'code' | 'nothing';

const WHOLE = '(project|repo|repository|code ?base|app|application|package|library)';
const ABOUT_THE_WHOLE = new RegExp(
  [
    `\\b(what('s| is| does)|explain|describe|summari[sz]e|tell me about|walk me through|tour of|show me around) (what )?(this|the|my|our) (whole )?${WHOLE}\\b(?! ?('s|use|to|for \\w+ing|when))`,
    `\\bhow (is|does) (this|the|my|our) ${WHOLE} (work|organi[sz]ed|structured|laid out|fit together)`,
    `\\b(overview|architecture|structure|layout)( of (this|the|my|our) ${WHOLE}|\\W*$)|${WHOLE}('s)? (overview|architecture|structure)`,
    '\\b(entry ?points?|where (do|should) i (start|begin)|main (modules|components|parts))\\b',
    '(این|کل) (پروژه|مخزن)|معماری',
  ].join('|'),
  'i',
);
/** Words that say nothing of where in a project to look. */
const EMPTY = new Set(
  termsOf(`hi hello hey thanks thank thx bye goodbye good morning evening night great nice cool perfect awesome ok okay yes
  yeah yep no nope not sure sorry help say tell one line word sentence joke name today doing much lot very just now again
  go on ahead continue proceed try retry stop wait undo done more less also too same other rest next first second last all
  both about else mean work look sound right wrong still but instead make made use shorter longer explain show fix run
  let lets get got need want know think see am up out if`).concat(
    'سلام ممنون مرسی متشکرم خداحافظ بله نه باشه خوبی ادامه بده'.split(' '),
  ),
);
const REFERS_BACK =
  /\b(it|its|that|this|those|these|them|they|there|again|also|instead|too|same|above|previous)\b|^(and|but|why|so|no|now|ok)\b/i;
/** A follow-up that brings more new words than this is a new subject. */
const FOLLOW_UP_TERMS = 3;

export function routeOf(request: string, hasHistory: boolean): Route {
  const { identifiers, isName } = parseQuery(request);
  const terms = tellingTerms(request);
  const namesCode = identifiers.length > 0 && !isName;
  if (ABOUT_THE_WHOLE.test(request.slice(0, 300)) && !namesCode && terms.length <= 2 * FOLLOW_UP_TERMS)
    return 'overview';
  if (namesCode) return 'code';
  const isFollowUp = hasHistory && REFERS_BACK.test(request) && terms.length <= FOLLOW_UP_TERMS;
  return isFollowUp || terms.length === 0 ? 'nothing' : 'code';
}

export function tellingTerms(request: string): string[] {
  const words = request
    .slice(0, 2000)
    .split(/\s+/)
    .filter((word) => !isStopWord(word));
  return [...new Set(termsOf(words.join(' ')))].filter((term) => !EMPTY.has(term) && !/^\d+$/.test(term));
}
