// Runs one of the bundles, with the bytecode that an earlier run left. Compiling is most of a short run's time.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import vm from 'node:vm';
import { crc32 } from 'node:zlib';

/** Where V8's cache records its version and its flags. */
const VERSION_BYTES = [0, 8] as const;
const FLAG_BYTES = [12, 16] as const;
const SUM_BYTES = 4;
/** V8 soon forgets the code that has run only at start-up. */
const SAVE_AFTER_MS = 2500;
/** After so long a run, the time that saving takes goes unnoticed. */
const LONG_RUN_S = 1;
const GROWTH = 1.03;

export function run(file: string, build: string): void {
  const header = new vm.Script('').createCachedData();
  const stamp = [VERSION_BYTES, FLAG_BYTES].map((range) => header.toString('hex', ...range)).join('');
  const name = `${path.parse(file).name}-${kindOfRun(file)}-${build}-${process.arch}-${stamp}`;
  const cachedData = read(name, file);
  // The build escapes all but ASCII, which spares the decoding.
  const script = new vm.Script(fs.readFileSync(file, 'latin1'), { filename: file, cachedData });
  let saved = cachedData && !script.cachedDataRejected ? cachedData.length : 0;
  const save = () => {
    const data = script.createCachedData();
    // The flags that oaw sets as it runs concern other compilers, and the next run starts without them.
    header.copy(data, FLAG_BYTES[0], ...FLAG_BYTES);
    if (data.length > saved * GROWTH) write(name, file, data);
    saved = Math.max(saved, data.length);
  };
  if (!saved) setTimeout(save, SAVE_AFTER_MS).unref();
  process.on('exit', () => (!saved || process.uptime() > LONG_RUN_S) && save());
  script.runInThisContext()(createRequire(file), file, path.dirname(file));
}

/** Each kind has its own cache, so that none pays for reading another's code. */
function kindOfRun(file: string): string {
  const args = file.endsWith('main.bundle.js') ? process.argv.slice(2) : ['thread'];
  if (args.some((arg) => /^(-p|--print|--input-format)/.test(arg))) return 'print';
  return process.stdout.isTTY && !args.some((arg) => /^[a-z]+$/.test(arg)) ? 'screen' : 'command';
}

/** Beside the code, or where that cannot be written, in the user's cache. */
function* foldersFor(file: string): Iterable<string> {
  yield path.join(file, '../../bytecode');
  const { oawFolders } = require('../services/settings/folders.ts') as typeof import('../services/settings/folders.ts');
  yield path.join(oawFolders().cache, 'bytecode');
}

/** V8 does not check the content, and would crash on a damaged one. */
function read(name: string, file: string): Buffer | undefined {
  for (const folder of foldersFor(file)) {
    try {
      const bytes = fs.readFileSync(path.join(folder, name));
      const data = bytes.subarray(0, -SUM_BYTES);
      if (crc32(data) === bytes.readUInt32LE(data.length)) return data;
    } catch {
      // There is none here.
    }
  }
  return undefined;
}

function write(name: string, file: string, data: Buffer): void {
  const sum = Buffer.alloc(SUM_BYTES);
  sum.writeUInt32LE(crc32(data));
  for (const folder of foldersFor(file)) {
    const temporary = path.join(folder, `${name}.${process.pid}`);
    try {
      fs.mkdirSync(folder, { recursive: true, mode: 0o700 });
      const kind = name.split('-').slice(0, -3).join('-');
      for (const old of fs.readdirSync(folder).filter((other) => other.startsWith(kind) && other !== name))
        fs.rmSync(path.join(folder, old), { force: true });
      fs.writeFileSync(temporary, Buffer.concat([data, sum]));
      fs.renameSync(temporary, path.join(folder, name));
      return;
    } catch {
      // The next run is merely slower.
    }
  }
}
