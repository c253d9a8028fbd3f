/** Text in which every UTF-16 unit is one cell: Latin, Greek, Cyrillic, punctuation and the interface's own signs. */
const SIMPLE =
  /^[ -~\xa0-\xac\xae-\u02ff\u0370-\u0482\u2010-\u2027\u2039\u203a\u2190-\u2193\u2212\u2500-\u25fc\u2713\u2717]*$/;
/** The segmenter slows down with the length of its input. */
const SEGMENT_WINDOW = 256;

let segmenter: Intl.Segmenter | undefined;
const widths = new Map<string, number>();

export function isSimple(text: string): boolean {
  return SIMPLE.test(text);
}

/** What a reader takes for single characters. */
export function graphemesOf(text: string): string[] {
  if (isSimple(text)) return text.split('');
  segmenter ??= new Intl.Segmenter();
  const found: string[] = [];
  for (let start = 0; start < text.length; ) {
    const splitsPair = (text.codePointAt(start + SEGMENT_WINDOW - 1) ?? 0) > 0xffff;
    const window = text.slice(start, start + SEGMENT_WINDOW + Number(splitsPair));
    const parts = Array.from(segmenter.segment(window), (part) => part.segment);
    // The last may go on past the window.
    if (start + window.length < text.length && parts.length > 1) parts.pop();
    found.push(...parts);
    start += parts.join('').length;
  }
  return found;
}

/** 0, 1 or 2 cells. */
export function graphemeWidth(grapheme: string): number {
  if (grapheme.length === 1 && isSimple(grapheme)) return 1;
  const width = widths.get(grapheme) ?? Math.min(2, measured(grapheme));
  widths.set(grapheme, width);
  return width;
}

/** The library takes 15 ms to load, and most screens hold only simple text. */
function measured(grapheme: string): number {
  return (require('string-width') as typeof import('string-width')).default(grapheme);
}

export function textWidth(text: string): number {
  return isSimple(text) ? text.length : graphemesOf(text).reduce((sum, one) => sum + graphemeWidth(one), 0);
}
