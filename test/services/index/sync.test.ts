import fs from 'node:fs';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { indexed, indexOf } from '../../support/index.js';
import { holds } from '../../support/seeded.js';
import { createSandbox } from '../../support/setup.js';

const CODE = 'export function f() {}\n';
const skippedBy = async (ask) =>
  Object.fromEntries((await ask('status')).skipped.map(({ reason, paths }) => [reason, paths]));

describe('discovery', () => {
  test.each([false, true])('honours nested .gitignore and .oawignore (in Git: %s)', async (inGit) => {
    const box = createSandbox({
      '.gitignore': '*.gen.ts\r\n/private/\r\n',
      '.oawignore': 'fixtures\n',
      'a/.gitignore': '!keep.gen.ts\nlocal.ts\n',
      ...Object.fromEntries(
        'x.gen.ts a/keep.gen.ts a/local.ts local.ts private/p.ts a/private/p.ts a/fixtures/f.ts'
          .split(' ')
          .map((name) => [name, CODE]),
      ),
    });
    if (inGit) box.commitAll();
    const index = indexOf(box);
    await index.sync();
    expect((await index.files()).filter((file) => file.endsWith('.ts'))).toEqual([
      'a/keep.gen.ts',
      'a/private/p.ts',
      'local.ts',
    ]);
  });

  test('prunes what tools make, and says why it skips each thing', async () => {
    const { box, ask, files, sync } = await indexed({
      'node_modules/p/index.js': CODE,
      'dist/main.js': CODE,
      'web/package.json': '{}',
      'web/build/main.js': CODE,
      'env/pyvenv.cfg': '',
      'env/lib/x.py': '',
      'tools/c/conda-meta/history': '',
      'core/cache/base.py': 'x = 1\n',
      'src/build/plan.ts': CODE,
      '.env': 'KEY=1\n',
      'notes.txt': '-----BEGIN RSA PRIVATE KEY-----\nabc\n',
      'app.js': `${'a();'.repeat(2000)}\n`,
      'blob.dat': Buffer.from([1, 0, 2]),
      'huge.py': 'x = 1\n'.repeat(200_000),
    });
    fs.symlinkSync('..', box.path('src/loop'));
    await sync();
    expect(await files()).toEqual(['core/cache/base.py', 'src/build/plan.ts', 'web/package.json']);
    expect(await skippedBy(ask)).toEqual({
      'dependencies, build output or a cache': ['dist/', 'node_modules/', 'web/build/'],
      'a Python environment': ['env/', 'tools/c/'],
      secret: ['.env', 'notes.txt'],
      minified: ['app.js'],
      binary: ['blob.dat'],
      'over 1 MB': ['huge.py'],
      'a link or special file': ['src/loop'],
    });
  });

  test('a name alone never prunes source that Git tracks', async () => {
    const box = createSandbox({
      'build/plan.ts': CODE,
      'vendor/own/x.go': 'package own\n',
      '.hidden/run.py': 'x = 1\n',
    });
    box.commitAll();
    box.write('build/node_modules/p.js', CODE);
    box.write('dist/main.js', CODE);
    const index = indexOf(box);
    await index.sync();
    expect(await index.files()).toEqual(['.hidden/run.py', 'build/plan.ts', 'vendor/own/x.go']);
  });
});

