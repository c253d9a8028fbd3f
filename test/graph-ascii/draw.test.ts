import fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test } from 'vitest';
import { draw, MIN_WIDTH, textOf } from '../../src/graph-ascii/draw.ts';
import { toDot, toMermaid } from '../../src/graph-ascii/export.ts';
import { EDGE_KINDS } from '../../src/graph-ascii/graph.ts';
import { holds } from '../support/seeded.js';
import { readEdges } from './read-edges.js';

const LABELS = [
  'a',
  'total',
  'Cart.checkout',
  '合計を計算する',
  'جمع‌کل',
  '👩‍💻 run',
  'x\x1b[2J\ny',
  '',
  'long_'.repeat(30),
];

const graphs = fc.integer({ min: 1, max: 30 }).chain((size) => {
  const id = fc.nat(size - 1).map(String);
  const edge = fc.record({
    from: id,
    to: id,
    kind: fc.constantFrom('calls', 'calls', ...EDGE_KINDS),
    certain: fc.constantFrom(true, true, true, false),
    weight: fc.integer({ min: 1, max: 50 }),
  });
  const labels = fc.array(fc.constantFrom(...LABELS), { minLength: size, maxLength: size });
  return fc.record({
    nodes: labels.map((list) => list.map((label, index) => ({ id: String(index), label, kind: 'function' }))),
    edges: fc.array(edge, { maxLength: size * 3, size: 'max' }),
    focus: fc.option(id, { nil: undefined }),
  });
});
const sizes = fc.record({ width: fc.integer({ min: MIN_WIDTH, max: 160 }), height: fc.integer({ min: 5, max: 60 }) });
const forEvery = (check, style = 'unicode') =>
  holds(fc.property(graphs, sizes, (graph, size) => check(draw(graph, { ...size, style }), graph, size)));

const node = (id) => ({ id, label: id, kind: 'function' });
const edge = (from, to, kind = 'calls', certain = true) => ({ from, to, kind, certain });
const graphOf = (edges, focus) => ({ nodes: edges.flatMap(({ from, to }) => [node(from), node(to)]), edges, focus });
const picture = (graph, options) => textOf(draw(graph, { width: 60, ...options })).join('\n');

describe('any drawing', () => {
  test('keeps to its width, and holds no control character', () => {
    forEvery((drawn, _, { width }) => {
      for (const [y, line] of textOf(drawn).entries()) {
        expect(stringWidth(line)).toBe(drawn.rows[y].length);
        expect(stringWidth(line)).toBeLessThanOrEqual(width);
        expect(line).not.toMatch(/\p{Cc}/u);
      }
    });
  });

  test('gives each node a place that no other node or edge enters', () => {
    forEvery(({ rows, places }, { focus }) => {
      expect(places.length).toBeGreaterThan(0);
      if (focus) expect(places.map((place) => place.node.id)).toContain(focus);
      const taken = new Set();
      for (const { node: own, x, y, width, height } of places) {
        const cells = rows.slice(y, y + height).flatMap((row) => row.slice(x, x + width));
        expect(cells.filter((cell) => cell.node === own)).toHaveLength(width * height);
        for (const cell of cells) taken.add(cell);
      }
      expect(taken.size).toBe(places.reduce((sum, { width, height }) => sum + width * height, 0));
    });
  });

  test('shows its edges, and no others, to someone who follows the lines', () => {
    let layered = 0;
    forEvery((drawn) => {
      if (drawn.places[0].height === 1) return;
      layered++;
      const wanted = drawn.edges.filter(({ from, to }) => from !== to);
      const written = (edges) => [...new Set(edges.map(({ from, to, kind }) => `${from} ${kind} ${to}`))].sort();
      expect(written(readEdges(textOf(drawn), drawn.places))).toEqual(written(wanted));
    });
    expect(layered).toBeGreaterThan(80);
  });

  test('is the same for the same input, and leaves that as it was', () => {
    forEvery((drawn, graph, size) => {
      const copy = structuredClone(graph);
      expect(textOf(draw(copy, size))).toEqual(textOf(drawn));
      expect(JSON.stringify(copy)).toBe(JSON.stringify(graph));
    });
  });

  test('in the ASCII style has no other character outside its labels', () => {
    forEvery(({ rows, legend }) => {
      const signs = rows.flat().filter(({ role }) => role !== 'label');
      expect(signs.map(({ text }) => text).join('') + legend.join('')).toMatch(/^[ -~]*$/);
    }, 'ascii');
  });
});

