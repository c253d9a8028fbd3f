// C and C++.
import { baseName, joined, parentOf } from '../../files/paths.ts';
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Module, ProjectView, Rule } from '../facts/description.ts';
import { chain, type Expr, instanceOf, lastName } from '../facts/facts.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';
import { parseType } from '../facts/type-text.ts';

const HEADER = /\.(h|hh|hpp|hxx)$/i;
const MACRO_NOISE = new RegExp(
  [
    /^[ \t]*[A-Z][A-Z\d]*_[A-Z\d_]+(\([^(){};\n]*\))?[ \t]*\r?$/,
    /(?<=\b(class|struct) )[A-Z][A-Z\d_]+(?= \w+ *[:{\r\n])/,
    /\b[A-Z\d_]*(_API|_EXPORT|_EXTERN|_INLINE|_NOEXCEPT|_CONSTEXPR|_UNUSED|_NODISCARD)\b(?! *\()/,
    rules.CONDITIONAL_DIRECTIVE,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gm',
);
const MAKER = /(_cast|make_shared|make_unique)$/;

/** The include path is the build's secret, so any file that ends with the name may be meant. */
function findIncluded(specifier: string, from: string, project: ProjectView): Module | undefined {
  const beside = joined(parentOf(from), specifier);
  if (project.has(beside)) return { file: beside };
  const file = project
    .filesKnownAs(`c file ${baseName(specifier)}`, from)
    .find((one) => `/${one}`.endsWith(`/${specifier}`));
  return file === undefined ? undefined : { file };
}

/** A declarator wraps its name in pointers, brackets and parameters. */
function unwrap(declarator: PlainNode | undefined) {
  let [name, parameters, isArray] = [declarator, undefined as PlainNode | undefined, false];
  while (name?.type.endsWith('declarator')) {
    if (name.type === 'function_declarator') parameters = name;
    // `(*f)(…)` is a pointer to a function.
    if (name.type === 'parenthesized_declarator' && name.text.includes('*')) parameters = undefined;
    isArray ||= name.type === 'array_declarator';
    name = name.field('declarator') ?? name.last;
  }
  return { name, parameters, isArray };
}

/** The names in `a::b<T>::c`. */
function namesIn(node: PlainNode | undefined): string[] {
  if (node?.type === 'qualified_identifier') return [...namesIn(node.field('scope')), ...namesIn(node.field('name'))];
  return node ? [(node.field('name') ?? node).text] : [];
}

function typeOf(read: Reader, node: PlainNode): Expr {
  const type = node.field('type');
  return type?.field('body') ? read.visit(type) : read.type(type);
}

function typeParameters(read: Reader, node: PlainNode): void {
  const template = node.parent?.type === 'template_declaration' ? node.parent : undefined;
  for (const parameter of template?.field('parameters')?.parts ?? [])
    read.typeParameter(parameter.child('type_identifier')?.text);
}

function isHidden(read: Reader, node: PlainNode): true | undefined {
  const isStatic = node.child('storage_class_specifier')?.text === 'static';
  return rules.flag(isStatic && read.scope.kind !== 'class' && !HEADER.test(read.file));
}

function defineFunction(read: Reader, node: PlainNode, declarator: PlainNode | undefined, expected?: Expr): Expr {
  const { name, parameters = declarator } = unwrap(declarator);
  const owner = node.type === 'lambda_expression' ? [] : namesIn(name);
  const [own, body] = [owner.pop(), node.field('body')];
  const define = () => {
    const isPure = node.field('default_value') !== undefined;
    const isConstructor = own === read.scope.name && read.scope.kind !== 'namespace';
    const definition = { name: own, body, expected, declaredOnly: !body && !isPure, unbound: isConstructor };
    return read.define(node, { kind: 'function', ...definition, hidden: isHidden(read, node) }, (scope) => {
      typeParameters(read, node);
      const returns = read.type(parameters?.child('trailing_return_type')?.first ?? node.field('type'));
      scope.returns = returns === 'auto' ? undefined : (returns ?? undefined);
      for (const parameter of parameters?.field('parameters')?.parts.filter((one) => one.text !== 'void') ?? []) {
        const type = read.type(parameter.field('type'));
        const optional = rules.flag(parameter.field('default_value'));
        read.parameter(unwrap(parameter.field('declarator')).name?.text, {
          type: type === 'auto' ? undefined : type,
          optional,
        });
      }
      read.visit(node.child('field_initializer_list'));
      read.visit(body);
    });
  };
  if (owner.length === 0) return define();
  rules.extension(read, node, chain(owner), define);
  return null;
}

const declaration: Rule = (node, read) => {
  const type = typeOf(read, node);
  for (const declarator of node.fields('declarator')) {
    const { name, parameters, isArray } = unwrap(declarator);
    const value = declarator.field('value') ?? node.field('default_value');
    const typeNode = node.field('type');
    // In a function, `T x(a)` makes an object, though it reads like a prototype.
    if (parameters && !read.inFunction) defineFunction(read, node, declarator);
    else if (node.child('storage_class_specifier')?.text === 'extern') continue;
    else rules.typedVariable(read, node, name, isArray ? ['list', [type]] : type, value);
    const isMade = read.inFunction && (parameters || value?.type === 'argument_list');
    if (isMade && typeNode) read.call(typeNode, rules.constructed(type), [], { creates: true });
  }
};

const defineType: Rule = (node, read) => {
  const body = node.field('body');
  if (!body) return read.type(node);
  const typedef = node.parent?.type === 'type_definition' ? unwrap(node.parent.field('declarator')).name : undefined;
  const name = namesIn(node.field('name') ?? typedef).at(-1);
  const bases = node.child('base_class_clause')?.parts.filter((base) => base.type !== 'access_specifier');
  return read.define(node, { kind: 'class', name, body, bases: bases?.map((base) => read.type(base)) }, () => {
    typeParameters(read, node);
    read.visitChildren(body);
  });
};

export const c: Description = {
  family: 'c',
  blocks: 'compound_statement for_statement for_range_loop catch_clause',
  implicitThis: true,
  extensionsWithin: 'anywhere',
  findModule: findIncluded,
  // Macros that stand for attributes or for whole declarations, and the conditions that cut through statements.
  mend: (text) => text.replace(MACRO_NOISE, rules.blanked),
  keysOf: (file) => [`c file ${baseName(file)}`],
  begin(read) {
    read.scope.qualified = '';
  },
  rules: {
    identifier: rules.name,
    this: rules.self,
    'string_literal number_literal null true false': rules.literal,
    'parenthesized_expression pointer_expression': rules.inner,
    subscript_expression: rules.element,
    'cast_expression compound_literal_expression': rules.cast('value', 'type'),
    conditional_expression: rules.conditional,
    return_statement: rules.returned,
    'declaration field_declaration': declaration,
    'class_specifier struct_specifier union_specifier enum_specifier': defineType,
    'function_definition lambda_expression': (node, read, expected) =>
      defineFunction(read, node, node.field('declarator'), expected),
    'qualified_identifier template_function': (node) => chain(namesIn(node)),
    field_expression: (node, read) => ['member', read.visit(node.first), namesIn(node.field('field')).at(-1) ?? ''],
    preproc_include: (node, read) => void read.noteImport(node, ['module', rules.unquoted(node.field('path'))]),
    preproc_function_def(node, read) {
      const definition = {
        name: node.first?.text,
        body: node.field('value'),
        hidden: rules.flag(!HEADER.test(read.file)),
      };
      read.define(node, { kind: 'function', ...definition }, () => read.parameter(undefined, { rest: true }));
    },
    namespace_definition(node, read) {
      const name = rules.dotted(node.field('name'));
      rules.namespace(read, node, name ? name.split('.') : [], node.field('body'));
    },
    using_declaration(node, read) {
      const target = chain(namesIn(node.first));
      if (/^using\s+namespace\b/.test(node.text)) read.open(target);
      else read.bind(lastName(target), target, 0, { alias: true, hidden: true });
    },
    namespace_alias_definition: (node, read) => read.alias(node.first?.text, parseType(node.last?.text ?? '')),
    'type_definition alias_declaration'(node, read) {
      const target = typeOf(read, node);
      const names = [...node.fields('name'), ...node.fields('declarator')].map((one) => unwrap(one).name?.text);
      // `typedef struct s s` adds no name.
      for (const name of names.filter((one) => one && one !== lastName(target) && !read.bindingOf(one, read.index))) {
        read.define(node, { kind: 'alias', name, target }, () => typeParameters(read, node));
      }
    },
    for_range_loop: (node, read) =>
      rules.forEach(
        read,
        unwrap(node.field('declarator')).name,
        read.type(node.field('type')),
        node.field('right'),
        node.field('body'),
      ),
    new_expression(node, read) {
      const type = node.field('type');
      return type && rules.creation(read, type, rules.positional(node.field('arguments')));
    },
    call_expression(node, read) {
      const [callee, args] = [node.field('function'), rules.positional(node.field('arguments'))];
      if (!callee) return null;
      const name = namesIn(callee).at(-1) ?? '';
      const type = MAKER.test(name)
        ? (callee.field('name')?.field('arguments') ?? callee.field('arguments'))?.first
        : undefined;
      if (!type) return read.call(callee, read.visit(callee), args);
      if (name.startsWith('make')) return rules.creation(read, type, args);
      read.visit(node.field('arguments'));
      return instanceOf(read.type(type));
    },
  },
};
