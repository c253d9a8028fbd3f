import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { applyEdit } from '../../src/agent/tools/edit/apply-edit.ts';
import { findOmission } from '../../src/agent/tools/edit/omissions.ts';
import { holds } from '../support/seeded.js';

const SOURCE = 'function f(a) {\n    if (a) {\n        return 1\n    }\n    return 0\n}\n';
const TABBED = SOURCE.replaceAll('    ', '\t');
const PYTHON = 'class A:\n    def f(self, a):\n        if a:\n            return 1\n        return 0\n';

describe('matching', () => {
  test.each([
    ['exact', 'return 1', 'return 2'],
    ['other indentation', 'if (a) {\n  return 1\n}', 'if (a) {\n  return 2\n}'],
    ['no indentation', 'if (a) {\nreturn 1\n}', 'if (a) {\nreturn 2\n}'],
    ['tabs', '\tif (a) {\n\t\treturn 1\n\t}\n', '\tif (a) {\n\t\treturn 2\n\t}\n'],
    ['too much indentation', '            return 1', '            return 2'],
    ['CRLF', '    if (a) {\r\n        return 1', '    if (a) {\r\n        return 2'],
    ['trailing spaces and blank lines', '\n    if (a) {  \n\n        return 1\n', '\n    if (a) {\n        return 2\n'],
    ['echoed numbers', '2\t    if (a) {\n3\t        return 1', '2\t    if (a) {\n3\t        return 2'],
    ['echoed numbers in two styles', '3\t        return 1', '3:         return 2'],
    ['echoed numbers in old_text alone', '  2: if (a) {\n  3:     return 1', 'if (a) {\n    return 2'],
    ['echoed numbers, with new text already right', '3| return 1', '        return 2'],
    ['double escaping', 'if (a) {\\n        return 1', 'if (a) {\\n        return 2'],
  ])('%s', (_, oldText, newText) => {
    for (const file of [SOURCE, TABBED, SOURCE.replaceAll('\n', '\r\n')]) {
      expect(applyEdit(file, oldText, newText)).toBe(file.replace('1', '2'));
    }
  });

  test('other spacing and wrapping', () => {
    expect(applyEdit('x = sum(a,\n        b)\n', 'sum(a, b)', 'max(a, b)')).toBe('x = max(a, b)\n');
    expect(() => applyEdit('return x\n', 'returnx', 'y')).toThrow('not found');
  });

  test('an exact match wins over loose ones', () => {
    expect(applyEdit('a:\n  go()\n  end\nb:\n    go()\n    end\n', 'go()\n    end', 'stop()')).toBe(
      'a:\n  go()\n  end\nb:\n    stop()\n',
    );
  });

  test('two matches are refused, with their lines', () => {
    expect(() => applyEdit(SOURCE, 'return', 'x')).toThrow('2 places, at lines 3, 5');
    expect(() => applyEdit('  a\n  b\n\ta\n\tb\n', 'a\nb', 'x')).toThrow('lines 1, 3');
    expect(() => applyEdit('a\nb\r\na\r\nb\n', 'a\nb', 'x')).toThrow('2 places');
  });

  test('a miss returns the nearest real lines', () => {
    const file = `${'const other = 1;\n'.repeat(50)}const taxRate = 0.2;\n${'let more;\n'.repeat(50)}`;
    expect(() => applyEdit(file, 'const taxRate = 0.25;', 'x')).toThrow('51\tconst taxRate = 0.2;');
  });

  test('text that fits only inside another name or number is not the place', () => {
    expect(applyEdit('max_retries = 30\nretries=3\n', 'retries = 3', 'retries = 5')).toBe(
      'max_retries = 30\nretries = 5\n',
    );
    expect(() => applyEdit('timeout = 300\n', 'timeout = 30', 'timeout = 60')).toThrow('not found');
    expect(applyEdit('width: 10px\n', 'width: 10', 'width: 20')).toBe('width: 20px\n');
    expect(applyEdit('def on_recieve(m):\n', 'recieve(m)', 'receive(m)')).toBe('def on_receive(m):\n');
    expect(applyEdit('getUserNmae()\n', 'Nmae', 'Name')).toBe('getUserName()\n');
    expect(applyEdit('say("\\nbad day")\n', 'bad day', 'good day')).toBe('say("\\ngood day")\n');
  });

  test('a key that is a number is not taken for a line number', () => {
    const file = 'codes:\n  200: ok\n';
    expect(applyEdit(file, '2\t  200: ok', '  200: ok\n  404: missing')).toBe(`${file}  404: missing\n`);
    expect(() => applyEdit(file, '201: ok', '201: made')).toThrow('not found');
  });

  test('replacement patterns and leading numbers in real code are literal', () => {
    expect(applyEdit('a = 1\n', '1', "'$&$1'")).toBe("a = '$&$1'\n");
    expect(applyEdit('1: one\n2: two\n', '2: two', '2: deux')).toBe('1: one\n2: deux\n');
  });
});

