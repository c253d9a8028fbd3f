// Each place where a file has a word, and what the syntax says of it there.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import { escapeRegExp } from '../../text/wording.ts';
import { type CallSite, chain, type Expr, instanceOf, isKind, lastName } from '../facts/facts.ts';
import { parseType } from '../facts/type-text.ts';
import type { Use } from '../resolve/values.ts';
import { ancestorsOf, nodeAround, type Trace, type Visit } from './trace.ts';

/** Scopes and bindings are given by their positions in the file's facts. */
export type Meaning =
  | { kind: 'definition'; scope: number }
  | { kind: 'binding'; holder: number; position: number }
  | { kind: 'call'; site: CallSite }
  | { kind: 'use'; expr: Expr; scope: number; at: number; use: Use; isExample?: boolean }
  /**
   * In a string or a comment. `documents` is the scope whose documentation shows it as code.
   * A string that is only a name or a dotted path `mayName` it, as for reflection or a mock.
   */
  | { kind: 'text'; documents?: number; mayName?: boolean }
  /** A keyword argument, a label or a key. */
  | { kind: 'key' };

export interface Mention {
  start: number;
  meaning: Meaning;
  /** The word stands for both a key and a variable, as in `{ name }`. This is the one that refers. */
  shorthand?: 'key' | 'value';
}

const TEXT = /string|comment|heredoc|regex|symbol|text|char|_literal$|doc|lib/;
const KEYED =
  /^(keyword_argument|pair|pair_pattern|field_initializer|name_colon|element_value_pair|jsx_attribute|enum_assignment|enum_variant|enum_constant|enum_entry|enum_member_declaration|enumerator|labeled_statement)$/;
const NEVER_A_VARIABLE =
  /^((private_)?property_identifier|field_identifier|statement_identifier|label_name|package_identifier)$/;
const NAME_ROLES = ['name', 'declarator', 'key', 'left', 'property'];
const ACCESS = /(?:(?<!\.)\.|::|->|\\)\s*$/;
const QUALIFIER = /(?<![\p{L}\d_$.)\]])([\p{L}_$][\p{L}\d_$]*(?:(?:\.|::|\\)[\p{L}_$][\p{L}\d_$]*)*)(?:\.|::|->|\\)$/u;
const DOTTED = /^[\p{L}\d_.:]+$/u;
const LOOK_BEHIND = 200;
const END = Number.MAX_SAFE_INTEGER - 1;

function wordPattern(word: string): RegExp {
  return new RegExp(`(?<![\\p{L}\\d_])${escapeRegExp(word)}(?![\\p{L}\\d_])`, 'gu');
}

export class Mentions {
  private readonly defined = new Map<PlainNode, number>();
  private readonly declaring = new Set<Visit>();
  private readonly sites: Map<number, CallSite>;

  constructor(
    private readonly trace: Trace,
    private readonly tree: PlainNode,
    private readonly name: string,
  ) {
    const calls = trace.facts.sites.filter(({ callee }) => lastName(callee) === name);
    this.sites = new Map(calls.map((site) => [site.at, site]));
    for (const { node, scope } of trace.headers) {
      const named = trace.scopeAt(scope).name === name ? this.nameIn(node) : undefined;
      if (named) this.defined.set(named, scope);
    }
  }

  all(): Mention[] {
    return [...this.tree.source.matchAll(wordPattern(this.name))].map(({ index: start }) => {
      const node = nodeAround(this.tree, start);
      const isName = node.text === this.name && (/identifier/.test(node.type) || !TEXT.test(node.type));
      if (!isName) return { start, meaning: this.inText(node, start) };
      return { start, ...(this.asShorthand(node) ?? { meaning: this.inCode(node) }) };
    });
  }

  private nameIn(node: PlainNode): PlainNode | undefined {
    if (node.children.length === 0) return node.text === this.name ? node : undefined;
    const inner = NAME_ROLES.map((role) => node.field(role)).find(Boolean);
    if (inner) return this.nameIn(inner);
    return node.children.find(({ text }) => text === this.name);
  }

  private inCode(node: PlainNode): Meaning {
    const scope = this.defined.get(node);
    if (scope !== undefined) return { kind: 'definition', scope };
    if (node.parent?.type === 'variable_name') return { kind: 'key' };
    const site = this.sites.get(node.end - 1);
    if (site) return { kind: 'call', site };
    const whole = ancestorsOf(node).filter(({ end }) => end === node.end);
    const access = whole
      .slice(0, 3)
      .filter(({ children }) => children.length > 1)
      .slice(0, 1)
      .map((one) => this.trace.visits.get(one)?.value)
      .find((value) => isKind(value, 'member') && lastName(value) === this.name);
    if (access && this.isQualified(node.start)) return this.use(node, access);

    const isRead = this.trace.visits.get(node)?.value === this.name;
    const introduced = isRead || this.isType(node) ? undefined : this.introduced(node);
    if (introduced) return introduced;
    if (this.isQualified(node.start)) return this.use(node, this.qualified(node));
    return this.isKey(node) ? { kind: 'key' } : this.use(node, this.name);
  }

