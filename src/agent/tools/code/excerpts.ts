// Search hits as text for the model, cut to the lines that matter.
import { readTextIfPresent } from '../../../services/files/text-file.ts';
import { parseQuery } from '../../../services/index/search/query.ts';
import type { Hit } from '../../../services/index/search/search.ts';
import { termsOf } from '../../../services/text/terms.ts';
import { clip, linesOf } from '../../../services/text/wording.ts';
import type { Share } from '../../context/share.ts';
import { hashOf } from '../file-state.ts';
import type { ToolContext } from '../tool.ts';

export interface Excerpt {
  hit: Hit;
  /** The place of the lines that are shown. */
  label: string;
  text: string;
  /** All the lines of the hit. */
  whole: string;
  /** The model has read its file already. */
  isKnown: boolean;
}

/** For a heading and its fences. */
const FRAME_TOKENS = 30;
const MAX_LINE = 240;
/** A window starts this far above its best line. */
const LEAD_LINES = 2;

/** The best hit may take half of the share, and each later one half of what is left. */
export function excerptsOf(
  hits: Hit[],
  query: string,
  sources: Pick<ToolContext, 'folder' | 'history' | 'share'>,
): Excerpt[] {
  const { folder, history, share } = sources;
  const terms = new Set(parseQuery(query).terms);
  let left = share.tokens;
  return hits.flatMap((hit, index) => {
    const file = folder.locate(hit.file);
    const text = file && !folder.isSecret(file) ? readTextIfPresent(file.real, hit.file)?.text : undefined;
    if (text === undefined) return [];
    const all = linesOf(text);
    const lines = all.slice(hit.start - 1, hit.end).map((line) => clip(line, MAX_LINE));
    const room = (index === hits.length - 1 ? left : left / 2) - FRAME_TOKENS;
    const [offset, shown] = bestWindow(lines, terms, share.part(room / share.tokens));
    if (shown.length === 0) return [];

    const first = hit.start + offset;
    const label = `${hit.file}:${first}-${first + shown.length - 1}`;
    const rest = shown.length < lines.length ? ` (of ${hit.start}-${hit.end})` : '';
    const excerpt = `${label}${rest}${hit.symbol ? ` ${hit.symbol}` : ''}\n\`\`\`\n${shown.join('\n')}\n\`\`\``;
    left -= share.measure(excerpt);
    const isKnown = history.knowledgeOf(hit.file, hashOf(text), all.length) === 'whole';
    return [{ hit, label, text: excerpt, whole: lines.join('\n'), isKnown }];
  });
}

/** The run of lines that fits and holds most of the terms, with code worth more than comments. Gives its offset too. */
function bestWindow(lines: string[], terms: Set<string>, share: Share): [number, string[]] {
  const size = share.take(lines).length;
  if (size === lines.length) return [0, lines];
  const worth = lines.map((line) => {
    const matches = new Set(termsOf(line).filter((term) => terms.has(term))).size;
    return /^\s*(\/\/|\/?\*|#)/.test(line) ? 0 : 0.5 + matches;
  });
  const sumFrom = (start: number) => worth.slice(start, start + size).reduce((sum, one) => sum + one, 0);
  // A long definition is best begun at its start.
  const starts = [...worth.keys()].slice(0, Math.min(4 * size, lines.length - size + 1));
  const best = starts.reduce((leader, start) => (sumFrom(start) > sumFrom(leader) * 1.1 ? start : leader), 0);
  const offset = Math.max(0, best - LEAD_LINES);
  return [offset, share.take(lines.slice(offset))];
}
