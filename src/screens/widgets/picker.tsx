// Dialogs that list choices for what the user types. Each gives undefined when the user closes it.
import { messageOf } from '../../services/errors.ts';
import { rank } from '../../services/text/rank.ts';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import { label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { type Choice, ChoiceList } from './choice-list.ts';
import { DialogFrame, FRAME_ROWS } from './dialog-frame.tsx';
import { TextArea } from './text-area.ts';

type Source<Value> = (query: string, signal: AbortSignal) => Choice<Value>[] | Promise<Choice<Value>[]>;

const MAX_ROWS = 20;
const PROMPT = span('› ', theme.accent);

export function pick<Value>(display: Display, title: string, choices: Choice<Value>[]): Promise<Value | undefined> {
  const source = (query: string) => rank(query, choices, (choice) => `${choice.label} ${choice.detail ?? ''}`);
  return search(display, title, source, choices.length);
}

export function search<Value>(display: Display, title: string, source: Source<Value>, rows = MAX_ROWS) {
  return new Promise<Value | undefined>((resolve) => {
    const field = new TextArea();
    let list = new ChoiceList<Value>([]);
    let note = '';
    let lookup = { controller: new AbortController(), done: Promise.resolve() };

    const update = () => {
      lookup.controller.abort();
      const controller = new AbortController();
      const query = field.buffer.text;
      const fill = async () => {
        const found = await Promise.resolve(source(query, controller.signal)).catch(messageOf);
        if (controller.signal.aborted) return;
        list = new ChoiceList(typeof found === 'string' ? [] : found);
        note = typeof found === 'string' ? found : query && 'Nothing matches.';
        display.invalidate();
      };
      lookup = { controller, done: fill() };
    };
    const finish = (choice?: Choice<Value>) => {
      lookup.controller.abort();
      close();
      resolve(choice?.value);
    };
    const painter: Painter = {
      paint(width, height) {
        const { line, caret } = field.paintField(PROMPT, width);
        const shown = list.selected ? list.lines(width, height - 1) : [[label(`  ${note}`, theme.faint)]];
        return { lines: [line, ...shown], cursor: { x: caret, y: 0 } };
      },
      onMouse: (action, { y }) => list.onMouse(action, y - 1) && finish(list.selected),
    };

    const close = display.show({
      view: (width, height) => (
        <DialogFrame title={title} hint="Type to filter   ↑↓ move   Enter choose   Esc close" screenWidth={width}>
          <Canvas painter={painter} height={1 + Math.max(1, Math.min(rows, MAX_ROWS, height - FRAME_ROWS))} />
        </DialogFrame>
      ),
      onKey(key) {
        const query = field.buffer.text;
        if (key.name === 'escape' || key.name === 'ctrl+c') finish();
        // Enter means the best match for what was typed, which may still be on its way.
        else if (key.name === 'enter')
          void display.holdingKeys(lookup.done).then(() => list.selected && finish(list.selected));
        else if (!list.onKey(key.name)) field.onFieldKey(key);
        if (field.buffer.text !== query) update();
      },
    });
    update();
  });
}
