import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Rule } from '../facts/description.ts';
import { type Expr, either, instanceOf, lastName, THIS } from '../facts/facts.ts';
import { branches, operands, type Test } from '../facts/narrowing.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';
import { parseType } from '../facts/type-text.ts';

const isType = (node: PlainNode) => node.type.endsWith('_type');
/** These run their block with the receiver as `this`, and those with it as `it`. */
const WITH_THIS = /^(apply|run)$/;
const WITH_IT = /^(let|also|use|takeIf)$/;

const smartCast: Test = (node) =>
  node.type === 'is_expression' && node.operator === 'is' && node.first?.type === 'identifier'
    ? [node.first.text, instanceOf(parseType(node.last?.text ?? ''))]
    : undefined;

function typeParameters(read: Reader, node: PlainNode): void {
  for (const parameter of node.child('type_parameters')?.parts ?? []) {
    read.typeParameter(parameter.child('identifier')?.text, read.type(parameter.parts.find(isType)));
  }
}

const defineType: Rule = (node, read) => {
  const body = node.child('class_body') ?? node.child('enum_class_body');
  const specifiers = node.child('delegation_specifiers')?.parts.map((specifier) => specifier.last) ?? [];
  const bases = specifiers.map((base) => read.type(base && isType(base) ? base : base?.first));
  const value = read.define(node, { kind: 'class', name: node.field('name')?.text, body, bases }, () => {
    typeParameters(read, node);
    for (const parameter of node.child('primary_constructor')?.last?.parts ?? []) {
      const type = parameter.parts.find(isType);
      rules.typedVariable(read, parameter, parameter.child('identifier'), read.type(type), parameter.last);
    }
    for (const specifier of specifiers) read.visit(specifier?.child('value_arguments'));
    read.visitChildren(body);
  });
  return instanceOf(value);
};

const defineFunction: Rule = (node, read) => {
  const [name, list, body] = [node.field('name'), node.child('function_value_parameters'), node.child('function_body')];
  const types = node.parts.filter(isType);
  const [self, returns] = [
    types.find((type) => list && type.start < list.start),
    types.find((type) => list && type.start > list.start),
  ];
  const hidden = rules.flag(read.index === 0 && /\bprivate\b/.test(node.child('modifiers')?.text ?? ''));
  read.define(node, { kind: 'function', name: name?.text, body, hidden }, (scope) => {
    typeParameters(read, node);
    scope.self = read.type(self) ?? undefined;
    scope.returns = read.type(returns) ?? undefined;
    const parts = list?.parts ?? [];
    for (const [index, part] of parts.entries()) {
      const optional = rules.flag(parts[index + 1] && !parts[index + 1]?.type.startsWith('parameter'));
      const rest = rules.flag(parts[index - 1]?.text === 'vararg');
      if (part.type === 'parameter') read.parameter(part.first?.text, { type: read.type(part.last), optional, rest });
      else read.visit(part);
    }
    read.visit(node.child('constructor_delegation_call'));
    rules.functionBody(read, body?.first ?? node.child('block'), 'block');
  });
};

function declare(read: Reader, node: PlainNode | undefined, value: Expr, at: number): void {
  if (node?.type === 'multi_variable_declaration') {
    for (const [index, part] of node.parts.entries()) declare(read, part, ['item', value, index], at);
  } else read.bind(node?.first?.text, instanceOf(read.type(node?.parts.find(isType))) ?? value, at, { local: true });
}

function lambda(read: Reader, node: PlainNode, expected?: Expr, self?: Expr): Expr {
  return read.define(node, { kind: 'function', expected, self }, () => {
    const list = node.child('lambda_parameters');
    if (!list && !self) read.parameter('it');
    for (const parameter of list?.parts ?? []) declare(read, parameter, read.parameter(undefined), node.start);
    read.result(read.visitAll(node.parts.filter((part) => part !== list)).at(-1) ?? null);
  });
}

