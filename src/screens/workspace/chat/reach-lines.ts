import type { Reach } from '../../../agent/events.ts';
import { hanging, type Line, label, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { hintFor } from '../keymap.ts';

/** What an edit changes and reaches, in a line or two. */
export function reachSummary({ changes, reaches, details }: Reach, width: number, isOpen: boolean): Line[] {
  const hint = details.length && !isOpen ? `  ${hintFor('details')} lists` : '';
  const line = [
    ...(changes ? [span('changes ', theme.faint), label(changes), span('; ', theme.faint)] : []),
    span('reaches ', theme.faint),
    span(reaches, theme.accent),
    span(hint, theme.faint),
  ];
  return wrap(line, width);
}

export function reachDetails({ details }: Reach, width: number): Line[] {
  return details.flatMap((text) =>
    text.startsWith(' ') ? hanging(span('  '), [label(text.trim())], width) : wrap([label(text, theme.faint)], width),
  );
}
