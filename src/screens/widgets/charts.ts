// Charts by blessed-contrib, drawn off the screen. They take long to load, so this file is imported when needed.
import { PassThrough } from 'node:stream';
import blessed from 'blessed';
import Bar from 'blessed-contrib/lib/widget/charts/bar.js';
import LineChart from 'blessed-contrib/lib/widget/charts/line.js';
import { parseStyled } from '../terminal/ansi.ts';
import { type Line, span } from '../terminal/line.ts';
import { combine, theme } from '../terminal/theme.ts';

export type Series = [label: string, value: number][];

interface Widget {
  ctx: { _canvas: { frame(): string } };
  setData(data: unknown): void;
}

/** The widgets leave these rows and columns empty. */
const MARGIN = { rows: 2, columns: 6 };
/** The colours that they are given stand for roles. Bars come as a background, which would vanish without colour. */
const ROLES: Record<string, string> = { 36: theme.accent, 30: theme.faint, 32: theme.faint, 37: theme.plain };

export function lineChart(series: Series, width: number, height: number): Line[] {
  const highest = Math.max(1, ...series.map(([, value]) => value));
  const options = { style: { line: 'cyan' }, xPadding: 2, numYLabels: 2, abbreviate: true, wholeNumbersOnly: true };
  const size = { width: width + MARGIN.columns - 1, height: height + MARGIN.rows, maxY: roundedUp(highest) };
  const data = { x: series.map(([label]) => label), y: series.map(([, value]) => value) };
  return drawn(() => new LineChart({ ...options, ...size }), data).slice(0, height);
}

/** As many of the first values as fit. */
export function barChart(series: Series, width: number, height: number): Line[] {
  const barWidth = Math.max(...series.map(([label, value]) => Math.max(label.length, String(value).length)));
  const shown = series.slice(0, Math.max(1, Math.floor((width + 2) / (barWidth + 3))));
  const options = { barWidth, barSpacing: barWidth + 3, xOffset: 0, maxHeight: 1, barBgColor: 'cyan' };
  const data = { titles: shown.map(([label]) => label), data: shown.map(([, value]) => value) };
  return drawn(() => new Bar({ ...options, width: width + 6, height: height + MARGIN.rows }), data).slice(0, height);
}

/** An even number with two digits that count, so that the label half-way up is round too. */
function roundedUp(value: number): number {
  const step = 2 * 10 ** Math.max(0, Math.floor(Math.log10(value)) - 1);
  return Math.ceil((value * 1.1) / step) * step;
}

function drawn(create: () => Widget, data: unknown): Line[] {
  // A screen installs signal handlers, so none outlives its chart.
  const screen = blessed.screen({ input: new PassThrough(), output: new PassThrough(), terminal: 'xterm' });
  try {
    const widget = create();
    screen.append(widget);
    widget.setData(data);
    return parseStyled(widget.ctx._canvas.frame().replace(/ +$/gm, '')).map((line) =>
      line.map(({ text, style }) => {
        if (style.includes('46'))
          return text.trim()
            ? span(text, combine(theme.accent, theme.selected))
            : span('█'.repeat(text.length), theme.accent);
        return span(text, ROLES[style.slice(0, 2)] ?? '');
      }),
    );
  } finally {
    screen.destroy();
  }
}
