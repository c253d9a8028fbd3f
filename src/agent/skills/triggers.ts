// Finds a skill's trigger phrases in a request. Words are compared by their stems, with the spaces between them left
// out, as "hand-off" is also typed "handoff", and Persian compounds come joined, spaced or half-spaced.
import { type Word, wordsIn } from '../../services/memory/language/terms.ts';

/** What `*` stands for, and how many small words may come between two others. */
const MAX_WILD = 4;
const MAX_SMALL = 3;
const CODE = /\w[_./]\w|^[a-z]{2,}[A-Z]|^[A-Z][a-z]{3,}[A-Z]/;
const FILE_NAME = /^\*?[\w-]*(\.[\w-]+)+$/;
/** Thai and all the scripts after it, which include Chinese, Japanese, Korean and emoji. */
const UNSPACED = /^[^\0-\u0dff\u1e00-\u206f\ufb50-\ufeff]+$/;
const POLITE =
  /^(please|pls|plz|kindly|can|could|would|will|you|u|i|we|d|m|let|lets|me|us|help|need|want|like|to|now|just|then|and|also|so|ok|okay|hey|hi|go|ahead|try|first|quickly|carefully|time|should|mind)$/i;
/** As in "don't refactor" or "no need for docs". */
const DENIAL = /^(no|not|don|dont|never|without|skip|avoid|stop|بدون)$/i;
const BETWEEN_DENIAL = /^(need|needs|want|bother|with|for|to|any|a|an|the)$/i;

const keys = new Map<string, string>();

export class TriggerMatcher {
  readonly words: Word[];
  private readonly plain: string;
  private readonly letters: string;
  /** The index of the word that starts at each offset in `letters`. */
  private readonly starts = new Map<number, number>();
  private readonly offsets: number[] = [];
  private readonly isAscii: boolean;

  constructor(request: string) {
    this.plain = request.normalize('NFKC').toLowerCase();
    this.isAscii = Buffer.byteLength(request) === request.length;
    this.words = wordsIn(request.replace(/\.md\b/gi, ''));
    let letters = '';
    for (const [index, word] of this.words.entries()) {
      this.starts.set(letters.length, index);
      this.offsets.push(letters.length);
      letters += lettersOf(word);
    }
    this.starts.set(letters.length, this.words.length);
    this.offsets.push(letters.length);
    this.letters = letters;
  }

  /** The trigger's words that the request has, such as "review diff" for `review * code|diff`. */
  match(trigger: string): string | undefined {
    const asWritten = trigger.includes(' ') ? undefined : trigger.split('|').find((one) => this.holdsAsWritten(one));
    if (asWritten) return asWritten;
    const slots = trigger
      // Without its dot, .net would be any net.
      .replace(/(?<=^|\|)\*?\.[^\s|]*(?=\||$)/g, '')
      .replace(/^[\^*\s]+/, '')
      .replace(/(^|[\s|])(ن?می) /g, '$1$2')
      .split(/\s+/)
      .filter((slot) => slot && !/^ها(یی?)?$/.test(slot));
    for (const [index, offset] of this.offsets.entries()) {
      const found = this.matchAt(slots, offset);
      if (found?.length && this.isInPlace(trigger, index)) return found.join(' ');
    }
    return undefined;
  }

  /** For what is no word of a sentence: a file's name or ending, a sign, or a script that is written without spaces. */
  private holdsAsWritten(choice: string): boolean {
    const isName = FILE_NAME.test(choice);
    if (!isName && !UNSPACED.test(choice)) return false;
    const wanted = choice.replace(/^\*/, '').normalize('NFKC').toLowerCase();
    if (!isName) return this.plain.includes(wanted);
    const start = wanted.startsWith('.') ? '' : '(?<![\\w.-])';
    return new RegExp(`${start}${wanted.replaceAll('.', '\\.')}(?!\\w)`).test(this.plain);
  }

  private isInPlace(trigger: string, index: number): boolean {
    const before = this.clauseBefore(index).map(({ text }) => text);
    if (DENIAL.test(before.findLast((text) => !BETWEEN_DENIAL.test(text)) ?? '')) return false;
    if (trigger.startsWith('^') && /^(is|are|was|has)$/i.test(this.words[index + 1]?.text ?? '')) return false;
    const joint = before.findLastIndex((text) => /^(then|please|you|and)$/i.test(text));
    return !trigger.startsWith('^') || before.slice(Math.max(0, joint)).every((text) => POLITE.test(text));
  }

  private matchAt([slot, ...rest]: string[], offset: number): string[] | undefined {
    if (slot === undefined) return this.starts.has(offset) ? [] : undefined;
    if (slot === '*') return this.matchAfterGap(rest, offset, MAX_WILD, () => true);
    for (const choice of this.choicesOf(slot)) {
      const key = keyFor(choice);
      if (!key || !this.letters.startsWith(key, offset)) continue;
      const isSmall = (word: Word) => word.isFunction && !word.startsClause && rest[0] !== '*';
      const others = this.matchAfterGap(rest, offset + key.length, MAX_SMALL, isSmall);
      if (others) return [choice, ...others];
    }
    return undefined;
  }

  private matchAfterGap(slots: string[], offset: number, longest: number, mayPass: (word: Word) => boolean) {
    const first = this.starts.get(offset);
    let found = this.matchAt(slots, offset);
    for (let index = first ?? Infinity; !found && index < (first ?? 0) + longest; index++) {
      const word = this.words[index];
      if (!word || !mayPass(word)) break;
      found = this.matchAt(slots, this.offsets[index + 1] ?? 0);
    }
    return found;
  }

  /** Reading other scripts is slow at first, which a request in ASCII is spared. */
  private choicesOf(slot: string): string[] {
    const choices = slot.split('|');
    return this.isAscii ? choices.filter((choice) => choice.charCodeAt(0) < 0x250) : choices;
  }

  private clauseBefore(index: number): Word[] {
    const start = this.words.findLastIndex((word, at) => at <= index && word.startsClause);
    return this.words.slice(Math.max(0, start), index);
  }
}

function keyFor(choice: string): string {
  let key = keys.get(choice);
  if (key === undefined) {
    key = wordsIn(choice.replace(/\.md$/i, '')).map(lettersOf).join('');
    keys.set(choice, key);
  }
  return key;
}

/** A name from the code, such as commitMessage, is no part of a phrase. One such as GitHub is a word. */
function lettersOf({ text, key }: Word): string {
  return CODE.test(text) ? `<${key}>` : key;
}
