// Rules that many languages share.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Rule } from './description.ts';
import { type Expr, either, FOREIGN, instanceOf, lastName, SUPER, THIS } from './facts.ts';
import type { Argument, Reader } from './reader.ts';

/** Of a long literal list, the first few items tell its type. */
const TELLING_ITEMS = 4;

export const name: Rule = (node) => node.text;
export const self: Rule = () => THIS;
export const parentClass: Rule = () => SUPER;
export const skip: Rule = () => null;

/** A literal, which may still hold code, as a template string does. */
export const literal: Rule = (node, read) => {
  read.visitChildren(node);
  return FOREIGN;
};

/** Brackets, a dereference and the like, which have the value of what they hold. */
export const inner: Rule = (node, read, expected) => read.visitAll(node.parts, expected).at(-1);

export const awaited: Rule = (node, read) => ['await', read.visit(node.first)];

export const returned: Rule = (node, read) => {
  read.result(read.visit(node.first, ['returned', read.enclosing('function') ?? 0]));
};

export const listOf: Rule = (node, read, expected) => {
  const items = read.visitAll(node.parts, expected ? ['each', expected] : undefined);
  return ['list', items.slice(0, TELLING_ITEMS)];
};

export const tupleOf: Rule = (node, read) => ['tuple', read.visitAll(node.parts).slice(0, 2 * TELLING_ITEMS)];

export const element: Rule = (node, read) => ['subscript', read.visitAll(node.parts)[0] ?? null, []];

export const conditional: Rule = (node, read, expected) => either(read.visitAll(node.parts, expected).slice(1));

export function member(objectField: string, nameField: string): Rule {
  return (node, read) => ['member', read.visit(node.field(objectField)), node.field(nameField)?.text ?? ''];
}

export function cast(valueField: string, typeField: string): Rule {
  return (node, read) => {
    read.visit(node.field(valueField));
    return instanceOf(read.type(node.field(typeField)));
  };
}

/** A class named in an expression. */
export function constructed(type: Expr): Expr {
  return Array.isArray(type) && type[0] === 'subscript' ? type[1] : type;
}

/** `new T(…)`, where `T` may have type arguments. */
export function creation(read: Reader, typeNode: PlainNode, args: Argument[]): Expr {
  const type = read.type(typeNode);
  read.call(typeNode, constructed(type), args, { creates: true });
  return instanceOf(type);
}

export function positional(list: PlainNode | undefined): Argument[] {
  return (list?.parts ?? []).map((node) => ({ node }));
}

export function unquoted(node: PlainNode | undefined): string {
  return node?.text.slice(1, -1) ?? '';
}

/** The dotted form of a name that is written with `::` or `\`. */
export function dotted(node: PlainNode | undefined): string {
  return (node?.text ?? '')
    .split(/\s*(?:::|\\|\.)\s*/)
    .filter(Boolean)
    .join('.');
}

/** Enters the namespace `a.b` as one scope for each name, and stays there. */
export function enterNamespace(read: Reader, node: PlainNode, names: string[]): void {
  for (const name of names) {
    const qualified = read.scope.qualified ? `${read.scope.qualified}.${name}` : name;
    read.addScope(node, { kind: 'namespace', qualified });
    read.index = read.facts.scopes.length - 1;
  }
}

/** Reads a namespace's body; or, where it has none, puts the rest of the file in it. */
export function namespace(read: Reader, node: PlainNode, names: string[], body: PlainNode | undefined): void {
  const outer = read.index;
  enterNamespace(read, node, names);
  if (!body) return;
  read.visitChildren(body);
  read.index = outer;
}

/** Reads members that are added to a type from outside its definition. */
export function extension(read: Reader, node: PlainNode, target: Expr, inside: () => unknown): void {
  read.define(node, { kind: 'extension', name: lastName(target), target, unbound: true }, inside);
}

/** A function's body, which is its result where it is an expression and not a block. */
export function functionBody(read: Reader, body: PlainNode | undefined, blockType: string): void {
  const isBlock = body?.type === blockType;
  const value = read.visit(body, isBlock ? undefined : ['returned', read.index]);
  if (!isBlock) read.result(value);
}

export function flag(isSet: unknown): true | undefined {
  return isSet ? true : undefined;
}

/** A typed declaration of a variable or field. With no type, or `var` for one, it has its value's. */
export function typedVariable(
  read: Reader,
  node: PlainNode,
  name: PlainNode | undefined,
  type: Expr,
  value?: PlainNode,
) {
  const declared = type === 'var' || type === 'auto' ? null : instanceOf(type);
  const readValue = () => {
    const given = read.visit(value, declared);
    return declared ?? given;
  };
  return read.declare(name?.text, node, readValue, { local: flag(read.scope.kind === 'function') });
}

/** The variable of a `for … in` loop, followed by its body. */
export function forEach(read: Reader, name: PlainNode | undefined, type: Expr, items?: PlainNode, body?: PlainNode) {
  const each: Expr = ['each', read.visit(items)];
  const isInferred = !type || type === 'var' || type === 'auto';
  read.bind(name?.text, isInferred ? each : instanceOf(type), items?.end ?? 0, { local: true });
  read.visit(body);
}

/** A class whose members other files may add to. */
export function openClassName(read: Reader, name: string): string {
  return read.scope.qualified ? `${read.scope.qualified}.${name}` : name;
}

/** A line of the preprocessor's, which may cut through a statement. */
export const CONDITIONAL_DIRECTIVE = /^[ \t]*#[ \t]*(if|ifdef|ifndef|elif|else|endif)\b(.*\\\r?\n)*.*/gm;

export function blanked(text: string): string {
  return text.replace(/[^\n]/g, ' ');
}
