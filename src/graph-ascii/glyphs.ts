// The characters of a drawing. A kind of edge shows in its head, and in its line too for `extends`. Doubt is dashed.
import type { EdgeKind, GraphEdge, NodeKind } from './graph.ts';

export type Style = 'unicode' | 'ascii';
export type Direction = 'up' | 'down' | 'left' | 'right';

/** The sides on which a cell's line goes on, as bits. */
export const [UP, DOWN, LEFT, RIGHT] = [1, 2, 4, 8] as const;

type Look = Pick<GraphEdge, 'kind' | 'certain'>;

/** By the sum of a cell's sides. */
const LINES = {
  unicode: { plain: ' │││─╯╮┤─╰╭├─┴┬┼', double: ' ║║║═╝╗╣═╚╔╠═╩╦╬', dashed: ' ╎╎╎╌╯╮┤╌╰╭├╌┴┬┼' },
  ascii: { plain: ' |||-+++-+++-+++', double: ' HHH=+++=+++=+++', dashed: ' :::.+++.+++.+++' },
};
const DIRECTIONS: Direction[] = ['up', 'down', 'left', 'right'];
const HEADS: Record<Style, Record<EdgeKind, string>> = {
  unicode: { calls: '▲▼◄►', imports: '△▽◁▷', extends: '◈◈◈◈', contains: '○○○○' },
  ascii: { calls: '^v<>', imports: '****', extends: '####', contains: 'oooo' },
};
/** The four corners, the two sides, and where an edge leaves at the top and at the bottom. */
const BOXES = {
  unicode: { round: '╭╮╰╯─│┴┬', square: '┌┐└┘─│┴┬', focus: '┏┓┗┛━┃┷┯' },
  ascii: { round: "..''-|++", square: '++++-|++', focus: '####=#++' },
};
const SIGNS = { unicode: { cut: '…', loop: '↺' }, ascii: { cut: '~', loop: '@' } };

export function lineGlyph(style: Style, { kind, certain }: Look, sides: number): string {
  const weight = certain ? (kind === 'extends' ? 'double' : 'plain') : 'dashed';
  return LINES[style][weight].charAt(sides);
}

export function headGlyph(style: Style, kind: EdgeKind, direction: Direction): string {
  return HEADS[style][kind].charAt(DIRECTIONS.indexOf(direction));
}

export function boxGlyphs(style: Style, kind: NodeKind, isFocus: boolean) {
  const isRound = kind === 'function' || kind === 'test' || kind === 'more';
  const [topLeft = '', topRight = '', bottomLeft = '', bottomRight = '', across = '', side = '', up = '', down = ''] =
    BOXES[style][isFocus ? 'focus' : isRound ? 'round' : 'square'];
  return { topLeft, topRight, bottomLeft, bottomRight, across, side, up, down };
}

export function signGlyph(style: Style, sign: 'cut' | 'loop'): string {
  return SIGNS[style][sign];
}

/** A short piece of an edge that points left or right, as legends and the compact form have it. */
export function arrow(style: Style, look: Look, direction: 'left' | 'right'): string {
  const [line, head] = [lineGlyph(style, look, LEFT | RIGHT), headGlyph(style, look.kind, direction)];
  return direction === 'left' ? head + line : line + head;
}
