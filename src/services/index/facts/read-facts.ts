import type { SyntaxNode } from '../../syntax/parser.ts';
import { type PlainNode, plainTree } from '../../syntax/plain-tree.ts';
import { readSource } from '../../syntax/source-tree.ts';
import { PER_FILE } from '../database.ts';
import { descriptionOf } from '../languages/descriptions.ts';
import type { Description } from './description.ts';
import { Reader } from './reader.ts';

/** A source file's facts and symbols. Undefined for any other file, and for one that cannot be parsed in time. */
export async function readFacts(file: string, text: string, Kind = Reader) {
  const description = descriptionOf(file);
  const tree = description && (await treeOf(file, text, description));
  if (!description || !tree) return undefined;
  const reader = new Kind(file, text, description);
  try {
    description.begin?.(reader);
    reader.visitChildren(tree);
  } catch (error) {
    // Generated code can nest deeper than the stack.
    if (error instanceof RangeError) return undefined;
    throw error;
  }
  const { facts, symbols } = reader;
  return symbols.length < PER_FILE ? { facts, symbols, description, reader, tree } : undefined;
}

async function treeOf(file: string, text: string, { mend }: Description): Promise<PlainNode | undefined> {
  const parse = (source: string) =>
    readSource(file, source, (root) => ({
      tree: plainTree(root, source),
      errors: root.hasError ? unreadable(root) : 0,
    }));
  const plain = await parse(text);
  const respelt = plain?.errors ? mend?.(text) : undefined;
  const mended = respelt && respelt !== text ? await parse(respelt) : undefined;
  return mended && plain && mended.errors < plain.errors ? mended.tree : plain?.tree;
}

/** A measure of how much the parser could not make sense of. */
function unreadable(root: SyntaxNode): number {
  return root.descendantsOfType('ERROR').reduce((sum, node) => sum + node.endIndex - node.startIndex, 1);
}
