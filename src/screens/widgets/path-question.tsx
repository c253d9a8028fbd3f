import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../services/errors.ts';
import { typedPath } from '../../services/files/paths.ts';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import { label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { ChoiceList } from './choice-list.ts';
import { DialogFrame } from './dialog-frame.tsx';
import { plainLines } from './review.tsx';
import { TextArea } from './text-area.ts';

interface Question<Result> {
  title: string;
  initial: string;
  /** What this throws is shown, and the dialog stays. */
  accept(folder: string): Result;
}

/** A whole path that is typed after the suggested start takes its place. */
const RESTART = /^.+[\\/](?=[/"]|~[\\/]|[a-z]:[\\/])/i;
const ROWS = 9;
const HINT = 'Tab complete   ↑↓ move   Enter accept   Esc cancel';

/** Asks for a folder, and completes its name. Gives undefined when the user closes it. */
export function askFolder<Result>(display: Display, { title, initial, accept }: Question<Result>) {
  const field = new TextArea();
  field.buffer.set(initial);
  let list = completionsOf(initial);
  let hasMoved = false;
  let error = '';
  const painter: Painter = {
    paint(width, height) {
      const { line, caret } = field.paintField(span('› ', theme.accent), width);
      const below = error ? plainLines([error], width, theme.danger) : list.lines(width, height - 1);
      return { lines: [line, ...below], cursor: { x: caret, y: 0 } };
    },
  };
  return new Promise<Result | undefined>((resolve) => {
    const finish = (result?: Result) => {
      close();
      resolve(result);
    };
    const close = display.show({
      view: (width) => (
        <DialogFrame title={label(title).text} hint={HINT} screenWidth={width}>
          <Canvas painter={painter} height={ROWS} />
        </DialogFrame>
      ),
      onKey(key) {
        error = '';
        if (key.name === 'escape' || key.name === 'ctrl+c') return finish();
        if (key.name === 'enter') {
          try {
            return finish(accept(typedPath((hasMoved && list.selected?.value) || unquoted(field.buffer.text))));
          } catch (thrown) {
            error = messageOf(thrown);
            return;
          }
        }
        hasMoved = list.onKey(key.name);
        if (hasMoved) return;
        if (key.bytes !== '\t') field.onFieldKey(key);
        else if (list.selected) field.buffer.set(list.selected.value);
        if (RESTART.test(field.buffer.text)) field.buffer.set(field.buffer.text.replace(RESTART, ''));
        list = completionsOf(field.buffer.text);
      },
    });
  });
}

/** Explorer copies a path in quotes. */
function unquoted(typed: string): string {
  return typed.trim().replace(/^"(.*)"$/, '$1');
}

function completionsOf(typed: string): ChoiceList<string> {
  const parent = typed.slice(0, Math.max(typed.lastIndexOf('/'), typed.lastIndexOf(path.sep)) + 1);
  const start = typed.slice(parent.length).toLowerCase();
  const fitting = foldersIn(typedPath(parent)).filter(
    (name) => name.toLowerCase().startsWith(start) && (start !== '' || !name.startsWith('.')),
  );
  return new ChoiceList(fitting.sort().map((name) => ({ label: name, value: parent + name + path.sep })));
}

function foldersIn(folder: string): string[] {
  try {
    const entries = fs.readdirSync(folder, { withFileTypes: true });
    return entries.filter((entry) => entry.isDirectory() || entry.isSymbolicLink()).map(({ name }) => name);
  } catch {
    // It is half typed.
    return [];
  }
}
