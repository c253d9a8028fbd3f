// Bundles src/ into dist/code. Each entry is one script, which app/loader.ts runs; a module's code runs when it is imported.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { build } from 'esbuild';

const ENTRIES = {
  main: 'src/app/main.ts',
  'index-thread': 'src/services/index/index-thread.ts',
  'index-helper': 'src/services/index/sync/helper-thread.ts',
  'sql-process': 'src/services/sql/sql-process.ts',
};

const trimLibraries = {
  name: 'trim-libraries',
  setup(bundler) {
    // Ink's developer tools, and a browser polyfill that the Ollama client imports.
    bundler.onResolve({ filter: /^(react-devtools-core|whatwg-fetch)$/ }, (args) => ({
      path: args.path,
      namespace: 'unused',
    }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'export default {}' }));
    // Its awaits at the top level, which a script cannot have, are all for those tools.
    bundler.onLoad({ filter: /ink[\\/]build[\\/]reconciler\.js$/ }, ({ path: file }) => ({
      contents: fs.readFileSync(file, 'utf8').replaceAll('await ', 'void '),
    }));
    // Naming `Headers` loads Node's fetch, and oaw gives this client none.
    bundler.onLoad({ filter: /ollama[\\/]dist[\\/]browser\.mjs$/ }, ({ path: file }) => ({
      contents: fs.readFileSync(file, 'utf8').replace('headers instanceof Headers', 'false'),
    }));
    // cli-highlight would load all 190 languages; oaw registers the ones it wants on the bare core.
    bundler.onResolve({ filter: /^highlight\.js$/ }, () => ({
      path: path.resolve('node_modules/highlight.js/lib/core.js'),
    }));
    // Its ES module makes a `require` of its own, which would hide the script's.
    bundler.onResolve({ filter: /^web-tree-sitter$/ }, () => ({
      path: path.resolve('node_modules/web-tree-sitter/web-tree-sitter.cjs'),
    }));
    bundler.onResolve({ filter: /^yoga-layout$/ }, () => ({ path: path.resolve('src/screens/terminal/yoga.ts') }));
  },
};

export async function bundle() {
  const { dependencies } = JSON.parse(fs.readFileSync('package.json', 'utf8'));
  const common = {
    bundle: true,
    format: 'cjs',
    platform: 'node',
    target: 'node20.19',
    minifyWhitespace: true,
    minifySyntax: true,
    logLevel: 'warning',
  };
  const { outputFiles } = await build({
    ...common,
    entryPoints: ENTRIES,
    mainFields: ['module', 'main'],
    outdir: 'dist/code',
    write: false,
    supported: { 'dynamic-import': false },
    // Libraries that log would write over the screen or into a script's output.
    drop: ['console'],
    external: Object.keys(dependencies),
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'import.meta.url': '__bundleUrl',
    },
    banner: {
      js: '(function(require,__filename,__dirname){"use strict";const __bundleUrl=require("node:url").pathToFileURL(__filename).href;',
    },
    footer: { js: '})' },
    plugins: [trimLibraries],
  });
  const loader = await build({ ...common, entryPoints: ['src/app/loader.ts'], write: false });
  fs.mkdirSync('dist/code', { recursive: true });
  for (const { path: file, text } of outputFiles) {
    const { name } = path.parse(file);
    // Regular expressions are the one place where esbuild leaves other characters.
    const ascii = text.replace(/[^\0-\x7f]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
    fs.writeFileSync(`dist/code/${name}.bundle.js`, ascii);
    const start = `module.exports.run(require('node:path').join(__dirname, '${name}.bundle.js'), '${crc32(ascii).toString(36)}');`;
    fs.writeFileSync(`dist/code/${name}.cjs`, `${loader.outputFiles[0].text}${start}\n`);
  }
}
