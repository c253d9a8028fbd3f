// Builds dist/: the code, and what the program reads at run time.
import fs from 'node:fs';
import path from 'node:path';
import { crc32 } from 'node:zlib';
import { bundle } from './bundle.js';
import { importSource } from './import-source.js';
import { readLabelled } from './labelled.js';

const EXAMPLES = 'src/agent/skills/examples';
const VSCODE_GRAMMARS = 'bash c-sharp cpp go java javascript php powershell python ruby rust tsx typescript'.split(' ');
const WASM_FILES = [
  'web-tree-sitter/web-tree-sitter.wasm',
  'tree-sitter-c/tree-sitter-c.wasm',
  '@tree-sitter-grammars/tree-sitter-kotlin/tree-sitter-kotlin.wasm',
  ...VSCODE_GRAMMARS.map((name) => `@vscode/tree-sitter-wasm/wasm/tree-sitter-${name}.wasm`),
];

fs.rmSync('dist', { recursive: true, force: true });
await bundle();

fs.cpSync('src/agent/prompts', 'dist/assets/prompts', { recursive: true });
fs.cpSync('src/agent/tries/probes', 'dist/assets/probes', { recursive: true });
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
