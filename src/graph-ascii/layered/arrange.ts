// Orders each row to avoid crossings, and moves its items sideways to be near what they are joined to.
import { GAP } from './layers.ts';
import type { Item, Link, Pin } from './nets.ts';

const SWEEPS = 6;
const SETTLING_PASSES = 6;
/** A line that passes through a row looks worse bent than a box does off centre. */
const PASSAGE_WEIGHT = 4;
/** Too little to move anything, but it keeps the ends of each of a node's lines together. */
const NUDGE = 0.01;

type Side = 'above' | 'below' | 'both';

export function rowWidth(row: Item[]): number {
  return row.reduce((sum, { width }) => sum + width + GAP, -GAP);
}

export function arrange(layers: Item[][], links: Link[][], width: number): void {
  for (const row of layers)
    pack(
      row,
      row.map(() => width / 2),
      width,
    );
  let best = { cost: Number.POSITIVE_INFINITY, layers };
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    const side = sweep % 2 ? 'below' : 'above';
    for (const row of side === 'above' ? layers : layers.toReversed()) {
      const wishes = new Map(row.map((item) => [item, wishOf(item, side)]));
      row.sort((a, b) => (wishes.get(a) ?? 0) - (wishes.get(b) ?? 0));
      centrePassages(row, wishes);
      pack(
        row,
        row.map((item) => wishes.get(item) ?? 0),
        width,
      );
    }
    const cost = links.reduce((sum, gap) => sum + crossings(gap), 0);
    if (cost < best.cost) best = { cost, layers: layers.map((row) => [...row]) };
  }
  layers.splice(0, layers.length, ...best.layers);
  for (let pass = 0; pass < SETTLING_PASSES; pass++) {
    const side = pass < SETTLING_PASSES - 1 ? 'both' : 'above';
    for (const row of pass % 2 ? layers : layers.toReversed())
      pack(
        row,
        row.map((item) => wishOf(item, side)),
        width,
      );
  }
}

export function centreOf({ x, width }: Item): number {
  return x + Math.floor(width / 2);
}

/** Where an item's centre would best be. */
function wishOf(item: Item, side: Side): number {
  const middle = (pins: Pin[]) => {
    const passage = pins.find((pin) => !pin.item.node);
    const centres = (passage ? [passage] : pins).map((pin) => centreOf(pin.item) + turnOf(pin) * NUDGE);
    return (Math.min(...centres) + Math.max(...centres)) / 2;
  };
  const [above, below] = [
    item.top.map(({ link }) => middle(link.above)),
    item.bottom.map(({ link }) => middle(link.below)),
  ];
  const asked = { above, below, both: [...above, ...below] }[side];
  const wishes = asked.length ? asked : [...above, ...below];
  return wishes.length ? wishes.reduce((sum, x) => sum + x) / wishes.length : centreOf(item);
}

function turnOf(pin: Pin): number {
  return Math.max(pin.item.top.indexOf(pin), pin.item.bottom.indexOf(pin));
}

/** Among boxes that all want one place, a passing line goes in the middle, so that it can run straight. */
function centrePassages(row: Item[], wishes: Map<Item, number>): void {
  for (const passage of row.filter((item) => !item.node)) {
    const peers = row.filter((item) => wishes.get(item) === wishes.get(passage));
    const first = row.indexOf(peers[0] as Item);
    row.splice(row.indexOf(passage), 1);
    row.splice(first + Math.floor(peers.length / 2), 0, passage);
  }
}

/** Places a row in its order, each centre as near to its wish as the others allow: neighbours that collide move as one. */
function pack(row: Item[], wishes: number[], width: number): void {
  const blocks: { items: Item[]; width: number; sum: number; weight: number }[] = [];
  const startOf = ({ sum, weight }: (typeof blocks)[number]) => sum / weight;
  for (const [index, item] of row.entries()) {
    const weight = item.node ? 1 : PASSAGE_WEIGHT;
    let block = {
      items: [item],
      width: item.width + GAP,
      sum: ((wishes[index] ?? 0) - Math.floor(item.width / 2)) * weight,
      weight,
    };
    for (let last = blocks.at(-1); last && startOf(last) + last.width > startOf(block); last = blocks.at(-1)) {
      blocks.pop();
      const sum = last.sum + block.sum - last.width * block.weight;
      block = {
        items: [...last.items, ...block.items],
        width: last.width + block.width,
        sum,
        weight: last.weight + block.weight,
      };
    }
    blocks.push(block);
  }
  let [least, rest] = [0, rowWidth(row)];
  for (const block of blocks) {
    least = Math.max(least, Math.min(Math.round(startOf(block)), width - rest));
    for (const item of block.items) {
      item.x = least;
      least += item.width + GAP;
    }
    rest -= block.width;
  }
}

function crossings(links: Link[]): number {
  const lines = links.flatMap((link) =>
    link.above.flatMap((top) =>
      link.below.map((bottom) => ({ link, top: centreOf(top.item), bottom: centreOf(bottom.item) })),
    ),
  );
  let count = 0;
  for (const a of lines) for (const b of lines) if (a.link !== b.link && a.top < b.top && a.bottom > b.bottom) count++;
  return count;
}
