// JavaScript and TypeScript: imports and exports, of ES modules and of CommonJS.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Rule } from '../facts/description.ts';
import type { Expr } from '../facts/facts.ts';
import type { Reader } from '../facts/reader.ts';
import { unquoted } from '../facts/rules.ts';
import { isDefinition, keyOf, named } from './script-definitions.ts';

/** The export that `module.exports =` makes, which stands for the whole module. */
const WHOLE = '=';

function exportsOf(read: Reader, node: PlainNode): number {
  if (read.facts.exports === undefined) {
    read.addScope(node, { kind: 'namespace' }).parent = 0;
    read.facts.exports = read.facts.scopes.length - 1;
  }
  return read.facts.exports;
}

function exportWhole(read: Reader, node: PlainNode, value: Expr): void {
  for (const name of [WHOLE, 'default']) read.alias(name, value, exportsOf(read, node));
  read.open(value, exportsOf(read, node));
}

function moduleOf(read: Reader, source: PlainNode): Expr {
  return read.noteImport(source, ['module', unquoted(source)]);
}

export function required(read: Reader, source: PlainNode): Expr {
  const module = moduleOf(read, source);
  return ['first', [['member', module, WHOLE], module]];
}

/** An assignment to `module.exports`, or to one of its properties. */
export function assignExport(read: Reader, node: PlainNode, target: string, right: PlainNode): Expr {
  const key = /exports\.(.+)/.exec(target)?.[1];
  const value = isDefinition(right) ? defined(read, node, right, key) : read.visit(right);
  if (key) read.alias(key, value, exportsOf(read, node));
  else if (target === 'module.exports') exportWhole(read, node, value);
  return value;
}

/** A definition that is exported where it is written. It needs a name, and its file's will do. */
function defined(read: Reader, statement: PlainNode, value: PlainNode, key?: string): Expr {
  const name = key ?? value.field('name')?.text ?? /([^/.]*)[^/]*$/.exec(read.file)?.[1] ?? 'default';
  named(read, name, statement, value);
  return name;
}

const importStatement: Rule = (node, read) => {
  const legacy = node.child('import_require_clause');
  const source = (legacy ?? node).field('source');
  if (!source) return;
  if (legacy) {
    read.alias(legacy.first?.text, required(read, source));
    return;
  }
  const module = moduleOf(read, source);
  for (const part of node.child('import_clause')?.parts ?? []) {
    if (part.type === 'identifier')
      read.alias(part.text, read.noteImport(part, ['first', [['member', module, 'default'], module]]));
    if (part.type === 'namespace_import') read.alias(part.first?.text, module);
    for (const item of part.all('import_specifier')) {
      read.alias(item.last?.text, read.noteImport(item, ['member', module, keyOf(item.first) ?? '']));
    }
  }
};

const exportStatement: Rule = (node, read) => {
  // A namespace shows all of its names, and so needs no list of them.
  if (read.index > 0) return void read.visitChildren(node);
  const into = exportsOf(read, node);
  const [source, declaration] = [node.field('source'), node.field('declaration')];
  const module = source && moduleOf(read, source);
  const clause = node.child('export_clause');
  const keywords = node.textBefore(declaration ?? node.last);
  if (clause) {
    for (const item of clause.all('export_specifier')) {
      const name = keyOf(item.first) ?? '';
      read.alias(keyOf(item.last), module ? ['member', module, name] : name, into);
    }
  } else if (module) {
    const name = node.child('namespace_export')?.first;
    if (name) read.alias(keyOf(name), module, into);
    else read.open(module, into);
  } else if (declaration) {
    const before = read.scope.bindings.length;
    read.visitChildren(node);
    for (const name of new Set(read.scope.bindings.slice(before).map((binding) => binding.name))) {
      const exported = /\bdefault\s+$/.test(keywords) ? 'default' : name;
      if (read.bindingOf(exported, into)?.value !== name) read.alias(exported, name, into);
    }
  } else if (node.last) {
    const value = isDefinition(node.last) ? defined(read, node, node.last) : read.visit(node.last);
    if (/=\s*$/.test(keywords)) exportWhole(read, node, value);
    else read.alias('default', value, into);
  }
  return null;
};

export const moduleRules: Record<string, Rule> = {
  import_statement: importStatement,
  export_statement: exportStatement,
};
