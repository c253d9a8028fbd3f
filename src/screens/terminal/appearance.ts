import type { Style } from './theme.ts';

export interface Preferences {
  theme: 'auto' | 'dark' | 'light' | 'high-contrast';
  borders: 'unicode' | 'ascii';
}

/** One parameter of a style; an extended colour counts as one. */
const PARAMETER = /[34]8;(?:5;\d+|2;\d+;\d+;\d+)|\d+/g;
/** Yellow and cyan are faint on white. */
const ON_LIGHT: Record<string, string> = { 33: '35', 36: '34' };
const ASCII_FORMS: Record<string, string> = {
  '+': '╭╮╰╯┼✓',
  '-': '─▱−',
  '=': '━',
  '|': '│▎',
  '#': '▰█',
  '>': '▸›→',
  '<': '←',
  v: '▾↓',
  '^': '↑',
  '*': '●•',
  x: '✗×',
  '.': '·',
  '~': '…',
  _: '▁',
};
const ASCII = new Map(Object.entries(ASCII_FORMS).flatMap(([plain, glyphs]) => [...glyphs].map((one) => [one, plain])));

/** Fits styles and the interface's signs to the user's terminal, as the last step before they are sent. */
export class Appearance {
  private preferences: Preferences = { theme: 'auto', borders: 'unicode' };
  private lightBackground = false;
  private readonly styles = new Map<Style, Style>();

  constructor(private readonly colour: boolean) {}

  set(preferences: Preferences): void {
    this.preferences = preferences;
    this.styles.clear();
  }

  /** Takes a terminal's report of its background colour. True if that changes how things look. */
  learnBackground(report: string): boolean {
    const channels = /\]11;rgba?:(\w\w?)\w*\/(\w\w?)\w*\/(\w\w?)/.exec(report)?.slice(1);
    const light = channels
      ? channels.reduce((sum, hex) => sum + Number.parseInt(hex, 16), 0) > 3 * 128
      : this.lightBackground;
    if (light === this.lightBackground) return false;
    this.lightBackground = light;
    this.styles.clear();
    return true;
  }

  style(wanted: Style): Style {
    const fitted = this.styles.get(wanted) ?? (wanted.match(PARAMETER) ?? []).flatMap((one) => this.fit(one)).join(';');
    // True colour has too many styles to keep.
    if (wanted.length < 12) this.styles.set(wanted, fitted);
    return fitted;
  }

  glyph(glyph: string): string {
    if (this.preferences.borders !== 'ascii') return glyph;
    // Charts are drawn in Braille dots.
    return ASCII.get(glyph) ?? (glyph > '\u2800' && glyph <= '\u28ff' ? '.' : glyph);
  }

  private fit(parameter: string): string[] {
    const { theme } = this.preferences;
    if (!this.colour && parameter.length > 1) return [];
    if (theme === 'high-contrast')
      return parameter === '2' ? [] : /^3[1-6]$/.test(parameter) ? ['1', parameter] : [parameter];
    const light = theme === 'light' || (theme === 'auto' && this.lightBackground);
    return [(light && ON_LIGHT[parameter]) || parameter];
  }
}
