import type { Text, Transaction } from '@codemirror/state';
import { widthOf } from '../../../services/text/indentation.ts';

/** From the end of a block's first line to the end of its last. */
interface Fold {
  from: number;
  to: number;
}

/** The folded blocks of a document. Blocks are found by indentation, which works for every language. */
export class Folds {
  private folds: Fold[] = [];

  /** Moves with edits. A fold opens when it is edited or the caret enters it. */
  follow({ changes, newSelection }: Transaction): void {
    const { head } = newSelection.main;
    this.folds = this.folds
      .filter(({ from, to }) => !changes.touchesRange(from, to))
      .map(({ from, to }) => ({ from: changes.mapPos(from), to: changes.mapPos(to) }))
      .filter(({ from, to }) => head <= from || head > to);
  }

  /** Folds or opens the block that a line starts or lies in. Gives that block's first line, or undefined for none. */
  toggle(doc: Text, line: number): number | undefined {
    const open = this.startingAt(doc, line);
    if (open) {
      this.folds = this.folds.filter((fold) => fold !== open);
      return line;
    }
    for (let first = line; first >= 1; first--) {
      const last = blockEnd(doc, first);
      if (last <= first || last < line) continue;
      this.folds.push({ from: doc.line(first).to, to: doc.line(last).to });
      return first;
    }
    return undefined;
  }

  /** How many lines are hidden after this one. */
  hiddenAfter(doc: Text, line: number): number {
    const fold = this.startingAt(doc, line);
    return fold ? doc.lineAt(fold.to).number - line : 0;
  }

  /** The line that is so many rows away on screen. */
  step(doc: Text, line: number, rows: number): number {
    let reached = this.shownAs(doc, line);
    for (let left = Math.abs(rows); left > 0; left--) {
      const next = rows > 0 ? reached + this.hiddenAfter(doc, reached) + 1 : reached - 1;
      if (next < 1 || next > doc.lines) break;
      reached = this.shownAs(doc, next);
    }
    return reached;
  }

  private shownAs(doc: Text, line: number): number {
    if (this.folds.length === 0) return line;
    const position = doc.line(line).from;
    const covering = this.folds.filter(({ from, to }) => from < position && position <= to);
    return Math.min(line, ...covering.map(({ from }) => doc.lineAt(from).number));
  }

  private startingAt(doc: Text, line: number): Fold | undefined {
    return this.folds.find(({ from }) => from === doc.line(line).to);
  }
}

function blockEnd(doc: Text, first: number): number {
  const header = doc.line(first).text;
  let last = first;
  for (let line = first + 1; line <= doc.lines && header.trim(); line++) {
    const { text } = doc.line(line);
    if (!text.trim()) continue;
    if (widthOf(text) <= widthOf(header)) break;
    last = line;
  }
  return last;
}
