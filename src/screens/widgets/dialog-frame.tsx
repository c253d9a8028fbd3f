import { Box, Text } from 'ink';
import type { ReactNode } from 'react';

interface Props {
  title: string;
  hint: string;
  screenWidth: number;
  children: ReactNode;
}

const MAX_WIDTH = 80;
/** The rows that the frame itself takes, with a margin above and below. */
export const FRAME_ROWS = 8;

export function DialogFrame({ title, hint, screenWidth, children }: Props) {
  return (
    <Box
      flexDirection="column"
      width={Math.min(MAX_WIDTH, screenWidth)}
      borderStyle="round"
      borderColor="cyan"
      paddingX={1}
    >
      <Text bold wrap="truncate">
        {title}
      </Text>
      {children}
      <Text dimColor wrap="truncate">
        {hint}
      </Text>
    </Box>
  );
}

/** The cells that a dialog's content gets. */
export function innerWidth(screenWidth: number): number {
  return Math.max(1, Math.min(MAX_WIDTH, screenWidth) - 4);
}
