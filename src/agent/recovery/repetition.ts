const PROBE = 60;
const MIN_REPEATS = 6;
/** Tables and test data repeat too, but seldom exactly and at this length. */
const MIN_SPAN = 1500;
const MAX_UNIT = 1500;
const CHECK_EVERY = 200;

/** Notices a reply that has begun to say the same thing over and over. */
export class RepetitionWatch {
  private tail = '';
  private unchecked = 0;

  /** True once the text so far ends in a long run of one phrase. */
  isStuckAfter(text: string): boolean {
    this.tail += text;
    this.unchecked += text.length;
    if (this.unchecked < CHECK_EVERY) return false;
    this.unchecked = 0;
    this.tail = this.tail.slice(-MAX_UNIT * (MIN_REPEATS + 1));

    const { tail } = this;
    const probeStart = tail.length - PROBE;
    const earlier = tail.lastIndexOf(tail.slice(probeStart), probeStart - 1);
    const unit = probeStart - earlier;
    const span = Math.max(MIN_SPAN, unit * MIN_REPEATS);
    if (earlier < 0 || span > tail.length) return false;
    // Rules, padding and rows of numbers are not phrases.
    const isPhrase = /\p{L}{2}/u.test(tail.slice(-unit));
    return isPhrase && tail.slice(-span, -unit) === tail.slice(unit - span);
  }
}
