// JavaScript and TypeScript: statements and expressions.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Description, Rule } from '../facts/description.ts';
import { chain, type Expr, either, FOREIGN, instanceOf, isKind } from '../facts/facts.ts';
import { branches, operands, type Test } from '../facts/narrowing.ts';
import type { Reader } from '../facts/reader.ts';
import * as rules from '../facts/rules.ts';
import { bindPattern, definitionRules, documentedType, isDefinition, keyOf, named } from './script-definitions.ts';
import { assignExport, moduleRules, required } from './script-imports.ts';
import { findScriptModule } from './script-modules.ts';
import { typeRules } from './script-types.ts';

const PATH = /^[\w$]+(\.[\w$]+)*$/;
const LITERAL = /^(number|true|false|null|undefined)$/;

const typeTest: Test = (node, read) => {
  const [left, right] = node.parts;
  if (node.type === 'binary_expression' && node.operator === 'instanceof' && left && right && PATH.test(right.text)) {
    return PATH.test(left.text) ? [left.text, instanceOf(chain(right.text.split('.')))] : undefined;
  }
  const subject = node.type === 'call_expression' ? node.field('arguments')?.first : undefined;
  if (subject?.type !== 'identifier' || !left || !/\b(is|has|assert)[A-Z_]\w*$/.test(left.text)) return undefined;
  const site = read.facts.sites.findLastIndex(({ at }) => at === left.end - 1);
  return site < 0 ? undefined : [subject.text, ['guarded', site, subject.text]];
};

