// Finds the run of lines in a file that a block rewrites.

import { indentOf, indentUnit } from '../../services/text/indentation.ts';
import { isFilled } from './blocks.ts';
import type { Place } from './change.ts';
import { linesAt, spliced } from './draft.ts';
import { overlap, tokensOf } from './likeness.ts';
import { filledIn, isPlaceholder } from './placeholders.ts';
import { reindented } from './rewrite.ts';

export interface Run extends Place {
  score: number;
  /** The index in the block of the line that corresponds to the run's first. */
  anchor: number;
}

/** Lines less alike than this are not versions of each other. */
const ALIKE = 0.45;
const SKIP_COST = 0.08;
const CLEAR_LEAD = 0.08;
const MAX_COMPARISONS = 2_000_000;

/** For each line of the file near a place, the best run that ends there. */
export function runsIn(lines: string[], place: Place, block: string[]): Run[] {
  const first = Math.max(0, place.line - 1 - block.length);
  const region = lines.slice(first, place.end + block.length).map(tokensOf);
  if (region.length * block.length > MAX_COMPARISONS) return [];
  const runs: (Run | undefined)[] = [];
  for (const [anchor, text] of block.entries()) {
    if (!isFilled(text) || isPlaceholder(text)) continue;
    const tokens = tokensOf(text);
    const skipCost = isPlaceholder(block.slice(0, anchor).findLast(isFilled) ?? '') ? 0 : SKIP_COST;
    // A lone bracket is like too many lines to count for much.
    const weight = /[\p{L}\p{N}]/u.test(text) ? 1 : 0.4;
    let above: Run | undefined;
    for (const [at, other] of region.entries()) {
      const [earlier, end] = [runs[at], first + at + 1];
      const gain = (overlap(tokens, other) - ALIKE) * weight;
      const start = above && above.score > 0 ? above : { file: place.file, line: end, score: 0, anchor };
      if (gain > 0 && start.score + gain > (earlier?.score ?? 0))
        runs[at] = { ...start, end, score: start.score + gain };
      if (above && other.size) above = { ...above, score: above.score - skipCost };
      if (earlier && earlier.score >= (above?.score ?? 0)) above = earlier;
    }
  }
  return runs.flatMap((run) => (run && run.line <= place.end && run.end >= place.line ? run : []));
}

/** The best run, if no other elsewhere comes near it. */
export function clearRun(runs: Run[]): Run | undefined {
  const [best, ...others] = runs.toSorted((a, b) => b.score - a.score);
  const rival = others.find((run) => best && (run.file !== best.file || run.end < best.line || run.line > best.end));
  return best && rival && best.score - rival.score < CLEAR_LEAD ? undefined : best;
}

/** `quoted` holds the numbers of the block's lines that start inside a string. */
export function replaceRun(lines: string[], run: Omit<Run, 'score'>, block: string[], quoted?: Set<number>): string[] {
  const old = linesAt(lines, run);
  const file = indentUnit(lines) ?? '    ';
  const unit = indentUnit(block) ?? file;
  const isOwnStyle = unit !== indentUnit(old) && /^(\t| {2}| {4})$/.test(unit);
  const [from, to] = [indentOf(block[run.anchor] ?? ''), indentOf(old.find(isFilled) ?? '')];
  // Lines that lead into the run may open a block around it.
  const opens = run.anchor > 0 && indentOf(block[0] ?? '').length < from.length;
  const above = lines.slice(0, run.line - 1).findLast(isFilled) ?? '';
  const wraps = opens && block[0]?.trim() !== above.trim();
  const shift = { from: wraps ? indentOf(block[0] ?? '') : from, to, file, model: isOwnStyle ? unit : file };
  const moved = reindented(block, shift, (at) => quoted?.has(at + 1) ?? false);
  return spliced(lines, [{ ...run, lines: filledIn(old, moved) }]);
}
