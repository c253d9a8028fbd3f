// Finds the file that the definitions of a block belong to.

import { Failure } from '../../services/errors.ts';
import type { Block } from './blocks.ts';
import type { Place } from './change.ts';
import { Merge } from './definitions.ts';
import { type Draft, linesAt } from './draft.ts';
import { standInFor, suits } from './labels.ts';
import { likeness } from './likeness.ts';
import { isDefinition, readBlock, readParts } from './parts.ts';
import { isPlaceholder } from './placeholders.ts';

const MAX_DEFINING_FILES = 10;
/** A definition that is this like one elsewhere is a version of it, and not merely its namesake. */
const VERSION = 0.7;

/** One for each file in which the block reads as definitions, the best fit first. */
export async function mergesFor(draft: Draft, block: Block, files: string[]): Promise<Merge[]> {
  const merges: Merge[] = [];
  for (const file of files) {
    const written = await readBlock(file, block.lines);
    const target = written?.isSound && (await readParts(file, draft.lines(file) ?? []));
    if (target) merges.push(new Merge(file, target, written, draft.places(file)));
  }
  // Rounded, so that the order of the places decides between fits that are about as good.
  const rank = (merge: Merge) => Math.round(merge.fit * 4);
  return merges.filter(holdsDefinitions).sort((a, b) => rank(b) - rank(a));
}

/** Assignments among other statements, and anything beside a `return`, are lines of a function. */
function holdsDefinitions({ block, wanted }: Merge): boolean {
  const returns = block.parts.some((part) => /^\s*return\b/.test(block.lines[part.line - 1] ?? ''));
  if (block.parts.some(isDefinition)) return !returns;
  return block.parts.every((part) => part.kind === 'import' || part.kind === 'header' || wanted.includes(part));
}

/** A definition that none of the files in sight has may be one from elsewhere in the project. */
export async function mergeFromIndex(draft: Draft, block: Block, merges: Merge[]): Promise<Merge | undefined> {
  const source = merges[0]?.block ?? (await readBlock(standInFor(block), block.lines));
  const part = source?.parts.find(isDefinition);
  if (!part || draft.files.some((file) => !draft.lines(file))) return undefined;
  const files = (await draft.surroundings.filesDefining(part.name)).filter((file) => suits(block, file));
  const found = await mergesFor(draft, block, files.slice(0, MAX_DEFINING_FILES));
  const [only, another] = found.filter((merge) => merge.fit > (merges.length ? VERSION : 0));
  if (only && another) throw new Failure(`Both ${only.file} and ${another.file} define ${part.name}. Name the file.`);
  return only;
}

/** The body of a block that looks like a function, but is only the lines of it that were shown. */
export function excerptIn(draft: Draft, merge: Merge): string[] | undefined {
  const { target, block } = merge;
  const [part, another] = merge.wanted;
  if (!part || another || part.kind !== 'function' || block.lines.some(isPlaceholder)) return undefined;
  const isExcerpt = merge.namesakes(part).some((old) => {
    const start = old.doc?.end ?? old.head;
    const whole = likeness([target.lines[old.head - 1] ?? '', ...target.lines.slice(start, old.end)], block.lines);
    const isPartOfIt = ({ line, end }: Place) =>
      line >= old.top && end <= old.end && (end < old.end || line > start + 1);
    const shown = draft.places(merge.file).filter(isPartOfIt);
    return shown.some((place) => likeness(linesAt(target.lines, place), block.lines) > whole);
  });
  return isExcerpt ? block.lines.slice(part.doc?.end ?? part.head, part.doc ? part.end : part.end - 1) : undefined;
}
