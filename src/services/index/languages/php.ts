import { joined, parentOf } from '../../files/paths.ts';
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Rule } from '../facts/description.ts';
import { type Expr, either, instanceOf, lastName, OWN_CLASS, SUPER, THIS } from '../facts/facts.ts';
import { branches, operands, type Test } from '../facts/narrowing.ts';
import type { Argument, Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';
import { parseType } from '../facts/type-text.ts';

const typeTest: Test = (node) =>
  node.operator === 'instanceof' && node.first?.type === 'variable_name'
    ? [node.first.text, instanceOf(parseType(node.last?.text ?? ''))]
    : undefined;

/** A declared type, and what the comment before a declaration adds under a tag, as `array` says little. */
function typeOf(read: Reader, type: PlainNode | undefined, declaration: PlainNode, tag: string, name = ''): Expr {
  const siblings = declaration.parent?.children ?? [];
  const comment = siblings[siblings.indexOf(declaration) - 1];
  const lines = comment?.type === 'comment' ? [...comment.text.matchAll(/@(\w+) +((?:, |\S)+) *(\$\w+)?/g)] : [];
  const documented = lines.find((line) => line[1] === tag && (!name || line[3] === name))?.[2];
  const isVague = !type || /array|iterable|mixed|object/.test(type.text);
  return documented && isVague ? parseType(documented) : read.type(type);
}

const defineType: Rule = (node, read) => {
  const body = node.field('body');
  const clauses = [
    node.child('base_clause'),
    ...(body?.all('use_declaration') ?? []),
    node.child('class_interface_clause'),
  ];
  const bases = clauses.flatMap((clause) => clause?.parts ?? []).filter((base) => base.type.endsWith('name'));
  const definition = { name: node.field('name')?.text, body, bases: bases.map((base) => read.type(base)) };
  return instanceOf(read.define(node, { kind: 'class', ...definition }, () => read.visitChildren(body)));
};

const defineFunction: Rule = (node, read, expected) => {
  const body = node.field('body');
  const returns = typeOf(read, node.field('return_type'), node, 'return') ?? undefined;
  return read.define(node, { kind: 'function', name: node.field('name')?.text, body, returns, expected }, (scope) => {
    for (const parameter of node.field('parameters')?.parts ?? []) {
      const name = parameter.field('name')?.text;
      const type = typeOf(read, parameter.field('type'), node, 'param', name) ?? undefined;
      const value = read.parameter(name, {
        type,
        optional: true,
        rest: rules.flag(parameter.type === 'variadic_parameter'),
      });
      if (parameter.type === 'property_promotion_parameter') read.bind(name, value, node.start, {}, scope.parent);
    }
    rules.functionBody(read, body, 'compound_statement');
  });
};

function argumentsOf(node: PlainNode): Argument[] {
  return (node.child('arguments')?.parts ?? []).map((argument) => ({
    node: argument.last,
    keyword: argument.field('name')?.text,
  }));
}

const assignment: Rule = (node, read) => {
  const [left, value] = [node.field('left'), read.visit(node.field('right'))];
  const owner = read.enclosing('class');
  const property = left?.field('object')?.text === '$this' ? `$${left.field('name')?.text}` : undefined;
  if (left?.type === 'variable_name') read.bind(left.text, value, node.end, { hidden: true });
  else if (property && owner !== undefined) read.bind(property, value, node.end, {}, owner);
  else read.visit(left);
  return value;
};

export const php: Description = {
  family: 'php',
  blocks: 'compound_statement',
  sharedNames: true,
  findModule(specifier, from, project) {
    const file = joined(parentOf(from), specifier);
    return project.has(file) ? { file } : undefined;
  },
  begin(read) {
    read.scope.qualified = '';
  },
  rules: {
    'name qualified_name': (node) => (/^(self|static)$/.test(node.text) ? OWN_CLASS : parseType(node.text)),
    relative_scope: (node) => (node.text === 'parent' ? SUPER : OWN_CLASS),
    variable_name: (node) => (node.text === '$this' ? THIS : node.text),
    'string encapsed_string integer null boolean': rules.literal,
    'parenthesized_expression clone_expression array_element_initializer': rules.inner,
    array_creation_expression: rules.listOf,
    subscript_expression: rules.element,
    return_statement: rules.returned,
    'class_declaration interface_declaration trait_declaration enum_declaration anonymous_class': defineType,
    'method_declaration function_definition anonymous_function arrow_function': defineFunction,
    assignment_expression: assignment,
    'if_statement else_if_clause conditional_expression': (node, read) => either(branches(read, typeTest, node.parts)),
    binary_expression(node, read) {
      const sides = operands(read, typeTest, node);
      return node.operator === '??' ? either(sides) : null;
    },
    namespace_definition(node, read) {
      // Names are looked for in this namespace and the global one, and in none between.
      read.index = 0;
      rules.namespace(read, node, [rules.dotted(node.field('name'))], node.field('body'));
    },
    namespace_use_declaration(node, read) {
      const prefix = node.field('body') ? `${rules.dotted(node.first)}.` : '';
      for (const clause of (node.field('body') ?? node).parts) {
        const imported: Expr = ['global', prefix + rules.dotted(clause.first)];
        read.alias(clause.field('alias')?.text ?? lastName(imported), read.noteImport(clause, imported));
      }
    },
    'require_expression require_once_expression include_expression include_once_expression'(node, read) {
      const path = /['"]([^'"]+\.php)['"]/.exec(node.text)?.[1];
      if (path) read.noteImport(node, ['module', `./${path}`]);
    },
    property_declaration(node, read) {
      const type = instanceOf(typeOf(read, node.field('type'), node, 'var'));
      for (const property of node.all('property_element')) read.bind(property.field('name')?.text, type, 0);
    },
    'member_access_expression nullsafe_member_access_expression scoped_property_access_expression': (node, read) => [
      'member',
      read.visit(node.first),
      `$${node.field('name')?.text.replace('$', '')}`,
    ],
    'member_call_expression nullsafe_member_call_expression scoped_call_expression'(node, read) {
      const name = node.field('name');
      return name && read.call(name, ['member', read.visit(node.first), name.text], argumentsOf(node));
    },
    function_call_expression: (node, read) =>
      node.first && read.call(node.first, read.visit(node.first), argumentsOf(node)),
    object_creation_expression(node, read) {
      const type = node.first;
      if (!type || type.type === 'anonymous_class') return read.visit(type);
      return read.call(type, read.visit(type), argumentsOf(node), { creates: true });
    },
    foreach_statement(node, read) {
      const [items, variable] = node.parts;
      const name = variable?.type === 'pair' ? variable.last : variable;
      read.bind(name?.text, ['subscript', read.visit(items), []], variable?.end ?? 0, { hidden: true });
      read.visitAll(node.parts.slice(2));
    },
    catch_clause(node, read) {
      read.bind(node.field('name')?.text, instanceOf(read.type(node.field('type'))), node.start, { hidden: true });
      read.visit(node.field('body'));
    },
  },
};
