import { baseName, joined, parentOf } from '../../files/paths.ts';
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Module, ProjectView, Rule } from '../facts/description.ts';
import { type Expr, either, OWN_CLASS, SUPER, THIS } from '../facts/facts.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';

function findRequired(specifier: string, from: string, project: ProjectView): Module | undefined {
  const name = specifier.replace(/(\.rb)?$/, '.rb');
  const candidates = specifier.startsWith('./')
    ? [joined(parentOf(from), name)]
    : project.filesKnownAs(`ruby file ${baseName(name)}`, from).filter((file) => `/${file}`.endsWith(`/lib/${name}`));
  const file = candidates.find((one) => project.has(one));
  return file === undefined ? undefined : { file };
}

const defineClass: Rule = (node, read) => {
  const [path, body, base] = [
    rules.dotted(node.field('name')).split('.'),
    node.field('body'),
    node.field('superclass'),
  ];
  const outer = read.index;
  const name = path.pop() ?? '';
  const bases = base && [read.visit(base.first)];
  rules.enterNamespace(read, node, path);
  const definition = { name, body, bases, qualified: rules.openClassName(read, name) };
  read.define(node, { kind: 'class', ...definition }, () => read.visitChildren(body));
  read.index = outer;
};

const defineFunction: Rule = (node, read, expected) => {
  const body = node.field('body');
  const isStatic = rules.flag(node.type === 'singleton_method' || node.parent?.parent?.type === 'singleton_class');
  return read.define(node, { kind: 'function', name: node.field('name')?.text, body, expected, isStatic }, () => {
    for (const parameter of node.field('parameters')?.parts ?? []) {
      const name = (parameter.field('name') ?? parameter).text;
      const value = read.parameter(name, { optional: true, rest: rules.flag(parameter.type.includes('splat')) });
      if (parameter.field('value'))
        read.bind(name, either([value, read.visit(parameter.field('value'))]), parameter.end);
    }
    read.result(read.visit(body));
  });
};

/** Calls that declare something. True if this was one. */
function directive(read: Reader, node: PlainNode, name: string, args: PlainNode[]): boolean {
  const path = args.at(-1)?.type === 'string' ? rules.unquoted(args.at(-1)) : '';
  if (/^(require|require_relative|autoload)$/.test(name)) {
    if (path) read.noteImport(node, ['module', name === 'require_relative' ? `./${path}` : path]);
  } else if (/^(include|extend|prepend)$/.test(name) && read.scope.kind === 'class') {
    read.scope.bases = [...read.visitAll(args), ...(read.scope.bases ?? [])];
  } else if (/^attr_(reader|accessor)$/.test(name)) {
    for (const attribute of args.map((symbol) => symbol.text.slice(1))) {
      read.define(node, { kind: 'function', name: attribute, declaredOnly: true }, () =>
        read.result(['member', THIS, `@${attribute}`]),
      );
    }
  } else return false;
  return true;
}

const call: Rule = (node, read) => {
  const [receiver, method, list] = [node.field('receiver'), node.field('method'), node.field('arguments')];
  if (!method) return read.visitChildren(node);
  if (!receiver && directive(read, node, method.text, list?.parts ?? [])) return null;
  const args = [...rules.positional(list), ...node.fields('block').map((block) => ({ node: block }))];
  const object = read.visit(receiver);
  if (method.text === 'new') return read.call(method, receiver ? object : OWN_CLASS, args, { creates: true });
  if (method.text === 'class' && receiver?.type === 'self') return OWN_CLASS;
  return read.call(method, receiver ? ['member', object, method.text] : bareCallee(read, method), args);
};

function bareCallee(read: Reader, name: PlainNode): Expr {
  const method = read.facts.scopes.findLast((scope) => scope.kind === 'function' && scope.name)?.name;
  return name.type === 'super' ? ['member', SUPER, method ?? ''] : name.text;
}

const assignment: Rule = (node, read) => {
  const [left, right] = [node.field('left'), node.field('right')];
  if (left?.type === 'constant') return read.declare(left.text, node, () => read.visit(right), {});
  const value = read.visit(right);
  if (left?.type === 'instance_variable') read.bind(left.text, value, node.end, {}, read.enclosing('class'));
  else if (left?.type === 'identifier') read.bind(left.text, value, node.end, { hidden: true });
  else if (left?.type === 'left_assignment_list') {
    for (const [index, part] of left.parts.entries())
      read.bind(part.text, ['item', value, index], node.end, { hidden: true });
  } else read.visit(left?.first);
  return value;
};

export const ruby: Description = {
  family: 'ruby',
  blocks: 'then else rescue',
  implicitThis: true,
  findModule: findRequired,
  keysOf: (file) => [`ruby file ${baseName(file)}`],
  begin(read) {
    read.scope.qualified = '';
  },
  rules: {
    self: rules.self,
    'string integer simple_symbol nil true false hash regex': rules.literal,
    'parenthesized_statements body_statement block_body argument_list then else': rules.inner,
    array: rules.listOf,
    element_reference: rules.element,
    'conditional if unless': rules.conditional,
    return: rules.returned,
    'class module': defineClass,
    'method singleton_method block do_block': defineFunction,
    'assignment operator_assignment': assignment,
    call,
    instance_variable: (node) => ['member', THIS, node.text],
    // Constants need no import, so using one is the only sign of a dependency.
    constant: (node, read) => read.noteImport(node, node.text),
    scope_resolution(node, read) {
      const [scope, name = ''] = [node.field('scope'), node.field('name')?.text];
      const outer = scope?.type === 'constant' ? scope.text : read.visit(scope);
      return read.noteImport(node, scope ? ['member', outer, name] : ['global', name]);
    },
    // A bare word is a call, unless a variable of that name has been assigned.
    'identifier super'(node, read) {
      const scope = read.declaring(node.text);
      const isVariable =
        scope !== undefined &&
        read.bindingOf(node.text, scope)?.symbol === undefined &&
        read.scopeAt(scope).kind !== 'class';
      if (isVariable) return node.text;
      return node.text === 'new'
        ? read.call(node, OWN_CLASS, [], { creates: true })
        : read.call(node, bareCallee(read, node), []);
    },
    binary(node, read) {
      const sides = read.visitAll(node.parts);
      return node.operator === '||' ? either(sides) : null;
    },
    exception_variable: (node, read) => read.bind(node.first?.text, null, node.end, { hidden: true }),
    alias: (node, read) =>
      read.alias(node.first?.text.replace(':', ''), ['member', THIS, node.last?.text.replace(':', '') ?? '']),
  },
};
