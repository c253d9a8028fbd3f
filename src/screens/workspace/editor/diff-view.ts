import { changedWords, hunksBetween } from '../../../services/text/diff.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, span, wrap } from '../../terminal/line.ts';
import { combine, theme } from '../../terminal/theme.ts';
import { Scroller } from '../../widgets/scroller.ts';
import { codeRow, columnAt, plainCodeRow } from './code-row.ts';
import { LineColours } from './line-colours.ts';

interface Row {
  sign: ' ' | '-' | '+';
  /** In the old text for a removed line, else in the new. */
  number: number;
  text: string;
  /** The line that this one replaces, or is replaced by. */
  partner?: string;
}

const LINES_ABOVE_CHANGE = 3;
const MAX_COMPARED_LINE = 2000;
/** Changed lines wrap, so that none of a change is out of sight. */
const UNLIMITED = { left: 0, width: 100_000 };

/** A whole file against an earlier state of it, inline. */
export class DiffView {
  private readonly rows: Row[] = [];
  /** The row at which each change starts, and the line of the new text there. */
  private readonly changes: { row: number; line: number }[] = [];
  private readonly scroller = new Scroller();
  private readonly colours: LineColours;
  private current = 0;

  constructor(
    file: string,
    before: string[],
    private readonly after: string[],
    invalidate: () => void,
  ) {
    this.colours = new LineColours(file, invalidate);
    let next = 0;
    const keepUpTo = (end: number) => {
      for (; next < end; next++) this.rows.push({ sign: ' ', number: next + 1, text: after[next] ?? '' });
    };
    for (const { old, removed, at, added } of hunksBetween(before, after)) {
      keepUpTo(at);
      this.changes.push({ row: this.rows.length, line: at + 1 });
      const [gone, come] = [before.slice(old, old + removed), after.slice(at, at + added)];
      for (const [i, text] of gone.entries())
        this.rows.push({ sign: '-', number: old + i + 1, text, partner: come[i] });
      for (const [i, text] of come.entries()) this.rows.push({ sign: '+', number: at + i + 1, text, partner: gone[i] });
      next += added;
    }
    keepUpTo(after.length);
    this.jump(0);
  }

  get summary(): string {
    return this.changes.length ? `change ${this.current + 1}/${this.changes.length}` : 'no changes';
  }

  /** The line of the new text that the reader is at. */
  get line(): number {
    const change = this.changes[this.current];
    const { top } = this.scroller;
    return change && change.row >= top && change.row < top + 100 ? change.line : (this.rows[top]?.number ?? 1);
  }

  jump(step: number): void {
    this.current = (this.current + step + this.changes.length) % Math.max(1, this.changes.length);
    this.scroller.top = (this.changes[this.current]?.row ?? 0) - LINES_ABOVE_CHANGE;
  }

  showChangeAt(line: number): void {
    this.current = Math.max(
      0,
      this.changes.findLastIndex((change) => change.line <= line),
    );
    this.jump(0);
  }

  onKey({ name }: Key): void {
    this.scroller.onKey(name);
  }

  onMouse(action: string): void {
    this.scroller.onKey(action);
  }

  paint(width: number, height: number): Picture {
    const digits = Math.max(3, String(this.rows.length).length);
    const room = Math.max(2, width - digits - 3);
    this.scroller.visible(this.rows, this.lastRowsThatFit(room, height));
    const rows = this.rows.slice(this.scroller.top, this.scroller.top + height);
    const numbers = rows.filter(({ sign }) => sign !== '-').map(({ number }) => number);
    const coloured = this.colours.lines((line) => this.after[line - 1] ?? '', numbers);

    const lines = rows.flatMap((row) => {
      const style = { ' ': theme.faint, '-': theme.removed, '+': theme.added }[row.sign];
      const gutter = `${String(row.number).padStart(digits)} ${row.sign} `;
      const parts =
        row.sign === ' '
          ? [plainCodeRow(coloured[numbers.indexOf(row.number)] ?? [], { left: 0, width: room })]
          : wrap(codeRow(withChangedWords(row, style), UNLIMITED).line, room, 'anywhere');
      return parts.map((part, index) => [span(index === 0 ? gutter : ' '.repeat(gutter.length), style), ...part]);
    });
    return { lines };
  }

  /** Wrapped rows take more room, so the last screenful may hold fewer. */
  private lastRowsThatFit(width: number, height: number): number {
    let used = 0;
    const fitting = this.rows
      .slice(-height)
      .reverse()
      .filter(({ sign, text }) => {
        used += sign === ' ' ? 1 : Math.max(1, Math.ceil(columnAt(text, text.length) / width));
        return used <= height;
      });
    return Math.max(1, fitting.length);
  }
}

function withChangedWords({ sign, text, partner }: Row, style: string): Line {
  if (partner === undefined || text.length + partner.length > MAX_COMPARED_LINE) return [{ text, style }];
  const pieces = sign === '-' ? changedWords(text, partner).before : changedWords(partner, text).after;
  return pieces.map(([piece, changed]) => ({ text: piece, style: changed ? combine(style, theme.selected) : style }));
}
