import { arrange, type BidiMode } from '../terminal/bidi.ts';
import type { Display } from '../terminal/display.ts';
import { span } from '../terminal/line.ts';
import { decide } from '../widgets/menu.tsx';

const SAMPLE = 'سلام، این یک آزمایش است';

/** SSH and tmux hide which terminal is in use, so the user is shown the same words drawn both ways. */
export function askBidiMode(display: Display): Promise<BidiMode | undefined> {
  const reordered = arrange([span(SAMPLE)], { rightToLeft: true }, 'app').line.map(({ text }) => text);
  return decide<BidiMode>(display, {
    title: 'Persian and Arabic',
    text: 'Which line reads correctly?',
    entries: [
      { key: '1', label: reordered.join(''), value: 'app' },
      { key: '2', label: SAMPLE, value: 'terminal' },
      { key: '3', label: 'Neither: leave such text alone', value: 'off' },
    ],
  });
}
