import fs from 'node:fs';
import { createRequire } from 'node:module';
import { initWasm, Resvg } from '@resvg/resvg-wasm';
import type { Line } from '../../../terminal/line.ts';

let ready: Promise<void> | undefined;

/** An SVG as half-blocks, two pixels to a cell. The renderer runs no script and can reach no file or network. */
export async function svgLines(source: string, width: number, height: number): Promise<Line[]> {
  ready ??= initWasm(fs.readFileSync(createRequire(import.meta.url).resolve('@resvg/resvg-wasm/index_bg.wasm')));
  await ready;
  const natural = new Resvg(source);
  const isWide = natural.width / natural.height >= width / (height * 2);
  natural.free();
  const fitTo = isWide ? ({ mode: 'width', value: width } as const) : ({ mode: 'height', value: height * 2 } as const);
  // Most drawings assume a white page.
  const renderer = new Resvg(source, { fitTo, background: 'white' });
  const image = renderer.render();
  const { pixels, width: columns, height: rows } = image;
  image.free();
  renderer.free();

  const pixel = (x: number, y: number) => colour([...pixels.subarray((y * columns + x) * 4).subarray(0, 3)]);
  return Array.from({ length: Math.ceil(rows / 2) }, (_, row) =>
    Array.from({ length: columns }, (_cell, x) => {
      const below = row * 2 + 1 < rows ? `;48;${pixel(x, row * 2 + 1)}` : '';
      return { text: '▀', style: `38;${pixel(x, row * 2)}${below}` };
    }),
  );
}

function colour(rgb: number[]): string {
  if (/truecolor|24bit/.test(process.env.COLORTERM ?? '') || process.env.WT_SESSION) return `2;${rgb.join(';')}`;
  const [red = 0, green = 0, blue = 0] = rgb.map((channel) => Math.max(0, Math.round((channel - 55) / 40)));
  return `5;${16 + red * 36 + green * 6 + blue}`;
}
