// What the readers of the output formats share.

/** A failure as it was printed, before its paths are resolved and its text is tidied. */
export interface Printed {
  id: string;
  test?: string;
  message: string[];
  /** Lines that may name a place in the code, the innermost first. */
  trace: string[];
  /** Folders to which the trace's file names may be relative. */
  folders?: string[];
}

/** Gives nothing for the output of another program. */
export type Format = (lines: string[]) => Printed[];

export interface Section {
  heading: RegExpExecArray;
  body: string[];
}

/** The lines under each heading, as far as the next heading or a line that matches `end`. */
export function sections(lines: string[], heading: RegExp, end?: RegExp): Section[] {
  const found: Section[] = [];
  let open: Section | undefined;
  for (const line of lines) {
    const match = heading.exec(line);
    if (match) {
      open = { heading: match, body: [] };
      found.push(open);
    } else if (end?.test(line)) open = undefined;
    else open?.body.push(line);
  }
  return found;
}

export function until(lines: string[], end: RegExp): string[] {
  const index = lines.findIndex((line) => end.test(line));
  return index < 0 ? lines : lines.slice(0, index);
}

export function after(lines: string[], start: RegExp): string[] {
  const index = lines.findIndex((line) => start.test(line));
  return index < 0 ? [] : lines.slice(index + 1);
}

export const matching = (lines: string[], pattern: RegExp) => lines.filter((line) => pattern.test(line));
export const without = (lines: string[], pattern: RegExp) => lines.filter((line) => !pattern.test(line));
export const indentOf = (line: string) => line.length - line.trimStart().length;

/** A line of a stack, as JavaScript, Java and .NET print it. */
export const STACK_LINE = /^\s+at \S/;
