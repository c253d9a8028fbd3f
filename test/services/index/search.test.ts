import fc from 'fast-check';
import Graph from 'graphology';
import louvain from 'graphology-communities-louvain';
import { describe, expect, test } from 'vitest';
import { leiden } from '../../../src/services/index/understanding/leiden.ts';
import { termsOf } from '../../../src/services/text/terms.ts';
import { indexed } from '../../support/index.js';
import { holds } from '../../support/seeded.js';

const method = (name) => `  /** Does ${name}. */\n  ${name}() {\n${'    step();\n'.repeat(30)}  }\n`;
const PROJECT = {
  'src/retry-policy.ts': '// Backs off between attempts.\nexport class RetryPolicy {\n  nextDelay() {}\n}\n',
  'src/client.ts':
    "import { RetryPolicy } from './retry-policy';\nexport function send(a: RetryPolicy, b: RetryPolicy) {}\n",
  'src/index.ts': "export { RetryPolicy } from './retry-policy';\n",
  'test/retry-policy.test.ts': 'function retryPolicyDelay() { new RetryPolicy().nextDelay(); }\n',
  'src/store.ts': `export class Store {\n${['openJournal', 'flushPages', 'closeJournal'].map(method).join('')}}\n`,
  'README.md':
    '# Shop\n\nSells things to people.\n\n## Deploying\n\nRun the deploy script.\n\n## نصب\n\nکتابخانه را نصب کنید.\n',
  'src/日本.py': 'def 合計():\n    """消費税を計算する"""\n',
};
const place = ({ file, start, end, symbol }) => `${file}:${start}-${end} ${symbol}`;

describe('search', async () => {
  test.each([
    ['RetryPolicy', 'src/retry-policy.ts:2-4 RetryPolicy'],
    ['retry_policy', 'src/retry-policy.ts:1-4 RetryPolicy'],
    ['how are delays between retries chosen?', 'src/retry-policy.ts:1-4 RetryPolicy'],
    ['flushing a page', 'src/store.ts:35-67 Store.flushPages'],
    ['Store.closeJournal', 'src/store.ts:69-100 Store.closeJournal'],
    ['how to deploy', 'README.md:5-7 Deploying'],
    ['كتابخانه', 'README.md:9-11 نصب'],
    ['消費税', 'src/日本.py:1-2 合計'],
  ])('%s finds %s', async (query, expected) => {
    const { ask } = await indexed(PROJECT);
    expect(place((await ask('search', query, 5))[0])).toBe(expected);
  });

  test('takes any text as words, never as a query language', async () => {
    const { ask } = await indexed(PROJECT);
    const pieces = fc.constantFrom(
      '"',
      '*',
      'NEAR(',
      ' OR ',
      'AND',
      ')',
      'name:',
      '-',
      '^',
      "'",
      '\0',
      'retry',
      '$',
      '_',
      '😀',
      ' ',
    );
    const property = fc.asyncProperty(fc.array(pieces), async (parts) => {
      const scores = (await ask('search', parts.join(''), 3)).map(({ score }) => score);
      expect(scores).toEqual(scores.filter(Number.isFinite).sort((a, b) => b - a));
    });
    await holds(property);
  });

  test('identifiers give their parts and their whole, and word forms meet', () => {
    expect(termsOf('parseHTTPHeader snake_case')).toEqual([
      'pars',
      'http',
      'header',
      'parsehttphead',
      'snake',
      'case',
      'snakecas',
    ]);
    expect(new Set(termsOf('connect Connected connections')).size).toBe(1);
  });
});

describe('communities', () => {
  /** Groups that are dense inside, with a few edges between them. */
  const planted = fc
    .tuple(fc.integer({ min: 2, max: 8 }), fc.infiniteStream(fc.nat({ max: 1e6 }).map((n) => (n * 7919) % 1009)))
    .map(([groups, stream]) => {
      const next = (below) => stream.next().value % below;
      const edges = Array.from({ length: groups * 60 }, (_, n) => {
        const group = next(groups);
        return [group * 15 + next(15), (n % 4 ? group : next(groups)) * 15 + next(15), 1 + next(3)];
      });
      return { size: groups * 15, edges: edges.filter(([a, b]) => a !== b) };
    });

  function modularity(edges, communities) {
    const total = 2 * edges.reduce((sum, [, , weight]) => sum + weight, 0);
    const degrees = new Map();
    let inside = 0;
    for (const [a, b, weight] of edges) {
      if (communities[a] === communities[b]) inside += 2 * weight;
      for (const end of [a, b]) degrees.set(communities[end], (degrees.get(communities[end]) ?? 0) + weight);
    }
    return inside / total - [...degrees.values()].reduce((sum, degree) => sum + (degree / total) ** 2, 0);
  }

  test("Leiden's are connected, and as good as Louvain's", () => {
    const gains = [];
    const property = fc.property(planted, ({ size, edges }) => {
      const graph = new Graph({ type: 'undirected' });
      for (let node = 0; node < size; node++) graph.addNode(node);
      for (const [a, b, weight] of edges) graph.updateEdge(a, b, (old) => ({ weight: (old.weight ?? 0) + weight }));
      const found = leiden(size, edges);
      gains.push(modularity(edges, found) - modularity(edges, louvain(graph, { randomWalk: false })));
      for (const community of new Set(found)) {
        const reached = new Set([found.indexOf(community)]);
        for (const node of reached)
          for (const other of graph.neighbors(node)) if (found[other] === community) reached.add(Number(other));
        expect(reached.size).toBe(found.filter((one) => one === community).length);
      }
    });
    holds(property, 40);
    expect(Math.min(...gains)).toBeGreaterThan(-0.02);
    expect(gains.reduce((sum, gain) => sum + gain)).toBeGreaterThanOrEqual(0);
  });

  test('are named after their folders, and say which uses which', async () => {
    const part = (folder, extra) =>
      ['a', 'b', 'c', 'd'].map((name, n, all) => {
        const uses = all.slice(0, n).map((other) => `import { ${other} } from './${other}'; ${other}();\n`);
        return [`src/${folder}/${name}.ts`, `${uses.join('')}export function ${name}() {}\n${n ? '' : extra}`];
      });
    const { ask } = await indexed(Object.fromEntries([...part('billing', "import '../mail/a';"), ...part('mail', '')]));
    expect(await ask('communities')).toMatchObject([
      { name: 'billing', uses: [[1, 1]] },
      { name: 'mail', uses: [] },
    ]);
  });
});
