import { Box, Spacer, Text } from 'ink';
import { showControls } from '../../services/text/safe-text.ts';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import { hintFor } from './commands.ts';

interface Layout {
  project: string;
  chat: Painter;
  status: Painter;
  width: number;
  height: number;
}

export function workspaceView({ project, chat, status, width, height }: Layout) {
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Box paddingX={1} height={1}>
        <Text wrap="truncate">
          <Text bold color="cyan">
            oaw
          </Text>
          {`  ${showControls(project).replaceAll('\n', ' ')}`}
        </Text>
        <Spacer />
        <Text dimColor wrap="truncate">
          {`${hintFor('menu')} menu   ${hintFor('palette')} commands`}
        </Text>
      </Box>
      <Box flexGrow={1} borderStyle="round" borderDimColor paddingX={1}>
        <Canvas painter={chat} flexGrow={1} />
      </Box>
      <Canvas painter={status} height={1} marginX={1} />
    </Box>
  );
}
