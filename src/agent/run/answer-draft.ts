import type { Fault } from '../recovery/faults.ts';
import type { Reply } from './step.ts';

/** A reply under this many characters is an announcement, or a word of closing. */
const BRIEF = 200;

/** A turn's answer, which may take several replies. */
export class AnswerDraft {
  text = '';
  /** The white space that ended the latest reply. The model has not been shown it. */
  private ending = '';
  /** A whole answer that was nudged on because it ended with an announcement. */
  private nudged = '';

  /** A brief word after a nudge does not replace the answer before it. */
  get final(): string {
    return this.nudged && this.text.length < BRIEF ? `${this.nudged}\n\n${this.text}` : this.text;
  }

  add({ text, margins = { before: '', after: '' } }: Reply): void {
    if (this.text && text) this.text += this.seamBefore(margins.before);
    this.text += text;
    this.ending = margins.after;
  }

  /** Only an answer that was cut off goes on in the next reply. */
  goOnAfter(fault: Fault | undefined): void {
    this.nudged = fault?.kind === 'unfinished' && this.text.length > BRIEF ? this.text : '';
    if (fault?.kind !== 'answer-cut-off') this.text = '';
  }

  private seamBefore(start: string): string {
    return start.includes('\n') ? start : this.ending.replace(/[ \t]*$/, (spaces) => start || spaces);
  }
}
