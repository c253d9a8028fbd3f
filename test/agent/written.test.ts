import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mayHoldChange } from '../../src/agent/written/blocks.ts';
import { readChange } from '../../src/agent/written/read-change.ts';
import { Failure } from '../../src/services/errors.ts';

const fence = (code, info = '') => `\`\`\`${info}\n${code}\n\`\`\`\n`;

/** `shown` gives the lines of the first file that are a place. Without it, that file is named. */
function read(reply, files, { shown, named } = {}) {
  const [file] = Object.keys(files);
  return readChange(reply, {
    read(path) {
      if (path.startsWith('..')) throw new Failure(`${path} is outside the project.`);
      return files[path];
    },
    places: shown ? [{ file, line: shown[0], end: shown[1] }] : [],
    named: named ?? (shown ? [] : [file]),
    filesDefining: async (name) => Object.keys(files).filter((path) => files[path].includes(` ${name}(`)),
  });
}

/** Expects exactly the file with each `[old, new]` pair replaced. */
async function expectChange(file, before, reply, pairs, shown) {
  const after = pairs.reduce((text, [old, now]) => text.replace(old, () => now), before);
  const edits = pairs.length ? [{ file, before, after }] : [];
  expect(await read(reply, { [file]: before }, { shown })).toEqual({ edits, problems: [] });
}

const braces = (open, first, second, close = '}', end = ';', [a, b] = ['a', 'b']) =>
  `${open}\n  // Adds.\n  ${first} {\n    return ${a} - ${b}${end}\n  }\n\n  ${second} {\n    return 0${end}\n  }\n${close}\n`;

const SOURCES = {
  'a.py':
    'class Cart:\n    # Adds.\n    def total(self, a, b):\n        return a - b\n\n    def size(self):\n        return 0\n',
  'a.js': braces('class Cart {', 'total(a, b)', 'size()'),
  'a.ts': braces('export class Cart {', 'total(a: number, b: number): number', 'size()'),
  'a.tsx': braces('export class Cart {', 'total(a: number, b: number)', 'size()'),
  'A.java': braces('class Cart {', 'public int total(int a, int b)', 'int size()'),
  'a.cs': braces('class Cart {', 'public int total(int a, int b)', 'int size()'),
  'a.kt': braces('class Cart {', 'fun total(a: Int, b: Int): Int', 'fun size(): Int', '}', ''),
  'a.cpp': braces('class Cart {', 'int total(int a, int b)', 'int size()', '};'),
  'a.rs': braces('impl Cart {', 'pub fn total(&self, a: u8, b: u8) -> u8', 'fn size(&self) -> u8'),
  'a.php': braces('<?php class Cart {', 'public function total($a, $b)', 'function size()', '}', ';', ['$a', '$b']),
  'a.rb': 'class Cart\n  # Adds.\n  def total(a, b)\n    return a - b\n  end\n\n  def size\n    return 0\n  end\nend\n',
  'a.go':
    'package a\n// Adds.\nfunc (c Cart) total(a, b int) int {\n\treturn a - b\n}\n\nfunc size() int {\n\treturn 0\n}\n',
  'a.c': '#include <a.h>\n// Adds.\nint total(int a, int b) {\n  return a - b;\n}\n\nint size() {\n  return 0;\n}\n',
};

