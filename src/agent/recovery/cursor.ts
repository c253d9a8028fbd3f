/** The text ended inside a call. */
export class CutOff extends Error {}

/** A call breaks the grammar of its dialect. */
export class Malformed extends Error {}

/** What looked like the start of a call is ordinary data. */
export class NotACall extends Error {}

/** A position in a reply, for the parsers of calls. Every pattern given to it must be sticky. */
export class Cursor {
  constructor(
    readonly text: string,
    public position = 0,
  ) {}

  /** Skips white space, then consumes `pattern` if it is next. */
  take(pattern: RegExp): RegExpExecArray | null {
    const match = this.peek(pattern);
    if (match) this.position = match.index + match[0].length;
    return match;
  }

  peek(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.nextFilled();
    return pattern.exec(this.text);
  }

  expect(pattern: RegExp, what: string): RegExpExecArray {
    return this.take(pattern) ?? this.fail(what);
  }

  /** Consumes everything through the next match of `end`, a global pattern, and gives what came before it. */
  until(end: RegExp): string {
    end.lastIndex = this.position;
    const match = end.exec(this.text);
    if (!match) throw new CutOff();
    const before = this.text.slice(this.position, match.index);
    this.position = match.index + match[0].length;
    return before;
  }

  fail(expected: string): never {
    const rest = this.text.slice(this.nextFilled());
    // Half a word or tag at the very end is also a cut.
    if (/^<?[^\s<>]*$/.test(rest) && !/[}\])]$/.test(rest)) throw new CutOff();
    throw new Malformed(`expected ${expected} at: ${rest.slice(0, 40)}`);
  }

  atEnd(): boolean {
    return this.nextFilled() === this.text.length;
  }

  private nextFilled(): number {
    let position = this.position;
    while (/\s/.test(this.text[position] ?? '')) position++;
    return position;
  }
}
