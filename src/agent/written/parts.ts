// Reads a file, or a block of a reply, as a tree of statements and definitions with their lines.

import type { SymbolFacts } from '../../services/index/facts/facts.ts';
import { languageOf } from '../../services/syntax/languages.ts';
import type { SyntaxNode } from '../../services/syntax/parser.ts';
import { readSource } from '../../services/syntax/source-tree.ts';
import { isComment, isPlaceholder } from './placeholders.ts';

export interface Part {
  /** A `class` is anything with members, and a `header` is a line such as `package a`. */
  kind: 'function' | 'class' | 'value' | 'import' | 'header' | 'other';
  name: string;
  owner?: string;
  /** Where its comments start, then its decorators, then the definition itself. */
  top: number;
  line: number;
  head: number;
  end: number;
  /** Python's docstring; or, with an `end` before its `line`, where one would go. */
  doc?: { line: number; end: number };
  parent?: Part;
  members: Part[];
}

export interface Source {
  lines: string[];
  parts: Part[];
  /** The lines that start inside a string. */
  quoted: Set<number>;
  isSound: boolean;
  /** It parses only inside a class. */
  isMembers?: boolean;
}

const WRAPPER = /^(decorated_definition|export_statement|template_declaration|(global|expression)_statement)$/;
const DECLARES = /^((lexical|variable|type|const|var|property|field)_declaration|const_element)$/;
const DECLARED = /^(variable_decla|(type|const|var)_spec$|(const|property)_element)/;
const VALUE = /assignment(_expression)?$|declarat|_spec$|(const|static)_item|_element$|field_def|preproc_def|signature/;
const NESTED =
  /^(decorated_definition|(function|class)_(definition|declaration|item)|method(_definition)?|pair|lexical_declaration|expression_statement)$/;
const CONTAINER = /^(impl_item|mod_item|namespace_(definition|declaration)|companion_object)$/;
const HEADER =
  /^(package_|php_tag|file_scoped_namespace|namespace_definition|hash_bang|declare_statement|preproc_call)/;
