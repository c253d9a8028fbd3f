import { baseName, foldersAbove, joined, parentOf } from '../../files/paths.ts';
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Module, ProjectView, Rule } from '../facts/description.ts';
import { type Expr, instanceOf, lastName, THIS } from '../facts/facts.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';

/** A package is a folder. Its name holds no dot, which would part it from a member's. */
const packageIn = (folder: string) => `/${folder.replaceAll('.', '·')}`;

function findPackage(specifier: string, from: string, project: ProjectView): Module | undefined {
  for (const module of [specifier, ...foldersAbove(specifier)]) {
    const [manifest] = project.filesKnownAs(`go.mod ${module}`, from);
    if (manifest === undefined) continue;
    const namespace = packageIn(joined(parentOf(manifest), `.${specifier.slice(module.length)}`));
    return { namespace, files: project.filesKnownAs(`go package ${namespace}`, from) };
  }
  return undefined;
}

function typeParameters(read: Reader, node: PlainNode): void {
  for (const group of node.field('type_parameters')?.parts ?? []) {
    for (const name of group.fields('name')) read.typeParameter(name.text, read.type(group.field('type')));
  }
}

function defineFunction(read: Reader, node: PlainNode): Expr {
  const body = node.field('body');
  return read.define(node, { kind: 'function', name: node.field('name')?.text, body }, (scope) => {
    typeParameters(read, node);
    read.bind(node.field('receiver')?.first?.field('name')?.text, THIS, node.start);
    for (const group of node.field('parameters')?.parts ?? []) {
      const more = { type: read.type(group.field('type')), rest: rules.flag(group.type.startsWith('variadic')) };
      const names = group.fields('name');
      for (const name of names.length ? names : [undefined]) read.parameter(name?.text, more);
    }
    const result = node.field('result');
    const results = (result?.type === 'parameter_list' ? result.parts : []).flatMap((group) => {
      const [type, names] = [read.type(group.field('type')), group.fields('name')];
      for (const name of names) read.bind(name.text, instanceOf(type), node.start);
      return names.length ? names.map(() => type) : [type];
    });
    scope.returns = results.length > 1 ? ['tuple', results] : (results[0] ?? read.type(result));
    read.visit(body);
  });
}

const typeSpec: Rule = (node, read) => {
  const type = node.field('type');
  const hasMembers = type?.type === 'struct_type' || type?.type === 'interface_type';
  const header = node.parent?.parts.length === 1 ? node.parent : node;
  read.define(node, { kind: 'class', name: node.field('name')?.text, header }, (scope) => {
    typeParameters(read, node);
    scope.bases = hasMembers ? [] : [read.type(type)];
    for (const member of hasMembers ? (type.child('field_declaration_list') ?? type).parts : []) {
      const names = member.fields('name');
      const memberType = member.type === 'method_elem' ? undefined : read.type(member.field('type') ?? member);
      if (memberType === undefined) defineFunction(read, member);
      else if (names.length) for (const name of names) read.bind(name.text, instanceOf(memberType), 0);
      else {
        scope.bases.push(memberType);
        read.bind(lastName(memberType), instanceOf(memberType), 0);
      }
    }
  });
};

function declareAll(read: Reader, node: PlainNode, names: PlainNode[], values: PlainNode[], type: Expr = null): void {
  const shared = values.length === 1 && names.length > 1 ? read.visit(values[0]) : undefined;
  for (const [index, name] of names.entries()) {
    // A call gives each name one of its results. Anything else gives the value, then whether there was one.
    const part: Expr =
      values[0]?.type === 'call_expression' ? ['item', shared ?? null, index] : index ? null : (shared ?? null);
    if (shared === undefined) rules.typedVariable(read, node, name, type, values[index]);
    else read.declare(name.text, node, () => instanceOf(type) ?? part);
  }
}

export const go: Description = {
  family: 'go',
  blocks: 'block for_statement if_statement expression_case type_case communication_case type_switch_statement',
  sharedNames: true,
  extensionsWithin: 'namespace',
  findModule: findPackage,
  keysOf: (file) => (file.endsWith('_test.go') ? [] : [`go package ${packageIn(parentOf(file))}`]),
  begin(read) {
    read.scope.qualified = packageIn(parentOf(read.file));
  },
  rules: {
    identifier: rules.name,
    'interpreted_string_literal raw_string_literal int_literal nil true false': rules.literal,
    'parenthesized_expression unary_expression': rules.inner,
    selector_expression: rules.member('operand', 'field'),
    index_expression: rules.element,
    slice_expression: (node, read) => read.visitAll(node.parts)[0],
    'type_assertion_expression type_conversion_expression': rules.cast('operand', 'type'),
    composite_literal: rules.cast('body', 'type'),
    'function_declaration func_literal': (node, read) => defineFunction(read, node),
    type_spec: typeSpec,
    type_alias: (node, read) =>
      read.define(
        node,
        { kind: 'alias', name: node.field('name')?.text, target: read.type(node.field('type')) },
        () => {},
      ),
    method_declaration(node, read) {
      const receiver = rules.constructed(read.type(node.field('receiver')?.first?.field('type')));
      rules.extension(read, node, receiver, () => defineFunction(read, node));
    },
    import_spec(node, read) {
      const path = rules.unquoted(node.field('path'));
      const module = read.noteImport(node, ['module', path]);
      const name = node.field('name')?.text ?? baseName(path.replace(/[/.]v\d+$/, '')).replace(/^go-|-go$/, '');
      if (name === '.') read.open(module);
      else read.alias(name, module);
    },
    call_expression(node, read) {
      const [callee, list] = [node.field('function'), node.field('arguments')];
      if (callee?.text === 'new' || callee?.text === 'make') return instanceOf(read.type(list?.first));
      return callee && read.call(callee, read.visit(callee), rules.positional(list));
    },
    'var_spec const_spec': (node, read) =>
      declareAll(read, node, node.fields('name'), node.field('value')?.parts ?? [], read.type(node.field('type'))),
    short_var_declaration: (node, read) => declareAll(read, node, node.first?.parts ?? [], node.last?.parts ?? []),
    range_clause(node, read) {
      const items = read.visit(node.field('right'));
      const [key, value] = node.field('left')?.parts ?? [];
      read.bind(key?.text, value ? null : ['each', items], node.end, { local: true });
      read.bind(value?.text, ['subscript', items, []], node.end, { local: true });
    },
    type_case(node, read) {
      const types = node.fields('type');
      const value = types.length === 1 ? instanceOf(read.type(types[0])) : null;
      read.bind(node.parent?.field('alias')?.text, value, node.start, { local: true });
      read.visitChildren(node);
    },
  },
};
