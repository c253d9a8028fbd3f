// Copies a syntax tree's named nodes into plain objects, which are many times cheaper to read than the parser's own.
import type { Language } from 'web-tree-sitter';
import { type SyntaxNode, wasm } from './parser.ts';

const NO_CHILDREN: readonly PlainNode[] = [];

export class PlainNode {
  children = NO_CHILDREN;

  constructor(
    readonly type: string,
    /** The name that its parent knows it by. */
    readonly role: string | null | undefined,
    readonly start: number,
    readonly end: number,
    readonly parent: PlainNode | undefined,
    readonly source: string,
  ) {}

  get text(): string {
    return this.source.slice(this.start, this.end);
  }

  /** The children that are no comments. */
  get parts(): PlainNode[] {
    return this.children.filter((child) => !child.type.endsWith('comment'));
  }

  get first(): PlainNode | undefined {
    return this.children.find((child) => !child.type.endsWith('comment'));
  }

  get last(): PlainNode | undefined {
    return this.children.findLast((child) => !child.type.endsWith('comment'));
  }

  field(role: string): PlainNode | undefined {
    return this.children.find((child) => child.role === role);
  }

  fields(role: string): PlainNode[] {
    return this.children.filter((child) => child.role === role);
  }

  child(type: string): PlainNode | undefined {
    return this.children.find((child) => child.type === type);
  }

  all(type: string): PlainNode[] {
    return this.children.filter((child) => child.type === type);
  }

  /** Its text up to a descendant. Keywords and operators are not nodes, and are looked for here. */
  textBefore(descendant: PlainNode | undefined): string {
    return this.source.slice(this.start, descendant?.start ?? this.end);
  }

  /** What stands between its first two parts. */
  get operator(): string {
    const [left, right] = this.parts;
    return left && right ? this.source.slice(left.end, right.start).trim() : '';
  }
}

type CursorStep =
  | 'new'
  | 'delete'
  | 'current_node_type_id'
  | 'current_field_id'
  | 'start_index'
  | 'end_index'
  | 'goto_first_child'
  | 'goto_next_sibling'
  | 'goto_parent';

type Export = `_ts_tree_cursor_${CursorStep}_wasm` | '_ts_tree_root_node_wasm';

const namedTypes = new WeakMap<Language, (string | undefined)[]>();

/**
 * The public cursor copies its state in and out around every step, which triples the time. The state stays valid in
 * the runtime's transfer buffer, so this calls the runtime itself; that is why web-tree-sitter is pinned.
 */
export function plainTree(root: SyntaxNode, source: string): PlainNode {
  const { language } = root.tree;
  const types =
    namedTypes.get(language) ?? language.types.map((name, id) => (language.nodeTypeIsNamed(id) ? name : ''));
  namedTypes.set(language, types);
  const tree = (root.tree as unknown as [number])[0];
  const exported = wasm as unknown as Record<Export, (tree: number) => number>;
  const {
    _ts_tree_cursor_current_node_type_id_wasm: typeId,
    _ts_tree_cursor_current_field_id_wasm: fieldId,
    _ts_tree_cursor_start_index_wasm: start,
    _ts_tree_cursor_end_index_wasm: end,
    _ts_tree_cursor_goto_first_child_wasm: goDown,
    _ts_tree_cursor_goto_next_sibling_wasm: goOn,
    _ts_tree_cursor_goto_parent_wasm: goUp,
  } = exported;

  const top = new PlainNode(root.type, null, 0, source.length, undefined, source);
  exported._ts_tree_root_node_wasm(tree);
  exported._ts_tree_cursor_new_wasm(tree);
  let parent: PlainNode | undefined = goDown(tree) ? top : undefined;
  while (parent) {
    const type = types[typeId(tree)] ?? 'ERROR';
    if (type) {
      const node: PlainNode = new PlainNode(
        type,
        language.fields[fieldId(tree)],
        start(tree),
        end(tree),
        parent,
        source,
      );
      if (parent.children === NO_CHILDREN) parent.children = [node];
      else (parent.children as PlainNode[]).push(node);
      if (goDown(tree)) {
        parent = node;
        continue;
      }
    }
    while (parent && !goOn(tree)) {
      goUp(tree);
      parent = parent.parent;
    }
  }
  exported._ts_tree_cursor_delete_wasm(tree);
  return top;
}
