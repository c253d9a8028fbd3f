import { Box, type BoxProps, type DOMElement } from 'ink';
import { createContext, useContext } from 'react';
import type { Point, Rectangle } from './grid.ts';
import type { Line } from './line.ts';

export interface Picture {
  lines: Line[];
  cursor?: Point;
}

/** Draws a pane's visible rows. It is asked on every frame, so it keeps what is costly to work out. */
export interface Painter {
  paint(width: number, height: number): Picture;
  /** `at` is counted from the canvas's own corner. */
  onMouse?(action: string, at: Point): void;
}

export const Canvases = createContext(new Map<Painter, DOMElement>());

/** Reserves a rectangle in Ink's layout, whose content goes to the compositor without a React commit. */
export function Canvas({ painter, ...layout }: { painter: Painter } & BoxProps) {
  const canvases = useContext(Canvases);
  const register = (element: DOMElement | null) => {
    if (element) canvases.set(painter, element);
    else canvases.delete(painter);
  };
  return <Box ref={register} {...layout} />;
}

/** This reads Ink's internals, which is why its version is pinned. */
export function rectangleOf(element: DOMElement): Rectangle {
  const area = {
    x: 0,
    y: 0,
    width: element.yogaNode?.getComputedWidth() ?? 0,
    height: element.yogaNode?.getComputedHeight() ?? 0,
  };
  for (let node: DOMElement | undefined = element; node; node = node.parentNode) {
    area.x += node.yogaNode?.getComputedLeft() ?? 0;
    area.y += node.yogaNode?.getComputedTop() ?? 0;
  }
  return area;
}
