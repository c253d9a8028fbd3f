import type { Text } from '@codemirror/state';
import { Debounce } from '../../../services/debounce.ts';
import { type Hunk, hunksBetween } from '../../../services/text/diff.ts';
import { type Span, span } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';

const QUIET_MS = 300;
const MARKS = { added: span('+', theme.added), changed: span('~', theme.changed), removed: span('_', theme.removed) };

/** Marks the lines that differ from the last commit. It catches up when typing pauses. */
export class GitGutter {
  committed?: string[];
  private hunks: Hunk[] = [];
  private doc?: Text;
  private readonly update = new Debounce(() => this.compare(), QUIET_MS);

  constructor(private readonly invalidate: () => void) {}

  setCommitted(lines: string[] | undefined): void {
    this.committed = lines;
    this.compare();
  }

  markFor(doc: Text, line: number): Span {
    if (doc !== this.doc && this.committed) this.update.call();
    this.doc = doc;
    const hunk = this.hunks.find(({ at, added }) =>
      added ? at < line && line <= at + added : line === Math.max(1, at),
    );
    if (!hunk) return span(' ');
    if (hunk.added === 0) return MARKS.removed;
    return hunk.removed ? MARKS.changed : MARKS.added;
  }

  private compare(): void {
    this.hunks = this.committed && this.doc ? hunksBetween(this.committed, this.doc.toJSON()) : [];
    this.invalidate();
  }
}
