import { indent, type Line, restyled, span, truncate, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { RowCursor } from '../../widgets/row-cursor.ts';
import type { Item } from './index-report.ts';

interface Branch {
  item: Item;
  /** The keys from the top down to it. */
  path: string;
  depth: number;
  isOpen: boolean;
}

/** Items that open and close, with a cursor. Children are asked for only when they show. */
export class ItemTree {
  private readonly cursor = new RowCursor();
  private readonly toggled = new Set<string>();
  private items: Item[] = [];
  private branches: Branch[] = [];
  private laidOut?: { width: number; rows: { branch: Branch; line: Line }[] };

  get selected(): Branch | undefined {
    return this.laidOut?.rows[this.cursor.index]?.branch;
  }

  get isEmpty(): boolean {
    return this.branches.length === 0;
  }

  async fill(items = this.items): Promise<void> {
    this.items = items;
    const branches = await this.flattened(items, '', 0);
    if (items !== this.items) return;
    this.branches = branches;
    this.laidOut = undefined;
  }

  async toggle(): Promise<void> {
    const { selected } = this;
    if (!selected?.item.children) return;
    if (!this.toggled.delete(selected.path)) this.toggled.add(selected.path);
    await this.fill();
  }

  /** Right opens; Left closes, or goes to the parent. */
  onKey(name: string): Promise<void> | undefined {
    const { selected } = this;
    const rows = this.laidOut?.rows ?? [];
    if (!selected || this.cursor.onKey(name, rows.length)) return undefined;
    if (name === (selected.isOpen ? 'left' : 'right')) return this.toggle();
    const parent = rows.findLastIndex(
      ({ branch }, index) => index < this.cursor.index && branch.depth < selected.depth,
    );
    if (name === 'left' && parent >= 0) this.cursor.index = parent;
    return undefined;
  }

  /** False when no row is there. */
  pointAt(y: number): boolean {
    return this.cursor.pointAt(y, this.laidOut?.rows.length ?? 0);
  }

  lines(width: number, height: number, focused: boolean): Line[] {
    if (this.laidOut?.width !== width) {
      const rows = this.branches.flatMap((branch) => linesOf(branch, width).map((line) => ({ branch, line })));
      this.laidOut = { width, rows };
    }
    const { rows } = this.laidOut;
    return this.cursor.visible(rows, height).map((row) => {
      const [margin = span(''), ...rest] = row.line;
      return focused && row === rows[this.cursor.index] ? [margin, ...restyled(rest, theme.selected)] : row.line;
    });
  }

  private async flattened(items: Item[], above: string, depth: number): Promise<Branch[]> {
    const parts = items.map(async (item) => {
      const path = `${above}\n${item.key}`;
      const isOpen = item.children !== undefined && Boolean(item.startsOpen) !== this.toggled.has(path);
      const children = isOpen ? await this.flattened((await item.children?.()) ?? [], path, depth + 1) : [];
      return [{ item, path, depth, isOpen }, ...children];
    });
    return (await Promise.all(parts)).flat();
  }
}

function linesOf({ item, depth, isOpen }: Branch, width: number): Line[] {
  const margin = `${'  '.repeat(depth)}${item.children ? (isOpen ? '▾' : '▸') : ' '} `;
  const room = Math.max(8, width - margin.length);
  return indent(item.isProse ? wrap(item.line, room) : [truncate(item.line, room)], span(margin, theme.faint));
}
