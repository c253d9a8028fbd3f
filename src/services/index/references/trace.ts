// Reads a file as the index does, and keeps what each syntax node turned out to mean.
import type { PlainNode } from '../../syntax/plain-tree.ts';
import type { Binding, Expr, ScopeFacts } from '../facts/facts.ts';
import { type Definition, Reader } from '../facts/reader.ts';

export interface Visit {
  scope: number;
  value: Expr;
  /** What the node's own rule bound and imported, apart from the nodes that it went on to visit. */
  bindings: { binding: Binding; holder: number }[];
  imports: Expr[];
}

export class Trace extends Reader {
  readonly visits = new Map<PlainNode, Visit>();
  /** The scope that a node opens. */
  readonly opened = new Map<PlainNode, number>();
  /** Each scope that has a name, with the node where its definition starts. */
  readonly headers: { node: PlainNode; scope: number }[] = [];
  readonly types = new Set<PlainNode>();
  private current?: Visit;
  /** Python's `global` names, each with the scope that says so. */
  private readonly globals = new Set<string>();

  override visit(node: PlainNode | undefined, expected?: Expr): Expr {
    if (!node) return null;
    if (node.type === 'global_statement') for (const { text } of node.parts) this.globals.add(`${this.index} ${text}`);
    const outer = this.current;
    const visit: Visit = { scope: this.index, value: null, bindings: [], imports: [] };
    this.visits.set(node, visit);
    this.current = visit;
    visit.value = super.visit(node, expected);
    this.current = outer;
    return visit.value;
  }

  override type(node: PlainNode | undefined): Expr {
    if (node) this.types.add(node);
    return super.type(node);
  }

  override define(node: PlainNode, definition: Definition, inside: (scope: ScopeFacts) => unknown): Expr {
    const scope = this.facts.scopes.length;
    this.opened.set(node, scope);
    if (definition.name && definition.kind !== 'extension') {
      if (definition.header) this.headers.push({ node: definition.header, scope });
      this.headers.push({ node, scope });
    }
    return super.define(node, definition, inside);
  }

  override bind(name: string | undefined, value: Expr, at: number, more?: Partial<Binding>, holder = this.index): void {
    const into = this.globals.has(`${holder} ${name}`) ? 0 : holder;
    super.bind(name, value, at, more, into);
    const binding = name && this.bindingOf(name, into);
    if (binding) this.current?.bindings.push({ binding, holder: into });
  }

  override noteImport(node: PlainNode, what: Expr): Expr {
    this.current?.imports.push(what);
    return super.noteImport(node, what);
  }
}

export function ancestorsOf(node: PlainNode): PlainNode[] {
  const line: PlainNode[] = [];
  for (let next: PlainNode | undefined = node; next; next = next.parent) line.push(next);
  return line;
}

/** The innermost node at an offset. */
export function nodeAround(root: PlainNode, offset: number): PlainNode {
  for (let node = root; ; ) {
    const child = node.children.find(({ start, end }) => start <= offset && offset < end);
    if (!child) return node;
    node = child;
  }
}
