// What a block that is labelled as a whole source file changes, beyond the definitions that it holds.

import { isFilled } from './blocks.ts';
import { linesAt, type Splice } from './draft.ts';
import { clearBest, likeness, wordsOf } from './likeness.ts';
import { isDefinition, type Part, type Source } from './parts.ts';
import { isPlaceholder } from './placeholders.ts';
import { rewritten } from './rewrite.ts';

export function wholeFileSplices(target: Source, block: Source): Splice[] {
  const definitions = target.parts.filter(isDefinition);
  const leftOut = definitions.filter((old) => !block.parts.some(({ name }) => name === old.name));
  if (block.lines.some(isPlaceholder) || leftOut.length * 3 > definitions.length) return [];
  const alike = (old: Part, part: Part) => likeness(linesAt(target.lines, old), linesAt(block.lines, part));
  const isSame = (old: Part, part: Part) => alike(old, part) > 0.9999;
  const isRepeated = (old: Part) => block.parts.some((part) => isSame(old, part));

  const changed = block.parts.filter((part) => part.kind === 'other' && !target.parts.some((old) => isSame(old, part)));
  const statements = target.parts.flatMap((old) => {
    if (old.kind !== 'other' || isRepeated(old)) return [];
    const part = clearBest(changed, (one) => alike(old, one));
    return part && alike(old, part) > 0.7 ? rewritten({ source: target, part: old }, { source: block, part }) : [];
  });

  // Only a block that repeats what it does not change is plainly the whole file.
  const imports = target.parts.filter((old) => old.kind === 'import');
  if (!definitions.some(isRepeated) || !imports.every(isRepeated)) return statements;
  const used = new Set(wordsOf(block.lines.join('\n')));
  const removals = leftOut.filter(({ name }) => !used.has(name)).map((old) => removal(target.lines, old));
  return [...statements, ...removals];
}

/** Takes the blank lines below a definition with it; or those above, at the end of the file. */
function removal(lines: string[], { top, end }: Part): Splice {
  const below = lines.slice(end).findIndex(isFilled);
  if (below >= 0) return { line: top, end: end + below, lines: [] };
  return { line: lines.slice(0, top - 1).findLastIndex(isFilled) + 2, end, lines: [] };
}
