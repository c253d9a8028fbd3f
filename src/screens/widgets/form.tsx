import { messageOf } from '../../services/errors.ts';
import { Canvas, type Painter } from '../terminal/canvas.tsx';
import type { Display } from '../terminal/display.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { DialogFrame } from './dialog-frame.tsx';
import { plainLines } from './review.tsx';
import { TextArea } from './text-area.ts';

export type Values = Record<string, string>;

export interface Field {
  name: string;
  label: string;
  initial?: string;
  /** Shown under the form while the field has the caret. */
  help?: string;
  /** Left and Right choose among these. */
  choices?: string[];
  isSecret?: boolean;
  /** The default is always. */
  isShown?(values: Values): boolean;
}

export interface Form<Result> {
  title: string;
  fields: Field[];
  /** What this throws is shown, and the form stays to be mended. */
  accept(values: Values): Result;
}

const NOTE_ROWS = 2;

/** Gives undefined when the user closes it. */
export function askForm<Result>(
  display: Display,
  { title, fields, accept }: Form<Result>,
): Promise<Result | undefined> {
  const form = new FormPainter(fields);
  return new Promise((resolve) => {
    const close = display.show({
      view: (width) => (
        <DialogFrame title={title} hint="Tab ↑↓ move   ←→ choose   Enter accept   Esc cancel" screenWidth={width}>
          <Canvas painter={form} height={fields.length + NOTE_ROWS + 1} />
        </DialogFrame>
      ),
      onKey(key) {
        if (!['enter', 'escape', 'ctrl+c'].includes(key.name)) return form.onKey(key);
        try {
          resolve(key.name === 'enter' ? accept(form.values) : undefined);
          close();
        } catch (error) {
          form.error = messageOf(error);
        }
      },
    });
  });
}

class FormPainter implements Painter {
  error?: string;
  private readonly entries: { field: Field; area: TextArea }[];
  private position = 0;

  constructor(fields: Field[]) {
    this.entries = fields.map((field) => ({ field, area: new TextArea() }));
    for (const { field, area } of this.entries) area.buffer.set(field.initial ?? field.choices?.[0] ?? '');
  }

  get values(): Values {
    return Object.fromEntries(this.entries.map(({ field, area }) => [field.name, area.buffer.text.trim()]));
  }

  private get shown() {
    const { values } = this;
    return this.entries.filter(({ field }) => field.isShown?.(values) ?? true);
  }

  onKey(key: Key): void {
    const { shown } = this;
    const { field, area } = shown[this.position] ?? {};
    const step = { tab: 1, down: 1, 'shift+tab': -1, up: -1 }[key.name];
    const turn = { left: -1, right: 1, ' ': 1 }[key.text ?? key.name];
    this.error = undefined;
    if (step) this.position = (this.position + step + shown.length) % shown.length;
    else if (!field?.choices) area?.onFieldKey(key);
    else if (turn)
      area?.buffer.set(field.choices.at((field.choices.indexOf(area.buffer.text) + turn) % field.choices.length) ?? '');
  }

  paint(width: number) {
    const labelWidth = Math.max(...this.entries.map(({ field }) => field.label.length)) + 2;
    const rows = this.shown.map(({ field, area }, index) => {
      const prompt = span(field.label.padEnd(labelWidth), index === this.position ? theme.heading : theme.faint);
      const { text } = area.buffer;
      if (field.choices) return { line: [prompt, span(`← ${text} →`)], caret: labelWidth };
      const dots = Math.min(text.length, width - labelWidth - 1);
      return field.isSecret
        ? { line: [prompt, span('•'.repeat(dots))], caret: labelWidth + dots }
        : area.paintField(prompt, width);
    });
    const note = this.error ?? this.shown[this.position]?.field.help ?? '';
    const lines = [
      ...rows.map(({ line }) => line),
      [],
      ...plainLines([note], width, this.error ? theme.danger : theme.faint),
    ];
    return { lines, cursor: { x: rows[this.position]?.caret ?? 0, y: this.position } };
  }
}
