import { stripControls } from '../../../services/text/safe-text.ts';
import { clip, count } from '../../../services/text/wording.ts';
import type { Share } from '../../context/share.ts';

interface OutputLine {
  index: number;
  text: string;
  repeats: number;
}

const KEPT_LINES = 1500;
const KEPT_ERROR_LINES = 200;
const MAX_LINE = 400;
const MAX_UNFINISHED_LINE = 8000;
/** The lines after an error usually say where it is. */
const LINES_AFTER_ERROR = 2;
const ERROR = /error|\bERR\b|fail|fatal|panic|exception|traceback|assert|not ok|undefined reference|[✗✖✕]/i;
const NO_ERROR = /\b(0|no) (errors?|fail)|^\s*(ok\b|PASS|[✓✔])|\b(ok|passed)$/i;
const REDRAW = /\r|\x1b\[[01]?G|\x1b\[2K/;
const CURSOR_UP = /\x1b\[(\d*)[AF]/g;

/** Gathers a command's output in bounded memory, without colour codes, progress redraws or repeats. */
export class CommandOutput {
  private readonly head: OutputLine[] = [];
  private tail: OutputLine[] = [];
  private readonly errors: OutputLine[] = [];
  private total = 0;
  private errorLinesDue = 0;
  private unfinished = '';

  add(text: string): void {
    const lines = (this.unfinished + text).split('\n');
    this.unfinished = lines.pop() ?? '';
    for (const line of lines) this.addLine(line);
    if (this.unfinished.length > MAX_UNFINISHED_LINE) {
      const redrawn = this.unfinished.lastIndexOf('\r', this.unfinished.length - 2) + 1;
      this.unfinished = this.unfinished.slice(redrawn, redrawn + MAX_UNFINISHED_LINE);
    }
  }

  /** All of it if that fits; else its start, its errors and its end. */
  summary(share: Share): string {
    if (this.unfinished) this.addLine(this.unfinished);
    this.unfinished = '';
    const kept = [...this.head, ...this.tail];
    if (kept.length === this.total && share.holds(kept.map(shown))) return kept.map(shown).join('\n').trimEnd();

    const fitting = (lines: OutputLine[], fraction: number) =>
      lines.slice(0, share.part(fraction).take(lines.map(shown)).length);
    const start = fitting(this.head, 0.15);
    const end = fitting(kept.toReversed(), this.errors.length ? 0.4 : 0.75);
    const chosen = new Set([...start, ...end]);
    const errors = this.errors.filter((line) => !chosen.has(line));
    const ordered = [...chosen, ...fitting(errors, 0.3)].sort((a, b) => a.index - b.index);
    const withGaps = ordered.flatMap((line, position) => {
      const gap = line.index - (ordered[position - 1]?.index ?? -1) - 1;
      return gap > 0 ? [`[${count(gap, 'line')} omitted]`, shown(line)] : [shown(line)];
    });
    return withGaps.join('\n').trimEnd();
  }

  private addLine(raw: string): void {
    const text = clip((/[\x00-\x08\x0b-\x1f\x7f-\uffff]/.test(raw) ? this.finalDrawing(raw) : raw).trimEnd(), MAX_LINE);
    const last = this.tail.at(-1) ?? this.head.at(-1);
    if (text === (last?.text ?? '')) {
      if (last) last.repeats++;
      return;
    }
    const line = { index: this.total++, text, repeats: 1 };
    if (this.head.length < KEPT_LINES && this.tail.length === 0) this.head.push(line);
    else this.tail.push(line);
    if (this.tail.length > KEPT_LINES * 2) this.tail = this.tail.slice(-KEPT_LINES);

    if (this.errors.length >= KEPT_ERROR_LINES) return;
    if (isError(text)) this.errorLinesDue = LINES_AFTER_ERROR + 1;
    if (this.errorLinesDue-- > 0) this.errors.push(line);
  }

  /** What a terminal would be left showing, except that an error is never drawn over. */
  private finalDrawing(raw: string): string {
    for (const [, rows] of raw.matchAll(CURSOR_UP)) this.dropLines(Number(rows || 1));
    const drawings = raw.split(REDRAW).map(stripControls);
    const last = drawings.findLastIndex((drawing) => drawing.trim());
    return drawings.filter((drawing, index) => index === last || isError(drawing)).join(' ');
  }

  private dropLines(rows: number): void {
    const lines = this.tail.length ? this.tail : this.head;
    for (let dropped = 0; dropped < rows; dropped++) {
      const last = lines.at(-1);
      if (!last || this.errors.at(-1) === last) return;
      if (--last.repeats > 0) continue;
      lines.pop();
      this.total--;
    }
  }
}

function isError(text: string): boolean {
  return ERROR.test(text) && !NO_ERROR.test(text);
}

function shown({ text, repeats }: OutputLine): string {
  if (repeats === 1 || !text) return text;
  return repeats === 2 ? `${text}\n${text}` : `${text} [repeated ${repeats} times]`;
}
