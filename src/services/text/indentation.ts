const TAB_WIDTH = 4;
const SAMPLE_LINES = 2000;

export function indentOf(line: string): string {
  return /^[ \t]*/.exec(line)?.[0] ?? '';
}

export function widthOf(line: string): number {
  return indentOf(line).replaceAll('\t', ' '.repeat(TAB_WIDTH)).length;
}

/** The commonest step by which these lines indent; undefined when they never do. */
export function indentUnit(lines: string[]): string | undefined {
  const steps = new Map<string, number>();
  // The stars of a block comment are aligned, not indented.
  const indents = lines
    .filter((line) => /^\s*[^\s*]/.test(line))
    .slice(0, SAMPLE_LINES)
    .map(indentOf);
  for (const [index, indent] of indents.entries()) {
    const previous = indents[index - 1] ?? indent;
    if (indent.length <= previous.length || !indent.startsWith(previous)) continue;
    const step = indent.endsWith('\t') ? '\t' : indent.slice(previous.length);
    steps.set(step, (steps.get(step) ?? 0) + 1);
  }
  return [...steps].sort((a, b) => b[1] - a[1] || a[0].length - b[0].length)[0]?.[0];
}

/** Moves an indent of the file by `columns` of the model's, converting between their units. */
export function shifted(indent: string, columns: number, units: { model: string; file: string }): string {
  const levels = Math.trunc(columns / widthOf(units.model));
  const alignment = columns - levels * widthOf(units.model);
  if (columns >= 0) return indent + units.file.repeat(levels) + ' '.repeat(alignment);
  const removed = -levels * units.file.length + (units.file === '\t' ? Math.sign(-alignment) : -alignment);
  return indent.slice(0, Math.max(0, indent.length - removed));
}
