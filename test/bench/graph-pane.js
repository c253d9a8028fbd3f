// The graph pane on a real project, at full screen; and typing while the index is being built.
import fs from 'node:fs';
import path from 'node:path';
import { ModelServer } from '../support/model-server.js';
import { Sandbox } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { opened, repeated, timeTo, typing } from './keystrokes.js';
import { median } from './statistics.js';

const WORDS = ['filter', 'render', 'save', 'parse', 'resolve', 'clean', 'execute', 'handle', 'load', 'get'];

export async function measureGraph(report, _runs, { tree }) {
  if (!tree) throw new Error('Name a project with --tree.');
  const server = await ModelServer.start();
  const box = new Sandbox({}, { OLLAMA_HOST: server.url });
  fs.cpSync(tree, box.path(path.basename(tree)), { recursive: true });
  const screen = await opened(box);
  report('Key echo in the composer while indexing, p95', (await typing(screen)).p95, 'ms');
  await screen.see(/indexed [\d,]+ files/, 120_000);
  await screen.press(KEYS.alt('2'), 'f');
  await screen.see('┌');

  const changing = (key) => {
    const before = screen.output.length;
    return [key, () => screen.output.length > before];
  };
  report('Moving the selection, p95', await repeated(screen, 40, (n) => changing(n % 2 ? KEYS.up : KEYS.down)), 'ms');
  const layouts = [];
  for (const word of WORDS) {
    await screen.press('/', word, '\r');
    await screen.see(new RegExp(`━ Graph · \\S*${word}`, 'i'));
    // Two hops more, the blast radius, the file, its inside, the file again, and its folder.
    for (const key of [']', ']', '[', '[', 'r', 'o', 'i', 'o', 'o']) {
      const [title] = screen.lines.slice(1);
      layouts.push(await timeTo(screen, [key], () => screen.lines[1] !== title));
    }
  }
  report('A new view, from the key to the picture, median', median(layouts), 'ms');
  report('A new view, from the key to the picture, slowest', Math.max(...layouts), 'ms');
  await screen.close();
  server.close();
  box.remove();
}
