// TypeScript's types. They can hold definitions, so they are read from their nodes and not from their text.
import type { Rule } from '../facts/description.ts';
import { type Expr, either, FOREIGN, instanceOf } from '../facts/facts.ts';
import * as rules from '../facts/rules.ts';

export const typeRules: Record<string, Rule> = {
  type_identifier: rules.name,
  this_type: rules.self,
  'type_annotation parenthesized_type readonly_type optional_type rest_type': rules.inner,
  'literal_type index_type_query template_literal_type': () => FOREIGN,
  predefined_type: (node) => (node.text === 'any' ? 'any' : FOREIGN),
  nested_type_identifier: rules.member('module', 'name'),
  nested_identifier: rules.member('object', 'property'),
  array_type: (node, read) => ['list', [read.visit(node.first)]],
  tuple_type: (node, read) => ['tuple', node.parts.map((part) => read.visit(part.field('type') ?? part))],
  'union_type intersection_type': (node, read) => either(read.visitAll(node.parts)),
  conditional_type: (node, read) =>
    either(read.visitAll([...node.fields('consequence'), ...node.fields('alternative')])),
  type_query: (node, read) => ['typeof', read.visit(node.first)],
  generic_type: (node, read) => ['subscript', read.visit(node.first), read.visitAll(node.last?.parts ?? [])],
  lookup_type(node, read) {
    const object = instanceOf(read.visit(node.first));
    const key = node.last?.first;
    const value: Expr =
      key?.type === 'string' ? ['member', object, rules.unquoted(key)] : ['lookup', object, read.visit(node.last)];
    return ['typeof', value];
  },
  as_expression(node, read) {
    // `as const` has no type node.
    if (node.parts.length < 2) return read.visit(node.first);
    const type = instanceOf(read.visit(node.last));
    read.visit(node.first, type);
    return type;
  },
  type_assertion(node, read) {
    const type = instanceOf(read.visit(node.first?.first));
    read.visit(node.last, type);
    return type;
  },
  satisfies_expression: (node, read) => read.visit(node.first, instanceOf(read.visit(node.last))),
};
