// Decides what a block of plain code is: a new file, a quotation, definitions, some lines or a whole file.

import { Failure } from '../../services/errors.ts';
import { languageOf } from '../../services/syntax/languages.ts';
import { applyLines, quoteIn } from './apply-lines.ts';
import { type Block, isFilled } from './blocks.ts';
import type { Place } from './change.ts';
import { excerptIn, mergeFromIndex, mergesFor } from './choose-merge.ts';
import type { Merge } from './definitions.ts';
import { type Draft, linesAt } from './draft.ts';
import { isEntryPoint, isTestFile } from './examples.ts';
import { labelOf, NOT_CODE, suits } from './labels.ts';
import { likeness, wordsOf } from './likeness.ts';
import { allParts, isDefinition, readParts } from './parts.ts';
import { isComment, isPlaceholder } from './placeholders.ts';

/** What the blocks before this one have shown. */
export interface Earlier {
  /** The lines of a file that the previous block repeated. */
  quote?: Place;
  defined: Set<string>;
  /** Blocks of imports alone, which the code of a later block may need. */
  imports: Block[];
}

const SMALL_FILE = 200;
/** A definition under a new name that is this like the one just quoted replaces it. */
const RENAMED = 0.8;

export async function applyCode(draft: Draft, block: Block, earlier: Earlier): Promise<void> {
  const { quote } = earlier;
  earlier.quote = undefined;
  if (block.lines.length === 0 || /^(\$|>>>) /.test(block.lines[0] ?? '')) return;
  const label = labelOf(draft, block);
  const isLabelled = Boolean(label && block.label);
  const files = label ? [label] : draft.files.filter((file) => suits(block, file));
  if (files.length === 0 && NOT_CODE.test(block.language)) return;
  if (label && !draft.lines(label)?.length) return create(draft, label, block);
  // A plain file without its last lines is a change, though it reads as a quotation.
  if (label && isLabelled && !languageOf(label) && isWholeFile(draft, label, block, true))
    return draft.write(label, block.lines);

  const existing = files.filter((file) => draft.lines(file));
  earlier.quote = existing.map((file) => quoteIn(file, draft.lines(file), block, draft.places(file))).find(Boolean);
  if (earlier.quote || existing.some((file) => quoteIn(file, draft.original(file), block, []))) return;

  const merges = await mergesFor(draft, block, existing);
  const known = merges.find(({ fit }) => fit > 0) ?? (label ? undefined : await mergeFromIndex(draft, block, merges));
  const [absent, anotherAbsent] = files.filter((file) => !draft.lines(file));
  if (!known && absent && !anotherAbsent && (existing.length === 0 || isForNewFile(absent, merges[0])))
    return create(draft, absent, block);

  const merge = known ?? merges.find((one) => one.wanted.length > 0 || hasOnlyImports(one));
  const excerpt = merge && excerptIn(draft, merge);
  const renames = quote && !known && likeness(linesAt(draft.lines(quote.file) ?? [], quote), block.lines) > RENAMED;
  if (merge && !excerpt && !renames) {
    if (hasOnlyImports(merge)) earlier.imports.push(block);
    for (const part of allParts(merge.wanted).filter(isDefinition)) earlier.defined.add(part.name);
    return draft.writeChecked(merge.file, merge.result(isLabelled));
  }

  const words = wordsOf(block.lines.join('\n'));
  const isExample = merges.length ? earlier.defined.size > 0 : words.some((word) => earlier.defined.has(word));
  if (isExample && !merge && !isLabelled && !quote) return;
  const isTests = merges.length > 0 && !merge;
  if (!isTests && (await applyLines(draft, excerpt ?? block.lines, merge ? [merge.file] : existing, quote))) return;
  const [only, another] = existing;
  if (only && !another && isWholeFile(draft, only, block, isLabelled) && !(await hasDefinitions(draft, only)))
    return draft.writeChecked(only, block.lines);
  if (!label && isOutput(draft, block, existing)) return;
  const start = block.lines[0]?.trim();
  throw new Failure(
    `It is not clear where the block that starts \`${start}\` goes. Name its file, and write the whole definition.`,
  );
}

/** Where the request names a new file of tests, only the tests go there. */
function isForNewFile(file: string, merge?: Merge): boolean {
  return merge !== undefined && (!isTestFile(file) || merge.block.parts.some(isEntryPoint));
}

function hasOnlyImports({ block }: Merge): boolean {
  return block.parts.length > 0 && block.parts.every((part) => part.kind === 'import');
}

/** A fence with no language holds a command or its output, unless it has the signs of code or starts as code does. */
function isOutput(draft: Draft, { language, lines }: Block, files: string[]): boolean {
  const [first] = wordsOf(lines[0] ?? '');
  const startsAsCode = files.some((file) => draft.lines(file)?.some((line) => wordsOf(line)[0] === first));
  return !language && !(first && startsAsCode) && !/[\w\]] = |\w\(/.test(lines[0] ?? '');
}

function create(draft: Draft, file: string, { lines }: Block): void {
  const isPartial =
    languageOf(file) && lines.some((line) => isPlaceholder(line) && isComment(line) && /^\W*(\.\.\.|…)/.test(line));
  if (isPartial) throw new Failure(`${file} does not exist yet. Write all of it.`);
  draft.write(file, lines);
}

function isWholeFile(draft: Draft, file: string, block: Block, isLabelled: boolean): boolean {
  const lines = (draft.lines(file) ?? []).filter(isFilled);
  const written = block.lines.filter(isFilled);
  if (lines.length > SMALL_FILE || written.some(isPlaceholder) || written.length * 3 < lines.length * 2) return false;
  return (
    likeness(lines, written) > 0.5 &&
    (isLabelled ? likeness(lines.slice(0, 1), written.slice(0, 1)) > 0.4 : draft.surroundings.named.includes(file))
  );
}

async function hasDefinitions(draft: Draft, file: string): Promise<boolean> {
  return (await readParts(file, draft.lines(file) ?? []))?.parts.some(isDefinition) ?? false;
}
