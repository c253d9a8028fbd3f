// Reads a layered drawing as a person does: from its characters alone, following each line back from its head.
import stringWidth from 'string-width';

const STEPS = { u: [0, -1], d: [0, 1], l: [-1, 0], r: [1, 0] };
const OPPOSITE = { u: 'd', d: 'u', l: 'r', r: 'l' };
const SHAPES = {
  ud: '│║╎',
  lr: '─═╌',
  ul: '╯╝',
  ur: '╰╚',
  dl: '╮╗',
  dr: '╭╔',
  udl: '┤╣',
  udr: '├╠',
  ulr: '┴╩┷',
  dlr: '┬╦┯',
  udlr: '┼╬',
};
const HEADS = { calls: '▲▼', imports: '△▽', extends: '◈', contains: '○' };

const keyHolding = (table, glyph) => Object.keys(table).find((key) => glyph && table[key].includes(glyph));

export function readEdges(lines, places) {
  const grid = lines.map((line) =>
    [...new Intl.Segmenter().segment(line)].flatMap(({ segment }) => [segment, ''].slice(0, stringWidth(segment))),
  );
  const nodeAt = (x, y) =>
    places.find((at) => x >= at.x && x < at.x + at.width && y >= at.y && y < at.y + at.height)?.node.id;

  /** The ends that a line leads to. It throws where the line breaks off. */
  function follow(fromX, fromY, way) {
    const [x, y] = [fromX + STEPS[way][0], fromY + STEPS[way][1]];
    const glyph = grid[y]?.[x];
    if (keyHolding(HEADS, glyph)) return [{ id: nodeAt(x, y + STEPS[way][1]), isHead: true }];
    const sides = keyHolding(SHAPES, glyph);
    if (sides === 'ud' && 'lr'.includes(way) && !nodeAt(x, y)) return follow(x, y, way);
    if (!sides?.includes(OPPOSITE[way])) throw new Error(`A line breaks off at ${x},${y}:\n${lines.join('\n')}`);
    if (nodeAt(x, y)) return [{ id: nodeAt(x, y), isHead: false }];
    return [...sides.replace(OPPOSITE[way], '')].flatMap((side) => follow(x, y, side));
  }

  const rowOf = (id) => places.find(({ node }) => node.id === id).y;
  return grid.flatMap((row, y) =>
    row.flatMap((glyph, x) => {
      const kind = !nodeAt(x, y) && keyHolding(HEADS, glyph);
      if (!kind) return [];
      const [to, way] = nodeAt(x, y + 1) ? [nodeAt(x, y + 1), 'u'] : [nodeAt(x, y - 1), 'd'];
      const ends = follow(x, y, way);
      const tails = ends.filter(({ isHead }) => !isHead);
      if (tails.length) return tails.map(({ id }) => ({ from: id, to, kind }));
      // With heads at every end, the edges run both ways, between the one node on one side and those on the other.
      const all = [to, ...ends.map(({ id }) => id)];
      const isHub = (id) =>
        all
          .filter((other) => other !== id)
          .every((other, _, rest) => {
            return (
              Math.sign(rowOf(other) - rowOf(id)) === Math.sign(rowOf(rest[0]) - rowOf(id)) &&
              rowOf(other) !== rowOf(id)
            );
          });
      const sources = isHub(to) ? all.slice(1) : all.filter(isHub);
      return sources.map((from) => ({ from, to, kind }));
    }),
  );
}
