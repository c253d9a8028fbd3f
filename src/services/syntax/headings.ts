import type { NumberedLine } from './source-tree.ts';

/** A document's headings: those marked with `#`, and those that are underlined. */
export function headingsOf(lines: string[]): NumberedLine[] {
  let fenced = false;
  return lines.flatMap((line, index) => {
    if (/^\s*(```|~~~[a-z ]*$)/.test(line)) fenced = !fenced;
    const isUnderlined =
      /^\p{L}/u.test(line) &&
      !/\p{L}/u.test(lines[index - 1] ?? '') &&
      /^(={3,}|-{3,}|~{4,})$/.test(lines[index + 1] ?? '');
    return !fenced && (isUnderlined || /^#{1,6} /.test(line)) ? [{ number: index + 1, text: line }] : [];
  });
}
