import fuzzysort from 'fuzzysort';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import { indent, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { type Choice, ChoiceList } from './choice-list.ts';
import { DialogFrame, FRAME_ROWS } from './dialog-frame.tsx';
import { TextArea } from './text-area.ts';

const MAX_ROWS = 20;

/** A dialog that filters a list as the user types. Undefined when they close it. */
export function pick<Value>(display: Display, title: string, choices: Choice<Value>[]): Promise<Value | undefined> {
  const filter = new TextArea();
  let list = new ChoiceList(choices);
  const painter: Painter = {
    paint(width, height) {
      const field = filter.paint(width - 2, 1);
      const rows = list.selected ? list.lines(width, height - 1) : [[span('  Nothing matches.', theme.faint)]];
      return {
        lines: [...indent(field.lines, span('› ', theme.accent)), ...rows],
        cursor: { x: field.cursor.x + 2, y: 0 },
      };
    },
  };

  return new Promise((resolve) => {
    const close = display.show({
      view: (width, height) => (
        <DialogFrame title={title} hint="Type to filter   ↑↓ move   Enter choose   Esc close" screenWidth={width}>
          <Canvas painter={painter} height={1 + Math.max(1, Math.min(choices.length, MAX_ROWS, height - FRAME_ROWS))} />
        </DialogFrame>
      ),
      onKey(key) {
        if (key.name === 'escape' || key.name === 'ctrl+c' || (key.name === 'enter' && list.selected)) {
          close();
          resolve(key.name === 'enter' ? list.selected?.value : undefined);
        } else if (!list.onKey(key.name)) {
          filter.onKey({ ...key, text: key.text?.replace(/[\n\t]/g, '') });
          list = new ChoiceList(matching(choices, filter.buffer.text));
        }
      },
    });
  });
}

function matching<Value>(choices: Choice<Value>[], query: string): Choice<Value>[] {
  if (!query.trim()) return choices;
  return fuzzysort.go(query, choices, { keys: ['label', 'detail'] }).map((result) => result.obj);
}
