// Bundles src/ into dist/code and copies what the program reads at run time into dist/assets.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { build } from 'esbuild';
import { importSource } from './import-source.js';
import { readLabelled } from './labelled.js';

const manifest = JSON.parse(fs.readFileSync('package.json', 'utf8'));

const EXAMPLES = 'src/agent/skills/examples';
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
  entryPoints: {
    main: 'src/app/main.ts',
    'index-thread': 'src/services/index/index-thread.ts',
    'index-helper': 'src/services/index/sync/helper-thread.ts',
    'sql-process': 'src/services/sql/sql-process.ts',
  },
  mainFields: ['module', 'main'],
  outdir: 'dist/code',
  bundle: true,
  splitting: true,
  inject: ['src/services/common-chunk.ts'],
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
fs.cpSync('src/agent/skills/built-in', 'dist/assets/skills', { recursive: true });
for (const file of WASM_FILES) {
  fs.cpSync(path.join('node_modules', file), path.join('dist/assets/grammars', path.basename(file)));
}

const skills = await importSource('agent/skills/classifier.ts', 'agent/skills/likeness.ts');
const examples = fs.readdirSync(EXAMPLES).flatMap((name) => readLabelled(path.join(EXAMPLES, name)));
fs.writeFileSync(path.join('dist/assets', skills.WEIGHTS_FILE), skills.Classifier.train(examples));
fs.writeFileSync(path.join('dist/assets', skills.COUNTS_FILE), skills.countTerms(examples.map(([, text]) => text)));

// An index is rebuilt whenever the code or the grammars that wrote it have changed.
const writers = ['src/services/index', 'src/services/syntax', 'src/services/text', 'dist/assets/grammars'];
const files = writers.flatMap((folder) =>
  fs.readdirSync(folder, { recursive: true }).map((name) => path.join(folder, name)),
);
const sources = files.filter((file) => path.extname(file)).sort();
const format = sources.reduce((sum, file) => crc32(fs.readFileSync(file), sum), 0);
fs.writeFileSync('dist/assets/index-format', String(format >>> 1));
