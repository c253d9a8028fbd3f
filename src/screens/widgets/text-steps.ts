// Where a caret lands after a step of one character or one word.
import { graphemesOf } from '../terminal/graphemes.ts';

/** No character or word is looked for further than this from the caret. */
const REACH = 256;
const WORD = String.raw`[\p{L}\p{N}\p{M}_\u200c]`;
const WORD_BEFORE = new RegExp(String.raw`(?:${WORD}+|(?:(?!${WORD})\S)+)?\s*$`, 'u');
const WORD_AFTER = new RegExp(String.raw`^\s*(?:${WORD}+|(?:(?!${WORD})\S)+)?`, 'u');

const before = (text: string, caret: number) => text.slice(Math.max(0, caret - REACH), caret);
const after = (text: string, caret: number) => text.slice(caret, caret + REACH);

export function previousCharacter(text: string, caret: number): number {
  return caret - (graphemesOf(before(text, caret)).at(-1)?.length ?? 0);
}

export function nextCharacter(text: string, caret: number): number {
  return caret + (graphemesOf(after(text, caret))[0]?.length ?? 0);
}

export function previousWord(text: string, caret: number): number {
  return caret - (WORD_BEFORE.exec(before(text, caret))?.[0].length ?? 0);
}

export function nextWord(text: string, caret: number): number {
  return caret + (WORD_AFTER.exec(after(text, caret))?.[0].length ?? 0);
}