describe('sync', () => {
  test('reads only what differs by hash, and links only the files that looked at it', async () => {
    const { box, sync } = await indexed({ 'a.ts': CODE, 'b.ts': "import { f } from './a'; f();", 'c.ts': CODE });
    box.write('c.ts', CODE);
    expect(await sync()).toMatchObject({ changed: 0, linked: 0 });
    box.write('a.ts', CODE.replace('f', 'g'));
    expect(await sync()).toMatchObject({ changed: 1, linked: 2 });
    expect(await sync({ rebuild: true })).toMatchObject({ changed: 3, linked: 3 });
  });

  const CONTENTS = {
    ts: [
      'export class A { run() { return new A(); } }\nexport function make() { return new A(); }',
      'export class B { run() {} stop() {} }\nexport const make = () => new B();',
      "export * from './a';\nexport * from './b';",
      "import { make } from './c';\nexport function use() { return make().run(); }",
      "import { use } from '@x/b';\nimport { A } from '../a';\nclass C extends A {}\nuse().run();",
    ],
    py: [
      'class A:\n def run(self): pass\n',
      'from a import A\nclass B(A): pass\n',
      'from sub.b import *\nB().run()\n',
      'from . import a\na.A()\n',
    ],
    java: [
      'package p; class A { void run() {} }',
      'package q; public class A { public void run() {} }',
      'package p; import q.*; class B extends A { void go() { run(); } }',
    ],
    go: ['package p\ntype T struct{}', 'package p\nfunc (t T) Run() {}', 'package p\nfunc use(t *T) { t.Run() }'],
  };
  const folder = fc.constantFrom('', 'sub/', 'build/');
  const stem = fc.constantFrom('a', 'b', 'c', '__init__');
  const write = fc
    .tuple(folder, stem, fc.constantFrom('ts', 'ts', 'py', 'java', 'go'), fc.nat())
    .map(([where, name, kind, n]) => ['write', `${where}${name}.${kind}`, CONTENTS[kind][n % CONTENTS[kind].length]]);
  const special = fc.constantFrom(
    ['write', 'tsconfig.json', '{ "compilerOptions": { "paths": { "@x/*": ["./*"] } } }'],
    ['write', 'tsconfig.json', '{ "compilerOptions": { "paths": { "@x/*": ["sub/*"] } } }'],
    ['write', '.oawignore', 'b.*'],
    ['write', 'sub/.gitignore', 'a.*'],
    ['write', 'sub/pyvenv.cfg', ''],
    ['write', 'a.ts', '\0'],
    ['removeFolder', 'sub'],
  );
  const step = fc.oneof(
    { arbitrary: write, weight: 7 },
    special,
    fc.tuple(fc.constant('remove'), fc.nat()),
    fc.tuple(fc.constant('rename'), fc.nat(), folder, stem),
  );

  /** Gives the paths that it touched. */
  function perform(box, [action, subject, ...rest]) {
    if (action === 'write') box.write(subject, rest[0]);
    if (action === 'removeFolder') fs.rmSync(box.path(subject), { recursive: true, force: true });
    if (typeof subject === 'string') return [subject];
    const files = fs
      .readdirSync(box.project, { recursive: true })
      .filter((name) => name.includes('.'))
      .sort();
    const file = files[subject % files.length];
    if (!file) return [];
    const text = box.read(file);
    fs.rmSync(box.path(file));
    const renamed = action === 'rename' ? [rest.join('') + file.slice(file.lastIndexOf('.'))] : [];
    for (const name of renamed) box.write(name, text);
    return [file, ...renamed];
  }

  const everything = async ({ ask, edges }) => ({
    edges: await edges(),
    status: await ask('status'),
    overview: await ask('overview'),
    communities: await ask('communities'),
    hits: await ask('search', 'make a class run', 20),
  });

  test('any run of edits, renames and deletions leaves what a rebuild would', async () => {
    const steps = fc.array(fc.tuple(step, fc.boolean()), { minLength: 12, maxLength: 30 });
    const property = fc.asyncProperty(steps, async (run) => {
      const box = createSandbox();
      const [kept, fresh] = [indexOf(box), indexOf(box, 'fresh')];
      for (const [one, isNamed] of run) {
        const paths = perform(box, one);
        await kept.sync(isNamed ? { paths } : {});
        await kept.ask('overview');
      }
      await fresh.sync();
      expect(await everything(kept)).toEqual(await everything(fresh));
    });
    await holds(property, 60);
  });
});
