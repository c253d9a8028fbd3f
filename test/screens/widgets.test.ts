import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { lineWidth } from '../../src/screens/terminal/line.ts';
import { theme } from '../../src/screens/terminal/theme.ts';
import { CodeColours } from '../../src/screens/widgets/markdown/code-colours.ts';
import { MarkdownView } from '../../src/screens/widgets/markdown/markdown.ts';
import { TextArea } from '../../src/screens/widgets/text-area.ts';
import { chunkings, holds } from '../support/seeded.js';

const plain = (lines) =>
  lines.map((line) =>
    line
      .map((part) => part.text)
      .join('')
      .trimEnd(),
  );
const view = (width = 30) => new MarkdownView(width, new CodeColours(() => {}));

describe('Markdown', () => {
  test('draws headings, emphasis, lists, quotes and links', () => {
    const text =
      '# Title\n\n**a** `b<c` __init__ & [d](http://e)\n\n3. one two three four five six seven\n   - in\n\n> q';
    expect(plain(view().lines(text))).toEqual([
      ...['Title', '', 'a b<c __init__ & d (http://e)', ''],
      ...['3. one two three four five six', '   seven', '   • in', '', '│ q'],
    ]);
  });

  test('aligns tables, and wraps their cells to fit', () => {
    expect(plain(view(20).lines('| a | b |\n|--:|---|\n| 日本 | one two three four |'))).toEqual([
      '   a │ b',
      '─────┼──────────────',
      '日本 │ one two three',
      '     │ four',
    ]);
  });

  test('colours code once the highlighter has loaded, and leaves unknown languages plain', async () => {
    const loaded = vi.fn();
    const colours = new CodeColours(loaded);
    colours.lines('return 1', 'js');
    await vi.waitFor(() => expect(loaded).toHaveBeenCalled(), 20_000);
    expect(colours.lines('return 1', 'js')[0][0]).toEqual({ text: 'return', style: theme.keyword });
    expect(colours.lines('return 1', 'nonesuch')).toEqual([[{ text: 'return 1', style: '' }]]);
  });

  test('streamed text ends up as it would whole, and never passes the edge', () => {
    const pieces = [
      'word ',
      '日本語',
      '\n',
      '\n\n',
      '# ',
      '- ',
      '1. ',
      '> ',
      '```\n',
      '**',
      '`',
      '| a | b |\n',
      '|---|---|\n',
      '    ',
      '---\n',
      '\t',
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 40 }).chain((parts) => chunkings(parts.join('')));
    holds(
      fc.property(texts, fc.integer({ min: 12, max: 50 }), (chunks, width) => {
        const growing = view(width);
        const frames = chunks.map((_, index) => growing.lines(chunks.slice(0, index + 1).join('')));
        expect(plain(frames.at(-1) ?? [])).toEqual(plain(view(width).lines(chunks.join(''))));
        expect(frames.flat().filter((line) => lineWidth(line) > width)).toEqual([]);
      }),
    );
  });

  test('any text is drawn within the width, with no control character', () => {
    const marks = fc.constantFrom(...'#*_`>|-[]()<&;$\\ \n\n\t\x1b1.', '```', '&#27;', 'سلام', '👩‍💻');
    const unit = fc.oneof({ weight: 5, arbitrary: marks }, fc.string({ unit: 'binary', maxLength: 1 }));
    holds(
      fc.property(fc.string({ unit, maxLength: 80, size: 'max' }), fc.integer({ min: 12, max: 50 }), (text, width) => {
        const lines = view(width).lines(text);
        expect(lines.filter((line) => lineWidth(line) > width)).toEqual([]);
        expect(plain(lines).join('')).not.toMatch(/\p{Cc}/u);
      }),
      1000,
    );
  });
});

describe('the text area', () => {
  /** `|` marks the caret. */
  function after(before, ...keys) {
    const area = new TextArea();
    area.buffer.set(before.replace('|', ''));
    area.buffer.caret = before.indexOf('|');
    area.paint(11, 5);
    for (const name of keys) {
      if (name === 'up' || name === 'down') area.moveRows(name === 'up' ? -1 : 1);
      else area.onKey({ name });
    }
    area.buffer.insert('|');
    return area.buffer.text;
  }

  test.each([
    ['a👩‍💻|', ['backspace'], 'a|'],
    ['|e\u0301b', ['delete'], '|b'],
    ['one two.three|', ['ctrl+left', 'ctrl+left'], 'one two|.three'],
    ['|می\u200cروم باز', ['alt+f'], 'می\u200cروم| باز'],
    ['one two |', ['ctrl+w'], 'one |'],
    ['a\nb c|d', ['ctrl+u', 'end', 'ctrl+y'], 'a\ndb c|'],
    ['a|b\nc', ['ctrl+k', 'home'], '|a\nc'],
    ['日本語\nabcd|', ['up'], '日本|語\nabcd'],
    ['on|e two three four', ['down'], 'one two th|ree four'],
  ])('%j, then %j', (before, keys, expected) => {
    expect(after(before, ...keys)).toBe(expected);
  });

  test('wraps at words and keeps the caret in view', () => {
    const area = new TextArea();
    area.onKey({ name: 'paste', text: 'one two three\nfour\x1b[2J' });
    const { lines, cursor } = area.paint(11, 2);
    expect([plain(lines), cursor]).toEqual([['three', 'four'], { x: 4, y: 1 }]);
  });
});
