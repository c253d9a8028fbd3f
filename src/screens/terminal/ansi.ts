import type { Line } from './line.ts';

/** For each parameter that ends a style, the ones that it ends. */
const ENDS: Record<string, RegExp> = {
  '0': /./,
  '22': /^[12]$/,
  '23': /^3$/,
  '24': /^4$/,
  '27': /^7$/,
  '29': /^9$/,
  '39': /^[39]\d$/,
  '49': /^(4|10)\d$/,
};

/** Reads text that Ink or the highlighter has styled with the 16 palette colours. */
export function parseStyled(text: string): Line[] {
  let active: string[] = [];
  return text.split('\n').map((row) => {
    const line: Line = [];
    for (const [index, piece] of row.split(/\x1b\[([\d;]*)m/).entries()) {
      if (index % 2 === 1) active = piece.split(';').reduce(apply, active);
      else if (piece) line.push({ text: piece, style: active.join(';') });
    }
    return line;
  });
}

function apply(active: string[], parameter: string): string[] {
  const ends = ENDS[parameter || '0'];
  return ends ? active.filter((other) => !ends.test(other)) : [...active, parameter];
}
