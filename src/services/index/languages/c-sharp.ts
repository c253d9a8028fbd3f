import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Rule } from '../facts/description.ts';
import { type Expr, INDEX_MEMBER, instanceOf, lastName, SUPER, THIS } from '../facts/facts.ts';
import type { Argument, Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';

const plainName = (node: PlainNode | undefined) => (node?.type === 'generic_name' ? node.first : node)?.text ?? '';

function argumentsOf(node: PlainNode): Argument[] {
  const list = node.child('argument_list')?.parts ?? [];
  return list.map((argument) => ({ node: argument.last, keyword: argument.field('name')?.text }));
}

function typeParameters(read: Reader, node: PlainNode): void {
  for (const parameter of node.child('type_parameter_list')?.parts ?? []) {
    const name = parameter.field('name')?.text;
    const clause = node.all('type_parameter_constraints_clause').find((one) => one.first?.text === name);
    read.typeParameter(name, read.type(clause?.parts.find((part) => part.field('type'))));
  }
}

const defineType: Rule = (node, read) => {
  const [name = '', body] = [node.field('name')?.text, node.field('body')];
  const isPartial = node.all('modifier').some((modifier) => modifier.text === 'partial');
  const qualified = isPartial ? rules.openClassName(read, name) : undefined;
  const bases = node.child('base_list')?.parts.map((base) => read.type(base.field('type') ?? base));
  read.define(node, { kind: 'class', name, body, bases, qualified }, () => {
    typeParameters(read, node);
    for (const parameter of node.child('parameter_list')?.parts ?? []) {
      read.bind(parameter.field('name')?.text, instanceOf(read.type(parameter.field('type'))), 0);
    }
    read.visitChildren(body);
  });
};

const defineFunction: Rule = (node, read, expected) => {
  const [name, body, list] = [node.field('name')?.text, node.field('body'), node.field('parameters')];
  const receiver = list?.first?.child('modifier')?.text === 'this' ? list.first : undefined;
  const own = { name, body, expected, unbound: node.type === 'constructor_declaration' };
  const value = read.define(node, { kind: 'function', ...own }, (scope) => {
    typeParameters(read, node);
    scope.returns = read.type(node.field('returns') ?? node.field('type')) ?? undefined;
    if (list?.type === 'implicit_parameter') read.parameter(list.text);
    for (const parameter of list?.all('parameter') ?? []) {
      const [one, type] = [parameter.field('name'), read.type(parameter.field('type')) ?? undefined];
      if (parameter === receiver) {
        scope.self = type;
        read.bind(one?.text, instanceOf(type), 0);
      } else read.parameter(one?.text, { type, optional: rules.flag(parameter.last !== one) });
    }
    if (list?.field('name')) read.parameter(list.field('name')?.text, { rest: true });
    read.visit(node.child('constructor_initializer'));
    rules.functionBody(read, body, 'block');
  });
  // An extension method is found through its namespace, whatever class holds it.
  if (receiver) read.bind(name, value, 0, { symbol: read.scopeAt(value?.[1] as number).symbol }, read.scope.parent);
  return value;
};

function receiverOf(node: PlainNode, read: Reader): Expr {
  const object = node.field('expression');
  if (object) return read.visit(object);
  return node.text.startsWith('base') ? SUPER : THIS;
}

export const cSharp: Description = {
  family: 'c-sharp',
  blocks: 'block for_statement foreach_statement catch_clause using_statement switch_section switch_expression_arm',
  implicitThis: true,
  extensionFunctions: true,
  sharedNames: true,
  mend: (text) => text.replace(rules.CONDITIONAL_DIRECTIVE, rules.blanked),
  begin(read) {
    read.scope.qualified = '';
    read.open(['global', 'global usings']);
  },
  rules: {
    identifier: rules.name,
    generic_name: (node) => plainName(node),
    'string_literal interpolated_string_expression integer_literal null_literal boolean_literal predefined_type':
      rules.literal,
    'parenthesized_expression postfix_unary_expression arrow_expression_clause': rules.inner,
    element_access_expression: rules.element,
    cast_expression: rules.cast('value', 'type'),
    as_expression: rules.cast('left', 'right'),
    conditional_expression: rules.conditional,
    await_expression: rules.awaited,
    return_statement: rules.returned,
    'class_declaration interface_declaration struct_declaration record_declaration enum_declaration': defineType,
    'method_declaration constructor_declaration local_function_statement lambda_expression operator_declaration':
      defineFunction,
    'namespace_declaration file_scoped_namespace_declaration': (node, read) =>
      rules.namespace(read, node, rules.dotted(node.field('name')).split('.'), node.field('body')),
    member_access_expression: (node, read) => ['member', receiverOf(node, read), plainName(node.field('name'))],
    conditional_access_expression: (node, read) => [
      'member',
      read.visit(node.first),
      plainName(node.last?.field('name')),
    ],
    using_directive(node, read) {
      const target: Expr = ['global', rules.dotted(node.last)];
      if (node.field('name')) read.alias(node.field('name')?.text, read.noteImport(node, target));
      else if (node.text.startsWith('global')) {
        read.define(node, { kind: 'namespace', qualified: 'global usings' }, () => read.open(target));
      } else read.open(target);
    },
    variable_declaration(node, read) {
      const type = read.type(node.field('type'));
      for (const one of node.all('variable_declarator')) rules.typedVariable(read, one, one.first, type, one.parts[1]);
    },
    'declaration_pattern declaration_expression catch_declaration': (node, read) =>
      rules.typedVariable(read, node, node.field('name'), read.type(node.field('type'))),
    'property_declaration indexer_declaration'(node, read) {
      const type = instanceOf(read.type(node.field('type')));
      read.bind(node.field('name')?.text ?? INDEX_MEMBER, type, 0);
      read.define(node, { kind: 'function' }, () => {
        read.bind('value', type, 0);
        read.visitAll([...node.fields('accessors'), ...node.fields('value')], type);
      });
    },
    foreach_statement: (node, read) =>
      rules.forEach(read, node.field('left'), read.type(node.field('type')), node.field('right'), node.field('body')),
    invocation_expression(node, read) {
      const callee = node.field('function');
      const generic = callee?.type === 'generic_name' ? callee : callee?.child('generic_name');
      const typeArgs = generic?.last?.parts.map((type) => read.type(type));
      return callee && read.call(callee, read.visit(callee), argumentsOf(node), { typeArgs });
    },
    object_creation_expression(node, read) {
      const type = node.field('type');
      read.visit(node.field('initializer'));
      return type && rules.creation(read, type, argumentsOf(node));
    },
    implicit_object_creation_expression(node, read, expected) {
      const type = Array.isArray(expected) && expected[0] === 'instance' ? rules.constructed(expected[1]) : null;
      if (lastName(type)) read.call(node, type, argumentsOf(node), { creates: true });
      else read.visitChildren(node);
      return expected;
    },
  },
};
