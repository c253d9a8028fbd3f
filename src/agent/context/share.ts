import type { TokenMeter } from './token-meter.ts';

/** So many full-size results fit in the history that compaction comes at most once in five steps. */
const SHARES_IN_HISTORY = 7;
const MIN_SHARE = 200;
const MAX_SHARE = 12_000;

/** `room` is the tokens that the history may take. */
export function shareOf(room: number, meter: TokenMeter): Share {
  const tokens = Math.min(MAX_SHARE, Math.max(MIN_SHARE, Math.floor(room / SHARES_IN_HISTORY)));
  return new Share(tokens, (text) => meter.text(text));
}

/** The part of the window that one tool result or attached file may take. */
export class Share {
  constructor(
    readonly tokens: number,
    readonly measure: (text: string) => number,
  ) {}

  part(fraction: number): Share {
    return new Share(Math.floor(this.tokens * fraction), this.measure);
  }

  /** The leading lines that fit. */
  take(lines: string[]): string[] {
    let left = this.tokens;
    const end = lines.findIndex((line) => {
      left -= Math.max(1, this.measure(`${line}\n`));
      return left < 0;
    });
    return end < 0 ? lines : lines.slice(0, end);
  }

  holds(lines: string[]): boolean {
    return this.take(lines).length === lines.length;
  }
}