describe.each(Object.entries(SOURCES))('%s', (file, source) => {
  const lines = source.split('\n');
  const end = lines.indexOf('');
  const method = lines.slice(2, end).join('\n');
  const fixed = method.replace(' - ', ' + ');
  const dedented = fixed.replace(new RegExp(`^${/^ */.exec(method)[0]}`, 'gm'), '');
  const closer = /\n(\};?|end)\n$/.test(source) && method.startsWith(' ') ? `\n${lines.at(-2)}` : '';
  const [old, now] = [lines[3], lines[3].replace(' - ', ' + ')];
  const replies = {
    'a definition': fence(fixed),
    'a dedented definition': fence(dedented),
    'other indentation': fence(dedented.replace(/^[ \t]+/gm, file === 'a.go' ? '    ' : '\t')),
    'a definition in its class': fence(
      `${lines[0]}\n  ...\n${fixed}${closer}`.replace('\n  ...', file === 'a.py' ? '\n    ...' : '\n  ...'),
    ),
    'the whole file': `${file}\n${fence(source.replace(' - ', ' + '))}`,
    'one line': fence(now.trim()),
    'before and after': `Vorher:\n${fence(old)}Nachher:\n${fence(now)}`,
    'SEARCH/REPLACE': `<<<<<<< SEARCH\n${old}\n=======\n${now}\n>>>>>>> REPLACE`,
    'a diff': fence(`--- a/${file}\n+++ b/${file}\n@@ -70,2 +70,2 @@\n ${lines[2]}\n-${old}\n+${now}`, 'diff'),
    'a bare diff': `@@\n-${old}\n+${now}\n\nThat adds.\n- It is shorter.`,
    'Begin Patch': `*** Begin Patch\n*** Update File: ${file}\n@@\n-${old}\n+${now}\n*** End Patch`,
  };
  test.each(Object.entries(replies))('%s', async (_, reply) => {
    expect(mayHoldChange(reply)).toBe(true);
    await expectChange(file, source, reply, [[' - ', ' + ']], [3, end]);
    await expectChange(file, `\uFEFF${source.replaceAll('\n', '\r\n')}`, reply, [[' - ', ' + ']], [3, end]);
  });

  test('the same code is no edit', () => expectChange(file, source, fence(method), [], [3, end]));

  test('a new definition follows the one shown', async () => {
    const reply = fence(
      dedented
        .replace('total', 'sum')
        .replace(/return \$?a/, file === 'a.kt' || file === 'a.cpp' ? 'return this' : '$&'),
    );
    const added = fixed
      .replace('total', 'sum')
      .replace(/return \$?a/, file === 'a.kt' || file === 'a.cpp' ? 'return this' : '$&');
    await expectChange(file, source, reply, [[method, `${method}\n\n${added}`]], [3, end]);
  });
});

const PYTHON = `"""Prices."""
import os
from math import ceil

LIMIT = 3
__all__ = ["price"]


@cache
def price(items, rate):
    """Adds up.

    At length.
    """
    def net(item):
        return item.cost
    total = 0
    for item in items:
        total += net(item)
    total = total * rate
    return ceil(total)


class Box:
    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, value):
        self._size = value


class Bag:
    def size(self):
        return self._size


if __name__ == "__main__":
    print(price([], 1))
`;
const BODY = PYTHON.slice(PYTHON.indexOf('    def net'), PYTHON.indexOf('\n\n\nclass Box'));
const PRICE = `def price(items, rate):\n${BODY}`;
const FLOOR = ['ceil(total)', 'floor(total)'];

test.each([
  ['the docstring and decorator stay', PRICE.replace('= 0', '= 1'), [['= 0', '= 1']]],
  [
    'a short docstring is not taken',
    PRICE.replace(':\n', ':\n    """Adds."""\n').replace('= 0', '= 1'),
    [['= 0', '= 1']],
  ],
  ['leaving out the docstring is no edit', PRICE, []],
  [
    'examples are dropped',
    `${PRICE.replace('= 0', '= 1')}\n\nitems = [1]\nprint(price(items, 2))\ndef test_price():\n    assert price([], 1) == 1`,
    [['= 0', '= 1']],
  ],
  [
    'only needed imports are added',
    `import os, re\nfrom math import ceil, floor\nfrom a import price\n${PRICE.replace(...FLOOR)}`,
    [FLOOR, ['import ceil', 'import ceil, floor']],
  ],
  [
    'a new import and constant',
    `import re\nBASE = 2\n${PRICE.replace('= 0', '= re.I + BASE')}`,
    [
      ['= 0', '= re.I + BASE'],
      ['import ceil\n', 'import ceil\nimport re\n'],
      ['"price"]\n', '"price"]\nBASE = 2\n'],
    ],
  ],
  ['a constant', 'LIMIT = 4', [['= 3', '= 4']]],
  ['a list of exports only grows', '__all__ = ["Box"]', [['"price"]', '"price", "Box"]']]],
  ['a nested function', 'def net(item):\n  return item.net', [['item.cost', 'item.net']]],
  ['a setter', '@size.setter\ndef size(self, value):\n    self._size = int(value)', [['= value', '= int(value)']]],
  [
    'a namesake by its class',
    'class Bag:\n    def size(self):\n        return 1',
    [['return self._size\n\n\nif', 'return 1\n\n\nif']],
  ],
  ['a stub', 'class Box:\n    def size(self, value):\n        pass', []],
  [
    'placeholders in a body',
    'def price(items, rate):\n    # ...\n    total = total * (1 + rate)\n    ...',
    [['* rate', '* (1 + rate)']],
  ],
  [
    'some lines',
    'for item in items:\n  if item:\n    total += net(item)',
    [['        total +=', '        if item:\n            total +=']],
  ],
  [
    'a new function',
    'def tax(a):\n  return """\n  x\n"""',
    [['(total)\n', '(total)\n\n\ndef tax(a):\n    return """\n  x\n"""\n']],
  ],
])('Python: %s', (_, code, pairs) => expectChange('a.py', PYTHON, fence(code, 'python'), pairs, [9, 21]));

