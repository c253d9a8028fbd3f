import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Rule } from '../facts/description.ts';
import { type Expr, either, instanceOf, lastName, THIS } from '../facts/facts.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';

function typeParameters(read: Reader, node: PlainNode): void {
  for (const parameter of node.field('type_parameters')?.parts ?? []) {
    const bounds = parameter.child('type_bound')?.parts ?? [];
    read.typeParameter(parameter.child('type_identifier')?.text, either(bounds.map((bound) => read.type(bound))));
  }
}

const defineType: Rule = (node, read) => {
  const body = node.field('body');
  const lists = [node.field('superclass'), node.field('interfaces')?.first, node.child('extends_interfaces')?.first];
  const bases = lists.flatMap((list) => list?.parts ?? []).map((base) => read.type(base));
  read.define(node, { kind: 'class', name: node.field('name')?.text, body, bases }, () => {
    typeParameters(read, node);
    // A record's components are read as methods.
    for (const component of node.field('parameters')?.parts ?? []) {
      const [name, returns] = [component.field('name')?.text, read.type(component.field('type'))];
      read.bind(name, instanceOf(returns), 0);
      read.define(component, { kind: 'function', name, returns, declaredOnly: true }, () => {});
    }
    read.visitChildren(body);
  });
};

const defineFunction: Rule = (node, read, expected) => {
  const [body, list] = [node.field('body'), node.field('parameters')];
  const own = { name: node.field('name')?.text, body, expected, unbound: node.type === 'constructor_declaration' };
  return read.define(node, { kind: 'function', ...own }, (scope) => {
    typeParameters(read, node);
    scope.returns = read.type(node.field('type')) ?? undefined;
    for (const parameter of list?.type === 'identifier' ? [list] : (list?.parts ?? [])) {
      const rest = rules.flag(parameter.type === 'spread_parameter');
      const type = read.type(rest ? parameter.parts.at(-2) : parameter.field('type')) ?? undefined;
      read.parameter((parameter.field('name') ?? parameter.last ?? parameter).text, { type, rest });
    }
    rules.functionBody(read, body, node.type === 'constructor_declaration' ? 'constructor_body' : 'block');
  });
};

/** A class with a body and no name. */
function anonymous(read: Reader, body: PlainNode | undefined, base: Expr): void {
  if (body) read.define(body, { kind: 'class', bases: [base] }, () => read.visitChildren(body));
}

export const java: Description = {
  family: 'jvm',
  blocks: 'block for_statement enhanced_for_statement catch_clause try_with_resources_statement switch_rule',
  implicitThis: true,
  methodsApart: true,
  sharedNames: true,
  begin(read) {
    read.scope.qualified = '';
  },
  rules: {
    identifier: rules.name,
    this: rules.self,
    super: rules.parentClass,
    'string_literal character_literal decimal_integer_literal null_literal true false': rules.literal,
    parenthesized_expression: rules.inner,
    field_access: rules.member('object', 'field'),
    array_access: rules.element,
    cast_expression: rules.cast('value', 'type'),
    ternary_expression: rules.conditional,
    return_statement: rules.returned,
    'class_declaration interface_declaration enum_declaration record_declaration annotation_type_declaration':
      defineType,
    'method_declaration constructor_declaration lambda_expression': defineFunction,
    class_literal: (node, read) => read.type(node.first),
    package_declaration(node, read) {
      read.scope.qualified = rules.dotted(node.last);
    },
    import_declaration(node, read) {
      const imported: Expr = ['global', rules.dotted(node.first)];
      if (node.child('asterisk')) read.open(imported);
      else read.alias(lastName(imported), read.noteImport(node, imported));
    },
    'field_declaration local_variable_declaration constant_declaration'(node, read) {
      const type = read.type(node.field('type'));
      for (const one of node.fields('declarator'))
        rules.typedVariable(read, one, one.field('name'), type, one.field('value'));
    },
    'resource catch_formal_parameter': (node, read) =>
      rules.typedVariable(
        read,
        node,
        node.field('name'),
        read.type(node.field('type') ?? node.child('catch_type')),
        node.field('value'),
      ),
    instanceof_expression: (node, read) =>
      rules.typedVariable(read, node, node.field('name'), read.type(node.field('right')), node.field('left')),
    enhanced_for_statement: (node, read) =>
      rules.forEach(read, node.field('name'), read.type(node.field('type')), node.field('value'), node.field('body')),
    enum_constant(node, read) {
      read.bind(node.field('name')?.text, THIS, 0);
      read.visit(node.field('arguments'));
      anonymous(read, node.field('body'), read.scope.name ?? null);
    },
    method_invocation(node, read) {
      const [object, name] = [node.field('object'), node.field('name')];
      if (!name) return null;
      const callee: Expr = object ? ['member', read.visit(object), name.text] : name.text;
      return read.call(name, callee, rules.positional(node.field('arguments')));
    },
    method_reference(node, read) {
      const [object, name] = node.parts;
      if (object && name) read.call(name, ['member', read.visit(object), name.text], []);
    },
    object_creation_expression(node, read) {
      const type = node.field('type');
      const made = type && rules.creation(read, type, rules.positional(node.field('arguments')));
      anonymous(read, node.child('class_body'), read.type(type));
      return made;
    },
  },
};
