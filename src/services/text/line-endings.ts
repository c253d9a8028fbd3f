import { alignLines } from './diff.ts';

export function linesWithEndings(text: string): string[] {
  return text.match(/[^\n]*\n|[^\n]+/g) ?? [];
}

/** The line ending that most lines of a text use. */
export function lineEndingOf(text: string): string {
  const crlf = text.split('\r\n').length - 1;
  return crlf * 2 > text.split('\n').length - 1 ? '\r\n' : '\n';
}

/** Joins lines that replace `old`. Each ends as the line that it keeps, replaces or follows did; `last` ends the old last line. */
export function joinLike(old: string, lines: string[], last: string): string {
  const endings = [...(old.match(/\r?\n/g) ?? []), last];
  if (endings.every((ending) => ending === last)) return lines.join(last);
  const origins = alignLines(old.split(/\r?\n/), lines);
  return lines.map((line, index) => (index < lines.length - 1 ? line + endings[origins[index] ?? 0] : line)).join('');
}