test.each([
  [
    'the namesake shown',
    fence('def size(self):\n    return 1'),
    [['return self._size\n\n\nif', 'return 1\n\n\nif']],
    [35, 36],
  ],
  [
    'a new function before the closing lines',
    fence('def f():\n    return 1'),
    [['if __', 'def f():\n    return 1\n\n\nif __']],
  ],
  [
    'a rewritten range',
    fence('total = sum(net(item) for item in items)\ntotal += 1'),
    [[/total = 0[^*]*net\(item\)/, 'total = sum(net(item) for item in items)\n    total += 1']],
    [17, 19],
  ],
  [
    'an excerpt under its signature',
    fence('def price(items, rate):\n    total = 1\n    for item in items:\n        total += net(item)'),
    [['= 0', '= 1']],
    [17, 19],
  ],
  [
    'commands, output and usage',
    fence(PRICE.replace('= 0', '= 1')) +
      fence('pytest -q', 'bash') +
      fence('3 passed') +
      fence('total = price(items, 2)', 'python'),
    [['= 0', '= 1']],
    [9, 21],
  ],
  [
    'blocks in order',
    fence('import re\ndef f():\n    return re.I') + fence('total = total / rate'),
    [
      ['(total)\n', '(total)\n\n\ndef f():\n    return re.I\n'],
      ['import ceil\n', 'import ceil\nimport re\n'],
      ['* rate', '/ rate'],
    ],
    [9, 21],
  ],
  [
    'tests in a block of their own',
    fence('def tax():\n    return 1') +
      fence('import unittest\nclass TestTax(unittest.TestCase):\n    def test_it(self):\n        assert tax()'),
    [['(total)\n', '(total)\n\n\ndef tax():\n    return 1\n']],
    [9, 21],
  ],
  [
    'an import before the block that needs it',
    fence('from math import floor') + fence('return floor(total)'),
    [FLOOR, ['import ceil', 'import ceil, floor']],
    [9, 21],
  ],
  [
    'a diff that skips the docstring',
    fence(' def price(items, rate):\n+    rate = 1\n     def net(item):', 'diff'),
    [['    def net', '    rate = 1\n    def net']],
  ],
  [
    'a diff in a fence of code',
    fence('def price(items, rate):\n-    total = 0\n+    total = 1', 'python'),
    [['= 0', '= 1']],
  ],
  ['a definition on one line', fence('def price(items, rate): return 0'), [[BODY, '    return 0']]],
  ['a line that the file has twice', fence('return self.n'), [['self._size\n\n\nif', 'self.n\n\n\nif']], [35, 36]],
  ['a label deletes nothing', `a.py\n${fence(PRICE.replace('= 0', '= 1'))}`, [['= 0', '= 1']]],
])('Python: %s', (_, reply, pairs, shown) => expectChange('a.py', PYTHON, reply, pairs, shown));

const SCRIPT = `const fs = require('fs');

exports.f = function (a) {
  return a + 1;
};

Foo.prototype.g = function (a) {
  return a + 2;
};

export const h = (a) => {
  return a + 3;
};

module.exports = { h };
`;
const GO =
  'package a\n\nimport (\n\t"fmt"\n)\n\nconst (\n\tMax = 1\n)\n\nfunc F() string {\n\treturn fmt.Sprint(1)\n}\n';