const IMPORT = /^(future_)?import|^(namespace_)?use_declaration|^using_directive|^preproc_include/;
const REQUIRE = /^((const|let|var)\s[^=]+=\s*require\(|require(_relative|_once)?[ (])/;
const DECORATOR = /^(decorator|attribute_item)$/;
const STRINGS = `string template_string string_literal raw_string_literal multiline_string_literal heredoc heredoc_body
  nowdoc verbatim_string_literal`.split(/\s+/);
/** Such as `test('adds', () => {`, which its title names. */
const TITLED_CALL = /^([\w.]+)[ (]\s*['"`](.+?)['"`].*(=>.*\{|function.*\{|\bdo)$/;
const STAND_IN = 'StandIn';

export function allParts(parts: Part[]): Part[] {
  return parts.flatMap((part) => [part, ...allParts(part.members)]);
}

export function isDefinition(part: Part): boolean {
  return part.kind === 'function' || part.kind === 'class';
}

/** Reads a block as if it were in `file`. */
export async function readBlock(file: string, lines: string[]): Promise<Source | undefined> {
  const grammar = languageOf(file)?.grammar;
  const code = lines.map((line) => (grammar !== 'python' && isPlaceholder(line) && !isComment(line) ? '' : line));
  const text = code.join('\n');
  const tag = grammar === 'php' && !text.includes('<?php') ? '<?php ' : '';
  const plain = await readParts(file, lines, tag + text);
  if (plain && tag) plain.parts.shift();
  if (!plain || plain.isSound) return plain;

  const inClass = await readParts(file, lines, `${tag}class ${STAND_IN} { ${text.replace(/(?<=\}),$/, '')}\n};`);
  const members = inClass?.parts.find((part) => part.name === STAND_IN)?.members;
  if (!inClass?.isSound || !members) return plain;
  for (const member of members) Object.assign(member, { owner: undefined, parent: undefined });
  return { ...inClass, parts: members, isMembers: true };
}

export async function readParts(file: string, lines: string[], text = lines.join('\n')): Promise<Source | undefined> {
  const { readFacts } = await import('../../services/index/facts/read-facts.ts');
  const symbols = (await readFacts(file, `${text}\n`))?.symbols.filter((symbol) => symbol.kind !== 'variable') ?? [];
  return readSource(file, `${text}\n`, (root) => {
    const parts = statementsOf(root, { lines, symbols: new Set(symbols) });
    const docs = new Set(allParts(parts).map(({ doc }) => doc && doc.end >= doc.line && doc.line));
    const quoted = new Set<number>();
    for (const node of root.descendantsOfType(STRINGS)) {
      if (docs.has(firstLine(node))) continue;
      for (let line = firstLine(node) + 1; line <= lastLine(node); line++) quoted.add(line);
    }
    return { lines, parts, quoted, isSound: !root.hasError };
  });
}

interface Reading {
  lines: string[];
  /** Those that no part has taken yet. */
  symbols: Set<SymbolFacts>;
}

function firstLine(node: SyntaxNode): number {
  return node.startPosition.row + 1;
}

function lastLine({ endPosition }: SyntaxNode): number {
  return endPosition.row + (endPosition.column > 0 ? 1 : 0);
}

function statementsOf(body: SyntaxNode, reading: Reading, parent?: Part): Part[] {
  return body.namedChildren.flatMap((node) => {
    if (node.isExtra || DECORATOR.test(node.type) || /comment|^empty_st/.test(node.type)) return [];
    // Go's `const (…)` and `var (…)`, and C's include guards, only group their statements.
    const isGroup = /^(const|var) \(/.test(node.text.slice(0, 7)) && /^(const|var)_decl/.test(node.type);
    if (isGroup || /^(var_spec_list|preproc_ifdef)$/.test(node.type)) return statementsOf(node, reading, parent);
    return partOf(node, reading, parent);
  });
}

function nestedIn(node: SyntaxNode, reading: Reading, parent: Part): Part[] {
  const [first, last] = [firstLine(node), lastLine(node)];
  if (![...reading.symbols].some((symbol) => symbol.line >= first && symbol.line <= last)) return [];
  return node.namedChildren.flatMap((child) => {
    if (!NESTED.test(child.type)) return nestedIn(child, reading, parent);
    const part = partOf(child, reading, parent);
    return isDefinition(part) ? part : part.members;
  });
}

function partOf(node: SyntaxNode, reading: Reading, parent?: Part): Part {
  const inner = unwrapped(node);
  const name = nameOf(inner);
  const body =
    inner.childForFieldName('body') ??
    inner.namedChildren.find((child) => /class_body$/.test(child.type)) ??
    fieldsOf(inner);
  const isContainer = CONTAINER.test(inner.type) && body;
  const head = firstLine(name ?? inner);
  const mayDefine = !isContainer && !HEADER.test(node.type);
  const symbol = [...reading.symbols].find(({ line }) => mayDefine && line >= firstLine(node) && line <= head);
  if (symbol) reading.symbols.delete(symbol);

  let first = node;
  while (first.previousNamedSibling && DECORATOR.test(first.previousNamedSibling.type))
    first = first.previousNamedSibling;
  const line = firstLine(first);
  let top = line;
  while (isComment(reading.lines[top - 2] ?? '') || /^\s*\*[ /]|^\s*\*$/.test(reading.lines[top - 2] ?? '')) top--;

  const part: Part = {
    kind: symbol?.kind === 'function' ? 'function' : symbol || isContainer ? 'class' : kindOf(node, inner, name),
    name: symbol?.name ?? name?.text ?? '',
    owner: symbol?.owner ?? (parent?.name || undefined),
    ...{ top, line, head: symbol?.line ?? firstLine(node), end: lastLine(node), parent, members: [] },
    doc: docOf(inner),
  };
  if (inner.type === 'impl_item') part.name = reading.lines[part.head - 1]?.replace(/\{.*/, '').trim() ?? '';
  const title = TITLED_CALL.exec(reading.lines[part.head - 1]?.trim() ?? '');
  const callback = title && !symbol && node.descendantsOfType(['statement_block', 'body_statement'])[0];
  if (callback) {
    part.name = `${title[1]} ${title[2]}`;
    part.members = statementsOf(callback, reading, part);
    part.kind = part.members.some((member) => isDefinition(member) && member.name.includes(' ')) ? 'class' : 'function';
  } else if (part.kind === 'class' && body) part.members = statementsOf(body, reading, part);
  else part.members = nestedIn(inner, reading, part);
  return part;
}

function fieldsOf(node: SyntaxNode): SyntaxNode | undefined {
  return node.childForFieldName('type')?.namedChildren.find((child) => child.type === 'field_declaration_list');
}

function unwrapped(node: SyntaxNode): SyntaxNode {
  let inner: SyntaxNode | null | undefined;
  if (WRAPPER.test(node.type)) inner = node.namedChildren.findLast((child) => !child.isExtra);
  else if (DECLARES.test(node.type)) inner = node.namedChildren.find((child) => DECLARED.test(child.type));
  return inner ? unwrapped(inner) : node;
}

function nameOf(node: SyntaxNode): SyntaxNode | undefined {
  const declarator = node.childForFieldName('declarator');
  if (declarator) return nameOf(declarator) ?? declarator;
  const field = ['name', 'left', 'property', 'key'].map((name) => node.childForFieldName(name)).find(Boolean);
  return field ?? (DECLARED.test(node.type) ? (node.firstNamedChild ?? undefined) : undefined);
}

function kindOf(node: SyntaxNode, inner: SyntaxNode, name?: SyntaxNode): Part['kind'] {
  if (HEADER.test(node.type) || (inner.type === 'string' && node.parent?.parent === null)) return 'header';
  if (IMPORT.test(node.type) || REQUIRE.test(node.text)) return 'import';
  return name && VALUE.test(inner.type) && !inner.type.startsWith('augmented') ? 'value' : 'other';
}

/** Undefined outside Python, and for a body on the line of its signature. */
function docOf(node: SyntaxNode): Part['doc'] {
  const colon = node.children.find((child) => child.type === ':');
  const body = node.childForFieldName('body');
  const first = body?.type === 'block' && body.namedChildren.find((child) => !child.isExtra);
  if (!colon || !first || firstLine(first) === firstLine(colon)) return undefined;
  const isDoc = first.type === 'expression_statement' && first.firstChild?.type === 'string';
  return isDoc
    ? { line: firstLine(first), end: lastLine(first) }
    : { line: firstLine(colon) + 1, end: firstLine(colon) };
}
