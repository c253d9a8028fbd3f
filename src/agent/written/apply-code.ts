// Decides what a block of plain code is: a new file, definitions, a whole file or some lines.

import path from 'node:path';
import { Failure } from '../../services/errors.ts';
import { languageOf } from '../../services/syntax/languages.ts';
import { newSyntaxErrors } from '../../services/syntax/syntax-errors.ts';
import { clearRun, fitOf, type Run, replaceRun, runsIn } from './align.ts';
import { type Block, isFilled } from './blocks.ts';
import type { Place } from './change.ts';
import { Merge } from './definitions.ts';
import { type Draft, linesAt } from './draft.ts';
import { likeness, wordsOf } from './likeness.ts';
import { allParts, isDefinition, readBlock, readParts } from './parts.ts';
import { isComment, isPlaceholder } from './placeholders.ts';

/** What the blocks before this one have shown. */
export interface Earlier {
  /** The lines of a file that the previous block repeated. */
  quote?: Place;
  defined: Set<string>;
}

const SMALL_FILE = 200;
const FEW_LINES = 30;
/** The names of fences and the extensions that mean the same kind of file. */
const KINDS = [
  'python python3 py pyi',
  'javascript typescript js jsx mjs cjs ts tsx mts cts node',
  'c h cpp c++ cc cxx hh hpp hxx',
  'csharp c# cs',
  'go golang',
  'rust rs',
  'kotlin kt kts',
  'ruby rb rake',
  'java',
  'php',
  'yaml yml',
  'markdown md',
  'json jsonc',
  'bash sh shell zsh',
  'text txt plaintext',
].map((names) => names.split(' '));
const NOT_CODE = /^(bash|sh|shell|zsh|console|shell-session|powershell|cmd|bat|text|txt|plaintext|output|log|pycon)$/;

