import { Failure } from '../../../services/errors.ts';
import { stripControls } from '../../../services/text/safe-text.ts';
import { grouped } from '../../../services/text/wording.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import { indent, span } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { TextArea } from '../../widgets/text-area.ts';
import { Completions, type Names } from './completions.ts';

const MAX_DRAFT = 1_000_000;
const PROMPT = span('› ', theme.heading);

/** Where the user writes: several lines, with earlier messages on Up and Down. */
export class Composer {
  private readonly area = new TextArea();
  /** While browsing: the draft, then earlier messages from the newest. */
  private recalled?: { texts: string[]; index: number };

  readonly completions: Completions;

  constructor(
    private readonly earlier: () => string[],
    names: Names,
    invalidate: () => void,
  ) {
    this.completions = new Completions(this.area.buffer, names, invalidate);
  }

  get text(): string {
    return this.area.buffer.text;
  }

  /** Empties the composer, and gives what was in it. A draft that was set aside to browse comes back. */
  take(): string {
    const { text, recalled } = this;
    this.area.buffer.set(recalled?.index ? (recalled.texts[0] ?? '') : '');
    this.recalled = undefined;
    this.completions.update();
    return text;
  }

  /** Puts text back before whatever has been typed since. */
  restore(text: string): void {
    this.area.buffer.set([text, this.text].filter(Boolean).join('\n'));
  }

  /** Adds words at the caret, set apart from those around them. */
  insertWords(text: string): void {
    const { buffer } = this.area;
    const isApart = !/\S$/.test(buffer.text.slice(0, buffer.caret));
    buffer.insert(`${isApart ? '' : ' '}${stripControls(text)} `);
  }

  onKey(key: Key): void {
    if (this.text.length + (key.text?.length ?? 0) > MAX_DRAFT) {
      throw new Failure(`A message can hold ${grouped(MAX_DRAFT)} characters. Save this in a file and name that.`);
    }
    if (key.name === 'up' || key.name === 'down') {
      const step = key.name === 'up' ? -1 : 1;
      if (!this.area.moveRows(step)) this.recall(-step);
    } else if (key.name === 'shift+enter') {
      this.area.buffer.insert('\n');
    } else {
      this.area.onKey(key);
    }
    this.completions.update();
    // A recalled command must not take Up and Down for its own list.
    if (key.name === 'up' || key.name === 'down') this.completions.close();
  }

  paint(width: number, maxHeight: number): Required<Picture> {
    const { lines, cursor } = this.area.paint(width - PROMPT.text.length, maxHeight);
    return { lines: indent(lines, PROMPT), cursor: { x: cursor.x + PROMPT.text.length, y: cursor.y } };
  }

  private recall(step: number): void {
    this.recalled ??= { texts: ['', ...this.earlier()], index: 0 };
    const { texts, index } = this.recalled;
    const text = texts[index + step];
    if (text === undefined) return;
    texts[index] = this.text;
    this.recalled.index += step;
    this.area.buffer.set(text);
  }
}