  /** A name that a statement imports, takes out of an object, or declares. */
  private introduced(node: PlainNode): Meaning | undefined {
    const statement = ancestorsOf(node).find((one) => one !== node && this.trace.visits.has(one));
    const visit = statement && this.trace.visits.get(statement);
    if (!visit) return undefined;
    const isSource = node.role === 'key' || (node.parent?.field('alias') && node.role !== 'alias');
    const own = visit.bindings.find(({ binding }) => binding.name === this.name);
    const isModulePath = ancestorsOf(node).some(({ role }) => role === 'module_name');
    if (isModulePath) return { kind: 'key' };
    const isLast = !/^\s*(\.|::|\\)/.test(node.source.slice(node.end, node.end + LOOK_BEHIND));
    if (own && !this.declaring.has(visit) && (isLast || !own.binding.alias)) {
      const isRenamed = isSource && node.parent?.type !== 'pair';
      if (!isRenamed) {
        if (!own.binding.alias) this.declaring.add(visit);
        const position = this.trace.scopeAt(own.holder).bindings.indexOf(own.binding);
        return { kind: 'binding', holder: own.holder, position };
      }
    }
    const taken = visit.bindings.filter(({ binding }) => binding.alias || node.parent?.type === 'pair_pattern');
    const sources = [...taken.map(({ binding }) => binding.value), ...visit.imports];
    const source = sources.find((expr) => typeof expr !== 'string' && lastName(expr) === this.name);
    return source && isLast && node.parent?.type !== 'pair' ? this.use(node, source) : undefined;
  }

  private asShorthand(node: PlainNode): Omit<Mention, 'start'> | undefined {
    const isValue =
      node.type === 'shorthand_property_identifier' || node.parent?.type === 'shorthand_field_initializer';
    if (isValue) return { meaning: this.use(node, this.name), shorthand: isExports(node.parent) ? undefined : 'value' };
    if (node.type !== 'shorthand_property_identifier_pattern') return undefined;
    const meaning = this.introduced(node);
    const binding = meaning?.kind === 'binding' && this.trace.scopeAt(meaning.holder).bindings[meaning.position];
    if (!binding) return { meaning: { kind: 'key' } };
    return binding.alias ? { meaning } : { meaning: this.use(node, binding.value), shorthand: 'key' };
  }