const declarator: Rule = (node, read) => {
  const [pattern, value] = [node.field('name'), node.field('value')];
  const type = read.visit(node.field('type')) ?? documentedType(node.parent, 'type');
  const keyword = node.parent?.textBefore(node.parent.first).trim();
  const local = rules.flag(keyword !== 'var');
  if (pattern?.type === 'identifier' && value && isDefinition(value)) {
    const defined = named(read, pattern.text, node, value, instanceOf(type));
    // The declared type may say more than the definition, as overloads do.
    if (type) read.bind(pattern.text, instanceOf(type), node.end, { local });
    return defined;
  }
  const isAlias =
    !type &&
    value &&
    ((keyword === 'const' && PATH.test(value.text) && !LITERAL.test(value.type)) ||
      /^(await )?(require|import)\(/.test(value.text));
  const more = { local, alias: rules.flag(isAlias) };
  const readValue = () => {
    const given = read.visit(value, instanceOf(type));
    nameObject(read, given, pattern?.text);
    return instanceOf(type) ?? given;
  };
  if (pattern?.type === 'identifier') return read.declare(pattern.text, node, readValue, more);
  return bindPattern(read, pattern, readValue(), node.end, more);
};

/** An object goes by its variable's name, under which later statements add to it. */
function nameObject(read: Reader, value: Expr, name: string | undefined): void {
  if (isKind(value, 'scope')) read.scopeAt(value[1] as number).name ??= name;
}

const assignment: Rule = (node, read) => {
  const [left, right] = [node.field('left'), node.field('right')];
  if (!left || !right) return null;
  if (/^(module\.)?exports(\.[\w$]+)?$/.test(left.text)) return assignExport(read, node, left.text, right);
  if (left.type === 'identifier') {
    const scope = read.declaring(left.text);
    const declared = scope === undefined ? undefined : read.bindingOf(left.text, scope)?.value;
    const value = read.visit(right, declared);
    if (scope !== undefined && !isKind(declared, 'instance')) read.bind(left.text, value, node.end, {}, scope);
    return value;
  }
  const [object, key] = [left.field('object'), keyOf(left.field('property'))];
  if (object?.type === 'this' && key) return assignOwn(read, node, key, right);
  const owner = object?.text.replace(/\.prototype$/, '') ?? '';
  const isMethod =
    key && PATH.test(owner) && isDefinition(innermost(right)) && (!read.inFunction || owner !== object?.text);
  if (!isMethod) return read.visit(right, read.visit(left));
  let value: Expr = null;
  rules.extension(read, node, chain(owner.split('.')), () => {
    if (isDefinition(right)) value = named(read, key, node, right, ['subscript', chain(owner.split('.')), []]);
    else read.alias(key, read.visit(right));
  });
  return value;
};

/** The value in `a = b = value`. */
function innermost(node: PlainNode): PlainNode {
  return node.type === 'assignment_expression' && node.last ? innermost(node.last) : node;
}

/** `this.key = value` declares a field, unless the class has declared its type. */
function assignOwn(read: Reader, node: PlainNode, key: string, right: PlainNode): Expr {
  let method = read.index;
  while (method > 0 && !read.scopeAt(method).ownThis) method = read.scopeAt(method).parent ?? 0;
  const parent = read.scopeAt(method).parent ?? 0;
  const declared = instanceOf(documentedType(node.parent, 'type'));
  const given = read.visit(right, ['member', ['this'], key]);
  const { name } = read.scopeAt(method);
  if (/class|extension/.test(read.scopeAt(parent).kind)) {
    if (!isKind(read.bindingOf(key, parent)?.value, 'instance'))
      read.bind(key, declared ?? given, node.end, {}, parent);
  } else if (name && /^[A-Z]/.test(name)) {
    // A constructor function.
    rules.extension(read, node, name, () => read.bind(key, declared ?? given, node.end));
  }
  return given;
}

const call: Rule = (node, read) => {
  const [written, list] = [node.field('function') ?? node.field('constructor'), node.field('arguments')];
  // The grammar reads `await f<T>()` as `(await f)<T>()`.
  const isAwaited = written?.type === 'await_expression';
  const callee = isAwaited ? written.first : written;
  if (!callee) return null;
  const loads = callee.type === 'import' || (callee.type === 'identifier' && callee.text === 'require');
  if (loads && list?.first?.type === 'string') return required(read, list.first);
  if (callee.type === 'member_expression' && callee.text === 'Object.create') {
    return read.define(node, { kind: 'object', bases: [['typeof', read.visit(list?.first)]] }, () => {});
  }
  const args = list?.type === 'template_string' ? [{ node: list }] : rules.positional(list);
  const typeArgs = node.field('type_arguments')?.parts.map((type) => read.visit(type));
  const result = read.call(callee, read.visit(callee), args, {
    typeArgs,
    creates: rules.flag(node.type === 'new_expression'),
  });
  return isAwaited ? ['await', result] : result;
};

const objectLiteral: Rule = (node, read, expected) =>
  read.define(node, { kind: 'object', expected }, (scope) => {
    const owner = node.parent?.type === 'variable_declarator' ? node.parent.field('name') : undefined;
    scope.name = owner?.type === 'identifier' ? owner.text : undefined;
    for (const part of node.parts) {
      const [key, value] = [keyOf(part.field('key') ?? part.field('name')), part.field('value')];
      const wanted: Expr = expected && key ? ['member', expected, key] : null;
      if (part.type === 'shorthand_property_identifier') read.bind(part.text, part.text, part.end, { alias: true });
      else if (part.type === 'spread_element')
        scope.bases = [...(scope.bases ?? []), ['typeof', read.visit(part.first)]];
      else if (!value) read.visit(part, wanted);
      else if (key && isDefinition(value)) named(read, key, part, value, wanted);
      else {
        const given = read.visit(value, wanted);
        if (!isKind(given, 'foreign'))
          read.bind(key, given, part.end, { alias: rules.flag(typeof given === 'string') });
      }
    }
  });

/** A tag in capitals renders a component, which is a call in all but form. */
const tag: Rule = (node, read) => {
  const name = node.field('name');
  if (name && /^[A-Z]|\./.test(name.text)) read.call(name, chain(name.text.split('.')), []);
  read.visitAll(node.fields('attribute'));
};

export const script: Description = {
  family: 'script',
  blocks: 'statement_block for_statement for_in_statement catch_clause switch_case switch_default',
  extensionsWithin: 'file',
  findModule: findScriptModule,
  mend: (text) =>
    text
      // With no semicolon before it, a generic call signature is read as the last type's arguments.
      .replace(
        /(?<=[\w>)\]}] *\r?\n(\s*(\/\/.*|\/\*[\s\S]{0,3000}?\*\/) *\r?\n){0,9}\s*)[ \t](?=<\s*(const )?[A-Z]\w*(,| extends| =|>\())/g,
        ';',
      )
      .replace(/(?<=[<,]\s*)(in out|in|out) (?=[A-Z])|(?<=export )type(?= \*)/g, rules.blanked),
  rules: {
    ...typeRules,
    ...definitionRules,
    ...moduleRules,
    identifier: rules.name,
    this: rules.self,
    super: rules.parentClass,
    string: (node) =>
      node.parent?.type === 'arguments' && /^.[\w:.-]{1,40}.$/.test(node.text)
        ? ['text', rules.unquoted(node)]
        : FOREIGN,
    'template_string number regex true false null undefined': rules.literal,
    'parenthesized_expression non_null_expression sequence_expression': rules.inner,
    array: rules.listOf,
    spread_element: (node, read) => ['each', read.visit(node.first)],
    await_expression: rules.awaited,
    return_statement: rules.returned,
    'call_expression new_expression': call,
    'jsx_opening_element jsx_self_closing_element': tag,
    variable_declarator: declarator,
    assignment_expression: assignment,
    object: objectLiteral,
    augmented_assignment_expression: (node, read) => either(read.visitAll(node.parts)),
    member_expression(node, read) {
      const object = node.field('object');
      // A narrowed path is bound under its whole text.
      const isNarrowed =
        node.end - node.start < 60 && read.scope.kind === 'function' && read.bindingOf(node.text, read.index);
      const plain: Expr = ['member', read.visit(object), node.last?.text ?? ''];
      return isNarrowed ? either([node.text, plain]) : plain;
    },
    subscript_expression(node, read) {
      const [object = null] = read.visitAll(node.parts);
      const index = node.field('index');
      if (index?.type === 'string') return ['member', object, rules.unquoted(index)];
      if (index?.type === 'number') return ['item', object, Number(index.text)];
      return either([
        ['subscript', object, []],
        index && PATH.test(index.text) ? ['member', object, `[${index.text}]`] : null,
      ]);
    },
    binary_expression(node, read, expected) {
      const sides = operands(read, typeTest, node, expected);
      if (node.operator === '&&') return sides[1];
      return /^(\|\||\?\?)$/.test(node.operator) ? either(sides) : FOREIGN;
    },
    ternary_expression: (node, read, expected) => either(branches(read, typeTest, node.parts, expected)),
    'if_statement while_statement': (node, read) => void branches(read, typeTest, node.parts),
    for_in_statement(node, read) {
      const [left, right] = [node.field('left'), node.field('right')];
      const items = read.visit(right);
      const isOf = left && right && /\bof\b/.test(node.source.slice(left.end, right.start));
      bindPattern(read, left, isOf ? ['each', items] : FOREIGN, right?.end ?? node.start, { local: true });
      read.visit(node.field('body'));
    },
    catch_clause(node, read) {
      bindPattern(read, node.field('parameter'), null, node.start, { local: true });
      read.visit(node.field('body'));
    },
    yield_expression: (node, read) => read.result(['list', [read.visit(node.first)]]),
  },
};