const TOTAL = graphOf(
  [edge('checkout', 'total'), edge('invoice', 'total'), edge('total', 'sum'), edge('total', 'round')],
  'total',
);

test('callers stand above the focus, and callees below', () => {
  expect(`\n${picture(TOTAL)}`).toMatchInlineSnapshot(`
    "
    ╭──────────╮ ╭─────────╮
    │ checkout │ │ invoice │
    ╰─────┬────╯ ╰────┬────╯
          ╰─────┬─────╯
                ▼
            ┏━━━━━━━┓
            ┃ total ┃
            ┗━━━┯━━━┛
            ╭───┴────╮
            ▼        ▼
         ╭─────╮ ╭───────╮
         │ sum │ │ round │
         ╰─────╯ ╰───────╯"
  `);
});

test('a narrow pane gets the compact form', () => {
  expect(`\n${picture(TOTAL, { width: 24 })}`).toMatchInlineSnapshot(`
    "
    ╭◄─ invoice
    ├◄─ checkout
    [total]
    ├─► sum
    ╰─► round"
  `);
});

test.each([
  ['unicode', 60],
  ['unicode', 20],
  ['ascii', 60],
  ['ascii', 20],
])('each kind of edge, and doubt, looks different in %s at %i columns', (style, width) => {
  const edges = EDGE_KINDS.flatMap((kind) => [edge('a', 'b', kind), edge('a', 'b', kind, false)]);
  expect(new Set(edges.map((one) => picture(graphOf([one], 'a'), { style, width }))).size).toBe(8);
});

test('a self-call is marked, and a cycle keeps all its edges', () => {
  const drawn = draw(graphOf([edge('a', 'a'), edge('a', 'b'), edge('b', 'c'), edge('c', 'a')], 'a'), { width: 60 });
  expect(textOf(drawn).join('\n')).toContain('a ↺');
  expect(readEdges(textOf(drawn), drawn.places)).toHaveLength(3);
});

test('a crowd is folded into a node that opens', () => {
  const callers = Array.from({ length: 18 }, (_, n) => edge(`caller${n}`, 'hub'));
  const size = { width: 30, height: 6 };
  const fold = draw(graphOf(callers, 'hub'), size).places.find((place) => place.node.kind === 'more').node;
  expect(fold.label).toBe('+14 more');
  const opened = (times) => picture(graphOf(callers, 'hub'), { ...size, opened: new Map([[fold.id, times]]) });
  expect(opened(1)).toContain('+2 more');
  expect(opened(2).match(/caller\d+/g)).toHaveLength(18);
});

test('what is left out of a tangle is counted', () => {
  const ids = [...'abcdefgh'];
  const edges = ids.flatMap((from) => ids.filter((to) => to !== from).map((to) => edge(from, to)));
  const drawn = draw(graphOf(edges), { width: 80 });
  expect(drawn.legend.at(-1)).toBe(`${56 - drawn.edges.length} lesser edges not drawn`);
});

test('labels stay text in Mermaid and DOT', () => {
  const graph = { nodes: [{ id: 'end', label: 'a"] --> <b>\\N&\n`x`', kind: 'file' }], edges: [edge('end', 'end')] };
  expect(toMermaid(graph)).toEqual([
    'flowchart TD',
    '  n0["a#34;#93; --#62; #60;b#62;#92;N#38;#10;#96;x#96;"]',
    '  n0 -->|calls| n0',
  ]);
  expect(toDot(graph)[2]).toBe('  n0 [label="a\\"] --> <b>\\\\N&amp; `x`"];');
});
