import type { Painter } from '../../terminal/canvas.tsx';
import { lineWidth, span, truncate } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import type { Host, Pane } from '../pane.ts';

export interface FramedPane {
  /** The top border, which carries the title and shows the focus. */
  top: Painter;
  body: Painter;
}

interface Focus {
  isFocused(): boolean;
  focus(): void;
}

const TITLE_START = 3;

/** `pane` is asked on every frame, as the chat's changes with the conversation. */
export function framed(pane: () => Pane, { isFocused, focus }: Focus, host: Host): FramedPane {
  return {
    top: {
      paint(width) {
        // The weight of the line tells the focus without colour.
        const [rule, style] = isFocused() ? ['━', theme.accent] : ['─', theme.faint];
        const title = truncate(pane().title(width - 6), Math.max(1, width - 6));
        const rest = rule.repeat(Math.max(0, width - lineWidth(title) - 5));
        return { lines: [[span(`╭${rule} `, style), ...title, span(` ${rest}╮`, style)]] };
      },
      onMouse(action, { x }) {
        if (action !== 'click') return;
        focus();
        host.attempt(() => pane().onTitleClick?.(x - TITLE_START));
      },
    },
    body: {
      paint(width, height) {
        const picture = pane().paint(width, height, isFocused());
        return isFocused() ? picture : { lines: picture.lines };
      },
      onMouse(action, at) {
        if (action === 'click') focus();
        host.attempt(() => pane().onMouse?.(action, at));
      },
    },
  };
}
