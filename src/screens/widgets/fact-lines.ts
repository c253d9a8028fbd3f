import { hanging, type Line, label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';

export type Fact = [name: string, value: string | false | undefined];

/** Values in a column after their names, set in from the edge. One with no value is left out. */
export function factLines(facts: Fact[], width: number): Line[] {
  const shown = facts.filter(([, value]) => value);
  const column = Math.max(...shown.map(([name]) => name.length)) + 2;
  return shown.flatMap(([name, value]) =>
    hanging(span(` ${name.padEnd(column)}`, theme.faint), [label(value || '')], width),
  );
}

/** A paragraph, set in as those are. */
export function noteLines(text: string, width: number, style = ''): Line[] {
  return hanging(span(' '), [label(text, style)], width);
}
