import { type Line, span } from '../../terminal/line.ts';

/** Long blocks are coloured in pieces, so that a growing one costs no more a frame than a short one. */
const PIECE_LINES = 60;
const MAX_PIECE_CHARACTERS = 20_000;
const CACHED_PIECES = 64;

/** Colours code, plainly until the highlighter has loaded. */
export class CodeColours {
  private highlighter?: typeof import('./highlighter.ts');
  private loading?: Promise<void>;
  private readonly cache = new Map<string, Line[]>();

  /** `onLoaded` should have everything drawn again. */
  constructor(private readonly onLoaded: () => void) {}

  lines(code: string, language: string): Line[] {
    const rows = span(code).text.split('\n');
    const lines: Line[] = [];
    for (let start = 0; start < rows.length; start += PIECE_LINES) {
      const piece = rows.slice(start, start + PIECE_LINES);
      lines.push(...(this.coloured(piece.join('\n'), language) ?? piece.map((row) => [span(row)])));
    }
    return lines;
  }

  private coloured(code: string, language: string): Line[] | undefined {
    if (!language || code.length > MAX_PIECE_CHARACTERS) return undefined;
    this.loading ??= this.load();
    const key = `${language}\n${code}`;
    const lines = this.cache.get(key) ?? this.highlighter?.highlightCode(code, language);
    // Set again on every use, so that the first entry is the one used longest ago.
    this.cache.delete(key);
    if (lines) this.cache.set(key, lines);
    if (this.cache.size > CACHED_PIECES) this.cache.delete(this.cache.keys().next().value as string);
    return lines;
  }

  private async load(): Promise<void> {
    this.highlighter = await import('./highlighter.ts');
    this.onLoaded();
  }
}