export async function applyCode(draft: Draft, block: Block, earlier: Earlier): Promise<void> {
  const { quote } = earlier;
  earlier.quote = undefined;
  if (block.lines.length === 0 || /^(\$|>>>) /.test(block.lines[0] ?? '')) return;
  const label = labelOf(draft, block);
  const files = label ? [label] : draft.files.filter((file) => suits(block, file));
  if (files.length === 0 && NOT_CODE.test(block.language)) return;
  if (label && !draft.lines(label)?.length) return create(draft, label, block);
  const existing = files.filter((file) => draft.lines(file));
  // A labelled plain file that lacks its last lines is a change, though the file holds all of it.
  if (label && isWholeFile(draft, label, block, true) && !languageOf(label)) return draft.write(label, block.lines);

  earlier.quote = existing.map((file) => quoteIn(file, draft.lines(file), block, draft.places(file))).find(Boolean);
  if (earlier.quote || existing.some((file) => quoteIn(file, draft.original(file), block, []))) return;

  const merges = await mergesFor(draft, block, existing);
  const known = merges.find(isKnown) ?? (label ? undefined : await mergeFromIndex(draft, block, merges));
  const wanted = known ?? merges.find((merge) => merge.wanted.length > 0 || hasOnlyImports(merge));
  const absent = files.filter((file) => !draft.lines(file));
  if (!known && absent[0] && !absent[1] && !quote && (wanted || existing.length === 0))
    return create(draft, absent[0], block);
  if (wanted && !isExcerpt(draft, wanted) && !(quote && !known && renames(draft, quote, block))) {
    for (const part of allParts(wanted.wanted).filter(isDefinition)) earlier.defined.add(part.name);
    const result = wanted.result(label !== undefined);
    return writeChecked(draft, wanted.file, result);
  }

  const isUsage = !label && !quote && wordsOf(block.lines.join('\n')).some((word) => earlier.defined.has(word));
  if (isUsage) return;
  const excerpt = wanted && withoutFrame(draft, wanted);
  if (await applyLines(draft, excerpt ?? block.lines, wanted ? [wanted.file] : existing, quote)) return;
  const [only, another] = existing;
  if (only && !another && isWholeFile(draft, only, block, label !== undefined) && !(await hasDefinitions(draft, only)))
    return writeChecked(draft, only, block.lines);
  // A fence with no language and none of the signs of code holds a command or its output.
  if (!label && !block.language && !/[=({]/.test(block.lines.join(''))) return;
  const start = block.lines[0]?.trim();
  throw new Failure(
    `It is not clear where the block that starts \`${start}\` goes. Name its file, and write the whole definition.`,
  );
}

function suits({ language }: Block, file: string): boolean {
  const extension = (path.extname(file).slice(1) || path.basename(file)).toLowerCase();
  const kind = KINDS.find((names) => names.includes(language));
  if (kind) return kind.includes(extension);
  return !language || language === extension || (!NOT_CODE.test(language) && !languageOf(file));
}

function labelOf(draft: Draft, block: Block): string | undefined {
  const written = block.label ?? block.mention;
  const file = written && draft.resolve(written);
  if (!file) return undefined;
  const isText = /^(text|txt|plaintext)$/.test(block.language) && block.label && !languageOf(file);
  if (!suits(block, file) && !isText) return undefined;
  // `cart.total` looks like a path too.
  const isPath =
    file.includes('/') || KINDS.flat().includes(path.extname(file).slice(1)) || file.endsWith(`.${block.language}`);
  if (draft.files.includes(file)) return block.label || block.language ? file : undefined;
  return block.label && (isPath || draft.lines(file)) ? file : undefined;
}

function create(draft: Draft, file: string, { lines }: Block): void {
  const isPartial =
    languageOf(file) && lines.some((line) => isPlaceholder(line) && isComment(line) && /^\W*(\.\.\.|…)/.test(line));
  if (isPartial) throw new Failure(`${file} does not exist yet. Write all of it.`);
  draft.write(file, lines);
}

/** Where a file has the very lines of a block, at any depth. */
function quoteIn(file: string, lines: string[] = [], block: Block, places: Place[]): Place | undefined {
  const filled = (all: string[]) => all.flatMap((text, at) => (isFilled(text) ? { text, line: at + 1 } : []));
  const [own, wanted] = [filled(lines), filled(block.lines)];
  const depth = (text = '') => text.length - text.trimStart().length;
  const step = (all: typeof own, at: number) => Math.sign(depth(all[at]?.text) - depth(all[at - 1]?.text));
  const found = own.flatMap(({ line }, start) => {
    const isSame = wanted.every(
      ({ text }, at) =>
        own[start + at]?.text.trim() === text.trim() && (at === 0 || step(own, start + at) === step(wanted, at)),
    );
    return isSame ? { file, line, end: own[start + wanted.length - 1]?.line ?? line } : [];
  });
  const shown = found.filter((one) => places.some(({ line, end }) => line <= one.end && end >= one.line));
  const [only, another] = shown.length ? shown : found;
  // Lines that the file has twice are still a quotation, but of no place.
  return another ? { file, line: 0, end: 0 } : only;
}

async function mergesFor(draft: Draft, block: Block, files: string[]): Promise<Merge[]> {
  const merges: Merge[] = [];
  for (const file of files) {
    const written = await readBlock(file, block.lines);
    const target = written?.isSound && (await readParts(file, draft.lines(file) ?? []));
    if (!target) continue;
    const merge = new Merge(file, target, written, draft.places(file));
    // Assignments among other statements are lines of a function.
    const isDeclared = written.parts.every(
      (part) => part.kind === 'import' || part.kind === 'header' || merge.wanted.includes(part),
    );
    const startsAsBody =
      written.parts[0]?.kind === 'other' &&
      !isKnown(merge) &&
      /^\s*return\b/m.test(
        written.parts
          .filter((part) => part.kind === 'other')
          .map((part) => written.lines[part.line - 1])
          .join('\n'),
      );
    if ((merge.wanted.some(isDefinition) && !startsAsBody) || isDeclared) merges.push(merge);
  }
  const fit = (merge: Merge) => {
    const fits = merge.wanted.map((part) =>
      Math.max(
        0,
        ...merge.namesakes(part).map((old) => likeness(linesAt(merge.target.lines, old), linesAt(block.lines, part))),
      ),
    );
    return Math.round(fits.reduce((sum, one) => sum + one, 0) * 4);
  };
  return merges.sort((a, b) => fit(b) - fit(a));
}

function isKnown(merge: Merge): boolean {
  return merge.wanted.some((part) => merge.namesakes(part).length > 0);
}

function hasOnlyImports({ block }: Merge): boolean {
  return block.parts.length > 0 && block.parts.every((part) => part.kind === 'import');
}

/** A definition that none of the files in sight has may be one from elsewhere in the project. */
async function mergeFromIndex(draft: Draft, block: Block, merges: Merge[]): Promise<Merge | undefined> {
  const extension = KINDS.find((names) => names.includes(block.language))?.findLast((name) => languageOf(`a.${name}`));
  const source = merges[0]?.block ?? (await readBlock(`block.${extension}`, block.lines));
  const part = source?.parts.find(isDefinition);
  if (!part) return undefined;
  const files = (await draft.surroundings.filesDefining(part.name)).filter((file) => suits(block, file));
  // A new definition for a file in sight may share its name with an unrelated one.
  const isVersion = (merge: Merge) =>
    merge
      .namesakes(part)
      .some(
        (old) =>
          draft.files.length === 0 || likeness(linesAt(merge.target.lines, old), linesAt(block.lines, part)) > 0.7,
      );
  const [only, another] = (await mergesFor(draft, block, files.slice(0, 10))).filter(isVersion);
  if (only && another && merges.length === 0)
    throw new Failure(`Both ${only.file} and ${another.file} define ${part.name}. Name the file.`);
  return another || draft.files.some((file) => !draft.lines(file)) ? undefined : only;
}

function renames(draft: Draft, quote: Place, block: Block): boolean {
  return fitOf(draft.lines(quote.file) ?? [], quote, block.lines) > 0.8;
}

/** The block looks like a function, but is only the lines of it that were shown. */
function isExcerpt(draft: Draft, merge: Merge): boolean {
  const [part, another] = merge.wanted;
  if (!part || another || part.kind !== 'function' || merge.block.lines.some(isPlaceholder)) return false;
  const fit = (range: { line: number; end: number }) => likeness(linesAt(merge.target.lines, range), merge.block.lines);
  return merge.namesakes(part).some((old) => {
    const start = old.doc?.end ?? old.head;
    const code = [
      ...linesAt(merge.target.lines, { line: old.head, end: old.head }),
      ...merge.target.lines.slice(start, old.end),
    ];
    const isPartOfIt = (place: Place) =>
      place.line >= old.top && place.end <= old.end && (place.end < old.end || place.line > start + 1);
    return draft
      .places(merge.file)
      .some((place) => isPartOfIt(place) && fit(place) > likeness(code, merge.block.lines));
  });
}

/** An excerpt without the signature and the closing line that the model put around it. */
function withoutFrame(draft: Draft, merge: Merge): string[] | undefined {
  const [part] = merge.wanted;
  if (!part || !isExcerpt(draft, merge)) return undefined;
  return merge.block.lines.slice(part.doc?.end ?? part.head, part.doc ? part.end : part.end - 1);
}

async function applyLines(draft: Draft, block: string[], files: string[], quote?: Place): Promise<boolean> {
  const linesOf = (file: string) => draft.lines(file) ?? [];
  const fit = (place: Place) => fitOf(linesOf(place.file), place, block);
  const places = files.flatMap((file) => {
    const shown = draft.places(file);
    return shown.length ? shown : { file, line: 1, end: linesOf(file).length };
  });
  const quoted = quote?.line ? quote : undefined;
  const runs = (quoted ? [quoted] : places).flatMap((place) => runsIn(linesOf(place.file), place, block));
  const best = clearRun(runs);
  const isSound = best && (fit(best) >= 0.45 || block.some(isPlaceholder));
  let run: Omit<Run, 'score'> | undefined = isSound ? best : undefined;

  const range =
    quoted ??
    (best
      ? places.find(({ file, line, end }) => file === best.file && line <= best.line && end >= best.end)
      : places[1]
        ? undefined
        : places[0]);
  const file = range?.file ?? run?.file;
  if (!file) return false;
  const parts = allParts((await readParts(file, linesOf(file)))?.parts ?? []).filter(isDefinition);
  const heads = (place: Place) =>
    parts
      .filter(({ head }) => head >= place.line && head <= place.end)
      .map(({ head }) => linesOf(file)[head - 1] ?? '');
  // A call looks much like the signature of what it calls.
  const keepsHeads = (place: Place) =>
    heads(place).every((head) =>
      block.some((line) => wordsOf(line)[0] === wordsOf(head)[0] && line.trim().at(-1) === head.trim().at(-1)),
    );
  if (range && keepsHeads(range)) {
    const size = range.end - range.line + 1;
    const isInside = parts.some((part) => part.kind === 'function' && part.head < range.line && part.end >= range.end);
    const isRewrite =
      isInside &&
      size <= FEW_LINES &&
      block.length * 2 >= size &&
      fit(range) >= 0.25 &&
      fit(range) > (run ? fit(run) : 0);
    if (quoted ? fit(range) > 0.1 : isRewrite) run = { ...range, anchor: 0 };
  }
  if (!run || !keepsHeads(run)) return false;
  const written = await readBlock(file, block);
  await writeChecked(draft, file, replaceRun(linesOf(file), run, block, written?.quoted));
  return true;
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

/** A new syntax error shows that the block was broken, or was put in the wrong place. */
async function writeChecked(draft: Draft, file: string, lines: string[]): Promise<void> {
  const [error] = await newSyntaxErrors(file, `${draft.lines(file)?.join('\n')}\n`, `${lines.join('\n')}\n`);
  if (error)
    throw new Failure(
      `The block would break ${file}: ${error.problem} at \`${error.text.trim()}\`. Write the whole definition.`,
    );
  draft.write(file, lines);
}
