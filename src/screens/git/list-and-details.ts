import { messageOf } from '../../services/errors.ts';
import type { Point } from '../terminal/grid.ts';
import { type Line, restyled, span, spread, wrap } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { ListWithDetails } from '../widgets/list-with-details.ts';
import { RowCursor } from '../widgets/row-cursor.ts';
import { Scroller } from '../widgets/scroller.ts';
import { type Block, type GitView, note, type Repository, type Row } from './git-view.ts';

const LIST_SHARE = 0.38;

/** One view on screen. The keys are in the list; or, after Right, among the details' choices. */
export class ListAndDetails<Own extends Row = Row, Part extends Block = Block> {
  private readonly cursor = new RowCursor();
  private readonly scroller = new Scroller();
  private rows?: Own[];
  private details: { of?: Own; blocks: (Part | Block)[] } = { blocks: [] };
  private laidOut?: { width: number; blocks: Block[]; lines: { block: Block; line: Line }[] };
  /** Which choice is selected, while the keys are in the details. */
  private choice?: number;
  private readonly layout = new ListWithDetails(LIST_SHARE);
  private loading?: Own;

  constructor(readonly view: GitView<Own, Part>) {}

  get row(): Own | undefined {
    const row = this.rows?.[this.cursor.index];
    return row?.key === undefined ? undefined : row;
  }

  get block(): Part | undefined {
    return this.choice === undefined ? undefined : this.choices[this.choice];
  }

  /** Those of the selected row. */
  get choices(): Part[] {
    return this.details.of === this.row ? (this.details.blocks.filter(({ isChoice }) => isChoice) as Part[]) : [];
  }

  get isAtEnd(): boolean {
    return this.cursor.index === (this.rows?.length ?? 0) - 1;
  }

  async load(repository: Repository): Promise<void> {
    const rows = await this.view.rows(repository);
    const same = rows.findIndex(({ key }) => key !== undefined && key === this.row?.key);
    this.rows = rows;
    if (same < 0) this.choice = undefined;
    this.cursor.index = same < 0 ? Math.min(this.cursor.index, rows.length - 1) : same;
    this.leaveHeading(1);
    await this.loadDetails(repository);
  }

  /** Undefined when they are those of the selected row already. */
  loadDetails(repository: Repository): Promise<void> | undefined {
    const { row } = this;
    if (row === this.loading) return undefined;
    this.loading = row;
    const reading = row
      ? this.view.details(row, repository).catch((error) => [note(messageOf(error))])
      : Promise.resolve([]);
    return reading.then((blocks) => {
      if (row !== this.loading) return;
      if (row?.key !== this.details.of?.key) this.scroller.top = 0;
      this.details = { of: row, blocks };
      this.choose(this.choice);
    });
  }

  /** False when the keys were in the list already. */
  leaveDetails(): boolean {
    const wasInside = this.choice !== undefined;
    this.choice = undefined;
    return wasInside;
  }

  onKey(name: string): void {
    const step = { up: -1, down: 1 }[name];
    if (name === 'right' || name === 'enter') this.choose(this.choice ?? 0);
    else if (name === 'left') this.leaveDetails();
    else if (/^(page|shift\+)/.test(name)) this.scroller.onKey(name.replace('shift+', ''));
    else if (this.choice !== undefined) this.choose(Math.max(0, this.choice + (step ?? 0)));
    else if (this.cursor.onKey(name.replace(/^(home|end)$/, 'ctrl+$1'), this.rows?.length ?? 0))
      this.leaveHeading(step ?? 1);
  }

  onMouse(action: string, { x, y }: Point): void {
    const size = this.rows?.length ?? 0;
    if (!this.layout.isInList({ x, y })) {
      this.scroller.onKey(action);
      return;
    }
    this.leaveDetails();
    if (!this.cursor.onKey(action, size)) this.cursor.pointAt(y, size);
    this.leaveHeading(1);
  }

  lines(width: number, height: number): Line[] {
    if (!this.rows?.length) return wrap([span(this.rows ? this.view.empty : 'Reading…', theme.faint)], width);
    const { rows } = this;
    const list = (columns: number, room: number) => {
      const lines = this.cursor.visible(rows, room).map((row) => {
        const line = spread(row.line, [], columns);
        if (row !== this.row) return line;
        return this.choice === undefined
          ? line.map(({ text }) => span(text, theme.selected))
          : restyled(line, theme.strong);
      });
      return { lines };
    };
    return this.layout.paint(width, height, {
      rows: rows.length,
      list,
      details: (...size) => this.detailLines(...size),
    }).lines;
  }

  private detailLines(width: number, height: number): Line[] {
    const { blocks } = this.details;
    if (this.laidOut?.width !== width || this.laidOut.blocks !== blocks) {
      const lines = blocks.flatMap((block) => block.lines(width - 1).map((line) => ({ block, line })));
      this.laidOut = { width, blocks, lines };
      this.choose(this.choice);
    }
    const { block: selected } = this;
    const visible = this.scroller.visible(this.laidOut.lines, height);
    return visible.map(({ block, line }) => [span(block === selected ? '▎' : ' ', theme.heading), ...line]);
  }

  private choose(wanted: number | undefined): void {
    const { length } = this.choices;
    this.choice = wanted === undefined || length === 0 ? undefined : Math.min(wanted, length - 1);
    const { block: selected } = this;
    const start = this.laidOut?.lines.findIndex(({ block }) => block === selected) ?? -1;
    if (start >= 0) this.scroller.top = start - 2;
  }

  private leaveHeading(step: number): void {
    const rows = this.rows ?? [];
    const next = (direction: number) => {
      let index = Math.max(0, this.cursor.index);
      while (rows[index] && rows[index]?.key === undefined) index += direction;
      return rows[index] && index;
    };
    const index = next(step) ?? next(-step) ?? 0;
    // The heading above the first row comes back into view with it.
    this.cursor.reveal(index - 1);
    this.cursor.index = index;
  }
}
