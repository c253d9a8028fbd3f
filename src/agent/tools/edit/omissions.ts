import { linesOf } from '../../../services/text/wording.ts';
import { hasRemovalNote } from '../../context/collapse.ts';

const COMMENT = /^\s*(?:\{?\/\*+|\/\/+|#+|--|;+|<!--|\*|%+|"""|''')\s*(.*)$/;
const BRACKETED_NOTE = /^\s*((?:\.\.\.|…|[([]\s*(?:\.\.\.|…|rest of|existing)).*)$/i;
const THING =
  '(code|file|content|class|function|method|implementation|logic|import|test|line|module|component|field|member|part|config|setting|definition|body|script|route|case|style|stuff|helper|handler|propert(y|ie))s?';
const KEPT = '(unchanged|(the )?same|as (before|is|above|they were|it was)|omitted|untouched|unmodified|intact)';
const PHRASES = [
  `^\\W*(the )?(rest|remainder) of (the |your |this )?(\\w+ ){0,2}${THING}( (goes |go )?here)?\\W*$`,
  `^\\W*(the |all )?(rest|remainder|remaining|everything else|existing|other|previous|original)\\b( \\w+){0,5}\\W+((remains?|stays?|is|are|left|kept) )*${KEPT}\\W*$`,
  `(\\.\\.\\.|…)\\W*(the |keep |your )?(rest|remaining|existing|other|previous|original|unchanged|same as)\\b`,
  `^\\W*(keep |your )?(the )?(remaining|existing|previous|original|unchanged) ${THING}( (goes |go )?here)?\\W*$`,
  `^\\W*(remaining|existing|other|previous|more) (\\w+ )?${THING}\\s*(\\.\\.\\.|…)`,
  `^\\W*(${THING} )?(remains? |stays? )?(unchanged|same as before|omitted)\\W*$`,
  '(omitted|truncated|removed) for brevity',
].map((source) => new RegExp(source, 'i'));
const MAX_COMMENT = 200;

/** A new comment in `after` that stands in for lines of `before` which are gone. */
export function findOmission(file: string, before: string, after: string): string | undefined {
  const old = new Set(linesOf(before).map((line) => line.trim()));
  const lines = linesOf(after).map((line) => line.trim());
  const added = lines.filter((line) => line.length < MAX_COMMENT && !old.has(line));
  const copiedNote = added.find(hasRemovalNote);
  if (copiedNote || !before.trim()) return copiedNote;
  const kept = new Set(lines);
  const losesLines = [...old].some((line) => line && !kept.has(line));
  // In Markdown these start headings and list items.
  const isProse = (line: string) => /\.(md|markdown)$/i.test(file) && /^[#*]/.test(line);
  return added.find((line) => {
    const trailing = /\s(?:\/\/|\/\*|#)\s*(.*)$/.exec(line);
    const words = (COMMENT.exec(line) ?? BRACKETED_NOTE.exec(line) ?? trailing)?.[1];
    const isSpread = /^[([]?\.\.\.\w+(\W*$|[.,([?]\s*[\w.'"])/.test(line) && !line.endsWith('...');
    if (!losesLines && !/\.\.\.|…/.test(line)) return false;
    return words !== undefined && !isSpread && !isProse(line) && PHRASES.some((phrase) => phrase.test(words));
  });
}
