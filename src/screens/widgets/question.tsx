// Dialogs that ask for one value. Each gives undefined when the user closes it.
import { Text } from 'ink';
import TextInput from 'ink-text-input';
import { stripControls } from '../../services/text/safe-text.ts';
import { Canvas } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { DialogFrame } from './dialog-frame.tsx';
import { TextArea } from './text-area.ts';

const HINT = 'Enter accept   Esc cancel';
/** The keys that ink-text-input understands, as the bytes that it expects. */
const EDITING_BYTES: Record<string, string> = { backspace: '\x7f', left: '\x1b[D', right: '\x1b[C' };

export function askText(display: Display, title: string, help: string, initial = ''): Promise<string | undefined> {
  const field = new TextArea();
  field.buffer.set(stripControls(initial));
  return new Promise((resolve) => {
    const close = display.show({
      view: (width) => (
        <DialogFrame title={title} hint={HINT} screenWidth={width}>
          <Text>{stripControls(help)}</Text>
          <Canvas painter={field} height={2} marginTop={1} />
        </DialogFrame>
      ),
      onKey(key) {
        if (!endsQuestion(key)) return field.onFieldKey(key);
        close();
        resolve(key.name === 'enter' ? field.buffer.text.trim() : undefined);
      },
    });
  });
}

export function askSecret(display: Display, title: string, help: string): Promise<string | undefined> {
  let secret = '';
  const keep = (value: string) => {
    secret = value;
  };
  return new Promise((resolve) => {
    // Ink takes each key on a later tick, so keys wait their turn.
    let queue = Promise.resolve();
    const close = display.show({
      view: (width) => (
        <DialogFrame title={title} hint={HINT} screenWidth={width}>
          <Text>{`${help}\n`}</Text>
          <TextInput value={secret} onChange={keep} mask="•" />
        </DialogFrame>
      ),
      onKey(key, layer) {
        queue = queue.then(async () => {
          if (endsQuestion(key)) {
            close();
            resolve(key.name === 'enter' ? secret : undefined);
            return;
          }
          await layer.type(key.text?.replace(/[^!-~]/g, '') ?? EDITING_BYTES[key.name] ?? '');
        });
      },
    });
  });
}

function endsQuestion({ name }: Key): boolean {
  return name === 'enter' || name === 'escape' || name === 'ctrl+c';
}
