import { linesOf } from '../text/wording.ts';
import type { SyntaxNode } from './parser.ts';
import { type NumberedLine, readSource } from './source-tree.ts';

export interface SyntaxProblem extends NumberedLine {
  problem: string;
}

/**
 * The syntax errors of `after` that `before` did not have.
 * Grammars lag behind their languages, so errors that were there already say nothing about an edit.
 */
export async function newSyntaxErrors(file: string, before: string, after: string): Promise<SyntaxProblem[]> {
  const found = await syntaxErrors(file, after, before);
  if (found.length === 0) return [];
  const old = await syntaxErrors(file, before, after);
  const unmatched = found.filter((error) => {
    const twin = old.findIndex((other) => other.problem === error.problem && other.text.trim() === error.text.trim());
    if (twin >= 0) old.splice(twin, 1);
    return twin < 0;
  });
  // An old error whose line was reworded is still the old error.
  return unmatched.length > old.length ? unmatched : [];
}

/** `other` is the other version of the text: an error that spans many lines is placed where the two part. */
async function syntaxErrors(file: string, text: string, other: string): Promise<SyntaxProblem[]> {
  const found = await readSource(file, text, (root, language) => {
    const problems = parseErrors(root);
    return language.grammar === 'python' ? [...problems, ...indentationErrors(root)] : problems;
  });
  if (!found?.length) return [];
  const [lines, otherLines] = [linesOf(text), linesOf(other)];
  const changed = lines.findIndex((line, index) => line !== otherLines[index]);
  return found.map(({ row, lastRow = row, problem }) => {
    const index = Math.max(0, Math.min(changed > row && changed <= lastRow ? changed : row, lines.length - 1));
    return { number: index + 1, text: lines[index] ?? '', problem };
  });
}

interface Located {
  row: number;
  lastRow?: number;
  problem: string;
}

function parseErrors(node: SyntaxNode): Located[] {
  if (node.isMissing) return [{ row: node.startPosition.row, problem: `missing ${node.type}` }];
  if (!node.hasError) return [];
  const inner = node.children.flatMap(parseErrors);
  if (inner.length) return inner;
  // A failed parse may wrap sound definitions; the trouble starts at the first token left loose.
  const loose = node.children.find((child) => child.childCount === 0 && !child.isExtra) ?? node;
  return [{ row: loose.startPosition.row, lastRow: node.endPosition.row, problem: 'syntax error' }];
}

/** Python's grammar accepts indentation that Python does not. */
function indentationErrors(root: SyntaxNode): Located[] {
  if (root.hasError) return [];
  return [root, ...root.descendantsOfType('block')].flatMap((block) => {
    const statements = block.namedChildren.filter((child) => !child.isExtra);
    if (block !== root && statements.length === 0) {
      return [{ row: block.startPosition.row, problem: 'expected an indented block after this line' }];
    }
    const column = block === root ? 0 : statements[0]?.startPosition.column;
    const astray = statements.find(({ startPosition }, index) => {
      const startsLine = startPosition.row !== statements[index - 1]?.endPosition.row;
      return startsLine && startPosition.column !== column;
    });
    return astray ? [{ row: astray.startPosition.row, problem: 'wrong indentation' }] : [];
  });
}
