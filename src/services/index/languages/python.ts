import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Rule } from '../facts/description.ts';
import { type Expr, either, FOREIGN, instanceOf, isKind, OWN_CLASS, SUPER, THIS } from '../facts/facts.ts';
import { branches, narrow, operands, type Test } from '../facts/narrowing.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';
import { parseType } from '../facts/type-text.ts';
import { findPythonModule, pythonKeys } from './python-modules.ts';

const GETTER = /propert|reify|lazy_?attr/i;
const SETTER = /\.(setter|deleter)$/;
const CLASS_METHODS = ['__new__', '__init_subclass__', '__class_getitem__'];

const isInstance: Test = (node) => {
  const [subject, type] = node.field('arguments')?.parts ?? [];
  const isTest = node.field('function')?.text === 'isinstance' && subject?.type === 'identifier' && type;
  return isTest
    ? [subject.text, instanceOf(either((type.type === 'tuple' ? type.parts : [type]).map(typeOf)))]
    : undefined;
};

function typeOf(node: PlainNode | undefined): Expr {
  return node ? parseType(node.text.replace(/["']|#.*/g, '')) : null;
}

function assign(read: Reader, target: PlainNode | undefined, value: Expr, at: number, local?: true): void {
  if (!target) return;
  const isOwn = target.type === 'attribute' && /^(self|cls)$/.test(target.first?.text ?? '');
  const owner = read.enclosing('class');
  if (target.type === 'identifier') read.bind(target.text, value, at, { local });
  else if (isOwn && owner !== undefined) read.bind(target.last?.text, value, at, {}, owner);
  else if (target.type === 'as_pattern_target') assign(read, target.first, value, at);
  else if (/^(pattern_list|tuple|list)(_pattern)?$/.test(target.type)) {
    for (const [index, part] of target.parts.entries()) assign(read, part, ['item', value, index], at, local);
  } else read.visit(target);
}

const assignment: Rule = (node, read) => {
  const [left, right, type] = [node.field('left'), node.field('right'), node.field('type')];
  const readValue = (): Expr => {
    const value = read.visit(right);
    if (!type || /^(\w+\.)?(Final|ClassVar|Any)$/.test(type.text)) return value;
    return /TypeAlias$/.test(type.text) ? typeOf(right) : instanceOf(typeOf(type));
  };
  if (left?.type === 'identifier') return read.declare(left.text, node, readValue, {});
  const value = readValue();
  assign(read, left, value, node.end);
  return value;
};

const call: Rule = (node, read) => {
  const [callee, list] = [node.field('function'), node.field('arguments')];
  if (!callee || !list) return null;
  const nodes = list.type === 'argument_list' ? list.parts : [list];
  const args = nodes.map((arg) =>
    arg.type === 'keyword_argument' ? { node: arg.field('value'), keyword: arg.field('name')?.text } : { node: arg },
  );
  const name = callee.type === 'attribute' && /^t(yping)?$/.test(callee.first?.text ?? '') ? callee.last : callee;
  if (name?.type === 'identifier') {
    if (name.text === 'super') return SUPER;
    if (name.text === 'type' && list.text === '(self)') return OWN_CLASS;
    if (name.text === 'TypeVar') {
      return ['variable', rules.unquoted(nodes[0]), typeOf(args.find((arg) => arg.keyword === 'bound')?.node)];
    }
    if (name.text === 'cast' && nodes.length === 2) return read.visit(nodes[1]) && instanceOf(typeOf(nodes[0]));
  }
  return read.call(callee, read.visit(callee), args);
};

function decoratorsOf(node: PlainNode): string[] {
  const decorators = node.parent?.type === 'decorated_definition' ? node.parent.all('decorator') : [];
  return decorators.map((decorator) => /^@\s*([\w.]*)/.exec(decorator.text)?.[1] ?? '');
}

function parameters(read: Reader, nodes: PlainNode[], documentation = ''): void {
  for (const node of nodes.filter((one) => !one.type.endsWith('separator'))) {
    const pattern = node.field('name') ?? (node.type === 'typed_parameter' ? node.first : node);
    const isRest = pattern?.type.endsWith('splat_pattern');
    const name = (isRest ? pattern?.first : pattern)?.text;
    const documented = documentation && new RegExp(`:type ${name?.replace(/\W/g, '')}: (.*)`).exec(documentation)?.[1];
    const type = typeOf(node.field('type')) ?? documentedType(documented) ?? undefined;
    const fallback = read.visit(node.field('value'));
    const value = read.parameter(name, { type, optional: rules.flag(node.field('value')), rest: rules.flag(isRest) });
    if (pattern?.type === 'dictionary_splat_pattern') read.bind(name, FOREIGN, node.end);
    else if (!type && fallback && !isKind(fallback, 'foreign')) read.bind(name, either([value, fallback]), node.end);
  }
}

function documentedType(text: string | undefined): Expr {
  return text ? parseType(text.replace(/:\w+:|[`~]/g, '').replaceAll(' or ', '|')) : null;
}

function typeParameters(read: Reader, node: PlainNode): void {
  for (const parameter of node.field('type_parameters')?.parts ?? []) {
    const [name, bound] = parameter.text.split(':');
    read.typeParameter(name?.trim(), bound ? parseType(bound) : null);
  }
}

const functionDefinition: Rule = (node, read) => {
  const [name, body] = [node.field('name')?.text ?? '', node.field('body')];
  const decorators = decoratorsOf(node);
  const has = (pattern: RegExp) => decorators.some((decorator) => pattern.test(decorator));
  const takesSelf = read.scope.kind === 'class' && !has(/staticmethod/);
  const documentation = body?.first?.first?.type === 'string' ? body.first.text : '';
  const returns = typeOf(node.field('return_type')) ?? documentedType(/:rtype: (.*)/.exec(documentation)?.[1]);
  const declaredOnly = has(/overload$/) && !read.file.endsWith('.pyi');
  const own = { name, body, declaredOnly, unbound: has(SETTER), isGetter: rules.flag(has(GETTER)) };
  read.define(node, { kind: 'function', ...own, returns: returns ?? undefined }, () => {
    typeParameters(read, node);
    const list = node.field('parameters')?.parts ?? [];
    const receiver = takesSelf && !list[0]?.type.endsWith('splat_pattern') ? list.shift() : undefined;
    const isOfClass = has(/class(only)?(method|property)/) || CLASS_METHODS.includes(name);
    read.bind((receiver?.first ?? receiver)?.text, isOfClass ? OWN_CLASS : THIS, node.start);
    parameters(read, list, documentation.includes(':type') ? documentation : '');
    read.visit(body);
  });
};

const classDefinition: Rule = (node, read) => {
  const list = node.field('superclasses')?.parts.filter((base) => base.type !== 'keyword_argument') ?? [];
  const bases = list.map((base) => (base.type === 'call' ? read.visit(base) : typeOf(base)));
  read.define(node, { kind: 'class', name: node.field('name')?.text, body: node.field('body'), bases }, (scope) => {
    typeParameters(read, node);
    const generic = list.filter((base) => base.type === 'subscript');
    const declaring = generic.find((base) => /\b(Generic|Protocol)\[/.test(base.text)) ?? generic[0];
    scope.typeParameters ??= declaring?.fields('subscript').map((argument) => argument.text);
    read.visit(node.field('body'));
  });
};

const comprehension: Rule = (node, read) => {
  for (const clause of node.all('for_in_clause')) {
    assign(read, clause.field('left'), ['each', read.visit(clause.field('right'))], node.start, true);
  }
  for (const clause of node.all('if_clause')) {
    read.visit(clause.first);
    if (clause.first) narrow(read, isInstance, clause.first, true, [node.start, node.end]);
  }
  const body = node.field('body');
  return body?.type === 'pair' ? ['map', read.visitAll(body.parts)] : ['list', [read.visit(body)]];
};

const importFrom: Rule = (node, read) => {
  const specifier = node.field('module_name')?.text.replace(/\s/g, '') ?? '';
  const module = read.noteImport(node, ['module', specifier]);
  if (node.child('wildcard_import')) read.open(module);
  for (const item of node.fields('name')) {
    const name = (item.field('name') ?? item).text;
    // A folder is a package even without an __init__.py, and then only its files can be found.
    const inFolder: Expr = ['module', specifier.endsWith('.') ? specifier + name : `${specifier}.${name}`];
    const imported = read.noteImport(item, ['first', [['member', module, name], inFolder]]);
    read.alias(item.field('alias')?.text ?? name, imported);
  }
};

const plainImport: Rule = (node, read) => {
  for (const item of node.fields('name')) {
    const name = (item.field('name') ?? item).text;
    const module = read.noteImport(item, ['module', name]);
    const top = name.split('.')[0] ?? name;
    read.alias(item.field('alias')?.text ?? top, item.field('alias') ? module : ['module', top]);
  }
};

export const python: Description = {
  family: 'python',
  blocks: 'block except_clause list_comprehension set_comprehension dictionary_comprehension generator_expression',
  iteratesKeys: true,
  definesInOrder: true,
  classBodyIsScope: true,
  findModule: findPythonModule,
  keysOf: pythonKeys,
  submodule: (file, name) => (/(^|\/)__init__\.pyi?$/.test(file) ? `.${name}` : undefined),
  rules: {
    identifier: rules.name,
    'string concatenated_string integer float true false none': rules.literal,
    parenthesized_expression: rules.inner,
    'list set': rules.listOf,
    'tuple expression_list': rules.tupleOf,
    'list_comprehension set_comprehension dictionary_comprehension generator_expression': comprehension,
    await: rules.awaited,
    return_statement: rules.returned,
    function_definition: functionDefinition,
    class_definition: classDefinition,
    import_from_statement: importFrom,
    import_statement: plainImport,
    assignment,
    call,
    attribute(node, read) {
      const [object, name] = [read.visit(node.first), node.last?.text ?? ''];
      return name === '__class__' && object === 'self' ? OWN_CLASS : ['member', object, name];
    },
    dictionary(node, read) {
      const pairs = node.parts.map((pair) => read.visitAll(pair.parts));
      return ['map', [pairs[0]?.[0] ?? null, either(pairs.slice(0, 4).map((pair) => pair[1] ?? null))]];
    },
    subscript(node, read) {
      const [value = null] = read.visitAll(node.parts);
      if (node.child('slice')) return value;
      return /^(\w+\.)?[A-Z][a-z]/.test(node.text) ? typeOf(node) : ['subscript', value, []];
    },
    binary_operator(node, read) {
      const sides = read.visitAll(node.parts);
      return node.operator === '|' ? either(sides) : sides[0];
    },
    boolean_operator: (node, read) => either(operands(read, isInstance, node)),
    conditional_expression(node, read) {
      const [consequence, condition, alternative] = node.parts;
      return either(branches(read, isInstance, [condition, consequence, alternative]));
    },
    'if_statement elif_clause'(node, read) {
      branches(read, isInstance, [node.field('condition'), node.field('consequence'), ...node.fields('alternative')]);
    },
    assert_statement(node, read) {
      read.visitChildren(node);
      if (node.first) narrow(read, isInstance, node.first, true, [node.end, read.blockEnd]);
    },
    for_statement(node, read) {
      const right = node.field('right');
      assign(read, node.field('left'), ['each', read.visit(right)], right?.end ?? node.start);
      read.visitAll([...node.fields('body'), ...node.fields('alternative')]);
    },
    as_pattern(node, read) {
      const value = read.visit(node.first);
      const caught = instanceOf(isKind(value, 'tuple') ? either(value[1] as Expr[]) : value);
      assign(
        read,
        node.field('alias'),
        node.parent?.type === 'with_item' ? ['invoke', value, '__enter__'] : caught,
        node.end,
      );
    },
    named_expression: (node, read) => read.declare(node.first?.text, node, () => read.visit(node.last), {}),
    yield(node, read) {
      const value = read.visit(node.first);
      read.result(/^yield\s+from\b/.test(node.textBefore(node.first)) ? value : ['list', [value]]);
    },
    lambda: (node, read, expected) =>
      read.define(node, { kind: 'function', expected }, () => {
        parameters(read, node.field('parameters')?.parts ?? []);
        read.result(read.visit(node.field('body')));
      }),
    type_alias_statement(node, read) {
      const name = node.first?.text.replace(/\[.*/s, '');
      read.define(node, { kind: 'alias', name, target: typeOf(node.last) }, () => {});
    },
  },
};
