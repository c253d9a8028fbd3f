import { Box } from 'ink';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { FramedPane } from '../workspace/layout/framed-pane.ts';
import { Frame } from '../workspace/layout/workspace-view.tsx';

export interface PageParts {
  header: Painter;
  pane: FramedPane;
}

export function pageView({ header, pane }: PageParts, footer: Painter, width: number, height: number) {
  return (
    <Box flexDirection="column" width={width} height={height} overflow="hidden">
      <Canvas painter={header} height={1} marginX={1} />
      <Frame pane={pane} width={width} height={Math.max(3, height - 3)} />
      <Canvas painter={footer} height={2} marginX={1} />
    </Box>
  );
}
