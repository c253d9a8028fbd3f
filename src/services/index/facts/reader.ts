// Turns a syntax tree into facts. A language's rules say what each node means by calling the methods here.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import { oneLine } from '../../text/wording.ts';
import type { Description, Rule } from './description.ts';
import {
  type Binding,
  type CallSite,
  type Expr,
  type FileFacts,
  instanceOf,
  isKind,
  type Parameter,
  type ScopeFacts,
  type SymbolFacts,
  type SymbolKind,
} from './facts.ts';
import { parseType } from './type-text.ts';

export interface Definition extends Partial<ScopeFacts> {
  kind: ScopeFacts['kind'];
  /** Where its signature ends. */
  body?: PlainNode;
  /** Where its signature starts, if not at the node's own start. */
  header?: PlainNode;
  /** It is declared here and defined elsewhere, so it is no symbol. */
  declaredOnly?: boolean;
  /** Its name is not to be bound in the scope around it. */
  unbound?: boolean;
  hidden?: true;
}

export interface Argument {
  node: PlainNode | undefined;
  keyword?: string;
}

/** Deeper code is generated, and would overflow the stack. */
const MAX_DEPTH = 300;
const MAX_RESULTS = 8;
const MAX_SIGNATURE = 160;
const LEADING_ANNOTATIONS = /^(\s*(@[\w.]+(\(.*\))?|#?\[.*\])\s*\n)+/;

const tables = new WeakMap<Description, { rules: Map<string, Rule>; blocks: Set<string> }>();

export class Reader {
  readonly facts: FileFacts = { scopes: [{ kind: 'file', at: 0, bindings: [] }], sites: [], imports: [] };
  readonly symbols: SymbolFacts[] = [];
  /** The scope being read. */
  index = 0;
  private symbol?: number;
  private block?: [number, number];
  private depth = 0;
  /** The start of the node that was read last. */
  private position = 0;
  private readonly rules: Map<string, Rule>;
  private readonly blocks: Set<string>;
  private readonly lineStarts = [0];
  private readonly usedTypes = new Set<string>();
  /** The latest binding of each name, for each scope. */
  private readonly latest: Map<string, Binding>[] = [];

  constructor(
    readonly file: string,
    source: string,
    private readonly description: Description,
  ) {
    ({ rules: this.rules, blocks: this.blocks } = tablesOf(description));
    for (let at = source.indexOf('\n'); at >= 0; at = source.indexOf('\n', at + 1)) this.lineStarts.push(at + 1);
  }

  get scope(): ScopeFacts {
    return this.scopeAt(this.index);
  }

  get inFunction(): boolean {
    return this.enclosing('function') !== undefined;
  }

  scopeAt(index: number): ScopeFacts {
    return this.facts.scopes[index] as ScopeFacts;
  }

  /** The nearest scope of a kind, from the present one outwards. */
  enclosing(kind: ScopeFacts['kind']): number | undefined {
    return this.findScope((index) => this.scopeAt(index).kind === kind);
  }

  /** The nearest scope that has bound a name so far. */
  declaring(name: string): number | undefined {
    return this.findScope((index) => this.latest[index]?.has(name) === true);
  }

  bindingOf(name: string, scope: number): Binding | undefined {
    return this.latest[scope]?.get(name);
  }

  visit(node: PlainNode | undefined, expected?: Expr): Expr {
    if (!node || this.depth > MAX_DEPTH) return null;
    const outer = this.block;
    if (this.blocks.has(node.type) && !this.isBody(node)) this.block = [node.start, node.end];
    this.depth++;
    this.position = node.start;
    const rule = this.rules.get(node.type);
    const value = rule ? rule(node, this, expected) : this.visitChildren(node);
    this.depth--;
    this.block = outer;
    return value ?? null;
  }

  visitChildren(node: PlainNode | undefined): null {
    for (const child of node?.children ?? []) this.visit(child);
    return null;
  }

  visitAll(nodes: PlainNode[], expected?: Expr): Expr[] {
    return nodes.map((node) => this.visit(node, expected));
  }

  /** A type, read from its text. */
  type(node: PlainNode | undefined): Expr {
    if (!node) return null;
    const type = parseType(node.text);
    // Where no import is needed, the use of a type is the only sign of a dependency.
    if (this.description.sharedNames && !this.usedTypes.has(node.text)) {
      this.usedTypes.add(node.text);
      this.noteImport(node, instanceOf(type));
    }
    return type;
  }

  /** Opens a scope, reads what is inside it, and binds its name. */
  define(node: PlainNode, definition: Definition, inside: (scope: ScopeFacts) => unknown): Expr {
    const { body, header, declaredOnly, unbound, hidden, ...own } = definition;
    const outer = { index: this.index, symbol: this.symbol, block: this.block };
    const value: Expr = ['scope', this.facts.scopes.length];
    const scope = this.addScope(node, own);
    if (own.kind === 'class' || own.kind === 'extension') scope.line = this.lineAt(node.start);
    const isSymbol = own.kind === 'class' || own.kind === 'alias' || own.kind === 'function';
    if (own.name && isSymbol && !declaredOnly) {
      scope.symbol = this.addSymbol(own.name, own.kind === 'function' ? 'function' : 'class', header ?? node, body);
    }
    if (own.kind === 'class') scope.line = this.symbols[scope.symbol ?? -1]?.line ?? scope.line;
    const at = this.description.definesInOrder ? node.end : (this.block?.[0] ?? 0);
    const local = this.block && this.inFunction && !this.description.definesInOrder ? true : undefined;
    if (!unbound) this.bind(own.name, value, at, { symbol: scope.symbol, hidden, local });

    this.index = value[1] as number;
    this.symbol = scope.symbol ?? this.symbol;
    this.block = undefined;
    inside(scope);
    ({ index: this.index, symbol: this.symbol, block: this.block } = outer);
    return value;
  }

  /** Adds a scope under the present one without entering it. */
  addScope(node: PlainNode, own: Partial<ScopeFacts> & Pick<ScopeFacts, 'kind'>): ScopeFacts {
    const scope: ScopeFacts = { ...own, parent: this.index, at: node.start, bindings: [] };
    this.facts.scopes.push(scope);
    return scope;
  }

  /** Binds a name from an offset on, in the present scope or the one named by `into`. */
  bind(name: string | undefined, value: Expr, at: number, more: Partial<Binding> = {}, into = this.index): void {
    if (!name) return;
    const binding: Binding = { name, value, at, block: this.block, ...more };
    if (into !== this.index) binding.scope ??= this.index;
    this.scopeAt(into).bindings.push(binding);
    this.latest[into] ??= new Map();
    this.latest[into].set(name, binding);
  }

  /** Declares a variable that ends with its block. One outside every function and class is a symbol. */
  declare(name: string | undefined, node: PlainNode, readValue: () => Expr, more: Partial<Binding> = { local: true }) {
    const isTop = (this.scope.kind === 'file' || this.scope.kind === 'namespace') && this.symbol === undefined;
    const outer = this.symbol;
    const symbol = name && isTop && !more.alias ? this.addSymbol(name, 'variable', node) : undefined;
    this.symbol = symbol ?? outer;
    const value = readValue();
    this.symbol = outer;
    this.bind(name, value, node.end, { symbol, ...more });
    return value;
  }

  /** Adds a parameter to the function being read, and gives its value. */
  parameter(name: string | undefined, more: Omit<Parameter, 'name'> = {}): Expr {
    this.scope.parameters ??= [];
    const position = this.scope.parameters.push({ name: name ?? '', ...more }) - 1;
    const one: Expr = more.type ? instanceOf(more.type) : ['parameter', position];
    const value: Expr = more.rest ? ['list', [one]] : one;
    this.bind(name, value, this.scope.at);
    return value;
  }

  typeParameter(name: string | undefined, bound: Expr = null): void {
    if (!name) return;
    this.scope.typeParameters = [...(this.scope.typeParameters ?? []), name];
    this.bind(name, ['variable', name, bound], 0);
  }

  /** Notes a value that the function being read may return. */
  result(value: Expr): void {
    const scope = this.scopeAt(this.enclosing('function') ?? 0);
    if (scope.kind !== 'function' || scope.returns || value === null || isKind(value, 'foreign')) return;
    scope.results = [...(scope.results ?? []), this.here(value)].slice(0, MAX_RESULTS);
  }

  /** Ties a value that has just been read to its place. */
  here(value: Expr): Expr {
    return value === null || isKind(value, 'call') ? value : ['at', value, this.position];
  }

  /** Records a call. `name` is the node that names the callee, which gives the call its line. */
  call(name: PlainNode, callee: Expr, args: Argument[], more: Partial<CallSite> = {}): Expr {
    const line = this.lineAt(name.end - 1);
    const site: CallSite = { scope: this.index, symbol: this.symbol, at: name.end - 1, line, callee, ...more };
    const index = this.facts.sites.push(site) - 1;
    for (const { node, keyword } of args) {
      const value = this.visit(node, ['argument', index, keyword ?? site.args?.length ?? 0]);
      if (keyword) site.keywords = [...(site.keywords ?? []), [keyword, value]];
      else if (site.args) site.args.push(value);
      else site.args = [value];
    }
    return ['call', index];
  }

  /** Notes that the file depends on whatever this turns out to be. */
  noteImport(node: PlainNode, what: Expr): Expr {
    if (what) this.facts.imports.push({ scope: this.index, at: node.start, line: this.lineAt(node.start), what });
    return what;
  }

  /** Binds an imported name. */
  alias(name: string | undefined, value: Expr, into = this.index): void {
    this.bind(name, value, 0, { alias: true, hidden: this.description.sharedNames }, into);
  }

  /** Makes every name of a module or namespace visible. */
  open(what: Expr, into = this.index): void {
    const scope = this.scopeAt(into);
    scope.opens = [...(scope.opens ?? []), what];
  }

  /** The end of the block being read. */
  get blockEnd(): number {
    return this.block?.[1] ?? Number.MAX_SAFE_INTEGER;
  }

  lineAt(offset: number): number {
    let [low, high] = [0, this.lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.lineStarts[middle] as number) <= offset) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  private addSymbol(name: string, kind: SymbolKind, node: PlainNode, body?: PlainNode): number {
    const head = node.source.slice(node.start, Math.min(body?.start ?? node.end, node.start + 2000));
    const annotations = LEADING_ANNOTATIONS.exec(head)?.[0].length ?? 0;
    const isMember = this.scope.kind === 'extension' || this.scope.kind === 'object';
    const parent = this.symbol === undefined ? undefined : this.symbols[this.symbol];
    const shown = body ? head.slice(annotations) : (head.slice(annotations).split('\n', 1)[0] ?? '');
    const symbol = {
      name,
      kind,
      owner: (isMember && this.scope.name) || parent?.name,
      parent: this.symbol,
      line: this.lineAt(node.start + annotations),
      end: this.lineAt(Math.max(node.start, node.end - 1)),
      signature: oneLine(shown.replace(/\n\s*#.*/g, ''), MAX_SIGNATURE),
    };
    return this.symbols.push(symbol) - 1;
  }

  private findScope(fits: (index: number) => boolean): number | undefined {
    let index: number | undefined = this.index;
    while (index !== undefined && !fits(index)) index = this.scopeAt(index).parent;
    return index;
  }

  /** A definition's own body is no narrower than its scope. */
  private isBody(node: PlainNode): boolean {
    return this.block === undefined && this.index > 0 && node.parent?.start === this.scope.at;
  }
}

function tablesOf(description: Description) {
  let table = tables.get(description);
  if (!table) {
    const entries = Object.entries(description.rules);
    const rules = entries.flatMap(([types, rule]) => types.split(/\s+/).map((type) => [type, rule] as const));
    table = { rules: new Map(rules), blocks: new Set(description.blocks.split(/\s+/)) };
    tables.set(description, table);
  }
  return table;
}
