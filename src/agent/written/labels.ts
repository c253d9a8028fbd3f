// Tells which file a block is for, from its fence and its label.

import path from 'node:path';
import { languageOf } from '../../services/syntax/languages.ts';
import type { Block } from './blocks.ts';
import type { Draft } from './draft.ts';

/** The names of fences and the extensions that mean the same kind of file. */
const KINDS = [
  'python python3 py pyi',
  'javascript typescript js jsx mjs cjs ts tsx mts cts node',
  'c h cpp c++ cc cxx hh hpp hxx',
  'csharp c# cs',
  'go golang',
  'rust rs',
  'kotlin kt kts',
  'ruby rb rake',
  'java',
  'php',
  'yaml yml',
  'markdown md',
  'json jsonc',
  'bash sh shell zsh',
  'text txt plaintext',
].map((names) => names.split(' '));
export const NOT_CODE =
  /^(bash|sh|shell|zsh|console|shell-session|powershell|cmd|bat|text|txt|plaintext|output|log|pycon)$/;

export function suits({ language }: Block, file: string): boolean {
  const extension = (path.extname(file).slice(1) || path.basename(file)).toLowerCase();
  const kind = KINDS.find((names) => names.includes(language));
  if (kind) return kind.includes(extension);
  return !language || language === extension || (!NOT_CODE.test(language) && !languageOf(file));
}

export function labelOf(draft: Draft, block: Block): string | undefined {
  const written = block.label ?? block.mention;
  const file = written && draft.resolve(written);
  if (!file) return undefined;
  const isText = /^(text|txt|plaintext)$/.test(block.language) && block.label && !languageOf(file);
  if (!suits(block, file) && !isText) return undefined;
  // `cart.total` looks like a path too.
  const isPath =
    file.includes('/') || KINDS.flat().includes(path.extname(file).slice(1)) || file.endsWith(`.${block.language}`);
  if (draft.files.includes(file)) return block.label || block.language ? file : undefined;
  return block.label && (isPath || draft.lines(file)) ? file : undefined;
}

/** A made-up name for a file in the block's language. */
export function standInFor({ language }: Block): string {
  const names = KINDS.find((kind) => kind.includes(language)) ?? [];
  return names.map((name) => `block.${name}`).findLast(languageOf) ?? 'block';
}
