import path from 'node:path';
import { Debounce } from '../../../services/debounce.ts';
import type { Line } from '../../terminal/line.ts';
import { highlightCode } from '../../widgets/markdown/highlighter.ts';

/** A text's lines, numbered from 1. */
export type LineAt = (line: number) => string;

const QUIET_MS = 120;
const MAX_COLOURED_LINE = 1000;
/** How far back to look for a line that cannot be inside a comment or string. */
const LOOK_BACK = 200;
const DEFINITION =
  /^\s*(export |pub |public |private |static |async )*(def|class|function|func|fn|impl|interface|import) \w/;

/**
 * Syntax colours for the lines on screen. Lines that have just changed or appeared are coloured by themselves, at once;
 * after a pause the window is coloured as a whole, which gets comments and strings of several lines right.
 */
export class LineColours {
  private inContext = new Map<number, { text: string; line: Line }>();
  private readonly alone = new Map<string, Line>();
  private window?: { lineAt: LineAt; numbers: number[] };
  private readonly recolour = new Debounce(() => this.colourWindow(), QUIET_MS);
  private readonly language: string;

  constructor(
    file: string,
    private readonly invalidate: () => void,
  ) {
    this.language = (path.extname(file).slice(1) || path.basename(file)).toLowerCase();
  }

  lines(lineAt: LineAt, numbers: number[]): Line[] {
    const isFirst = !this.window;
    this.window = { lineAt, numbers };
    if (isFirst) this.colourWindow();
    // After a jump, one pass over the new lines is far quicker than one for each.
    const fresh = numbers.map(lineAt).filter((text) => !this.alone.has(text));
    const coloured = fresh.length ? this.colour(fresh) : [];
    for (const [index, text] of fresh.entries()) this.alone.set(text, coloured[index] ?? []);
    return numbers.map((number) => {
      const text = lineAt(number);
      const known = this.inContext.get(number);
      if (known?.text === text) return known.line;
      this.recolour.call();
      return this.alone.get(text) ?? [];
    });
  }

  private colourWindow(): void {
    const { lineAt = () => '', numbers = [] } = this.window ?? {};
    this.inContext = new Map();
    this.alone.clear();
    // A fold breaks the window into runs.
    for (const [index, first] of numbers.entries()) {
      if (numbers[index - 1] === first - 1) continue;
      let last = first;
      while (numbers.includes(last + 1)) last++;
      let start = first;
      while (start > Math.max(1, first - LOOK_BACK) && !DEFINITION.test(lineAt(start))) start--;
      const texts = Array.from({ length: last - start + 1 }, (_, offset) => lineAt(start + offset));
      for (const [offset, line] of this.colour(texts).entries()) {
        const text = texts[offset] ?? '';
        this.inContext.set(start + offset, { text, line });
        // Inserting a line moves the others, which keep their colours meanwhile.
        this.alone.set(text, line);
      }
    }
    this.invalidate();
  }

  private colour(texts: string[]): Line[] {
    const plain = (text: string) => text.length > MAX_COLOURED_LINE || /[\x00-\x08\x0b-\x1f]/.test(text);
    const coloured = highlightCode(texts.map((text) => (plain(text) ? '' : text)).join('\n'), this.language);
    return texts.map((text, index) => (!plain(text) && coloured?.[index]) || [{ text, style: '' }]);
  }
}
