import { count, escapeRegExp } from '../../../services/text/wording.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, span, spread } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { TextArea } from '../../widgets/text-area.ts';
import type { Mark } from './code-row.ts';
import type { Document } from './document.ts';
import type { Editing } from './editing.ts';

const REPLACE_ALL = 'ctrl+a';

/** Finds and replaces plain text. Letter case matters only if the query has a capital. */
export class FindBar {
  isOpen = false;
  private readonly query = new TextArea();
  private replacement?: TextArea;
  private field = this.query;
  private note = '';
  /** The query was there when the bar opened, so typing replaces it. */
  private isOffered = false;

  constructor(
    private readonly document: Document,
    private readonly editing: Editing,
  ) {}

  open(withReplacement: boolean): void {
    const selected = this.editing.selectedText;
    if (selected && !selected.includes('\n')) this.query.buffer.set(selected);
    this.replacement = withReplacement ? new TextArea() : undefined;
    this.field = this.query;
    this.note = '';
    this.isOpen = true;
    this.isOffered = true;
  }

  onKey(key: Key): void {
    const before = this.query.buffer.text;
    if (this.isOffered && key.text) this.query.buffer.set('');
    this.isOffered = false;
    // Typed quickly, these arrive as text; neither can be part of a query.
    const name = key.bytes === '\t' ? 'tab' : key.name;
    if (name === 'escape') this.isOpen = false;
    else if (name === 'tab') this.field = (this.field === this.query && this.replacement) || this.query;
    else if (name === 'enter' && this.field === this.replacement) this.replaceOne();
    else if (name === REPLACE_ALL && this.replacement) this.replaceAll();
    else if (name === 'enter' || name === 'down') this.find(1);
    else if (name === 'up') this.find(-1);
    else this.field.onFieldKey(key);
    if (this.query.buffer.text !== before) this.find(0);
  }

  /** Selects the next or previous match; with 0, the first from where the selection starts. */
  find(direction: -1 | 0 | 1): void {
    const matches = this.matchesIn(this.document.doc.toString());
    const { from } = this.editing.selection;
    const start = direction > 0 && !this.editing.selection.empty ? from + 1 : from;
    const found =
      direction < 0
        ? matches.findLastIndex((match) => match.from < from)
        : matches.findIndex((match) => match.from >= start);
    const index = found >= 0 ? found : direction < 0 ? matches.length - 1 : 0;
    const match = matches[index];
    this.note = match ? `${index + 1} of ${matches.length}` : this.query.buffer.text && 'no match';
    if (match) this.editing.select(match.from, match.to);
  }

  matchesIn(text: string): Mark[] {
    const query = this.query.buffer.text;
    if (!query) return [];
    const pattern = new RegExp(escapeRegExp(query), query === query.toLowerCase() ? 'gi' : 'g');
    return Array.from(text.matchAll(pattern), ({ index }) => ({
      from: index,
      to: index + query.length,
      style: theme.found,
    }));
  }

  paint(width: number): { lines: Line[]; caret: { x: number; y: number } } {
    const rows = [{ area: this.query, prompt: 'Find: ', note: this.note }];
    if (this.replacement)
      rows.push({ area: this.replacement, prompt: 'With: ', note: 'Tab here, Enter one, Ctrl+A all' });
    const painted = rows.map(({ area, prompt, note }) => {
      const shownNote = width - note.length > 20 ? note : '';
      const { line, caret } = area.paintField(span(prompt, theme.accent), width - shownNote.length - 1);
      return { line: spread(line, [span(shownNote, theme.faint)], width), caret };
    });
    const y = this.field === this.query ? 0 : 1;
    return { lines: painted.map(({ line }) => line), caret: { x: painted[y]?.caret ?? 0, y } };
  }

  private replaceOne(): void {
    const [match] = this.matchesIn(this.editing.selectedText);
    const isSelected = match?.from === 0 && match.to === this.editing.selectedText.length;
    if (isSelected) this.editing.insert(this.replacement?.buffer.text ?? '', 'input.replace');
    this.find(0);
  }

  private replaceAll(): void {
    const insert = this.replacement?.buffer.text ?? '';
    const changes = this.matchesIn(this.document.doc.toString()).map(({ from, to }) => ({ from, to, insert }));
    this.document.dispatch({ changes, userEvent: 'input.replace.all' });
    this.note = `replaced ${count(changes.length, 'match', 'matches')}`;
  }
}