  private inText(node: PlainNode, start: number): Meaning {
    const { source } = node;
    const around = ancestorsOf(node);
    const before = source.slice(source.lastIndexOf('\n', start) + 1, start);
    const written = this.isQualified(start) ? this.qualifiedByText(start) : this.name;
    if (/identifier/.test(node.type)) return { kind: 'key' };
    if (node.type === 'preproc_arg' && !/["']/.test(before)) return this.use(node, written);
    if (this.trace.file.match(/\.pyi?$/i) && node.type === 'string_content') {
      const isListed = node.text === this.name && around.some((one) => /^__all__\b/.test(one.text) && one.parent);
      if (isListed) return { kind: 'use', expr: this.name, scope: 0, at: END, use: 'value' };
      const isLiteral = around.some((one) => /^(\w+\.)?(Literal|Annotated)\[/.test(one.text));
      if (!isLiteral && around.some(({ type }) => type === 'type')) return this.use(node, written);
      const isCode = /^\s*(>>>|\.\.\.) [^'"#]*(('[^']*'|"[^"]*")[^'"#]*)*$/.test(before.slice(0, LOOK_BEHIND));
      const isKeyword = source[start + this.name.length] === '=' && /[(,]\s*$/.test(before);
      if (isCode && !isKeyword) return { kind: 'use', expr: written, scope: 0, at: END, use: 'value', isExample: true };
    }
    const picked = node.text === this.name ? pickedFrom(node) : undefined;
    if (picked) return this.use(node, ['member', instanceOf(parseType(picked.text)), this.name]);
    const isCalled = source[start + this.name.length] === '(' && !this.isQualified(start);
    const isGoSubject = this.trace.file.endsWith('.go') && /^\s*\/\/ (An? |The )?$/.test(before);
    const documents = isCalled || isGoSubject ? this.documentedBy(around) : undefined;
    return { kind: 'text', documents, mayName: DOTTED.test(node.text) && node.text.endsWith(this.name) };
  }

  /** The definition of this name that a docstring is in, or that a comment stands before. */
  private documentedBy(around: PlainNode[]): number | undefined {
    const comment = around.findLast(({ type }) => type.endsWith('comment'));
    const next = comment?.parent?.parts.find(({ start, type }) => start >= comment.end && type !== 'attribute_item');
    const statement = around.find(({ type }) => type === 'string')?.parent;
    const isDocstring = statement?.type === 'expression_statement' && statement.parent?.first === statement;
    const subject = isDocstring ? statement.parent?.parent : next;
    const found = [...this.defined].find(([{ start, source }]) => {
      return (
        subject && start >= subject.start && start < subject.end && !source.slice(subject.start, start).includes('\n')
      );
    });
    return found?.[1];
  }

  private use(node: PlainNode, expr: Expr): Meaning {
    const use = this.isType(node) ? 'type' : 'value';
    let child = node;
    for (const one of ancestorsOf(node)) {
      const opened = this.trace.opened.get(one);
      // Python works out bases, defaults and annotations outside the definition.
      const isOutside =
        /^(superclasses|parameters|return_type)$/.test(child.role ?? '') && /\.pyi?$/i.test(this.trace.file);
      const scope = opened === undefined || isOutside ? this.visitedIn(one, node) : opened;
      if (scope !== undefined) return { kind: 'use', expr, scope, at: node.start, use };
      child = one;
    }
    return { kind: 'use', expr, scope: 0, at: node.start, use };
  }

  private visitedIn(one: PlainNode, node: PlainNode): number | undefined {
    const isDefault = one === node && node.role === 'value' && /default_parameter$/.test(node.parent?.type ?? '');
    return isDefault ? undefined : this.trace.visits.get(one)?.scope;
  }

  private isType(node: PlainNode): boolean {
    if (node.type === 'type_identifier') return true;
    const around = ancestorsOf(node);
    const visited = around.findIndex((one) => this.trace.visits.has(one));
    return around.slice(0, Math.max(1, visited)).some((one) => this.trace.types.has(one) || one.type === 'type');
  }

  private isKey(node: PlainNode): boolean {
    const { parent } = node;
    if (NEVER_A_VARIABLE.test(node.type) || parent?.type === 'enum_body') return true;
    // Go writes a struct's field and a map's key alike, and fields are by far the more common.
    if (parent?.type === 'literal_element') return parent.role === 'key' && !isMapKey(parent);
    if (parent?.type === 'argument') return node.role === 'name';
    if (parent?.type === 'value_argument') return parent.parts.length > 1 && parent.first === node;
    return parent?.first === node && KEYED.test(parent.type) && this.trace.visits.get(node)?.value !== this.name;
  }

  private isQualified(start: number): boolean {
    const { source } = this.tree;
    const access = ACCESS.exec(source.slice(Math.max(0, start - LOOK_BEHIND), start));
    if (!access) return false;
    // An arrow with a space after it leads to a result, and a full stop may end a comment.
    const isSpaced = /\s$/.test(access[0]);
    if (!isSpaced) return true;
    return access[0].startsWith('.') && !TEXT.test(nodeAround(this.tree, start - access[0].length).type);
  }

  private qualified(node: PlainNode): Expr {
    const receiver = node.parent?.parts.findLast(({ end }) => end <= node.start);
    const value = receiver && node.parent?.type !== 'token_tree' && this.trace.visits.get(receiver)?.value;
    return value ? ['member', value, this.name] : this.qualifiedByText(node.start);
  }

  private qualifiedByText(start: number): Expr {
    const before = this.tree.source.slice(Math.max(0, start - LOOK_BEHIND), start);
    const path = QUALIFIER.exec(before)?.[1];
    if (!path) return /(^|[\s(,])(::|\\)$/.test(before) ? this.name : ['member', null, this.name];
    const isPath = /(::|\\)$/.test(before);
    return isPath ? parseType(`${path}::${this.name}`) : chain([...path.split(/\.|::/), this.name]);
  }
}

/** The type whose member a string names, as in TypeScript's `Pick<Cart, 'total'>` and `Cart['total']`. */
function pickedFrom(text: PlainNode): PlainNode | undefined {
  const list = ancestorsOf(text).find(({ type }) => !/^(string(_fragment)?|literal_type|union_type)$/.test(type));
  const picks = list?.type === 'type_arguments' && /^(Pick|Omit)$/.test(list.parent?.first?.text ?? '');
  return picks || list?.type === 'lookup_type' ? list.first : undefined;
}

function isMapKey(element: PlainNode): boolean {
  return /^(map|array|slice|implicit_length_array)_type$/.test(
    element.parent?.parent?.parent?.field('type')?.type ?? '',
  );
}

/** An object whose keys are a module's exports. Those of any other are data, and keep their names. */
export function isExports(object: PlainNode | undefined): boolean {
  const parent = object?.parent;
  return parent?.type === 'export_statement' || /^(module\.)?exports$/.test(parent?.field('left')?.text ?? '');
}
