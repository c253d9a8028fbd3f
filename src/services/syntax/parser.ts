import fs from 'node:fs';
import v8 from 'node:v8';
import type { Node, Parser } from 'web-tree-sitter';
import { assetPath } from '../assets.ts';

export type SyntaxNode = Node;

/** The runtime fills this object with its exported functions. */
export const wasm = { locateFile: () => assetPath('grammars/web-tree-sitter.wasm') };

let runtime: Promise<typeof import('web-tree-sitter')> | undefined;
let isWorthOptimising = false;
const parsers = new Map<string, Promise<Parser>>();

/** Some inputs send a grammar's error recovery into quadratic time. */
const TIME_LIMIT_MS = 2000;

/**
 * Parses text and hands its tree to `read`, which must not keep any node.
 * Undefined when parsing took too long.
 */
export async function withTree<Result>(
  grammar: string,
  text: string,
  read: (root: SyntaxNode) => Result,
): Promise<Result | undefined> {
  const loading = parsers.get(grammar) ?? loadParser(grammar);
  parsers.set(grammar, loading);
  const parser = await loading;
  const deadline = performance.now() + TIME_LIMIT_MS;
  const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
  if (!tree) {
    parser.reset();
    return undefined;
  }
  try {
    return read(tree.rootNode);
  } finally {
    tree.delete();
  }
}

async function loadParser(grammar: string): Promise<Parser> {
  runtime ??= loadRuntime();
  const { Language, Parser } = await runtime;
  const language = await Language.load(fs.readFileSync(assetPath(`grammars/tree-sitter-${grammar}.wasm`)));
  return new Parser().setLanguage(language);
}

/** Optimising the runtime takes 50 ms, which only many files pay back. To be called before the first parse. */
export function expectManyFiles(): void {
  isWorthOptimising = true;
}

async function loadRuntime() {
  const stopOptimising = () => v8.setFlagsFromString('--liftoff-only');
  // First, as a changed flag makes Node compile its own modules anew.
  const library = await import('web-tree-sitter');
  if (!isWorthOptimising) stopOptimising();
  await library.Parser.init(wasm);
  // The larger grammars would take seconds, and Node waits for that before it exits.
  stopOptimising();
  return library;
}
