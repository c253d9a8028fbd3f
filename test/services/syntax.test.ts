import { describe, expect, test } from 'vitest';
import { cleanLines } from '../../src/services/syntax/clean.ts';
import { outlineOf } from '../../src/services/syntax/outline.ts';
import { newSyntaxErrors } from '../../src/services/syntax/syntax-errors.ts';

/** In each, line 1 opens a type, line 2 is a comment, line 3 opens `total` and line 4 is its body. */
const SOURCES = {
  'a.py': 'class Cart:\n    # note\n    def total(self, a):\n        return go(a)\n',
  'a.ts': 'export class Cart {\n  // note\n  total(a: number): number {\n    return go(a);\n  }\n}\n',
  'a.tsx': 'interface Cart {}\n/* note */\nconst total = (a: Cart) => {\n  return <b>{go(a)}</b>;\n};\n',
  'a.JS': 'class Cart {}\n// note\nexports.total = function (a) {\n  const b = go(a);\n};\n',
  'a.rs': 'impl Cart {\n    /// note\n    pub fn total(a: u8) -> u8 {\n        go(a)\n    }\n}\n',
  'a.go': 'package a; type Cart struct{}\n// note\nfunc (c Cart) total(a int) int {\n\treturn go1(a)\n}\n',
  'A.java': 'class Cart {\n  /** note */\n  int total(int a) {\n    return go(a);\n  }\n}\n',
  'a.c': 'struct Cart { int a; };\n/* note */\nint total(int a) {\n  return go(a);\n}\n',
  'a.cpp': 'class Cart {\n  // note\n  int total(int a) {\n    return go(a);\n  }\n};\n',
  'a.cs': 'class Cart {\n  // note\n  int total(int a) {\n    return go(a);\n  }\n}\n',
  'a.kt': 'class Cart {\n  /* note */\n  fun total(a: Int): Int {\n    return go(a)\n  }\n}\n',
  'a.rb': 'class Cart\n  # note\n  def total(a)\n    go(a)\n  end\nend\n',
  'a.php': '<?php class Cart {\n  // note\n  function total($a) {\n    return go($a);\n  }\n}\n',
};

describe.each(Object.entries(SOURCES))('%s', (file, source) => {
  test.each([
    ['LF', source],
    ['CRLF', source.replaceAll('\n', '\r\n')],
  ])('has an outline and a clean form, with %s', async (_, text) => {
    expect(await outlineOf(file, text)).toEqual([
      { number: 1, text: expect.stringContaining('Cart') },
      { number: 3, text: expect.stringMatching(/total.*a.*\)[^{]*$/) },
    ]);
    const clean = await cleanLines(file, text);
    expect(clean.slice(0, 3).map((line) => line.number)).toEqual([1, 3, 4]);
  });

  test('a new syntax error is found near its line, and an old one is not reported', async () => {
    const broken = source.replace(/(go1?\(\$?a)\)/, '$1 ]) )');
    expect(await newSyntaxErrors(file, '', source)).toEqual([]);
    expect((await newSyntaxErrors(file, source, broken)).map((error) => error.number)).toContain(4);
    expect(await newSyntaxErrors(file, broken, broken.replace('note', 'note more'))).toEqual([]);
  });
});

test('comment markers inside strings are not comments', async () => {
  expect(await cleanLines('a.js', 'const é = "😀 // a"; // b\n')).toEqual([
    { number: 1, text: 'const é = "😀 // a";' },
  ]);
});

test('a signature over several lines is joined, and annotations are passed over', async () => {
  expect(await outlineOf('a.py', '@cached\ndef f(\n    a,\n    b,\n):\n    # why\n    pass\n')).toEqual([
    { number: 2, text: 'def f( a, b, ):' },
  ]);
  expect((await outlineOf('A.java', 'class A {\n  @Override\n  void f() {}\n}'))[1]).toEqual({
    number: 3,
    text: '  void f()',
  });
});

test("Python's indentation errors are found", async () => {
  const lineOf = async (text) => (await newSyntaxErrors('a.py', '', text))[0]?.number;
  expect(await lineOf('def f():\n    a = 1\n      b = 2\n')).toBe(3);
  expect(await lineOf('def f():\nreturn 1\n')).toBe(1);
  expect(await lineOf('def f():\n    a = 1; b = 2\n  # c\n    if a: b\n    return """\nx""".y\n')).toBeUndefined();
});

test('a missing bracket is found', async () => {
  expect(await newSyntaxErrors('a.js', '', 'function f() {\n  go();\n')).not.toEqual([]);
});
