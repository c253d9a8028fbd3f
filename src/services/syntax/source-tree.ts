import { type Language, languageOf, MAX_PARSE_CHARACTERS } from './languages.ts';
import { type SyntaxNode, withTree } from './parser.ts';

export interface NumberedLine {
  /** From 1. */
  number: number;
  text: string;
}

/** Reads a source file's tree. Undefined when its language is unknown or it is too large to parse. */
export async function readSource<Result>(
  file: string,
  text: string,
  read: (root: SyntaxNode, language: Language) => Result,
): Promise<Result | undefined> {
  const language = languageOf(file);
  if (!language || text.length > MAX_PARSE_CHARACTERS) return undefined;
  return withTree(language.grammar, text, (root) => read(root, language));
}
