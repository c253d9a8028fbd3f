import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { ProjectFolder } from '../../src/services/files/project-folder.ts';
import { TrialCopy } from '../../src/services/trial/trial-copy.ts';
import { createSandbox } from '../support/setup.js';

const { signal } = new AbortController();

async function copyOf(box, folder = '.') {
  const copy = new TrialCopy(new ProjectFolder(box.path(folder), []));
  await copy.refresh(signal);
  const at = (name) => path.join(copy.root, name);
  return { copy, at, read: (name) => fs.readFileSync(at(name), 'utf8') };
}

test('a try is shown in the copy alone, and goes with the next', async () => {
  const box = createSandbox({ 'a.txt': 'old' });
  const { copy, at, read } = await copyOf(box);
  copy.show(
    new Map([
      ['a.txt', Buffer.from('new')],
      ['b/c.txt', Buffer.from('more')],
    ]),
  );
  expect([read('a.txt'), read('b/c.txt'), box.read('a.txt'), box.has('b')]).toEqual(['new', 'more', 'old', false]);
  copy.show(new Map());
  expect([read('a.txt'), fs.existsSync(at('b/c.txt'))]).toEqual(['old', false]);
});

test('a refresh follows the project, and undoes what a command did', async () => {
  const box = createSandbox({ 'a.txt': 'a', 'b.txt': 'b', 'c.txt': 'c' });
  const { copy, at, read } = await copyOf(box);
  box.write('a.txt', 'saved');
  fs.rmSync(box.path('b.txt'));
  fs.writeFileSync(at('c.txt'), 'spoilt');
  fs.writeFileSync(at('litter.txt'), '');
  await copy.refresh(signal);
  expect([fs.readdirSync(copy.root), read('a.txt'), read('c.txt')]).toEqual([['a.txt', 'c.txt'], 'saved', 'c']);
});

test("installed packages are linked and never written, but a workspace's own lead to the copy", async () => {
  const box = createSandbox({ 'node_modules/dep/i.js': 'dep', 'packages/own/i.js': 'own', '.venv/pyvenv.cfg': '' });
  fs.symlinkSync('../packages/own', box.path('node_modules/own'));
  const { copy, at, read } = await copyOf(box);
  copy.show(new Map(['packages/own/i.js', 'node_modules/dep/i.js'].map((name) => [name, Buffer.from('tried')])));
  expect([read('node_modules/own/i.js'), box.read('node_modules/dep/i.js')]).toEqual(['tried', 'dep']);
  expect(fs.realpathSync(at('.venv'))).toBe(box.path('.venv'));
});

test('a package still finds what lies above it in its repository', async () => {
  const box = createSandbox({ 'base.json': '{}', 'packages/a/i.js': '' });
  box.commitAll();
  expect((await copyOf(box, 'packages/a')).read('../../base.json')).toBe('{}');
});

test("Python imports the copy's packages, wherever the project is installed from", async () => {
  const { copy, at } = await copyOf(createSandbox({ 'src/shop/__init__.py': '' }));
  expect(copy.environment('.').PYTHONPATH.split(path.delimiter)).toContain(at('src'));
});
