// The editor, the tree and the terminal pane, each on a small and a large input.
import fs from 'node:fs';
import { ModelServer } from '../support/model-server.js';
import { Sandbox } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { opened, scrolling, startUp, timeTo, typing } from './keystrokes.js';
import { source } from './print.js';

export async function measurePanes(report, runs) {
  const server = await ModelServer.start();
  async function inProject(measure) {
    const box = new Sandbox({ '../.bashrc': "PS1='sh> '" }, { OLLAMA_HOST: server.url, SHELL: 'bash' });
    await measure(box);
    box.remove();
  }
  for (const lines of [2000, 50_000]) await inProject((box) => measureEditor(report, box, lines));
  for (const files of [2000, 100_000]) await inProject((box) => measureTree(report, box, files, runs));
  await inProject((box) => measureShell(report, box));
  server.close();
}

async function measureEditor(report, box, lines) {
  const size = `${lines.toLocaleString('en')}-line file`;
  box.write('code.ts', source(lines / 5));
  box.commitAll();
  const screen = await opened(box);
  report(`Opening a ${size}`, await timeTo(screen, [KEYS.ctrl('p'), 'code', '\r'], 'step1('), 'ms');
  await screen.press(KEYS.ctrl('l'), String(lines / 10), '\r');
  report(`Key echo, ${size}, p95`, (await typing(screen)).p95, 'ms');
  report(`Page down, ${size}, p95`, await scrolling(screen, KEYS.pageDown), 'ms');
  await screen.close();
}

async function measureTree(report, box, files, runs) {
  const size = `${files.toLocaleString('en')}-file tree`;
  for (let folder = 0; folder < files / 2000; folder++) {
    fs.mkdirSync(box.path(`part${folder}`));
    for (let file = 0; file < 2000; file++) fs.writeFileSync(box.path(`part${folder}/module_${folder}_${file}.ts`), '');
  }
  report(`Screen ready for typing, ${size}`, await startUp(box, [], runs), 'ms');
  const screen = await opened(box);
  report(`Opening a folder of 2,000, ${size}`, await timeTo(screen, [KEYS.alt('1'), '\r'], 'module_0_1'), 'ms');
  report(`Page down, ${size}, p95`, await scrolling(screen, KEYS.pageDown), 'ms');
  report(
    `Finding a file by name, ${size}`,
    await timeTo(screen, [KEYS.ctrl('p'), 'mod01999'], '▸ part0/module_0_1999'),
    'ms',
  );
  await screen.close();
}

async function measureShell(report, box) {
  const screen = await opened(box);
  await screen.press(KEYS.alt('4'));
  await screen.see('sh>');
  report('Key echo in the terminal pane, p95', (await typing(screen)).p95, 'ms');
  await screen.press(KEYS.ctrl('u'));
  report('seq 1 2000000 in the terminal pane', await timeTo(screen, ['seq 1 2000000\r'], /│2000000 +│/), 'ms');
  await screen.press('while :; do seq 1 2000000; done\r');
  await screen.leader('5');
  report('Key echo in the composer meanwhile, p95', (await typing(screen)).p95, 'ms');
  await screen.press(KEYS.ctrl('q'));
  await screen.exited;
}
