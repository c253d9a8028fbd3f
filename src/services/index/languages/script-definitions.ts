// JavaScript and TypeScript: functions, classes and their members.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Rule } from '../facts/description.ts';
import { type Binding, CALL_MEMBER, type Expr, either, INDEX_MEMBER, instanceOf, isKind } from '../facts/facts.ts';
import type { Definition, Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';
import { parseType } from '../facts/type-text.ts';

const FUNCTION_VALUE = /^(arrow_function|function_expression|generator_function)$/;
const WRAPPER = /^(parenthesized|as|satisfies|non_null)_expression$/;

function unwrapped(node: PlainNode): PlainNode {
  return WRAPPER.test(node.type) && node.first ? unwrapped(node.first) : node;
}

export function isDefinition(node: PlainNode): boolean {
  const { type } = unwrapped(node);
  return type === 'class' || FUNCTION_VALUE.test(type);
}

/** Defines a function or class expression under the name that a variable or property gives it. */
export function named(read: Reader, name: string, header: PlainNode, value: PlainNode, expected?: Expr): Expr {
  const node = unwrapped(value);
  const own = { name, header, expected: expected ?? undefined };
  return node.type === 'class' ? defineClass(read, node, own) : defineFunction(read, node, own);
}

export function keyOf(node: PlainNode | undefined): string | undefined {
  return node?.type === 'string' ? rules.unquoted(node) : node?.text;
}

/** The type that a JSDoc comment before a statement gives under a tag. */
export function documentedType(statement: PlainNode | undefined, tag: string, name = ''): Expr {
  if (!statement) return null;
  const before = statement.source.slice(Math.max(0, statement.start - 2000), statement.start);
  if (!/\*\/\s*(export\s+(default\s+)?)?((const|let|var)\s+)?$/.test(before.slice(-40))) return null;
  const comment = before.slice(before.lastIndexOf('/**'));
  const tags = [...comment.matchAll(/@(\w+) +\{([^{}]+)\} *\[?([\w$]*)/g)];
  const found = tags.find((match) => match[1]?.startsWith(tag) && (!name || match[3] === name));
  return found?.[2] ? parseType(found[2].replace('.<', '<')) : null;
}

export function bindPattern(
  read: Reader,
  node: PlainNode | undefined,
  value: Expr,
  at: number,
  more: Partial<Binding>,
) {
  if (!node) return;
  const bind = (part: PlainNode | undefined, given: Expr) => bindPattern(read, part, given, at, more);
  if (/identifier/.test(node.type)) read.bind(node.text, value, at, more);
  else if (node.type === 'rest_pattern') bind(node.first, value);
  else if (/assignment_pattern$/.test(node.type)) bind(node.first, either([value, read.visit(node.field('right'))]));
  else if (node.type === 'array_pattern') {
    let [position, from] = [0, node.start];
    for (const part of node.parts) {
      // Places may be left empty.
      position += node.source.slice(from, part.start).split(',').length - 1;
      from = part.end;
      bind(part, part.type === 'rest_pattern' ? value : ['item', value, position]);
    }
  } else if (node.type === 'object_pattern') {
    for (const part of node.parts) {
      const key = keyOf(part.field('key') ?? part.field('left') ?? part) ?? '';
      bind(part.field('value') ?? part, part.type === 'rest_pattern' ? value : ['member', value, key]);
    }
  }
}

export function typeParameters(read: Reader, node: PlainNode): void {
  for (const parameter of node.field('type_parameters')?.parts ?? []) {
    const bound = parameter.field('constraint') ?? parameter.field('value');
    read.typeParameter(parameter.field('name')?.text, read.visit(bound?.first));
  }
}

function parameter(read: Reader, node: PlainNode, documented: PlainNode): void {
  const hasDefault = node.type === 'assignment_pattern';
  const pattern = node.field('pattern') ?? (hasDefault ? node.first : node);
  const name = pattern?.type === 'identifier' ? pattern.text : undefined;
  const declared = read.visit(node.field('type')) ?? (name && documentedType(documented, 'param', name));
  if (pattern?.type === 'this') {
    read.scope.self = declared;
    return;
  }
  const rest = rules.flag(pattern?.type === 'rest_pattern');
  const fallback = read.visit(node.field('value') ?? node.field('right'), instanceOf(declared));
  const type: Expr | undefined =
    declared && rest ? ['typeof', ['each', instanceOf(declared)]] : (declared ?? undefined);
  const optional = rules.flag(fallback || node.type === 'optional_parameter');
  const given = read.parameter(name, { type, optional, rest });
  const value = declared ? given : either([given, fallback]);
  if (!name || value !== given) bindPattern(read, pattern, value, node.end, {});
  if (/\b(public|private|protected|readonly)\s/.test(node.textBefore(pattern))) {
    read.bind(name, value, node.end, {}, read.scope.parent);
  }
}

function defineFunction(read: Reader, node: PlainNode, own: Partial<Definition>): Expr {
  const body = node.field('body');
  const list = node.field('parameters');
  const modifiers = node.textBefore(node.field('name') ?? list ?? node.first);
  const definition: Definition = {
    kind: 'function',
    body,
    ownThis: rules.flag(node.type !== 'arrow_function'),
    isAsync: rules.flag(/\basync\b/.test(modifiers)),
    isStatic: rules.flag(/\bstatic\s/.test(modifiers)),
    isGetter: rules.flag(/\bget\s+$/.test(modifiers)),
    unbound: /\bset\s+$/.test(modifiers),
    ...own,
  };
  return read.define(node, definition, (scope) => {
    const documented = own.header ?? node;
    typeParameters(read, node);
    for (const one of list?.parts ?? node.fields('parameter')) parameter(read, one, documented);
    const returns = node.field('return_type') ?? node.field('type');
    const predicate = returns?.type === 'type_predicate_annotation' ? returns.first : undefined;
    if (predicate) scope.guards = read.visit(predicate.field('type'));
    else scope.returns = read.visit(returns) ?? documentedType(documented, 'return') ?? undefined;
    rules.functionBody(read, body, 'statement_block');
  });
}

function defineClass(read: Reader, node: PlainNode, own: Partial<Definition>): Expr {
  read.visitAll(node.fields('decorator'));
  return read.define(node, { kind: 'class', body: node.field('body'), ...own }, (scope) => {
    typeParameters(read, node);
    const clauses = node.child('class_heritage')?.parts ?? node.all('extends_type_clause');
    scope.bases = clauses.flatMap((clause): Expr[] => {
      if (!clause.type.endsWith('_clause')) return [read.visit(clause)];
      if (clause.type !== 'extends_clause') return read.visitAll(clause.parts);
      const [base, args] = [read.visit(clause.first), clause.field('type_arguments')];
      return [args ? ['subscript', base, read.visitAll(args.parts)] : base];
    });
    // Fields come first, so that an assignment in a method can tell whether its field has a declared type.
    const members = node.field('body')?.parts ?? [];
    read.visitAll(members.filter((member) => member.type !== 'method_definition'));
    read.visitAll(members.filter((member) => member.type === 'method_definition'));
  });
}

const field: Rule = (node, read) => {
  const [key, value] = [keyOf(node.field('name') ?? node.field('property')), node.field('value')];
  read.visitAll(node.fields('decorator'));
  const type = instanceOf(read.visit(node.field('type')) ?? documentedType(node, 'type'));
  if (key && value && isDefinition(value)) return named(read, key, node, value, type);
  const given = read.visit(value, type);
  return read.bind(key, type ?? (isKind(given, 'foreign') ? null : given), node.end);
};

const nameOf = (node: PlainNode) => keyOf(node.field('name'));

export const definitionRules: Record<string, Rule> = {
  'function_declaration generator_function_declaration method_definition abstract_method_signature': (
    node,
    read,
    expected,
  ) => defineFunction(read, node, { name: nameOf(node), expected: expected ?? undefined }),
  'arrow_function function_expression generator_function': (node, read, expected) =>
    defineFunction(read, node, { name: nameOf(node), unbound: true, expected: expected ?? undefined }),
  'function_signature method_signature'(node, read) {
    // In an interface or a declaration file, a signature is all the definition that there is.
    const declaredOnly = !read.scope.typeOnly && !/\.d\.[cm]?ts$/.test(read.file);
    return defineFunction(read, node, { name: nameOf(node), declaredOnly });
  },
  'call_signature construct_signature': (node, read) =>
    defineFunction(read, node, { name: CALL_MEMBER, declaredOnly: true }),
  'function_type constructor_type': (node, read) => ['typeof', defineFunction(read, node, {})],
  'class_declaration abstract_class_declaration': (node, read) => defineClass(read, node, { name: nameOf(node) }),
  class: (node, read) => defineClass(read, node, { name: nameOf(node), unbound: true }),
  interface_declaration: (node, read) => defineClass(read, node, { name: nameOf(node), typeOnly: true }),
  object_type: (node, read) => read.define(node, { kind: 'class', typeOnly: true }, () => read.visitChildren(node)),
  enum_declaration: (node, read) =>
    read.define(node, { kind: 'class', name: nameOf(node), body: node.field('body') }, () => {}),
  'public_field_definition field_definition property_signature': field,
  index_signature: (node, read) => read.bind(INDEX_MEMBER, instanceOf(read.visit(node.field('type'))), node.end),
  type_alias_declaration: (node, read) =>
    read.define(node, { kind: 'alias', name: nameOf(node), typeOnly: true }, (scope) => {
      typeParameters(read, node);
      scope.target = read.visit(node.field('value'));
    }),
  'internal_module module': (node, read) =>
    read.define(node, { kind: 'namespace', name: nameOf(node) }, () => read.visitChildren(node.field('body'))),
};
