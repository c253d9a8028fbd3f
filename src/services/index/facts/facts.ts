// What one source file says, in a form that is the same for every language. The resolver reads nothing else.

/** A value or a type. A string is a name to look up, and null is something that the reader could not follow. */
export type Expr =
  | null
  | string
  | [kind: 'member', of: Expr, name: string]
  /** An element of a value, or a generic type with its arguments. */
  | [kind: 'subscript', of: Expr, args: Expr[]]
  /** One place of a tuple. */
  | [kind: 'item', of: Expr, position: number]
  /** The result of a method that the language calls unseen. */
  | [kind: 'invoke', of: Expr, method: string]
  /** `instance` makes a value of a type, and `typeof` a type of a value. `each` iterates, and `await` unwraps. */
  | [kind: 'instance' | 'typeof' | 'each' | 'await', of: Expr]
  /** `first` is the first of its parts that the project has. */
  | [kind: 'either' | 'first' | 'list' | 'tuple' | 'map', parts: Expr[]]
  /** A function, class or object that this file defines; and what the function in a scope is expected to return. */
  | [kind: 'scope' | 'returned', scope: number]
  /** A value as it is at an offset, where names may be in sight that are not elsewhere. */
  | [kind: 'at', of: Expr, offset: number]
  /** The result of a call. */
  | [kind: 'call', site: number]
  /** What a call expects at a position or under a keyword. */
  | [kind: 'argument', site: number, position: number | string]
  /** A parameter with no declared type, of the function in which this stands. */
  | [kind: 'parameter', position: number]
  /** A name, as narrowed by a call that may be a type guard. */
  | [kind: 'guarded', site: number, name: string]
  /** A short string, which may name a member; and the member that a type of such strings names. */
  | [kind: 'text', text: string]
  | [kind: 'lookup', of: Expr, key: Expr]
  | [kind: 'module', specifier: string]
  | [kind: 'global', dottedName: string]
  | [kind: 'variable', name: string, bound: Expr]
  | [kind: 'signature', parameters: Expr[], returns: Expr]
  /** `foreign` is a literal, or anything else that is surely not the project's. */
  | [kind: 'this' | 'super' | 'class' | 'foreign'];

export const THIS: Expr = ['this'];
export const SUPER: Expr = ['super'];
export const OWN_CLASS: Expr = ['class'];
export const FOREIGN: Expr = ['foreign'];

/** The members that stand for calling and for indexing an object. */
export const CALL_MEMBER = '()';
export const INDEX_MEMBER = '[]';

export interface Binding {
  name: string;
  value: Expr;
  /** The offset from which it holds. */
  at: number;
  /** The block in which it is sure to have run. Absent for the whole of its scope. */
  block?: [start: number, end: number];
  /** It ends with its block. */
  local?: true;
  /** The scope in which `value` was written, if another than the one that holds the name. */
  scope?: number;
  /** It is only another name for `value`, as an import is. */
  alias?: true;
  /** Other files cannot see it. */
  hidden?: true;
  symbol?: number;
}

export interface Parameter {
  name: string;
  type?: Expr;
  optional?: true;
  rest?: true;
}

/** An `extension` adds members to a type that is defined elsewhere, as a Rust `impl` or a Go method does. */
export type ScopeKind = 'file' | 'namespace' | 'class' | 'extension' | 'object' | 'function' | 'alias';

export interface ScopeFacts {
  kind: ScopeKind;
  parent?: number;
  name?: string;
  symbol?: number;
  /** The offset where it starts. */
  at: number;
  /** Given for classes and extensions. */
  line?: number;
  bindings: Binding[];
  /** Other files add to the scope of this dotted name. */
  qualified?: string;
  /** Modules and namespaces whose names all show here. */
  opens?: Expr[];
  bases?: Expr[];
  /** The type that an extension extends, or that an alias stands for. */
  target?: Expr;
  typeParameters?: string[];
  /** It names a type and no value, as an interface does. */
  typeOnly?: true;

  parameters?: Parameter[];
  returns?: Expr;
  /** What its return statements give. */
  results?: Expr[];
  /** The type that the function or object is expected to have, which gives its parameters theirs. */
  expected?: Expr;
  /** The declared type of `this`. */
  self?: Expr;
  /** The type that a true result proves of the first argument. */
  guards?: Expr;
  /** It does not take `this` from where it was written. */
  ownThis?: true;
  isStatic?: true;
  isAsync?: true;
  /** Reading it calls it. */
  isGetter?: true;
}

export interface CallSite {
  scope: number;
  /** The definition that the call is in. */
  symbol?: number;
  at: number;
  line: number;
  callee: Expr;
  args?: Expr[];
  keywords?: [name: string, value: Expr][];
  typeArgs?: Expr[];
  creates?: true;
}

export type SymbolKind = 'class' | 'function' | 'variable';

export interface SymbolFacts {
  name: string;
  kind: SymbolKind;
  /** The class or function that it belongs to, by name. */
  owner?: string;
  parent?: number;
  line: number;
  end: number;
  signature: string;
}

export interface Import {
  scope: number;
  at: number;
  line: number;
  what: Expr;
}

export interface FileFacts {
  /** The file's own scope is the first. */
  scopes: ScopeFacts[];
  sites: CallSite[];
  imports: Import[];
  /** The scope that importers see, where that is not the file's own. */
  exports?: number;
}

/** The last name in an expression, such as `c` in `a.b.c<T>`. */
export function lastName(expr: Expr): string | undefined {
  if (typeof expr === 'string' || expr === null) return expr ?? undefined;
  if (expr[0] === 'member') return expr[2];
  if (expr[0] === 'global') return expr[1].slice(expr[1].lastIndexOf('.') + 1);
  return expr[0] === 'subscript' ? lastName(expr[1]) : undefined;
}

export function isKind<Kind extends string>(
  expr: Expr | undefined,
  kind: Kind,
): expr is Extract<Expr, unknown[]> & [Kind, ...unknown[]] {
  return Array.isArray(expr) && expr[0] === kind;
}

export function either(parts: Expr[]): Expr {
  const known = parts.filter((part) => part !== null);
  return known.length > 1 ? ['either', known] : (known[0] ?? null);
}

export function instanceOf(type: Expr | undefined): Expr {
  return type ? ['instance', type] : null;
}

/** `a.b.c` as members of a root, or of the name `a`. */
export function chain(names: string[], root?: Expr): Expr {
  const start = root === undefined ? (names[0] ?? null) : root;
  return names.slice(root === undefined ? 1 : 0).reduce<Expr>((of, name) => ['member', of, name], start);
}
