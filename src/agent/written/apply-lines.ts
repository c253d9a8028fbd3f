// Places a block that is only some lines of a definition or of a plain file.

import { clearRun, type Run, replaceRun, runsIn } from './align.ts';
import { type Block, isFilled } from './blocks.ts';
import type { Place } from './change.ts';
import { type Draft, linesAt } from './draft.ts';
import { likeness, wordsOf } from './likeness.ts';
import { allParts, isDefinition, readBlock, readParts } from './parts.ts';
import { isPlaceholder } from './placeholders.ts';

const FEW_LINES = 30;
/** How like the block some lines must be, by how they were found: by search, as the place shown, or as a quotation. */
const LEAST_FIT = { found: 0.45, shown: 0.25, quoted: 0.1 };

/** Where a file has the very lines of a block, at any depth. */
export function quoteIn(file: string, lines: string[] = [], block: Block, places: Place[]): Place | undefined {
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

/** False if the block has no clear place. */
export async function applyLines(draft: Draft, block: string[], files: string[], quote?: Place): Promise<boolean> {
  const linesOf = (file: string) => draft.lines(file) ?? [];
  const fit = (place?: Place) => (place ? likeness(linesAt(linesOf(place.file), place), block) : 0);
  const placesIn = (file: string) =>
    draft.places(file).length ? draft.places(file) : { file, line: 1, end: linesOf(file).length };
  const places = quote?.line ? [quote] : files.flatMap(placesIn);
  const best = clearRun(places.flatMap((place) => runsIn(linesOf(place.file), place, block)));
  let run: Omit<Run, 'score'> | undefined =
    fit(best) >= LEAST_FIT.found || block.some(isPlaceholder) ? best : undefined;
  const holdsBest = ({ file, line, end }: Place) => file === best?.file && line <= best.line && end >= best.end;
  const range = places.length === 1 ? places[0] : places.find(holdsBest);
  const file = (range ?? run)?.file;
  if (!file) return false;

  const lines = linesOf(file);
  const definitions = allParts((await readParts(file, lines))?.parts ?? []).filter(isDefinition);
  // A call looks much like the signature of what it calls, and must not replace it.
  const keepsSignatures = ({ line, end }: Place) =>
    definitions.every(
      ({ head }) => head < line || head > end || block.some((text) => isVersion(text, lines[head - 1])),
    );
  if (range && keepsSignatures(range)) {
    const size = range.end - range.line + 1;
    const isInside = definitions.some(
      ({ kind, head, end }) => kind === 'function' && head < range.line && end >= range.end,
    );
    const isFew = isInside && size <= FEW_LINES && size <= block.length * 2;
    const isRewrite = isFew && fit(range) > Math.max(LEAST_FIT.shown, fit(run));
    if (range === quote ? fit(range) > LEAST_FIT.quoted : isRewrite) run = { ...range, anchor: 0 };
  }
  if (!run || !keepsSignatures(run)) return false;
  await draft.writeChecked(file, replaceRun(lines, run, block, (await readBlock(file, block))?.quoted));
  return true;
}

function isVersion(line: string, signature = ''): boolean {
  return wordsOf(line)[0] === wordsOf(signature)[0] && line.trim().at(-1) === signature.trim().at(-1);
}
