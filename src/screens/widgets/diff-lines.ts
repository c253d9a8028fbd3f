import { FILE_HEADER } from '../../services/text/diff.ts';
import { showControls } from '../../services/text/safe-text.ts';
import { hanging, type Line, span, wrap } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';

const STYLES: Record<string, string> = { '+': theme.added, '-': theme.removed };

/** Unified hunks, with line numbers. Long lines wrap and control characters show, so that nothing is hidden. */
export function diffLines(hunks: string[], width: number): Line[] {
  const next = { old: 0, new: 0 };
  const ranges = hunks.flatMap((line) => (line.startsWith('@@') ? [...line.matchAll(/(\d+),(\d+)/g)] : []));
  const highest = ranges.reduce((most, [, start, size]) => Math.max(most, Number(start) + Number(size)), 0);
  const digits = String(highest).length;

  return hunks.flatMap((line, index) => {
    if (line.startsWith(FILE_HEADER))
      return wrap([span(showControls(line.slice(FILE_HEADER.length)), theme.strong)], width, 'anywhere');
    const header = /^@@ -(\d+),\d+ \+(\d+)/.exec(line);
    if (header) {
      next.old = Number(header[1]);
      next.new = Number(header[2]);
      const isFirst = index === 0 || hunks[index - 1]?.startsWith(FILE_HEADER);
      return isFirst ? [] : [[span('…'.padStart(digits), theme.faint)]];
    }
    const sign = line.charAt(0);
    const number = String(sign === '-' ? next.old : next.new).padStart(digits);
    if (sign !== '+') next.old++;
    if (sign !== '-') next.new++;
    const style = STYLES[sign];
    return hanging(
      span(`${number} ${sign} `, style ?? theme.faint),
      [span(showControls(line.slice(1)), style)],
      width,
      'anywhere',
    );
  });
}
