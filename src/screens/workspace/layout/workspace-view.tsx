import { Box } from 'ink';
import { Canvas, type Painter } from '../../terminal/canvas.tsx';
import type { PaneId } from '../pane.ts';
import type { FramedPane } from './framed-pane.ts';
import type { Layout } from './layout.ts';

export interface Parts {
  header: Painter;
  panes: Record<PaneId, FramedPane>;
  status: Painter;
}

const BAR_ROWS = 3;

export function workspaceView(layout: Layout, parts: Parts, footer: Painter, width: number, height: number) {
  const rows = Math.max(3, height - BAR_ROWS);
  const size = layout.measure(width, rows);
  const { sidebar, graph, editor, shell, chat, git } = parts.panes;
  return (
    <Box flexDirection="column" width={width} height={height} overflow="hidden">
      <Canvas painter={parts.header} height={1} marginX={1} />
      <Box height={rows}>
        <Frame pane={git} width={layout.isVisible('git') ? width : 0} height={rows} />
        <Box flexDirection="column">
          <Frame pane={sidebar} width={size.sidebar} height={rows - size.graph} />
          <Frame pane={graph} width={size.sidebar} height={size.graph} />
        </Box>
        <Box flexDirection="column">
          <Frame pane={editor} width={size.centre} height={rows - size.shell} />
          <Frame pane={shell} width={size.centre} height={size.shell} />
        </Box>
        <Frame pane={chat} width={size.chat} height={rows} padding={1} />
      </Box>
      <Canvas painter={parts.status} height={1} marginX={1} />
      <Canvas painter={footer} height={1} marginX={1} />
    </Box>
  );
}

interface FrameProps {
  pane: FramedPane;
  width: number;
  height: number;
  padding?: number;
}

export function Frame({ pane, width, height, padding = 0 }: FrameProps) {
  if (width < 8 || height < 3) return null;
  return (
    <Box flexDirection="column" width={width} height={height}>
      <Canvas painter={pane.top} height={1} />
      <Box flexGrow={1} borderStyle="round" borderTop={false} borderDimColor paddingX={padding}>
        <Canvas painter={pane.body} flexGrow={1} />
      </Box>
    </Box>
  );
}
