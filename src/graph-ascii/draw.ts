// Draws a graph in a given size, showing less until it fits.
import { drawCompact } from './compact.ts';
import { fold, type Opened, restricted } from './fold.ts';
import { arrow, type Style } from './glyphs.ts';
import { EDGE_KINDS, type Graph, type Picture } from './graph.ts';
import { drawLayered } from './layered/layered.ts';
import { thin } from './thin.ts';

export interface Options {
  width: number;
  /** The drawing tries to keep to it, but is longer rather than leave out too much. */
  height?: number;
  style?: Style;
  opened?: Opened;
  /** The default is the layered form wherever it has room. */
  form?: 'compact';
}

export interface Drawing extends Picture {
  /** What each kind of edge in it looks like, and what was left out. */
  legend: string[];
}

export const MIN_WIDTH = 16;
const LAYERED_FROM = { width: 44, height: 13 };
/** The sizes of crowd that are tried, around a focus and for a graph that has none. */
const LIMITS = { focused: [24, 16, 12, 9, 7, 5, 4, 3], whole: [24, 20, 16, 13, 10, 8, 6] };
const SPARE_EDGES = [0.5, 0.15, 0];
/** More boxes than this cannot be taken in at a glance, however large the screen. */
const MAX_BOXES = 40;
const MAX_CLUTTER = 2;
const DEFAULT_HEIGHT = 60;

export function draw(given: Graph, options: Options): Drawing {
  const { height = DEFAULT_HEIGHT, style = 'unicode', opened = new Map() } = options;
  const graph = restricted(given);
  const limits = LIMITS[graph.focus === undefined ? 'whole' : 'focused'];
  // The limit is chosen with every fold closed, so that opening one changes nothing else.
  const tried = new Map<number, ReturnType<typeof attempt>>();
  const closedAt = (limit: number) => {
    const shown = fold(graph, limit, new Map());
    if (shown.nodes.length > MAX_BOXES && limit !== limits.at(-1)) return undefined;
    if (!tried.has(shown.nodes.length)) tried.set(shown.nodes.length, attempt(shown, options));
    return tried.get(shown.nodes.length);
  };
  const fits = (picture?: Picture) => picture && picture.rows.length <= height && picture.clutter <= MAX_CLUTTER;
  const limit = limits.find((one) => fits(closedAt(one))) ?? (limits.at(-1) as number);
  const shown = fold(graph, limit, opened);
  const picture = (opened.size ? undefined : closedAt(limit)) ?? attempt(shown, options);
  return { ...picture, legend: legendOf(picture, shown.edges.length - picture.edges.length, style) };
}

function attempt(graph: Graph, { width, height = DEFAULT_HEIGHT, style = 'unicode', form }: Options): Picture {
  const isRoomy = form !== 'compact' && width >= LAYERED_FROM.width && height >= LAYERED_FROM.height;
  let cleanest: Picture | undefined;
  for (const spare of isRoomy ? SPARE_EDGES : []) {
    const picture = drawLayered(thin(graph, spare), width, style);
    if (picture && picture.clutter < (cleanest?.clutter ?? Number.POSITIVE_INFINITY)) cleanest = picture;
    if (cleanest && cleanest.clutter <= MAX_CLUTTER) break;
  }
  if (cleanest) return cleanest;
  return drawCompact(
    graph.focus === undefined ? thin(graph, SPARE_EDGES[1] ?? 0) : graph,
    Math.max(MIN_WIDTH, width),
    style,
  );
}

function legendOf({ edges }: Picture, hidden: number, style: Style): string[] {
  const kinds = EDGE_KINDS.filter((kind) => edges.some((edge) => edge.kind === kind));
  const doubtful = edges.find(({ certain }) => !certain);
  return [
    ...kinds.map((kind) => `${arrow(style, { kind, certain: true }, 'right')} ${kind}`),
    ...(doubtful ? [`${arrow(style, doubtful, 'right')} uncertain`] : []),
    ...(hidden > 0 ? [`${hidden} lesser edge${hidden > 1 ? 's' : ''} not drawn`] : []),
  ];
}

export function textOf({ rows }: Picture): string[] {
  return rows.map((row) => row.map(({ text }) => text).join(''));
}
