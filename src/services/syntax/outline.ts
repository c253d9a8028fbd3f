import { linesOf, oneLine } from '../text/wording.ts';
import { headingsOf } from './headings.ts';
import type { SyntaxNode } from './parser.ts';
import { type NumberedLine, readSource } from './source-tree.ts';

const MAX_SIGNATURE = 160;
const FUNCTION_VALUE = /function|^class$/;
const FUNCTION_BODY_OWNER = /function|method|constructor|lambda/;
const BODY = /body$|^(block|compound_statement|accessor_list|.*declaration_list)$/;
const ANNOTATION_LINE = /^\s*(@[\w.]+(\(.*\))?|\[.*\]|#\[.*\])\s*$/;

/** The signatures in a source file, or the headings in a Markdown one. Undefined for any other file. */
export async function outlineOf(file: string, text: string): Promise<NumberedLine[] | undefined> {
  const lines = linesOf(text);
  if (/\.(md|markdown)$/i.test(file)) return headingsOf(lines);
  return readSource(file, text, (root, language) => {
    const nodes = root.descendantsOfType(language.definitions).filter((node) => node.isNamed && isListed(node));
    const entries = nodes.map((node) => signature(node, lines));
    return entries.filter((entry, index) => entry.number !== entries[index - 1]?.number);
  });
}

function isListed(node: SyntaxNode): boolean {
  const value = boundValue(node);
  switch (node.type) {
    case 'variable_declarator':
      return !isLocal(node) && !/^require\(/.test(value?.text.slice(0, 8) ?? '');
    case 'assignment_expression':
    case 'pair':
    case 'field_definition':
    case 'public_field_definition':
      return FUNCTION_VALUE.test(value?.type ?? '') && (node.type === 'assignment_expression' || !isLocal(node));
    case 'declaration':
    case 'field_declaration':
      return !isLocal(node) && node.descendantsOfType('function_declarator').length > 0;
    default:
      // `struct point p;` uses a type without defining it.
      return !node.type.endsWith('_specifier') || node.childForFieldName('body') !== null;
  }
}

function boundValue(node: SyntaxNode): SyntaxNode | null {
  return node.childForFieldName('value') ?? node.childForFieldName('right');
}

function isLocal(node: SyntaxNode): boolean {
  for (let parent = node.parent; parent; parent = parent.parent) {
    if (FUNCTION_BODY_OWNER.test(parent.type)) return true;
  }
  return false;
}

/** From the start of the definition's line to where its body begins. */
function signature(node: SyntaxNode, lines: string[]): NumberedLine {
  const value = boundValue(node);
  const owner = value && FUNCTION_VALUE.test(value.type) ? value : node;
  const body = owner.childForFieldName('body') ?? owner.namedChildren.find((child) => BODY.test(child.type));
  let row = node.startPosition.row;
  while (row < node.endPosition.row && ANNOTATION_LINE.test(lines[row] ?? '')) row++;

  // Comments may stand between a header and its body.
  let header = body?.previousSibling;
  while (header?.type.includes('comment')) header = header.previousSibling;
  const end = header?.endPosition;
  const head = lines.slice(row, Math.max(row, end?.row ?? row) + 1);
  if (end && end.row >= row) head.push((head.pop() ?? '').slice(0, end.column));
  const indent = /^\s*/.exec(head[0] ?? '')?.[0] ?? '';
  return { number: row + 1, text: indent + oneLine(head.join(' '), MAX_SIGNATURE) };
}
