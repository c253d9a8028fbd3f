import { Failure } from '../../services/errors.ts';
import { newSyntaxErrors } from '../../services/syntax/syntax-errors.ts';
import { earlierLine, hunksBetween } from '../../services/text/diff.ts';
import { joinLike, lineEndingOf } from '../../services/text/line-endings.ts';
import type { FileEdit, Place, Surroundings } from './change.ts';

/** Replaces the lines from `line` to `end`. With an `end` of `line - 1`, it inserts. */
export interface Splice {
  line: number;
  end: number;
  lines: string[];
}

export function spliced(lines: string[], splices: Splice[]): string[] {
  const ordered = splices.toSorted((a, b) => a.line - b.line || a.end - b.end);
  return ordered.reduceRight(
    (result, splice) => [...result.slice(0, splice.line - 1), ...splice.lines, ...result.slice(splice.end)],
    lines,
  );
}

export function linesAt(lines: string[], { line, end }: { line: number; end: number }): string[] {
  return lines.slice(line - 1, end);
}

/** The files as the blocks so far have left them, in lines without endings. */
export class Draft {
  readonly surroundings: Surroundings;
  private readonly originals = new Map<string, string | undefined>();
  private changed = new Map<string, string[]>();

  constructor(surroundings: Surroundings) {
    this.surroundings = surroundings;
  }

  original(file: string): string[] | undefined {
    if (!this.originals.has(file)) this.originals.set(file, this.surroundings.read(file));
    const text = this.originals.get(file)?.replace(/^\uFEFF|\r?\n$/g, '');
    return text === '' ? [] : text?.split(/\r?\n/);
  }

  lines(file: string): string[] | undefined {
    return this.changed.get(file) ?? this.original(file);
  }

  write(file: string, lines: string[]): void {
    this.changed.set(file, lines);
  }

  /** A new syntax error shows that a block was broken, or was put in the wrong place. */
  async writeChecked(file: string, lines: string[]): Promise<void> {
    const [error] = await newSyntaxErrors(file, `${this.lines(file)?.join('\n')}\n`, `${lines.join('\n')}\n`);
    if (error) throw new Failure(`The block would break ${file}: ${error.problem} at \`${error.text.trim()}\`.`);
    this.write(file, lines);
  }

  /** Keeps all of what `work` writes, or none of it: half of a patch is no change that the model meant. */
  async allOrNothing(work: () => Promise<void>): Promise<void> {
    const saved = new Map(this.changed);
    try {
      await work();
    } catch (error) {
      this.changed = saved;
      throw error;
    }
  }

  /** The files that were shown or named, likeliest first. */
  get files(): string[] {
    return [...new Set([...this.surroundings.places.map((place) => place.file), ...this.surroundings.named])];
  }

  /** Models shorten a path to its last parts. */
  resolve(path: string): string {
    const [only, another] = this.files.filter((file) => `/${file}`.endsWith(`/${path}`));
    return only && !another ? only : path;
  }

  /** The places in a file, where they are now. */
  places(file: string): Place[] {
    const hunks = hunksBetween(this.lines(file) ?? [], this.original(file) ?? []);
    return this.surroundings.places
      .filter((place) => place.file === file)
      .map(({ line, end }) => ({ file, line: earlierLine(hunks, line), end: earlierLine(hunks, end) }));
  }

  get edits(): FileEdit[] {
    return [...this.changed].flatMap(([file, lines]) => {
      const before = this.originals.get(file);
      if (lines.join('\n') === this.original(file)?.join('\n')) return [];
      const old = before ?? '';
      const ended = old === '' || old.endsWith('\n') ? [...lines, ''] : lines;
      const mark = old.startsWith('\uFEFF') ? '\uFEFF' : '';
      return { file, before, after: mark + joinLike(old, ended, lineEndingOf(old)) };
    });
  }
}
