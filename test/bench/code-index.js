// The index of a real project: building it, keeping it up to date and asking it, at its size and at ten times that.
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { OAW, Sandbox } from '../support/sandbox.js';
import { median, quantile } from './statistics.js';

const COPIES = 10;
const QUERIES = [
  'validate a form field',
  'how are database migrations applied',
  'cache key expiry',
  'parse the request body',
  'get',
  'render a template with its context',
  'password hashing',
  'the name of the model to use for this value',
];
const PEAK_MEMORY = 'data:text/javascript,process.on("exit",()=>console.error(process.resourceUsage().maxRSS))';

/** codegraph runs with no network, no telemetry and no daemon. */
function peerOf(program) {
  return { command: ['unshare', '-n', program], env: { DO_NOT_TRACK: '1', CODEGRAPH_NO_DAEMON: '1' } };
}

export async function measureIndex(report, runs, { tree, codegraph }) {
  if (!tree) throw new Error('Name a project with --tree.');
  const box = new Sandbox();
  fs.cpSync(tree, box.path(path.basename(tree)), { recursive: true });
  const oaw = (...args) => timed(box, [...args, '--no-vectors']);
  const peer = (...args) => timed(box, args, peerOf(codegraph));
  const times = { cold: [], peerCold: [], edit: [], peerEdit: [], unchanged: [] };
  let edited;
  for (let run = 0; run < runs; run++) {
    for (const folder of [box.data, box.path('.codegraph')]) fs.rmSync(folder, { recursive: true, force: true });
    times.cold.push(await oaw('index'));
    if (codegraph) times.peerCold.push(await peer('init'));
    edited ??= (await box.json('search', QUERIES[0]))[0].file;
    box.write(edited, `\n${box.read(edited)}`);
    times.edit.push(await oaw('index'));
    if (codegraph) times.peerEdit.push(await peer('sync'));
    times.unchanged.push(await oaw('index'));
  }
  for (const [label, own, peers] of [
    ['Cold index', times.cold, times.peerCold],
    ['Sync after one edit', times.edit, times.peerEdit],
    ['Sync with nothing changed', times.unchanged, []],
  ]) {
    report(label, median(own), 'ms');
    if (peers.length) report(`${label}, codegraph`, median(peers), 'ms');
  }
  await measureQueries(report, box, '');

  box.remove();
  const large = new Sandbox();
  for (let copy = 0; copy < COPIES; copy++)
    fs.cpSync(tree, large.path(`copy${copy}/${path.basename(tree)}`), { recursive: true });
  const started = performance.now();
  const { stderr } = await large.run(['index', '--no-vectors'], {
    command: [process.execPath, '--import', PEAK_MEMORY, OAW],
  });
  report('Cold index, ten times', performance.now() - started, 'ms');
  report('Peak memory, ten times', Number(stderr.trim().split('\n').at(-1)) / 1024, 'MB');
  large.write(`copy0/${edited}`, `\n${large.read(`copy0/${edited}`)}`);
  report('Sync after one edit, ten times', await timed(large, ['index', '--no-vectors']), 'ms');
  report('Sync with nothing changed, ten times', await timed(large, ['index', '--no-vectors']), 'ms');
  await measureQueries(report, large, ', ten times');
  large.remove();
}

async function timed(box, args, options) {
  const started = performance.now();
  const { code, stderr } = await box.run(args, options);
  if (code !== 0) throw new Error(`${args.join(' ')}: ${stderr}`);
  return performance.now() - started;
}

/** Asks the index's own thread, as the workspace does. No question is asked twice. */
async function measureQueries(report, box, size) {
  const [id] = fs.readdirSync(path.join(box.data, 'indexes'));
  const workerData = { root: box.project, folder: path.join(box.data, 'indexes', id), ownFolders: [] };
  const worker = new Worker(path.join(OAW, '../../dist/code/index-thread.cjs'), { workerData });
  const times = new Map();
  async function ask(label, ...[name, ...args]) {
    const started = performance.now();
    worker.postMessage({ id: 0, name: 'query', args: [name, args] });
    const [{ result, error }] = await once(worker, 'message');
    if (error) throw new Error(error);
    times.set(label, [...(times.get(label) ?? []), performance.now() - started]);
    return result;
  }
  await ask('', 'search', 'warm', 10);
  times.clear();
  for (const query of QUERIES) {
    for (const { file, end } of await ask('A search', 'search', query, 5)) {
      const node = await ask('The symbol at a line', 'nodeAt', file, end);
      await ask('Its callers', 'incoming', node, 'calls');
      await ask('Its impact', 'impact', [node]);
      await ask('A symbol by a part of its name', 'symbolsLike', node.name.slice(0, 6));
    }
  }
  await worker.terminate();
  for (const [label, own] of times) report(`${label}${size}, p95`, quantile(own, 0.95), 'ms');
}
