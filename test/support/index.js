import path from 'node:path';
import { CodeIndex } from '../../src/services/index/code-index.ts';
import { createSandbox } from './setup.js';

/** An index of a sandbox's project, in this process. Each `name` is a separate one. */
export function indexOf(box, name = 'index') {
  const place = { root: box.project, folder: path.join(box.data, name), ownFolders: [] };
  const index = new CodeIndex(place, () => {});
  const ask = (query, ...args) => index.query(query, args);
  const files = async () => (await ask('filesUnder', '')).map(({ file }) => file);
  return { ask, files, sync: (request) => index.sync(request), edges: async () => ask('edges', await files()) };
}

export async function indexed(files) {
  const box = createSandbox(files);
  const index = indexOf(box);
  await index.sync();
  return { box, ...index };
}

/** Files from one text, in which each starts with a line `=== path`. */
export function filesIn(text) {
  const parts = text.split(/^=== (.+)\n/m).slice(1);
  return Object.fromEntries(parts.flatMap((part, index) => (index % 2 ? [] : [[part, parts[index + 1]]])));
}
