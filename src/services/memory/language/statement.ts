// Reads a fact without a model: what it is about, and which earlier fact it would replace.
import { type Clause, slotOf } from './slot.ts';
import { isCommon, isName, isNumber, isUnit, keyOf, stemOf, termsIn, type Word, wordsIn } from './terms.ts';
import { AUXILIARIES, PERSIAN_COPULA, VERBS } from './vocabulary.ts';

export interface Entity {
  /** The same for each spelling: `AuthService`, `auth_service`, the auth service. */
  key: string;
  name: string;
}

export interface Statement {
  terms: string[];
  /** The subject first. */
  entities: Entity[];
  /** The key of what it is about, which is `PROJECT` for "we". */
  subject?: string;
  /** Facts with the same slot differ in their value alone. */
  slot?: string;
  /** Its slot holds one value, so it ends any other. */
  isSingle: boolean;
  /** Terms of a value that it says is over: "instead of X", "from X to Y". */
  ended: string[];
  /** It says that its subject is changing to a value of its own. */
  isMove: boolean;
  /** It says that its first two entities are one. */
  isAlias: boolean;
}

export const PROJECT = '.';
export const MAX_NAME_WORDS = 4;

const stems = (words: string[]) => new Set(words.map(stemOf));
const VERB = stems(VERBS);
const CHANGE = stems('move switch migrate change upgrade raise lower increase reduce bump rename'.split(' '));
const DETERMINER = /^(the|an?|our|my|this|every|each|all)$/i;
const ALIAS = /\b(also (called|known as)|short for|stands for|another name for|an alias (of|for)|a\.?k\.?a\b)/i;
const ENDING =
  /\b(?:instead of|rather than|no longer \w+(?: (?:on|in|to|by))?|(?:switch|mov|migrat|chang|upgrad)\w* (?:\w+ )?from) (.+?)(?: to | for |[,;]|\.?$)/i;

const isAuxiliary = (word?: Word) => AUXILIARIES.has(word?.text.toLowerCase() ?? '');

export function statementOf(text: string, resolve = (key: string) => key): Statement {
  const words = wordsIn(text);
  const { subject, verbs, object } = clauseOf(words);
  const nouns = words.map((word) => (verbs.includes(word) ? { ...word, isFunction: true } : word));
  const isAlias = ALIAS.test(text);
  const found = entitiesIn(isAlias ? wordsIn(text.replace(ALIAS, ',')) : nouns);
  const entities = new Map(found.map(({ key, name }) => [isAlias ? key : resolve(key), name]));
  const key = verbs.length ? resolve(subjectKey(subject)) : undefined;
  const isAdded = /\b(also|too|as well|another|one of)\b/i.test(text);
  const slot = key && isSimple(text) ? slotOf({ subject, verbs, object }) : undefined;
  return {
    terms: termsIn(words),
    entities: [...entities].map(([key, name]) => ({ key, name })),
    subject: key,
    slot: slot && `${key} ${slot.text}`,
    isSingle: slot?.isSingle === true && !isAdded,
    ended: termsIn(wordsIn(ENDING.exec(text)?.[1] ?? '')),
    isMove: key !== PROJECT && CHANGE.has(verbs.at(-1)?.key ?? '') && /^to$/i.test(object[0]?.text ?? ''),
    isAlias: isAlias && entities.size > 1,
  };
}

/** A sentence that says two things is not ended by one that changes either. */
export function isSimple(text: string): boolean {
  return !/\b(and|or|but)\b|[,;.] ./i.test(text);
}

/** Splits at the first verb. With none found, all three are empty. */
function clauseOf(words: Word[]): Clause {
  if (words.length > 2 && PERSIAN_COPULA.test(words.at(-1)?.text ?? ''))
    return { subject: words.slice(0, -2), verbs: words.slice(-1), object: words.slice(-2, -1) };
  const looksLikeVerb = (word?: Word) => word !== undefined && VERB.has(word.key) && /^[a-z]+$/.test(word.text);
  // In "the tests run" and "unit tests run", "tests" is none.
  const isVerb = (at: number) =>
    looksLikeVerb(words[at]) &&
    !/(ing|ments?|ions?|ers?)$/.test(words[at]?.text.replace('prefer', '') ?? '') &&
    !DETERMINER.test(words[at - 1]?.text ?? '') &&
    !isAuxiliary(words[at + 1]) &&
    !(looksLikeVerb(words[at + 1]) && !/s$/.test(words[at - 1]?.text ?? '') && !/^(we|i)$/i.test(words[0]?.text ?? ''));
  const first = words.findIndex((word, at) => at > 0 && (isAuxiliary(word) || isVerb(at)));
  if (first < 0) return { subject: [], verbs: [], object: [] };
  let last = first;
  for (let at = first + 1; isAuxiliary(words[first]) && at < words.length; at++) {
    const { text } = words[at] as Word;
    if (/^(be|been|not|never|now|always|only|also|currently)$/.test(text)) continue;
    if (/^([a-z]{2,}ed|written|kept|sent|(re)?built|run|set|led|held|made|done|taken)$/.test(text)) last = at;
    break;
  }
  return { subject: words.slice(0, first), verbs: words.slice(first, last + 1), object: words.slice(last + 1) };
}

function subjectKey(subject: Word[]): string {
  const key = keyOf(subject.filter(({ isFunction }) => !isFunction));
  const isWe = subject.some(({ text }) => /^(we|i)$/i.test(text));
  return (isWe && !key) || /^(project|repositori|codebas)$/.test(key) ? PROJECT : key;
}

/** Each run of nouns, and each name inside one. */
function entitiesIn(words: Word[]): Entity[] {
  const runs: Word[][] = [[]];
  for (const word of words) {
    const isBreak = word.isFunction || isNumber(word) || isUnit(word);
    if (isBreak || word.startsClause) runs.push([]);
    if (!isBreak) runs.at(-1)?.push(word);
  }
  const entity = (run: Word[]) => ({ key: keyOf(run), name: run.map(({ text }) => text).join(' ') });
  return runs.flatMap((run) => {
    // A sentence's first word has a capital whatever it is.
    const names = run.filter((word) => isName(word === words[0] ? { ...word, text: word.text.slice(1) } : word));
    const isThing = run.length <= MAX_NAME_WORDS && run.some(({ key }) => !isCommon(key));
    if (names.length === 0 || names.length === run.length) return isThing ? [entity(run)] : [];
    return names.map((name) => entity([name]));
  });
}