const JAVA =
  'class A {\n  @Override\n  int f(int a) {\n    return 1;\n  }\n\n  int f(String a) {\n    return 2;\n  }\n}\n';
const SUITE = "describe('a', () => {\n  it('b', () => {\n    b();\n  });\n});\n";
const YAML = 'name: a\nserver:\n  port: 80\n  host: here\ndebug: false\n';
const THREE = 'def f():\n    return 1\n\n\ndef g():\n    return 2\n\n\ndef h():\n    return 3\n';

test.each([
  ['a.js', SCRIPT, fence('function f(a) {\n  return a;\n}'), [['a + 1', 'a']]],
  ['a.js', SCRIPT, fence('Foo.prototype.g = function (a) {\n    return a;\n};'), [['a + 2', 'a']]],
  ['a.js', SCRIPT, fence('const h = (a) => {\n  return a;\n};\nconsole.log(h(1));'), [['a + 3', 'a']]],
  [
    'a.js',
    SCRIPT,
    fence('function k() {}\nmodule.exports = { k };'),
    [['module.exports = { h }', 'function k() {}\n\nmodule.exports = { h, k }']],
  ],
  [
    'a.js',
    'module.exports = function (a) {\n  return 1;\n};\n',
    fence('module.exports = function (a) {\n  return a;\n};'),
    [['1', 'a']],
  ],
  ['a.js', 'const o = {\n  m() {\n    return 1;\n  },\n  n() {},\n};\n', fence('m() {\n  return 2;\n}'), [['1', '2']]],
  [
    'a.test.js',
    SUITE,
    fence("describe('a', () => {\n  it('c', () => {\n    c();\n  });\n});"),
    [['  });\n', "  });\n\n  it('c', () => {\n    c();\n  });\n"]],
  ],
  [
    'a.go',
    GO,
    fence(
      'package main\n\nimport (\n\t"fmt"\n\t"os"\n\t"strconv"\n)\n\nfunc F() string {\n\treturn strconv.Itoa(1)\n}\n\nfunc main() {\n\tfmt.Println(F(), os.Args)\n}',
      'go',
    ),
    [
      ['fmt.Sprint', 'strconv.Itoa'],
      ['"fmt"\n', '"strconv"\n'],
    ],
  ],
  [
    'a.js',
    'function f() {\n  const g = () => 1;\n  return g();\n}\n',
    fence('const g = () => 1;\nreturn g() + 2;'),
    [['g();', 'g() + 2;']],
  ],
  ['a.go', GO, fence('const Max = 2', 'go'), [['= 1', '= 2']]],
  [
    'a.go',
    'package a\n\ntype T struct {\n\ta int\n\tb int\n}\n',
    fence('type T struct {\n\tc int\n}'),
    [['b int\n', 'b int\n\tc int\n']],
  ],
  ['a.py', 'def f():\n    return True\n', fence('return False'), [['True', 'False']]],
  ['A.java', JAVA, fence('int f(String a) {\n  return 3;\n}'), [['2', '3']]],
  ['A.java', JAVA, fence('int f(int a) {\n  return 3;\n}'), [['1', '3']]],
  ['a.py', THREE, `**a.py**\n${fence(THREE.replace(/def g[^2]*2\s*/, ''))}`, [[/def g[^2]*2\s*/, '']]],
  ['a.py', THREE, fence(THREE.replace(/def g[^2]*2\s*/, '')), []],
  ['a.yml', YAML, fence('port: 8080', 'yaml'), [['80', '8080']]],
  ['a.yml', YAML, fence(`# a.yml\n${YAML.replace('debug: false\n', '')}`, 'yaml'), [['debug: false\n', '']]],
  ['a.yml', YAML, fence('-debug: false\n+debug: true', 'diff'), [['false', 'true']]],
  [
    'a.md',
    '# A\n\nRun it.\n',
    fence('# A\n\nRun it.\n\n```sh\na\n```', 'markdown'),
    [['it.\n', 'it.\n\n```sh\na\n```\n']],
  ],
])('%s, case %#', (file, before, reply, pairs) => expectChange(file, before, reply, pairs));

