// Each file in projects/ is a small project. A comment such as `calls a.ts:f` lists all of its line's certain edges.
import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { filesIn, indexed } from '../../support/index.js';
import { holds } from '../../support/seeded.js';

const FOLDER = new URL('projects/', import.meta.url);
const PROJECTS = fs.readdirSync(FOLDER).map((name) => [name, filesIn(fs.readFileSync(new URL(name, FOLDER), 'utf8'))]);

function claimsIn(files) {
  return Object.entries(files).flatMap(([file, text]) =>
    text.split('\n').flatMap((line, index) => {
      const [, kind, targets] = /(?:\/\/|#) (calls|imports|extends) (.+)$/.exec(line) ?? [];
      return kind
        ? [{ file, line: index + 1, kind, targets: targets === 'nothing' ? [] : targets.split(' ').sort() }]
        : [];
    }),
  );
}

function answersTo(claims, edges) {
  return claims.map(({ file, line, kind }) => {
    const own = edges.filter((edge) => edge.certain && edge.file === file && edge.line === line && edge.kind === kind);
    const targets = own.map((edge) =>
      kind === 'imports' ? edge.target_file : `${edge.target_file}:${edge.target_name}`,
    );
    return { file, line, kind, targets: [...new Set(targets)].sort() };
  });
}

const asText = (claims) =>
  claims.map(({ file, line, kind, targets }) => `${file}:${line} ${kind} ${targets.join(' ')}`);
const resaved = (files, save) => Object.fromEntries(Object.entries(files).map(([file, text]) => [file, save(text)]));

describe.each(PROJECTS)('%s', (_, files) => {
  const claims = claimsIn(files);

  test('has the edges that its comments claim', async () => {
    expect(claims.length).toBeGreaterThan(5);
    expect(asText(answersTo(claims, await (await indexed(files)).edges()))).toEqual(asText(claims));
  });

  test('gives the same graph saved with CRLF, as UTF-16', async () => {
    const onWindows = resaved(files, (text) => Buffer.from(`\ufeff${text.replaceAll('\n', '\r\n')}`, 'utf16le'));
    expect(await (await indexed(onWindows)).edges()).toEqual(await (await indexed(files)).edges());
  });

  test('is indexed whatever piece is cut out of its files', async () => {
    const { box, sync } = await indexed(files);
    const cut = fc.tuple(fc.double({ min: 0, max: 1, noNaN: true }), fc.integer({ min: 1, max: 60 }));
    const survives = fc.asyncProperty(cut, async ([place, length]) => {
      for (const [file, text] of Object.entries(files)) {
        const start = Math.floor(place * text.length);
        box.write(file, text.slice(0, start) + text.slice(start + length));
      }
      expect((await sync()).files).toBe(Object.keys(files).length);
    });
    await holds(survives, 25);
  });
});

test('a name match alone is never certain, and a common name is no guess at all', async () => {
  const classes = (name, count) =>
    Array.from({ length: count }, (_, n) => `class ${name}${n}:\n def ${name}(self): pass\n`).join('');
  const { edges, ask } = await indexed({
    'a.py': classes('rare', 1) + classes('common', 5),
    'b.py': 'def use(thing):\n thing.rare()\n thing.common()\n',
  });
  expect((await edges()).filter(({ kind }) => kind === 'calls')).toMatchObject([
    { target_name: 'rare', certain: false },
  ]);
  const [common] = await ask('find', 'common');
  expect(await ask('incoming', common, 'calls')).toEqual({ related: [], unresolved: 1 });
});

test('folders contain files, files definitions, and classes their methods', async () => {
  const { edges } = await indexed({ 'src/shop/cart.py': 'class Cart:\n def total(self): pass\n' });
  expect(
    (await edges()).map(({ kind, file, name, target_name }) => [kind, name ?? file, target_name].join(' ')),
  ).toEqual([
    'contains . src',
    'contains src shop',
    'contains src/shop cart.py',
    'contains src/shop/cart.py Cart',
    'contains Cart total',
  ]);
});

test('cycles of imports, types and classes, and code nested very deep, end', async () => {
  const { edges } = await indexed({
    'a.ts': `export * from './b'; export class A extends B {} type X = Y; type Y = X[] | X;
      function f<T extends U, U extends T>(t: T, x: X) { t.go(); x.go(); new A().go(); return f(t, x); }`,
    'b.ts': "export * from './a'; import { A, gone } from './a'; export class B extends A {} gone();",
    'deep.js': `function g() {}\ng();\nx = ${'('.repeat(20_000)}1${')'.repeat(20_000)};${'\n'.repeat(200)}y = a${'\n.b()'.repeat(20_000)};`,
  });
  const calls = (await edges()).filter(({ kind }) => kind === 'calls');
  expect(calls.map(({ target_name }) => target_name).sort()).toEqual(['A', 'f', 'g']);
});
