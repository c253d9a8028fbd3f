import { Text } from 'ink';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import { physicalKey } from '../terminal/key-names.ts';
import { span, spread } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { DialogFrame, innerWidth } from './dialog-frame.tsx';

export interface MenuEntry<Value> {
  key: string;
  label: string;
  value: Value;
}

interface Menu<Value> {
  title: string;
  text?: string;
  entries: MenuEntry<Value>[];
}

const COLUMN_WIDTH = 24;
/** Fewer entries than this stand in one column. */
const SHORT_MENU = 7;

/** A dialog in which one key chooses. Any other key closes it, and gives undefined. */
export function showMenu<Value>(
  display: Display,
  { title, text, entries }: Menu<Value>,
  onChoice: (value: Value | undefined) => void,
): void {
  let rows = entries.length;
  let columnWidth = 0;
  const choose = (entry?: MenuEntry<Value>) => {
    close();
    onChoice(entry?.value);
  };
  const cell = ({ key, label }: MenuEntry<Value>) =>
    spread([span(key, theme.heading), span(` ${label}`)], [], columnWidth);
  const painter: Painter = {
    paint: () => ({
      lines: Array.from({ length: rows }, (_, row) =>
        entries.filter((_entry, index) => index % rows === row).flatMap(cell),
      ),
    }),
    onMouse: (action, { x, y }) => action === 'click' && choose(entries[Math.floor(x / columnWidth) * rows + y]),
  };

  const close = display.show({
    view(width) {
      const columns = entries.length < SHORT_MENU ? 1 : Math.max(1, Math.floor(innerWidth(width) / COLUMN_WIDTH));
      columnWidth = Math.floor(innerWidth(width) / columns);
      rows = Math.ceil(entries.length / columns);
      return (
        <DialogFrame title={title} hint="Esc close" screenWidth={width}>
          {text && <Text>{`${text}\n`}</Text>}
          <Canvas painter={painter} height={rows} />
        </DialogFrame>
      );
    },
    // A question is never answered by the first letter of a paste.
    onKey: ({ name, burst }) =>
      choose(text && burst ? undefined : entries.find(({ key }) => key === physicalKey(name))),
  });
}

/** Asks something that the user must decide before oaw goes on. */
export function decide<Value>(display: Display, menu: Required<Menu<Value>>): Promise<Value | undefined> {
  return new Promise((resolve) => showMenu(display, menu, resolve));
}

export async function confirm(display: Display, title: string, text: string): Promise<boolean> {
  const entries = [
    { key: 'y', label: 'Yes', value: true },
    { key: 'n', label: 'No', value: false },
  ];
  return (await decide(display, { title, text, entries })) ?? false;
}
