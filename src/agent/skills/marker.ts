// The marker with which the model says that it has followed a skill. It is taken out of what the model writes.
import { normalName } from './skill-file.ts';

const OPENING = '[applied:';
/** Models set it in bold or as code. */
const MARKER = /\s{0,20}(\*\*?|`|)\[{1,2}applied: ?([^\]\n]{1,200})\]{1,2}\1/gi;
const UNFINISHED = /\s{0,20}[*`]{0,2}(\[{1,2}[^[\]\n]{0,210}\]{0,2}[*`]{0,2})?$/;
const NAME_DRESSING = /^[\s`*"'/]*(skill:? +)?|[\s`*"']*$/gi;

export function markerFor(name: string): string {
  return `${OPENING} ${name}]`;
}

/** Filters one reply. Only a marker that names a skill which the model was given counts as one. */
export class MarkerFilter {
  readonly applied = new Set<string>();
  private held = '';

  constructor(private readonly given: string[]) {}

  /** The text that can be shown now. */
  feed(chunk: string): string {
    if (this.given.length === 0) return chunk;
    const text = this.held + chunk;
    const tail = UNFINISHED.exec(text)?.[0] ?? '';
    const start = tail
      .replace(/^[\s*`]*/, '')
      .replace('[[', '[')
      .toLowerCase()
      .slice(0, OPENING.length);
    this.held = OPENING.startsWith(start) ? tail : '';
    return this.strip(text.slice(0, text.length - this.held.length));
  }

  /** The text so far is withdrawn. */
  reset(): void {
    this.held = '';
    this.applied.clear();
  }

  finish(): string {
    const rest = this.strip(this.held);
    this.held = '';
    return rest;
  }

  strip(text: string): string {
    return text.replace(MARKER, (marker, _emphasis, listed: string) => {
      const names = listed.split(',').map((name) => normalName(name.replace(NAME_DRESSING, '')));
      const own = names.filter((name) => this.given.includes(name));
      for (const name of own) this.applied.add(name);
      return own.length ? '' : marker;
    });
  }
}