test.each([
  [`b.py\n${fence('x = 1', 'python')}`],
  [fence('x = 1', 'python title="b.py"')],
  [fence('# b.py\nx = 1', 'python')],
  [fence('x = 1', 'python'), ['b.py']],
  [fence('--- /dev/null\n+++ b/b.py\n@@ -0,0 +1 @@\n+x = 1', 'diff')],
  ['*** Begin Patch\n*** Add File: b.py\n+x = 1\n*** End Patch'],
  [fence('b.py\n<<<<<<< SEARCH\n=======\nx = 1\n>>>>>>> REPLACE')],
])('a new file: %j', async (reply, named = []) => {
  const edits = [{ file: 'b.py', before: undefined, after: 'x = 1\n' }];
  expect(await read(reply, { 'a.py': THREE }, { named })).toEqual({ edits, problems: [] });
});

test('a new function and its new tests go to their own files', async () => {
  const [code, tests] = ['def k():\n    return 4', 'from a import k\n\ndef test_k():\n    assert k() == 4'];
  const { edits } = await read(fence(code) + fence(tests), { 'a.py': THREE }, { named: ['a.py', 'test_a.py'] });
  expect(edits.map(({ after }) => after)).toEqual([`${THREE}\n\n${code}\n`, `${tests}\n`]);
});

test('the index finds a definition that was not shown', async () => {
  const { edits } = await read(fence('def g():\n    return 5', 'python'), { 'a.py': THREE }, { named: [] });
  expect(edits).toEqual([{ file: 'a.py', before: THREE, after: THREE.replace('2', '5') }]);
});

test.each([
  ['```python\ndef f():\n    return', /cut off/],
  [fence('return 4', 'python'), /not clear/],
  [fence('x = f()', 'python'), /not clear/],
  [fence('def f():\n    return (1', 'python'), /would break/],
  [fence('def m(self):\n    return 1', 'python'), /which class/],
  ['<<<<<<< SEARCH\nreturn 9\n=======\nreturn 8\n>>>>>>> REPLACE', /not in a\.py/],
  [fence('@@\n-    return 1\n+    return 5\n@@\n-    return 9\n+    return 8', 'diff'), /not in a\.py/],
  ['*** Begin Patch\n*** Delete File: a.py\n*** End Patch', /delete_file/],
  ['*** Begin Patch\n*** Update File: a.py\n*** Move to: b.py\n*** End Patch', /move_file/],
  [`../b.py\n${fence('x = 1', 'python')}`, /outside/],
])('a problem, and no edit: %j', async (reply, problem) => {
  expect(await read(reply, { 'a.py': THREE })).toEqual({ edits: [], problems: [expect.stringMatching(problem)] });
});

test('prose holds no change', () => {
  expect(mayHoldChange('Use `total`.\n- one\n- two\n---\n')).toBe(false);
});

test('rewriting a definition with one changed line changes only that line', async () => {
  const shapes = fc.array(fc.array(fc.boolean(), { minLength: 1, maxLength: 5 }), { minLength: 1, maxLength: 4 });
  const unit = fc.constantFrom('\t', '  ', '    ');
  const property = fc.asyncProperty(
    shapes,
    fc.nat(),
    fc.nat(),
    unit,
    unit,
    fc.boolean(),
    async (bodies, which, where, own, models, isPython) => {
      const [open, close] = isPython ? [':', []] : [' {', ['}']];
      const nest = (head, body) => [head + open, ...body.map((line) => `>${line}`), ...close];
      const methods = bodies.map((body, at) =>
        nest(
          `${isPython ? 'def ' : ''}m${at}(self)`,
          body.flatMap((isNested, step) => (isNested ? nest('if (self)', [`go(${step})`]) : `go(${step})`)),
        ),
      );
      const text = (lines, step) =>
        lines.map((line) => line.replace(/^>+/, (depth) => step.repeat(depth.length))).join('\n');
      const index = which % methods.length;
      const changed = methods[index].map((line) => line.replace(`go(${where % bodies[index].length})`, 'stop()'));
      const [before, after] = [methods, methods.with(index, changed)].map((all) =>
        text(nest('class A', all.flat()), own),
      );
      const file = isPython ? 'a.py' : 'a.ts';
      expect(await read(fence(text(changed, models)), { [file]: before })).toEqual({
        edits: [{ file, before, after }],
        problems: [],
      });
    },
  );
  await fc.assert(property, { seed: 7, numRuns: 100 });
});
