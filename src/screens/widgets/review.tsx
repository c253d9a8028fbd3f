import { Failure } from '../../services/errors.ts';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import { physicalKey } from '../terminal/key-names.ts';
import { type Line, label, span, wrap } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { DialogFrame, FRAME_ROWS, innerWidth } from './dialog-frame.tsx';
import type { MenuEntry } from './menu.tsx';
import { Scroller } from './scroller.ts';

export interface Review<Value> {
  title: string;
  lines(width: number): Line[];
  entries: MenuEntry<Value>[];
}

/** Something to read, and scroll through, before one key chooses. Esc gives undefined. */
export function review<Value>(display: Display, { title, lines, entries }: Review<Value>): Promise<Value | undefined> {
  const scroller = new Scroller();
  const keys = entries.map(({ key, label: meaning }) => [span(key, theme.heading), span(` ${meaning}`)]);
  let content: Line[] = [];
  const painter: Painter = {
    paint(_width, height) {
      const rows = height - keys.length - 1;
      const shown = scroller.visible(content, rows);
      const below = content.length - rows - scroller.top;
      return { lines: [...shown, [span(below > 0 ? `↓ ${below} more` : '', theme.attention)], ...keys] };
    },
    onMouse: (action) => scroller.onKey(action),
  };
  return new Promise((resolve) => {
    const close = display.show({
      view(width, height) {
        content = lines(innerWidth(width));
        const rows = Math.max(1, Math.min(content.length, height - FRAME_ROWS - keys.length));
        return (
          <DialogFrame title={label(title).text} hint="↑↓ PgUp PgDn scroll   Esc close" screenWidth={width}>
            <Canvas painter={painter} height={rows + keys.length + 1} />
          </DialogFrame>
        );
      },
      onKey({ name, burst }) {
        const entry = burst ? undefined : entries.find(({ key }) => key === physicalKey(name));
        const closes = name === 'escape' || name === 'ctrl+c' || (name === 'enter' && entries.length === 0);
        if (!entry && !closes) return scroller.onKey(name);
        close();
        resolve(entry?.value);
      },
    });
  });
}

/** Text from outside, wrapped, with nothing in it hidden. */
export function plainLines(texts: string[], width: number, style = ''): Line[] {
  return texts.flatMap((text) => text.split('\n')).flatMap((text) => wrap([label(text, style)], width));
}

/** A failure that is too long for the footer gets a dialog, and then this gives undefined. */
export async function showingFailure<Result>(display: Display, work: Promise<Result>): Promise<Result | undefined> {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof Failure) || /^.{0,70}$/.test(error.message)) throw error;
    void review(display, {
      title: 'That did not work',
      lines: (width) => plainLines([error.message], width),
      entries: [],
    });
    return undefined;
  }
}
