import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import { label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { DialogFrame } from './dialog-frame.tsx';
import { gauge } from './gauge.ts';

type Report = (progress: { stage: string; fraction: number }) => void;

const GAUGE_WIDTH = 24;

/** Shows work while it runs. Esc aborts it, and then this gives undefined. */
export async function withProgress<Result>(
  display: Display,
  title: string,
  work: (signal: AbortSignal, report: Report) => Promise<Result>,
): Promise<{ result: Result } | undefined> {
  const controller = new AbortController();
  let progress: Parameters<Report>[0] | undefined;
  const painter: Painter = {
    paint() {
      if (controller.signal.aborted || !progress)
        return { lines: [[span(controller.signal.aborted ? 'Stopping…' : 'Working…', theme.faint)]] };
      const { stage, fraction } = progress;
      return {
        lines: [[span(gauge(fraction, GAUGE_WIDTH), theme.accent), label(` ${stage} ${Math.round(fraction * 100)}%`)]],
      };
    },
  };
  const close = display.show({
    view: (width) => (
      <DialogFrame title={label(title).text} hint="Esc cancel" screenWidth={width}>
        <Canvas painter={painter} height={1} />
      </DialogFrame>
    ),
    onKey: ({ name }) => (name === 'escape' || name === 'ctrl+c') && controller.abort(),
  });
  try {
    const result = await work(controller.signal, (latest) => {
      progress = latest;
      display.invalidate();
    });
    return { result };
  } catch (error) {
    if (!controller.signal.aborted) throw error;
    return undefined;
  } finally {
    close();
  }
}
