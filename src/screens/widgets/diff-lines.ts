import { showControls } from '../../services/text/safe-text.ts';
import { hanging, type Line, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';

const STYLES: Record<string, string> = { '+': theme.added, '-': theme.removed };

/** Unified hunks, with line numbers. Long lines wrap and control characters show, so that nothing is hidden. */
export function diffLines(hunks: string[], width: number): Line[] {
  const next = { old: 0, new: 0 };
  const lastHeader = hunks.findLast((line) => line.startsWith('@@')) ?? '';
  const highest = Math.max(
    0,
    ...[...lastHeader.matchAll(/(\d+),(\d+)/g)].map(([, start, size]) => Number(start) + Number(size)),
  );
  const digits = String(highest).length;

  return hunks.flatMap((line, index) => {
    const header = /^@@ -(\d+),\d+ \+(\d+)/.exec(line);
    if (header) {
      next.old = Number(header[1]);
      next.new = Number(header[2]);
      return index === 0 ? [] : [[span('…'.padStart(digits), theme.faint)]];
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