const call: Rule = (node, read) => {
  const block = node.child('annotated_lambda')?.last;
  // A block after the brackets is parsed as a second call.
  const head = block && node.first?.type === 'call_expression' && !node.child('value_arguments') ? node.first : node;
  const callee = head.first;
  if (!callee) return null;
  const name = (callee.type === 'navigation_expression' ? callee.last : callee)?.text ?? '';
  if (block && (WITH_THIS.test(name) || WITH_IT.test(name))) {
    const receiver = callee.first ? read.visit(callee.first) : THIS;
    const expected: Expr = ['instance', ['signature', [['typeof', receiver]], null]];
    lambda(read, block, expected, WITH_THIS.test(name) ? ['typeof', receiver] : undefined);
    return /apply|also|takeIf/.test(name) ? receiver : null;
  }
  const args = (head.child('value_arguments')?.parts ?? []).map((argument) => ({
    node: argument.last,
    keyword: argument.parts.length > 1 ? argument.first?.text : undefined,
  }));
  const typeArgs = head.child('type_arguments')?.parts.map((type) => read.type(type));
  return read.call(callee, read.visit(callee), block ? [...args, { node: block }] : args, { typeArgs });
};

export const kotlin: Description = {
  family: 'jvm',
  blocks: 'block for_statement catch_block when_entry',
  implicitThis: true,
  methodsApart: true,
  extensionFunctions: true,
  sharedNames: true,
  begin(read) {
    read.scope.qualified = '';
  },
  rules: {
    identifier: rules.name,
    this_expression: rules.self,
    super_expression: rules.parentClass,
    'string_literal number_literal': rules.literal,
    'parenthesized_expression unary_expression': rules.inner,
    index_expression: rules.element,
    as_expression: rules.cast('left', 'right'),
    return_expression: rules.returned,
    'class_declaration object_declaration object_literal': defineType,
    'function_declaration secondary_constructor anonymous_function': defineFunction,
    call_expression: call,
    lambda_literal: (node, read, expected) => lambda(read, node, expected),
    // A companion's members are reached through its class.
    companion_object: (node, read) => read.visitChildren(node.child('class_body')),
    navigation_expression: (node, read) => ['member', read.visit(node.first), node.last?.text ?? ''],
    enum_entry: (node, read) => read.bind(node.child('identifier')?.text, THIS, 0),
    if_expression: (node, read, expected) => either(branches(read, smartCast, node.parts, expected)),
    binary_expression(node, read) {
      const sides = operands(read, smartCast, node);
      return node.operator === '?:' ? either(sides) : null;
    },
    package_header(node, read) {
      read.scope.qualified = rules.dotted(node.first);
    },
    import(node, read) {
      const imported: Expr = ['global', rules.dotted(node.first).replace('.Companion', '')];
      if (node.text.trimEnd().endsWith('*')) read.open(imported);
      else read.alias(node.child('identifier')?.text ?? lastName(imported), read.noteImport(node, imported));
    },
    type_alias: (node, read) =>
      read.define(node, { kind: 'alias', name: node.field('type')?.text, target: read.type(node.last) }, () => {}),
    property_declaration(node, read) {
      const variable = node.parts.find((part) => part.type.endsWith('variable_declaration'));
      const rest = node.parts.filter((part) => variable && part.start > variable.start);
      const value = rest.find((part) => !/^(getter|setter|property_delegate)$/.test(part.type));
      if (variable?.type === 'multi_variable_declaration') declare(read, variable, read.visit(value), node.end);
      else rules.typedVariable(read, node, variable?.first, read.type(variable?.parts.find(isType)), value);
      read.visitAll(rest.filter((part) => part !== value));
    },
    for_statement(node, read) {
      const [variable, items, body] = node.parts;
      declare(read, variable, ['each', read.visit(items)], items?.end ?? 0);
      read.visit(body);
    },
  },
};
