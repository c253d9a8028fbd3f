// Routes the lines between two rows: a column for each pin, and a track for each line that must run sideways.
import { centreOf } from './arrange.ts';
import type { Item, Link, Pin } from './nets.ts';

const BRANCH_SLACK = 2;

/** Gives the pins of the gap under `upper` their columns. */
export function placePins(upper: Item[], lower: Item[]): void {
  for (const item of upper) {
    const wishes = item.bottom.map(({ link }) => ({ pins: link.below, isAlone: link.above.length === 1 }));
    spread(
      item,
      item.bottom,
      wishes.map(({ pins, isAlone }) => aim(item, pins, isAlone)),
      new Map(),
    );
  }
  const taken = new Map(upper.flatMap((item) => item.bottom.map((pin) => [pin.x, pin.link])));
  for (const item of lower) {
    // A line that branches looks best meeting each box in the middle.
    const slack = ({ link }: Pin) => (link.above.length + link.below.length > 2 ? BRANCH_SLACK : item.width);
    const straight = (pin: Pin) =>
      pin.link.above.map(({ x }) => x).filter((x) => isInside(item, x) && Math.abs(x - centreOf(item)) <= slack(pin));
    const nearest = (columns: number[]) =>
      columns.sort((a, b) => Math.abs(a - centreOf(item)) - Math.abs(b - centreOf(item)))[0];
    const wishes = item.top.map((pin) => nearest(straight(pin)) ?? aim(item, pin.link.above, false));
    spread(item, item.top, wishes, taken);
  }
}

/** The columns where a line can meet an item. */
function reachOf({ x, width, node }: Item): [number, number] {
  return node ? [x + 2, x + width - 3] : [x, x];
}

function isInside(item: Item, x: number): boolean {
  const [first, last] = reachOf(item);
  return first <= x && x <= last;
}

/** A column from which a line runs straight to the other side if there is one, else the middle, a little towards it. */
function aim(item: Item, others: Pin[], mayShift: boolean): number {
  const [first, last] = reachOf(item);
  const centre = centreOf(item);
  for (const other of mayShift ? others.toSorted((a, b) => Number(!!a.item.node) - Number(!!b.item.node)) : []) {
    const [from, to] = reachOf(other.item);
    const [low, high] = [Math.max(first, from), Math.min(last, to)];
    const isWorthIt = others.length === 1 || !other.item.node;
    if (low <= high && isWorthIt) return Math.max(low, Math.min(high, Math.round((centre + centreOf(other.item)) / 2)));
  }
  const mean = others.reduce((sum, other) => sum + centreOf(other.item), 0) / others.length;
  return centre + (mean - centre) / 1000;
}

/** Puts an item's pins as near to their wishes as they can be, in that order, apart, and clear of other lines. */
function spread(item: Item, pins: Pin[], wishes: number[], taken: Map<number, Link>): void {
  const [first, last] = reachOf(item);
  const ordered = pins.map((pin, index) => ({ pin, wish: wishes[index] ?? 0 })).sort((a, b) => a.wish - b.wish);
  let least = first;
  for (const [index, { pin, wish }] of ordered.entries()) {
    const rest = ordered.slice(index + 1);
    // A whole number is a column from which a line runs straight, and the others make way for it.
    const straight = rest.findIndex((other) => Number.isInteger(other.wish));
    const clear = straight < 0 ? last : (rest[straight]?.wish ?? 0) - 2 * (straight + 1);
    const crowd = rest.filter((other) => other.wish - wish < 1).length;
    const wanted = Number.isInteger(wish) ? wish : Math.min(clear, Math.round(wish) - crowd);
    const columns = Array.from({ length: last - 2 * rest.length - least + 1 }, (_, offset) => least + offset);
    const isForeign = (x: number) => (taken.get(x) ?? pin.link) !== pin.link;
    const cost = (x: number) => Math.abs(x - wanted) + (isForeign(x) ? 100 : 0);
    pin.x = columns.reduce((best, x) => (cost(x) < cost(best) ? x : best), least);
    least = pin.x + 2;
  }
}

export function spanOf({ above, below }: Link): [number, number] {
  const columns = [...above, ...below].map(({ x }) => x);
  return [Math.min(...columns), Math.max(...columns)];
}

/** Each bent line's track, counted from the top. Undefined when two lines would each have to be above the other. */
export function tracksOf(links: Link[]): Map<Link, number> | undefined {
  const left = new Set(links.filter((link) => spanOf(link)[0] < spanOf(link)[1]));
  const covers = (link: Link, pins: Pin[]) =>
    pins.filter(({ x }) => spanOf(link)[0] <= x && x <= spanOf(link)[1]).length;
  const mustPrecede = (a: Link, b: Link) =>
    a !== b && a.above.some((top) => b.below.some((bottom) => bottom.x === top.x));
  const crossingsIfFirst = (a: Link, b: Link) => covers(a, b.above) + covers(b, a.below);
  const tracks = new Map<Link, number>();
  while (left.size) {
    const waiting = [...left];
    const free = waiting.filter((link) => !waiting.some((other) => mustPrecede(other, link)));
    const regret = (link: Link) =>
      waiting.reduce(
        (sum, other) => sum + Math.max(0, crossingsIfFirst(link, other) - crossingsIfFirst(other, link)),
        0,
      );
    const [next] = free.map((link) => ({ link, regret: regret(link) })).sort((a, b) => a.regret - b.regret);
    if (!next) return undefined;
    const [from, to] = spanOf(next.link);
    const over = [...tracks].filter(([other]) => spanOf(other)[0] <= to + 1 && spanOf(other)[1] >= from - 1);
    tracks.set(next.link, Math.max(-1, ...over.map(([, track]) => track)) + 1);
    left.delete(next.link);
  }
  return tracks;
}
