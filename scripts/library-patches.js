// What the build changes in libraries: to fit them into one script, and to keep out what is slow to load.
import fs from 'node:fs';
import path from 'node:path';

const LAZY_SEGMENTER = '{ segment(text) { return (this.real ??= new Intl.Segmenter()).segment(text); } }';

/** [file, text, replacement] */
const EDITS = [
  // Its awaits at the top level, which a script cannot have, are all for the developer tools.
  [/ink.build.reconciler\.js$/, /await /g, 'void '],
  // It makes a `require` of its own, which would hide the script's.
  [/web-tree-sitter\.js$/, /\brequire\b/g, 'ownRequire'],
  // Naming `Headers` or calling `fetch` loads Node's fetch, which takes 15 ms.
  [/ollama.dist.browser\.mjs$/, /headers instanceof Headers/, 'false'],
  [/yoga-wasm-base64-esm\.js$/, /typeof fetch/g, '"undefined"'],
  // The first segmenter takes 5 ms.
  [/slice-ansi.tokenize-ansi\.js$/, /new Intl\.Segmenter\([^)]*\)/, LAZY_SEGMENTER],
];

/** [import, importer, replacement] */
const SWAPS = [
  // cli-highlight would load all 190 languages; oaw registers the ones it wants on the bare core.
  [/^highlight\.js$/, /./, 'node_modules/highlight.js/lib/core.js'],
  [/^yoga-layout$/, /./, 'src/screens/terminal/yoga.ts'],
  [/^\.\/output\.js$/, /ink.build.renderer\.js$/, 'src/screens/terminal/ink-output.ts'],
  [/^string-width$/, /(?<!graphemes\.ts)$/, 'src/screens/terminal/library-width.ts'],
];

/** Ink's developer tools, and a browser polyfill that the Ollama client imports. */
const UNUSED = /^(react-devtools-core|whatwg-fetch)$/;

export const libraryPatches = {
  name: 'library-patches',
  setup(bundler) {
    bundler.onResolve({ filter: UNUSED }, (args) => ({ path: args.path, namespace: 'unused' }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'export default {}' }));
    for (const [filter, importer, replacement] of SWAPS)
      bundler.onResolve({ filter }, (args) =>
        importer.test(args.importer) ? { path: path.resolve(replacement) } : null,
      );
    for (const [filter, text, replacement] of EDITS) {
      bundler.onLoad({ filter }, ({ path: file }) => {
        const source = fs.readFileSync(file, 'utf8');
        if (source.search(text) < 0) throw new Error(`${file} no longer holds ${text}.`);
        return { contents: source.replace(text, replacement) };
      });
    }
  },
};
