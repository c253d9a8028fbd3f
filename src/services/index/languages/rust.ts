import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Rule } from '../facts/description.ts';
import { chain, type Expr, either, instanceOf, lastName, OWN_CLASS, THIS } from '../facts/facts.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';
import { findRustModule } from './rust-modules.ts';

/** The names of the inline modules around what is being read. */
function inlineModules(read: Reader): string[] {
  const names: string[] = [];
  for (let scope = read.scope; scope.parent !== undefined; scope = read.scopeAt(scope.parent)) {
    if (scope.kind === 'namespace') names.unshift(scope.name ?? '');
  }
  return names;
}

/** The first name of a path, where it may name a module or another crate. */
function root(read: Reader, name: string): Expr {
  if (name === 'Self') return OWN_CLASS;
  if (name === 'crate') return ['module', name];
  if (name !== 'self' && name !== 'super')
    return /^[A-Z]/.test(name) ? name : ['first', [name, ['module', `crate ${name}`]]];
  const modules = inlineModules(read);
  if (name === 'super' && modules.pop() === undefined) return ['module', 'super'];
  return chain(modules, ['module', 'self']);
}

function path(read: Reader, node: PlainNode | undefined, prefix?: Expr): Expr {
  if (!node) return prefix ?? null;
  if (node.type === 'generic_type' || node.type === 'bracketed_type') return path(read, node.first, prefix);
  if (node.type === 'qualified_type') return path(read, node.field('alias'));
  if (node.text === 'super::super' && prefix === undefined) return ['module', node.text];
  const name = node.field('name');
  if (name) return ['member', path(read, node.field('path'), prefix), name.text];
  if (prefix === undefined) return root(read, node.text);
  return node.type === 'self' ? prefix : ['member', prefix, node.text];
}

function use(read: Reader, node: PlainNode | undefined, prefix?: Expr): void {
  if (!node) return;
  if (node.type === 'use_list') for (const item of node.parts) use(read, item, prefix);
  else if (node.type === 'scoped_use_list') use(read, node.field('list'), path(read, node.field('path'), prefix));
  else if (node.type === 'use_wildcard') read.open(read.noteImport(node, path(read, node.first, prefix)));
  else {
    const value = read.noteImport(node, path(read, node.type === 'use_as_clause' ? node.first : node, prefix));
    read.alias(node.field('alias')?.text ?? lastName(value) ?? node.parent?.parent?.field('path')?.text, value);
  }
}

function bindPattern(read: Reader, node: PlainNode | undefined, value: Expr, at: number): void {
  if (!node) return;
  if (/^(shorthand_field_)?identifier$/.test(node.type)) {
    if (!/^[A-Z]/.test(node.text)) read.bind(node.text, value, at, { local: true });
    return;
  }
  const type = node.field('type');
  const isWrapper = /^(Some|Ok)$/.test(type?.text ?? '');
  const whole = type && !isWrapper ? instanceOf(path(read, type)) : value;
  for (const [index, part] of node.parts.filter((one) => one !== type && one.role !== 'condition').entries()) {
    const field = part.type === 'field_pattern' ? part.field('name') : undefined;
    if (isWrapper) bindPattern(read, part, ['await', value], at);
    else if (field) bindPattern(read, part.last, ['member', whole, field.text], at);
    else if (type) bindPattern(read, part, ['member', whole, String(index)], at);
    else bindPattern(read, part, node.type === 'tuple_pattern' ? ['item', value, index] : value, at);
  }
}

function typeParameters(read: Reader, node: PlainNode): void {
  const predicates = node.child('where_clause')?.parts ?? [];
  for (const parameter of node.field('type_parameters')?.all('type_parameter') ?? []) {
    const name = parameter.field('name')?.text;
    const owners = [parameter, ...predicates.filter((predicate) => predicate.field('left')?.text === name)];
    read.typeParameter(
      name,
      either(owners.flatMap((owner) => owner.field('bounds')?.parts ?? []).map((bound) => read.type(bound))),
    );
  }
}

const defineFunction: Rule = (node, read, expected) => {
  const body = node.field('body');
  const returns = read.type(node.field('return_type')) ?? undefined;
  return read.define(node, { kind: 'function', name: node.field('name')?.text, body, returns, expected }, () => {
    typeParameters(read, node);
    for (const parameter of node.field('parameters')?.parts.filter((one) => one.type !== 'self_parameter') ?? []) {
      const value = read.parameter(undefined, { type: read.type(parameter.field('type')) ?? undefined });
      bindPattern(read, parameter.field('pattern') ?? parameter, value, node.start);
    }
    read.result(read.visit(body));
  });
};

const defineType: Rule = (node, read) => {
  const [name, body] = [node.field('name')?.text, node.field('body')];
  const isVariant = node.type === 'enum_variant';
  const bases = isVariant ? [read.scope.name ?? null] : node.field('bounds')?.parts.map((bound) => read.type(bound));
  read.define(node, { kind: 'class', name, body, bases, declaredOnly: isVariant }, () => {
    typeParameters(read, node);
    for (const [index, type] of body?.fields('type').entries() ?? [])
      read.bind(String(index), instanceOf(read.type(type)), 0);
    read.visitChildren(body);
  });
};

