import path from 'node:path';
import { messageOf } from '../../../../services/errors.ts';
import { byteSize } from '../../../../services/text/wording.ts';
import type { Picture } from '../../../terminal/canvas.tsx';
import type { Key } from '../../../terminal/key-decoder.ts';
import { type Line, label, wrap } from '../../../terminal/line.ts';
import { theme } from '../../../terminal/theme.ts';
import { CodeColours } from '../../../widgets/markdown/code-colours.ts';
import { MarkdownView } from '../../../widgets/markdown/markdown.ts';
import { Scroller } from '../../../widgets/scroller.ts';
import type { Document } from '../document.ts';

const KINDS: Record<string, string> = {
  '.md': 'markdown',
  '.markdown': 'markdown',
  '.html': 'html',
  '.htm': 'html',
  '.svg': 'svg',
};
const MAX_CHARACTERS = 1_000_000;

export function canPreview(file: string): boolean {
  return path.extname(file).toLowerCase() in KINDS;
}

/** Markdown and HTML as text, and SVG as a picture. */
export class PreviewView {
  private readonly scroller = new Scroller();
  private readonly colours = new CodeColours(() => this.forget());
  private lines: Line[] = [];
  private drawnFor?: { doc: object; width: number; height: number };

  constructor(
    private readonly document: Document,
    private readonly invalidate: () => void,
  ) {}

  onKey({ name }: Key): void {
    this.scroller.onKey(name);
  }

  onMouse(action: string): void {
    this.scroller.onKey(action);
  }

  paint(width: number, height: number): Picture {
    const { doc } = this.document;
    if (this.drawnFor?.doc !== doc || this.drawnFor.width !== width || this.drawnFor.height !== height) {
      const wanted = { doc, width, height };
      this.drawnFor = wanted;
      void this.render(width, height)
        .catch((error) => wrap([label(`No preview: ${messageOf(error)}`, theme.warning)], width))
        .then((lines) => {
          if (this.drawnFor === wanted) this.lines = lines;
          this.invalidate();
        });
    }
    return { lines: this.scroller.visible(this.lines, height) };
  }

  private forget(): void {
    this.drawnFor = undefined;
    this.invalidate();
  }

  private async render(width: number, height: number): Promise<Line[]> {
    const { doc, name } = this.document;
    if (doc.length > MAX_CHARACTERS) throw new Error(`the limit is ${byteSize(MAX_CHARACTERS)}.`);
    const kind = KINDS[path.extname(name).toLowerCase()];
    if (kind === 'svg') return (await import('./svg.ts')).svgLines(doc.toString(), width, height);
    if (kind === 'html') return (await import('./html.ts')).htmlLines(doc.toString(), width);
    return new MarkdownView(width, this.colours).lines(doc.toString());
  }
}
