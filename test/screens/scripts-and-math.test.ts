import fc from 'fast-check';
import { expect, test } from 'vitest';
import { arrange, wrapProse } from '../../src/screens/terminal/bidi.ts';
import { lineWidth, span } from '../../src/screens/terminal/line.ts';
import { mathToUnicode } from '../../src/screens/widgets/markdown/math.ts';
import { holds } from '../support/seeded.js';

/** Presentation forms back to plain letters, so that only the order shows. */
const letters = (line) => line.map(({ text }) => text.normalize('NFKC')).join('');

test('right-to-left text wraps in its logical order, with numbers and brackets right', () => {
  expect(wrapProse([span('یک (دو) 123 سه')], 11).map(letters)).toEqual(['123 (ود) کی', '         هس']);
});

test('a half-space stays, and keeps its neighbours from joining', () => {
  const { line } = arrange([span('می\u200cر')], { rightToLeft: true });
  expect(line.map(({ text }) => text)).toEqual(['\ufead', '\ufbfd\u200c', '\ufee3']);
});

test('no mix of scripts loses a letter or passes the edge', () => {
  const pieces = fc.array(fc.constantFrom('ب', 'ل', 'ا', 'َ', '\u200c', 'ש', 'x', '1', ' ', '(', '`', '😀', '\n'), {
    maxLength: 40,
  });
  const sorted = (text) => [...text.normalize('NFKD').replace(/[^\p{L}\d]/gu, '')].sort().join('');
  holds(
    fc.property(pieces, (parts) => {
      const rows = wrapProse([span(parts.join(''))], 10);
      expect(sorted(rows.map(letters).join(''))).toBe(sorted(parts.join('')));
      expect(rows.filter((row) => lineWidth(row) > 10)).toEqual([]);
    }),
    1000,
  );
});

test.each([
  [String.raw`\sum_{i=1}^{n} i = \frac{n(n+1)}{2}`, '∑ᵢ₌₁ⁿ i = (n(n+1))/2'],
  [String.raw`O(n \log n)`, 'O(n log n)'],
  [String.raw`\left( \alpha \cdot \beta \right) \in \mathbb{R}^3`, '( α ⋅ β ) ∈ ℝ³'],
  [String.raw`e^{i\pi} \neq \sqrt[3]{x+1}`, 'e^(iπ) ≠ ³√(x+1)'],
  [String.raw`\text{cost} \nonesuch{a} \frac{1`, String.raw`cost \nonesuch{a} 1/()`],
])('%s', (source, text) => {
  expect(mathToUnicode(source)).toBe(text);
});
