// Puts back the lines for which a model wrote `...` or a comment.

import { Failure } from '../../services/errors.ts';
import { hunksBetween } from '../../services/text/diff.ts';
import { isFilled } from './blocks.ts';
import { clearBest, likeness } from './likeness.ts';

const COMMENT = /^\s*(#(?![[\w])|\/\/|\{?\/\*|<!--)/;
const ELLIPSIS = /^\s*(\.\.\.|…)[,;]?\s*((#|\/\/).*)?$/;

export function isComment(line: string): boolean {
  return COMMENT.test(line);
}

export function isPlaceholder(line: string): boolean {
  return ELLIPSIS.test(line) || (isComment(line) && /\.\.\.|…/.test(line));
}

export function filledIn(old: string[], lines: string[]): string[] {
  const trimmed = (part: string[]) => part.map((line) => line.trim());
  const result = [...lines];
  for (const hunk of hunksBetween(trimmed(old), trimmed(lines)).reverse()) {
    const removed = old.slice(hunk.old, hunk.old + hunk.removed);
    const added = lines.slice(hunk.at, hunk.at + hunk.added);
    const written = added.filter(isFilled);
    // Whatever its words, a lone comment in place of several lines of code stands for them.
    const code = removed.filter((line) => isFilled(line) && !isComment(line));
    const isNote = written.length === 1 && written.every(isComment) && code.length > 1;
    if (isNote) result.splice(hunk.at, hunk.added, ...removed);
    else if (added.some(isPlaceholder)) result.splice(hunk.at, hunk.added, ...woven(removed, written));
  }
  return result;
}

/** Each written line takes the place of the one that it is like, and placeholders take what lies between. */
function woven(removed: string[], written: string[]): string[] {
  const result: string[] = [];
  let rest = removed;
  let isOpen = false;
  for (const [index, line] of written.entries()) {
    if (isPlaceholder(line)) {
      isOpen = true;
      continue;
    }
    const score = (at: number) => likeness([rest[at] ?? ''], [line]);
    const alike = [...rest.keys()].filter((at) => score(at) >= 0.5 && (isOpen || at === 0));
    const twin = clearBest(alike, score);
    if (twin === undefined && isOpen && written.slice(index).some(isPlaceholder))
      throw new Failure(`It is not clear where \`${line.trim()}\` goes. Write the lines around it too.`);
    const skipped = twin ?? (isOpen ? rest.length : 0);
    result.push(...rest.slice(0, skipped), line);
    rest = rest.slice(twin === undefined ? skipped : twin + 1);
    isOpen = false;
  }
  return isOpen ? [...result, ...rest] : result;
}
