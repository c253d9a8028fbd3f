import type { Answer, ApprovalEvent } from '../../../agent/events.ts';
import { showControls } from '../../../services/text/safe-text.ts';
import { count } from '../../../services/text/wording.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { physicalKey } from '../../terminal/key-names.ts';
import { hanging, type Line, lineWidth, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { diffLines } from '../../widgets/diff-lines.ts';
import { plainLines } from '../../widgets/review.tsx';
import { hintFor } from '../keymap.ts';
import { AnswerGuard } from './answer-guard.ts';
import type { Composer } from './composer.ts';
import { reachDetails, reachSummary } from './reach-lines.ts';

/** An early key with nothing typed after it for this long was an attempt to answer, not the start of a word. */
const WORD_GAP_MS = 1000;

interface HeldKey {
  key: Key;
  at: number;
  armsAlways: boolean;
}

/** Shows one request above the composer, and decides which keys answer it. */
export class ApprovalBar {
  readonly guard: AnswerGuard;
  /** A key that is neither an answer nor typing yet: the next one decides. */
  private held?: HeldKey;
  private givingReason = false;
  private listsReach = false;
  private preview?: { width: number; lines: Line[] };
  private scroll = 0;
  private page = 1;

  constructor(
    readonly request: ApprovalEvent,
    private readonly composer: Composer,
    private readonly answer: (answer: Answer, reason?: string) => void,
    invalidate: () => void,
  ) {
    this.guard = new AnswerGuard(invalidate);
  }

  /** False for keys that belong to the composer or to a command. */
  onKey(key: Key): boolean {
    if (this.givingReason) return this.onReasonKey(key);
    const { held } = this;
    this.held = undefined;
    if (held?.armsAlways && key.text === undefined) {
      if (key.name === 'enter' || key.name === 'tab') this.answer(key.name === 'tab' ? 'project' : 'always');
      if (['enter', 'tab', 'escape', 'backspace'].includes(key.name)) return true;
    }
    if (held && key.text !== undefined && startsWord(held, key)) this.composer.onKey(held.key);
    if (this.composer.text || key.burst) return false;

    const letter = physicalKey(key.name);
    if (letter === 'up' || letter === 'down') return this.scrollBy(letter === 'up' ? -1 : 1);
    if (letter === 'tab') this.givingReason = this.guard.ready;
    else if (letter !== 'y' && letter !== 'n' && letter !== 'a') return false;
    else if (this.guard.ready && letter !== 'a') this.answer(letter === 'y' ? 'yes' : 'no');
    else this.held = { key, at: performance.now(), armsAlways: this.guard.ready && this.request.always !== undefined };
    return true;
  }

  /** False when there is no reach to list. */
  toggleReach(): boolean {
    this.listsReach = !this.listsReach;
    this.preview = undefined;
    this.scroll = 0;
    return Boolean(this.request.reach?.details.length);
  }

  /** False when the preview is all in view. */
  scrollPages(pages: number): boolean {
    return this.scrollBy(pages * this.page);
  }

  lines(width: number, maxHeight: number, focused: boolean): Line[] {
    this.guard.shown();
    const { title, reason, reach, note } = this.request;
    const why = reason ? [span(`  (${showControls(reason)})`, theme.warning)] : [];
    const heading = wrap([span(showControls(title).replaceAll('\n', '␊'), theme.attention), ...why], width);
    if (note) heading.push(...wrap([span(showControls(note))], width));
    if (reach) heading.push(...reachSummary(reach, width, this.listsReach));
    const keys = packed(this.keyHints(focused), width);
    const preview = this.previewLines(width);
    const room = Math.max(2, maxHeight - heading.length - keys.length);
    this.page = preview.length <= room ? preview.length : room - 1;
    this.scroll = Math.max(0, Math.min(this.scroll, preview.length - this.page));

    const below = preview.length - this.page - this.scroll;
    const more = `${count(below, 'more line')} below, ${this.scroll} above: ↑↓ PgUp PgDn scroll`;
    const position = this.page < preview.length ? [[span(more, theme.attention)]] : [];
    return [...heading, ...preview.slice(this.scroll, this.scroll + this.page), ...position, ...keys];
  }

  private onReasonKey({ name }: Key): boolean {
    if (name === 'enter') this.answer('no', this.composer.take().trim() || undefined);
    else if (name === 'escape') this.givingReason = false;
    else return false;
    return true;
  }

  private scrollBy(rows: number): boolean {
    this.scroll += rows;
    return (this.preview?.lines.length ?? 0) > this.page;
  }

  private previewLines(width: number): Line[] {
    const { preview, format, reach, details = [] } = this.request;
    if (this.preview?.width !== width) {
      const lines =
        format === 'diff'
          ? diffLines(preview.split('\n'), width)
          : hanging(span('$ ', theme.faint), [span(showControls(preview), theme.strong)], width, 'anywhere');
      this.preview = {
        width,
        lines: [
          ...(reach && this.listsReach ? reachDetails(reach, width) : []),
          ...(preview ? lines : []),
          ...plainLines(details, width),
        ],
      };
    }
    return this.preview.lines;
  }

  private keyHints(focused: boolean): Line[] {
    const always = showControls(this.request.always ?? '');
    const hint = (key: string, meaning: string) => [
      span(key, this.guard.ready ? theme.heading : theme.faint),
      span(` ${meaning}`),
    ];
    if (this.givingReason) return [[span('Type the reason.')], hint('Enter', 'reject'), hint('Esc', 'back')];
    if (this.held?.armsAlways)
      return [
        hint('Enter', `to always allow "${always}" in this conversation`),
        hint('Tab', 'always in this project'),
        hint('Esc', 'back'),
      ];
    const question = [span('Allow?')];
    if (this.composer.text || !focused) {
      const otherWay = focused ? [[span('(or clear the draft)')]] : [];
      return [question, hint(hintFor('approve'), 'yes'), hint(hintFor('reject'), 'no'), ...otherWay];
    }
    const offer = always ? [hint('a', `always "${always}"`)] : [];
    return [question, hint('y', 'yes'), ...offer, hint('n', 'no'), hint('Tab', 'no, with a reason')];
  }
}

/** As many hints to a row as fit whole. */
function packed(hints: Line[], width: number): Line[] {
  const rows: Line[] = [];
  for (const hint of hints) {
    const last = rows.at(-1);
    if (last && lineWidth(last) + 2 + lineWidth(hint) <= width) last.push(span('  '), ...hint);
    else rows.push(...wrap(hint, width));
  }
  return rows;
}

function startsWord(held: HeldKey, next: Key): boolean {
  const isSecondTry = /^(aa|[yn][yn])$/.test(physicalKey(held.key.name) + physicalKey(next.name));
  return !isSecondTry && (held.armsAlways || performance.now() - held.at < WORD_GAP_MS);
}