/** A macro's arguments are only tokens, in which `name(…)` and `a.name(…)` are still plain to see. */
const tokenTree: Rule = (node, read) => {
  let value: Expr = null;
  let previous: PlainNode | undefined;
  for (const token of node.parts) {
    const joint = previous ? node.source.slice(previous.end, token.start).trim() : ',';
    if (token.type === 'token_tree' && previous?.type === 'identifier' && !joint && token.text.startsWith('(')) {
      value = read.call(previous, value, []);
    } else if (joint === '.' || joint === '::') value = ['member', value, token.text];
    else value = /^(identifier|self|crate|super)$/.test(token.type) ? read.visit(token) : null;
    if (token.type === 'token_tree') read.visit(token);
    previous = token;
  }
};

export const rust: Description = {
  family: 'rust',
  blocks: 'block match_arm if_expression while_expression for_expression',
  methodsApart: true,
  extensionsWithin: 'anywhere',
  findModule: findRustModule,
  rules: {
    identifier: (node) => (node.text === 'Self' ? OWN_CLASS : node.text),
    self: () => THIS,
    'crate super': (node, read) => root(read, node.text),
    scoped_identifier: (node, read) => path(read, node),
    'string_literal raw_string_literal integer_literal boolean_literal': rules.literal,
    'parenthesized_expression reference_expression unary_expression unsafe_block else_clause': rules.inner,
    block: (node, read) => read.here(read.visitAll(node.parts).at(-1) ?? null),
    expression_statement: (node, read) => read.visit(node.first),
    generic_function: (node, read) => read.visit(node.first),
    'await_expression try_expression': rules.awaited,
    field_expression: rules.member('value', 'field'),
    index_expression: rules.element,
    type_cast_expression: rules.cast('value', 'type'),
    array_expression: rules.listOf,
    tuple_expression: rules.tupleOf,
    if_expression: rules.conditional,
    'attribute_item inner_attribute_item': rules.skip,
    'function_item function_signature_item closure_expression': defineFunction,
    'struct_item enum_item union_item trait_item enum_variant': defineType,
    token_tree: tokenTree,
    use_declaration: (node, read) => use(read, node.field('argument')),
    field_declaration: (node, read) =>
      read.bind(node.field('name')?.text, instanceOf(read.type(node.field('type'))), 0),
    'const_item static_item': (node, read) =>
      rules.typedVariable(read, node, node.field('name'), read.type(node.field('type')), node.field('value')),
    type_item: (node, read) =>
      read.define(node, { kind: 'alias', name: node.field('name')?.text }, (scope) => {
        typeParameters(read, node);
        scope.target = read.type(node.field('type'));
      }),
    macro_definition(node, read) {
      // A macro is found by its name alone, wherever it is defined.
      read.define(node, { kind: 'namespace', qualified: '' }, () => {
        read.define(node, { kind: 'function', name: `${node.first?.text}!` }, () => {});
      });
    },
    macro_invocation(node, read) {
      const name = `${node.first?.text.replace(/.*::/, '')}!`;
      if (node.first) read.call(node.first, ['global', name], []);
      read.visit(node.last);
    },
    mod_item(node, read) {
      const [name = '', body] = [node.field('name')?.text, node.field('body')];
      if (body) read.define(node, { kind: 'namespace', name }, () => read.visitChildren(body));
      else read.alias(name, read.noteImport(node, ['module', `./${[...inlineModules(read), name].join('/')}`]));
    },
    impl_item(node, read) {
      const trait = node.field('trait');
      rules.extension(read, node, rules.constructed(read.type(node.field('type'))), () => {
        typeParameters(read, node);
        if (trait) read.scope.bases = [read.type(trait)];
        read.visitChildren(node.field('body'));
      });
    },
    call_expression(node, read) {
      const [callee, list] = [node.field('function'), node.field('arguments')];
      if (/^(Box|A?Rc)::(new|clone)$/i.test(callee?.text ?? '')) return read.visit(list?.first);
      return callee && read.call(callee, read.visit(callee), rules.positional(list));
    },
    struct_expression(node, read) {
      read.visit(node.field('body'));
      return instanceOf(read.type(node.field('name')));
    },
    'let_declaration let_condition'(node, read) {
      const type = instanceOf(read.type(node.field('type')));
      const value = read.visit(node.field('value'), type);
      read.visit(node.field('alternative'));
      bindPattern(read, node.field('pattern'), type ?? value, node.end);
    },
    for_expression(node, read) {
      const items = node.field('value');
      bindPattern(read, node.field('pattern'), ['each', read.visit(items)], items?.end ?? 0);
      read.visit(node.field('body'));
    },
    match_expression(node, read) {
      const subject = read.visit(node.field('value'));
      return either(read.visitAll(node.field('body')?.parts ?? [], subject).slice(0, 3));
    },
    // What an arm is handed as expected is the value being matched.
    match_arm(node, read, subject) {
      bindPattern(read, node.field('pattern'), subject ?? null, node.start);
      read.visit(node.field('pattern')?.field('condition'));
      return read.here(read.visit(node.field('value')));
    },
  },
};