describe('new text takes the indentation of the file', () => {
  test.each([
    [
      SOURCE,
      'if (a) {\n  return 1\n}',
      'if (a) {\n  if (b) {\n    go()\n  }\n}',
      '    if (a) {\n        if (b) {\n            go()\n        }\n    }\n',
    ],
    [
      TABBED,
      'if (a) {\n  return 1\n}',
      'if (a) {\n  if (b) {\n    go()\n  }\n}',
      '\tif (a) {\n\t\tif (b) {\n\t\t\tgo()\n\t\t}\n\t}\n',
    ],
    [TABBED, '\treturn 0', '\tgo()\n    return 0', '\tgo()\n\treturn 0\n'],
    [TABBED, 'return 0', 'if (b) {\n    go()\n}', '\tif (b) {\n\t\tgo()\n\t}\n}'],
    [SOURCE, 'if (a) {\nreturn 1\n}', 'if (a) {\nlog()\nreturn 1\n}', '{\n        log()\n        return 1\n    }'],
    [PYTHON, 'return 1', 'x = 1\nreturn x', '            x = 1\n            return x\n'],
    [PYTHON, 'return 1', 'x = 1\n            return x', '            x = 1\n            return x\n'],
    [PYTHON, 'return 0', 'if b:\n  return 2\nreturn 0', '        if b:\n            return 2\n        return 0\n'],
    [PYTHON, 'return 0', 'return 0\n\ndef g():\n    pass', '        return 0\n\ndef g():\n    pass\n'],
    [
      PYTHON,
      'if a:\n  return 1',
      'if a:\n  return 1\nelse:\n  go()',
      '            return 1\n        else:\n            go()\n',
    ],
    [PYTHON, 'if a:', 'if b:\n    go()\nif a:', '        if b:\n            go()\n        if a:\n            return 1'],
    [PYTHON, 'if a:', 'if a:\n    go()', '        if a:\n            go()\n            return 1'],
  ])('%#', (file, oldText, newText, expected) => {
    expect(applyEdit(file, oldText, newText)).toContain(expected);
  });

  test('an edit of indentation alone is taken as written', () => {
    expect(applyEdit(PYTHON, '        return 0', '    return 0')).toContain('\n    return 0\n');
  });

  test.each([
    ['log:\n  level: 1\n  file: x\nname: a\n', 'file: x\n', '', 'log:\n  level: 1\nname: a\n'],
    ['if x:\n        c = 3\n    b = 2\n', '    c = 3\n', '', 'if x:\n    b = 2\n'],
    ['a = 1\nb = 2\n', 'a = 1\n', 'a = 3  # three', 'a = 3  # three\nb = 2\n'],
    ['f(\nx)\n', 'f(\n', 'f(', 'f(x)\n'],
  ])('the next line of %j stays where it was meant to', (file, oldText, newText, expected) => {
    expect(applyEdit(file, oldText, newText)).toBe(expected);
  });

  test.each([
    ['A = a \\\n      b\nB = a \\\n      b\nall:\n\techo\n', 'all:', 'clean:\n\trm a\nall:'],
    ['all:\n    cc a.c\n', '    cc a.c', '\tcc a.c'],
    [TABBED, '\treturn 0', '\treturn `a:\n  b:\n    c: 1`'],
  ])('tabs or spaces that are meant are kept: %#', (file, oldText, newText) => {
    expect(applyEdit(file, oldText, newText)).toBe(file.replace(oldText, newText));
  });

  test('deleting lines leaves no blank one', () => {
    expect(applyEdit(SOURCE, 'if (a) {\n  return 1\n}\n', '')).toBe('function f(a) {\n    return 0\n}\n');
  });
});

test('changing one line through any indentation leaves every other byte, in a file of mixed endings', () => {
  const line = fc.record({ step: fc.integer({ min: -1, max: 1 }), ending: fc.constantFrom('\n', '\r\n', ' \n') });
  const units = fc.constantFrom('\t', '  ', '    ');
  const lines = fc.array(line, { minLength: 6, maxLength: 12 });
  holds(
    fc.property(lines, units, units, fc.nat(2), fc.nat(2), (shape, fileUnit, modelUnit, start, offset) => {
      let depth = 1;
      const rows = shape.map(({ step, ending }, index) => {
        depth = Math.max(0, depth + step);
        return { depth, ending, text: `line${index}x();` };
      });
      const file = rows.map((row) => fileUnit.repeat(row.depth) + row.text + row.ending).join('');
      const quoted = rows.slice(start, start + 3);
      const base = Math.min(...quoted.map((row) => row.depth));
      const oldText = quoted.map((row) => modelUnit.repeat(row.depth - base) + row.text).join('\n');
      const target = quoted[offset].text;
      const result = applyEdit(file, oldText, oldText.replace(target, 'changed();'));
      expect(result.replace('changed(); ', 'changed();')).toBe(
        file.replace(target, 'changed();').replace('changed(); ', 'changed();'),
      );
    }),
    1000,
  );
});

describe('omission comments', () => {
  test.each([
    '// ... rest of the code unchanged ...',
    '# rest of file remains the same',
    '/* ... existing code ... */',
    '{/* rest of the component */}',
    '<!-- existing content unchanged -->',
    '// (rest unchanged)',
    '  # ... other methods ...',
    '// remaining functions stay as they were',
    '... (rest of the file)',
    'go(); // everything else is unchanged',
    '-- omitted for brevity',
    '[12 lines removed to save room]',
  ])('%s is refused', (comment) => {
    expect(findOmission('a.js', SOURCE, `start\n${comment}\n`)).toBe(comment.trim());
  });

  test.each([
    '// Returns the input unchanged',
    '// The rest of the line is the message',
    '// Existing users keep the same id',
    'const { a, ...rest } = props;',
    '  ...rest,',
    '  ...existing.meta,',
    '  ...rest.map(f),',
    '  ...rest, last];',
    '    ...',
    '# other options',
  ])('%s is ordinary', (line) => {
    expect(findOmission('a.js', SOURCE, `${line}\n`)).toBeUndefined();
  });

  test('a remark is not one where nothing is lost', () => {
    expect(findOmission('a.js', 'a\n', 'a\n// Other values are unchanged.\n')).toBeUndefined();
  });

  test('one that the file already had is left alone', () => {
    expect(findOmission('a.js', '// rest unchanged\na', '// rest unchanged\nb')).toBeUndefined();
  });
});
