// Runs one of the bundles, with the bytecode that an earlier run left. Compiling is most of a short run's time.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import vm from 'node:vm';
import { BytecodeCache } from './bytecode-cache.ts';
import { STARTED } from './started.ts';

type Modules = Map<string, { exports?: object }>;

/** V8 soon forgets the code that has run only at start-up. */
const SAVE_AFTER_MS = 2500;
/** After so long a run, the time that saving takes goes unnoticed. */
const LONG_RUN_S = 1;
const GROWTH = 1.03;

export function run(file: string, build: string): void {
  const cache = new BytecodeCache(file, kindOfRun(file), build);
  const cached = cache.read();
  // The build escapes all but ASCII, which spares the decoding.
  const script = new vm.Script(fs.readFileSync(file, 'latin1'), { filename: file, cachedData: cached?.data });
  const modules: Modules = new Map();
  let saved = cached && !script.cachedDataRejected ? { bytes: cached.data.length, chunks: cached.chunks } : undefined;
  const isNews = () => !saved || modules.size > saved.chunks;
  const save = () => {
    const data = script.createCachedData();
    if (!isNews() && data.length < (saved?.bytes ?? 0) * GROWTH) return;
    saved = { bytes: data.length, chunks: Math.max(modules.size, saved?.chunks ?? 0) };
    cache.write({ data, chunks: saved.chunks });
  };
  // A first session may end in a kill, and the next should start quickly all the same.
  process.once(STARTED, () => saved || save());
  setTimeout(() => isNews() && save(), SAVE_AFTER_MS).unref();
  process.on('exit', () => (isNews() || process.uptime() > LONG_RUN_S) && save());
  start(script, file, modules);
}

/** The script gives a function for each of its chunks. */
function start(script: vm.Script, file: string, modules: Modules): void {
  const outside = createRequire(file);
  const load = (name: string) => {
    if (!Object.hasOwn(chunks, name)) return outside(name);
    if (!modules.has(name)) {
      const module = {};
      modules.set(name, module);
      chunks[name](module);
    }
    return modules.get(name)?.exports;
  };
  const chunks = script.runInThisContext()(load, asImported, pathToFileURL(file).href, file, path.dirname(file));
  load('./start.js');
}

/** A CommonJS module as `import` sees it. esbuild's own helper copies every property, for every importer. */
function asImported(exports?: { __esModule?: boolean }): object {
  return exports?.__esModule ? exports : Object.create(exports ?? null, { default: { value: exports } });
}

/** Each kind has its own cache, so that none pays for reading another's code. */
function kindOfRun(file: string): string {
  const args = process.argv.slice(2);
  if (!file.endsWith('main.bundle.js')) return path.basename(file, '.bundle.js');
  if (args.some((arg) => /^(-p|--print|--input-format)/.test(arg))) return 'print';
  return process.stdout.isTTY && !args.some((arg) => /^[a-z]+$/.test(arg)) ? 'screen' : 'command';
}
