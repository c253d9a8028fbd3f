// Persian, Arabic and Hebrew on terminals that draw cells left to right: text is wrapped in its logical order,
// then each row is shaped and reordered. Nothing here touches what is stored, copied or sent.
import { convertArabic } from 'arabic-persian-reshaper/PersianShaper.js';
import bidiFactory from 'bidi-js';
import { graphemesOf, graphemeWidth, textWidth } from './graphemes.ts';
import { type Line, lineWidth, span, wrap } from './line.ts';
import { theme } from './theme.ts';

export type BidiMode = 'auto' | 'app' | 'terminal' | 'off';

interface Placement {
  rightToLeft: boolean;
  /** A right-to-left row ends at this width. */
  width?: number;
  /** An offset into the row's text, to be given back as a cell. */
  caret?: number;
}

interface Glyph {
  text: string;
  style: string;
  offset: number;
  level: number;
}

const RIGHT_TO_LEFT = /[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]/;
const VOWEL_MARKS = /[\u064b-\u065f\u0670]/g;
const ALEF = /^[\u0622\u0623\u0625\u0627]/;
const LAM = '\u0644';

let mode: Exclude<BidiMode, 'auto'> = 'app';
let algorithm: ReturnType<typeof bidiFactory> | undefined;

export function setBidiMode(wanted: BidiMode, env = process.env): void {
  // These reorder by themselves and cannot be told not to.
  const insists = env.KONSOLE_VERSION !== undefined || env.TERM_PROGRAM === 'Apple_Terminal';
  mode = wanted === 'auto' ? (insists ? 'terminal' : 'app') : wanted;
}

export function reordersText(): boolean {
  return mode === 'app';
}

/** A paragraph runs the way of its first letter outside code. */
export function isRightToLeft(paragraph: string): boolean {
  if (mode === 'off' || !RIGHT_TO_LEFT.test(paragraph)) return false;
  return RIGHT_TO_LEFT.test(/\p{L}/u.exec(paragraph.replace(/`[^`]*`/g, ''))?.[0] ?? '');
}

/** Wraps prose, and arranges each of its paragraphs in its own direction. */
export function wrapProse(line: Line, width: number): Line[] {
  if (!line.some(({ text }) => RIGHT_TO_LEFT.test(text))) return wrap(line, width);
  return wrap(line, Number.POSITIVE_INFINITY).flatMap((paragraph) => {
    const rightToLeft = isRightToLeft(paragraph.map((part) => (isCode(part.style) ? '' : part.text)).join(''));
    return wrap(paragraph, width).map((row) => arrange(trimmed(row), { rightToLeft, width }).line);
  });
}

/** One row as it should appear. */
export function arrange(
  row: Line,
  { rightToLeft, width = 0, caret = 0 }: Placement,
  as = mode,
): { line: Line; caret: number } {
  const logical = row.map(({ text }) => text).join('');
  let line = row;
  let cell = textWidth(logical.slice(0, caret));
  if (as === 'app' && (rightToLeft || RIGHT_TO_LEFT.test(logical))) {
    const glyphs = inVisualOrder(shaped(withLevels(row, rightToLeft)));
    line = glyphs.map(({ text, style }) => ({ text, style }));
    cell = caretCell(glyphs, caret, rightToLeft);
  }
  const padding = rightToLeft ? Math.max(0, width - lineWidth(line)) : 0;
  return { line: padding ? [span(' '.repeat(padding)), ...line] : line, caret: Math.max(0, padding + cell) };
}

function isCode(style: string): boolean {
  return style !== theme.heading && [theme.code, theme.math].some((role) => style.split(';').at(-1) === role);
}

function trimmed(row: Line): Line {
  return row.map((part, index) => (index === row.length - 1 ? { ...part, text: part.text.trimEnd() } : part));
}

function withLevels(row: Line, rightToLeft: boolean): Glyph[] {
  const glyphs: Glyph[] = [];
  const positions: number[] = [];
  let marked = '';
  let offset = 0;
  let inBackticks = false;
  for (const { text, style } of row) {
    // Code is isolated, so that its brackets and signs stay left to right.
    if (isCode(style)) marked += '\u2066';
    for (const grapheme of graphemesOf(text)) {
      if (grapheme === '`' && !inBackticks) marked += '\u2066';
      positions.push(marked.length);
      glyphs.push({ text: grapheme, style, offset, level: 0 });
      // The algorithm works by UTF-16 unit, and would take half an emoji for a letter.
      marked += /\p{Extended_Pictographic}/u.test(grapheme) ? '*' : grapheme;
      if (grapheme === '`' && inBackticks) marked += '\u2069';
      if (grapheme === '`') inBackticks = !inBackticks;
      offset += grapheme.length;
    }
    if (isCode(style)) marked += '\u2069';
  }
  algorithm ??= bidiFactory();
  const { levels } = algorithm.getEmbeddingLevels(marked, rightToLeft ? 'rtl' : 'ltr');
  return glyphs.map((glyph, index) => ({ ...glyph, level: levels[positions[index] ?? 0] ?? 0 }));
}

/** Gives each letter the form that joins its neighbours, and mirrors brackets. */
function shaped(glyphs: Glyph[]): Glyph[] {
  // Vowel marks are set aside, as the shaper mistakes one between lam and alef for the alef.
  const bare = glyphs.map(({ text }) => text.replace(VOWEL_MARKS, '') || '\u200b');
  const forms = graphemesOf(convertArabic(bare.join('')));
  let next = 0;
  return glyphs.map((glyph, index) => {
    // Lam and alef become one letter, drawn in the lam's place.
    const previous = glyphs[index - 1]?.text ?? '';
    const joined = ALEF.test(glyph.text) && previous.startsWith(LAM) && /^[\ufef5-\ufefc]/.test(forms[next - 1] ?? '');
    const form = joined ? '' : (forms[next++] ?? '') + (glyph.text.match(VOWEL_MARKS)?.join('') ?? '');
    return { ...glyph, text: (glyph.level % 2 === 1 && algorithm?.getMirroredCharacter(form)) || form };
  });
}

/** Reverses each run at every level from the highest down to the first. */
function inVisualOrder(logical: Glyph[]): Glyph[] {
  let glyphs = logical;
  for (let level = Math.max(0, ...logical.map((glyph) => glyph.level)); level > 0; level--) {
    const ordered: Glyph[] = [];
    const run: Glyph[] = [];
    for (const glyph of glyphs) {
      if (glyph.level >= level) run.push(glyph);
      else ordered.push(...run.splice(0).reverse(), glyph);
    }
    glyphs = [...ordered, ...run.reverse()];
  }
  return glyphs;
}

/** The cell of the character after the caret; at the row's end, the cell where the next one would go. */
function caretCell(glyphs: Glyph[], caret: number, rightToLeft: boolean): number {
  const cellOf = (index: number) => glyphs.slice(0, index).reduce((sum, { text }) => sum + graphemeWidth(text), 0);
  const at = glyphs.findIndex((glyph) => glyph.offset === caret);
  if (at >= 0) return cellOf(at);
  const lastOffset = Math.max(...glyphs.map((glyph) => glyph.offset));
  const last = glyphs.findIndex((glyph) => glyph.offset === lastOffset);
  const runsLeft = last < 0 ? rightToLeft : (glyphs[last]?.level ?? 0) % 2 === 1;
  return runsLeft ? cellOf(Math.max(0, last)) - 1 : cellOf(last + 1);
}
