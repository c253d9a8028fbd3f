import { Box, Text } from 'ink';
import type { Display } from '../terminal/display.ts';
import { physicalKey } from '../terminal/key-names.ts';
import { DialogFrame } from './dialog-frame.tsx';

export interface MenuEntry<Value> {
  key: string;
  label: string;
  value: Value;
}

/** A dialog in which one key chooses. Any other key closes it; pasted text never chooses. */
export function showMenu<Value>(
  display: Display,
  title: string,
  entries: MenuEntry<Value>[],
  onChoice: (value: Value) => void,
): void {
  const close = display.show({
    view: (width) => (
      <DialogFrame title={title} hint="Esc close" screenWidth={width}>
        <Box flexWrap="wrap">
          {entries.map(({ key, label }) => (
            <Box key={key} width="50%">
              <Text wrap="truncate">
                <Text bold color="cyan">
                  {key}
                </Text>
                {`  ${label}`}
              </Text>
            </Box>
          ))}
        </Box>
      </DialogFrame>
    ),
    onKey({ name }) {
      close();
      const entry = entries.find(({ key }) => key === physicalKey(name));
      if (entry) onChoice(entry.value);
    },
  });
}
