// Bundles src/ into dist/code. Each entry is one script, which app/loader.ts runs.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { build, transform } from 'esbuild';
import { libraryPatches } from './library-patches.js';

const ENTRIES = {
  main: 'src/app/main.ts',
  'index-thread': 'src/services/index/index-thread.ts',
  'index-helper': 'src/services/index/sync/helper-thread.ts',
  'sql-process': 'src/services/sql/sql-process.ts',
};

const COMMON = { platform: 'node', target: 'node20.19', logLevel: 'warning' };
const SMALL = { ...COMMON, format: 'cjs', minifyWhitespace: true, minifySyntax: true };

export async function bundle() {
  const loader = await build({ ...SMALL, bundle: true, entryPoints: ['src/app/loader.ts'], write: false });
  fs.mkdirSync('dist/code', { recursive: true });
  for (const [name, entry] of Object.entries(ENTRIES)) {
    const script = await scriptOf(await chunksOf(entry));
    fs.writeFileSync(`dist/code/${name}.bundle.js`, script);
    const start = `module.exports.run(require('node:path').join(__dirname, '${name}.bundle.js'), '${crc32(script).toString(36)}');`;
    fs.writeFileSync(`dist/code/${name}.cjs`, `${loader.outputFiles[0].text}${start}\n`);
  }
}

/** Split at each dynamic import. */
async function chunksOf(entry) {
  const { dependencies } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  const { outputFiles } = await build({
    ...COMMON,
    entryPoints: { start: entry },
    bundle: true,
    splitting: true,
    format: 'esm',
    mainFields: ['module', 'main'],
    outdir: 'dist/code',
    write: false,
    // Libraries that log would write over the screen or into a script's output.
    drop: ['console'],
    external: Object.keys(dependencies),
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'import.meta.url': '__bundleUrl',
    },
    plugins: [libraryPatches],
  });
  return outputFiles;
}

/** Node 20 keeps bytecode only for scripts. Each chunk becomes a function, so one that is not imported costs nothing. */
async function scriptOf(chunks) {
  const functions = chunks.map(async ({ path: file, text }) => {
    const { code } = await transform(text, { ...SMALL, supported: { 'dynamic-import': false } });
    const shared = code.replaceAll('__toESM(require(', '__imported(require(');
    return `"./${path.basename(file)}"(module){"use strict";${shared}}`;
  });
  const script = `(function(require,__imported,__bundleUrl,__filename,__dirname){return{${await Promise.all(functions)}}})`;
  // Regular expressions are the one place where esbuild leaves other characters.
  return script.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}
