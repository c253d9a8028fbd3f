import xterm from '@xterm/headless';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Appearance } from '../../src/screens/terminal/appearance.ts';
import { Compositor } from '../../src/screens/terminal/compositor.ts';
import { Grid } from '../../src/screens/terminal/grid.ts';
import { span } from '../../src/screens/terminal/line.ts';
import { ENTER } from '../../src/screens/terminal/modes.ts';
import { holds } from '../support/seeded.js';

const [WIDTH, HEIGHT] = [24, 4];

function frameOf(lines, overlay) {
  const grid = new Grid(WIDTH, HEIGHT);
  grid.paint(lines, { x: 0, y: 0, width: WIDTH, height: HEIGHT - 1 });
  if (overlay) grid.paint([[span('日x', '1')]], { x: overlay, y: 1, width: 4, height: 1 });
  return grid;
}

test('after any run of frames, a real terminal emulator shows the last', async () => {
  const piece = fc.tuple(
    fc.constantFrom('a', 'bc', ' ', '            ', '日本', 'e\u0301', '─', '\x1b[2J'),
    fc.constantFrom('', '1', '31'),
  );
  const lines = fc.array(fc.array(piece.map(([text, style]) => span(text, style))), { maxLength: HEIGHT });
  const frames = fc.array(fc.tuple(lines, fc.nat(WIDTH)), { minLength: 1, maxLength: 4 });
  await holds(
    fc.asyncProperty(frames, async (drawn) => {
      const terminal = new xterm.Terminal({ cols: WIDTH, rows: HEIGHT, allowProposedApi: true });
      const compositor = new Compositor(new Appearance(true));
      const grids = drawn.map((frame) => frameOf(...frame));
      const bytes = ENTER + grids.map((grid) => compositor.render(grid, { x: 3, y: 2 })).join('');
      await new Promise((written) => terminal.write(bytes, written));

      const { glyphs, styles } = grids.at(-1);
      const buffer = terminal.buffer.active;
      const cells = glyphs.map((_, index) => buffer.getLine(Math.floor(index / WIDTH)).getCell(index % WIDTH));
      expect(cells.map((cell) => cell.getChars() || ' '.repeat(cell.getWidth()))).toEqual(glyphs);
      expect(cells.map((cell) => (cell.isBold() ? '1' : cell.getFgColor() === 1 ? '31' : ''))).toEqual(styles);
      expect([buffer.cursorX, buffer.cursorY]).toEqual([3, 2]);
    }),
  );
});

test('a typed character costs one byte, and an unchanged frame none', () => {
  const compositor = new Compositor(new Appearance(true));
  compositor.render(frameOf([[span('ab')]]), { x: 2, y: 0 });
  expect(compositor.render(frameOf([[span('abc')]]), { x: 3, y: 0 })).toBe('c');
  expect(compositor.render(frameOf([[span('abc')]]), { x: 3, y: 0 })).toBe('');
});

test('without colour, other styles stay', () => {
  expect(new Compositor(new Appearance(false)).render(frameOf([[span('a', '1;31')]]))).toContain('\x1b[0;1ma');
});
