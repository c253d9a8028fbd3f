// Bundles src/ into dist/code and copies what the program reads at run time into dist/assets.
import fs from 'node:fs';
import path from 'node:path';
import { build } from 'esbuild';

const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));

const VSCODE_GRAMMARS = 'bash c-sharp cpp go java javascript php powershell python ruby rust tsx typescript'.split(' ');
const WASM_FILES = [
  'web-tree-sitter/web-tree-sitter.wasm',
  'tree-sitter-c/tree-sitter-c.wasm',
  '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
  ...VSCODE_GRAMMARS.map((name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
];

const trimLibraries = {
  name: 'trim-libraries',
  setup(bundler) {
    // Ink's developer tools, and a browser polyfill that the Ollama client imports.
    bundler.onResolve({ filter: /^(react-devtools-core|whatwg-fetch)$/ }, (args) => ({
      path: args.path,
      namespace: 'unused',
    }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: 'export default {}' }));
    // cli-highlight would load all 190 languages; oaw registers the ones it wants on the bare core.
    bundler.onResolve({ filter: /^highlight\.js$/ }, () => ({
      path: path.resolve('node_modules/highlight.js/lib/core.js'),
    }));
  },
};

fs.rmSync('dist', { recursive: true, force: true });
await build({
  entryPoints: ['src/app/main.ts'],
  outdir: 'dist/code',
  bundle: true,
  splitting: true,
  format: 'esm',
  platform: 'node',
  target: 'node20.19',
  minifyWhitespace: true,
  minifySyntax: true,
  // Libraries that log would write over the screen or into a script's output.
  drop: ['console'],
  external: Object.keys(manifest.dependencies),
  define: { 'process.env.NODE_ENV': '"production"', 'process.env.DEV': '"false"' },
  banner: { js: "import{createRequire as __require_}from'node:module';const require=__require_(import.meta.url);" },
  plugins: [trimLibraries],
  logLevel: 'warning',
});

fs.cpSync('src/agent/prompts', 'dist/assets/prompts', { recursive: true });
for (const file of WASM_FILES) {
  fs.cpSync(path.join('node_modules', file), path.join('dist/assets/grammars', path.basename(file)));
}
