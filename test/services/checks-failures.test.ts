// Reading the output of test runners and linters. The samples in check-outputs/ are from real runs.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { readReport } from '../../src/services/checks/failures.ts';
import { createSandbox } from '../support/setup.js';

const FILES =
  `calc.py test_calc.py test_missing.py unit.py main.py lint.py broken.py c/conftest.py calc.js main.js lint.js
  node.test.js tape.js jest.spec.js gone.spec.js vi.test.mjs gone.test.mjs types.ts a.c src/lib.rs bad/bad.go boom/boom.go
  boom/boom_test.go calc/calc_test.go node_modules/tape/lib/test.js src/test/java/shop/CalcTest.java spec/a_spec.rb
  tests/ATest.php A.cs`.split(/\s+/);

const sample = (name) => fs.readFileSync(new URL(`check-outputs/${name}.txt`, import.meta.url), 'utf8');
const placed = ({ id, frames }) => [id, ...frames.map(({ file, line }) => `${file}:${line}`)].join(' @ ');

function read(output, folder = '.') {
  const { project } = createSandbox(Object.fromEntries(FILES.map((file) => [`${folder}/${file}`, ''])));
  return readReport(output.replaceAll('/project', folder === '.' ? project : `${project}/${folder}`), {
    root: project,
    folder,
  });
}

const NODE = [
  'node.test.js > calc > adds @ node.test.js:3',
  'node.test.js > calc > names @ calc.js:2 @ node.test.js:4',
];
const GO = [
  'bad/bad.go: undefined: x @ bad/bad.go:2',
  'shop/boom.TestAt @ boom/boom.go:2 @ boom/boom_test.go:3',
  'shop/calc.TestAdd/small_one @ calc/calc_test.go:4',
];
const ZERO = 'test_calc.py::TestDiv::test_zero @ calc.py:8 @ test_calc.py:9';
const RUFF = [
  'lint.py: I001 Import block is un-sorted or un-formatted @ lint.py:1',
  'lint.py: F401 `os` imported but unused @ lint.py:1',
];

test.each([
  [
    'pytest',
    [
      'test_calc.py::test_list[x - y.z] @ test_calc.py:5',
      ZERO,
      'test_missing.py @ test_missing.py:1',
      'test_calc.py::test_db @ test_calc.py:12',
    ],
    'return a / b\nZeroDivisionError: division by zero',
  ],
  ['pytest-long', [ZERO], 'return a / b\nZeroDivisionError: division by zero'],
  ['pytest-doctest', ['calc.py::calc.add @ calc.py:3'], '>>> add(1, 2)\nExpected:\n3\nGot:\n-1'],
  [
    'pytest-subtests',
    ['unit.py::T::test_add @ unit.py:6', 'unit.py::T::test_div (n=0) @ calc.py:8 @ unit.py:8'],
    '-1 != 3',
  ],
  ['pytest-conftest', ['c/conftest.py @ broken.py:1 @ c/conftest.py:1'], 'def f(:\nSyntaxError'],
  [
    'unittest',
    ['unit.T.test_div (n=0) @ calc.py:8 @ unit.py:8', 'unit.T.test_add @ unit.py:6'],
    '3)\nAssertionError: -1 != 3',
  ],
  ['python', ['calc.py: ZeroDivisionError: division by zero @ calc.py:8 @ main.py:2'], 'return a / b\nZero'],
  [
    'node',
    ["TypeError: Cannot read properties of undefined (reading 'name') @ calc.js:2 @ main.js:1"],
    'user.name;\nTypeError',
  ],
  ['node-tap', ['main.js @ calc.js:2 @ main.js:1', ...NODE], '-1 !== 3'],
  ['node-spec-20', NODE, '-1 !== 3'],
  ['node-spec-26', ['esm.mjs', 'main.js @ calc.js:2 @ main.js:1', ...NODE], "Cannot find module 'no.js'"],
  [
    'tape',
    [
      'adds > should be strictly equal @ tape.js:2',
      'adds > should be deeply equivalent @ tape.js:2',
      'adds > should be strictly equal (2) @ tape.js:2',
      'names @ calc.js:2 @ tape.js:3',
    ],
    'expected: 3\nactual: -1',
  ],
  ['mocha', ['calc > adds', 'calc > names @ calc.js:2'], '+   -1\n-   3'],
  [
    'jest',
    [
      'jest.spec.js › calc › adds @ jest.spec.js:3',
      'jest.spec.js › calc › names @ calc.js:2 @ jest.spec.js:4',
      'gone.spec.js › Test suite failed to run @ gone.spec.js:1',
    ],
    'toBe(3); });\nExpected: 3\nReceived: -1',
  ],
  [
    'vitest',
    [
      'gone.test.mjs @ gone.test.mjs:1',
      'vi.test.mjs > calc > adds @ vi.test.mjs:3',
      'vi.test.mjs > calc > names @ calc.js:2 @ vi.test.mjs:4',
    ],
    'expected -1 to be 3',
  ],
  ['go', GO, 'got -1,\nwant 3'],
  ['go-verbose', GO, 'got -1,\nwant 3'],
  ['go-vet', GO.slice(0, 1), 'undefined: x'],
  ['cargo', ['tests::adds @ src/lib.rs:4'], 'left: -1\nright: 3'],
  ['rustc', ['src/lib.rs: error[E0308]: mismatched types @ src/lib.rs:8'], 'expected `i32`, found `&str`'],
  ['tsc', ["types.ts: error TS2322: Type 'string' is not assignable to type 'number'. @ types.ts:1"], 'TS2322'],
  ['mypy', [expect.stringMatching(/^lint.py: error: Incompatible.*\[assignment\] @ lint.py:2$/)], '"str"'],
  ['ruff', RUFF, 'F401'],
  ['ruff-full', RUFF, 'unused\nimport os'],
  ['flake8', ["lint.py: F401 'os' imported but unused @ lint.py:1"], 'F401'],
  ['eslint', ["lint.js: 'a' is assigned a value but never used no-unused-vars @ lint.js:1"], 'never used'],
  ['biome', [expect.stringMatching(/^lint.js: lint\/suspicious\/noDebugger: .* @ lint.js:2$/)], '\ndebugger;'],
  ['gcc', [expect.stringMatching(/^a.c: error: ‘x’ undeclared.* @ a.c:1$/)], 'return x;'],
])('%s gives its failures, with or without colours and CRLF', (name, expected, said) => {
  const { findings } = read(sample(name));
  expect(findings.map(placed)).toEqual(expected);
  expect(findings.map(({ message }) => message).join('\n')).toContain(said);
  for (const { message } of findings) expect(message).toMatch(/^(?!.*(0x|\/tmp\/|\/usr\/|\nat )).{1,400}$/s);
  expect(read(sample(name).replaceAll('\n', '\x1b[0m\r\n')).findings).toEqual(findings);
});

test.each(['pytest', 'unittest', 'node-tap', 'node-spec-26', 'mocha', 'jest', 'vitest', 'cargo'])(
  '%s gives its totals',
  (name) => {
    expect(read(sample(name))).toMatchObject({ passed: 1, skipped: 1, isEmpty: false });
  },
);

// These four were written from the runners' known layouts, not taken from runs.
test.each([
  [
    '[ERROR] shop.CalcTest.adds -- Time elapsed: 0.01 s <<< FAILURE!\njava.lang.AssertionError: not 3\n\tat shop.CalcTest.adds(CalcTest.java:2)\n\n[ERROR] Tests run: 3, Failures: 1, Errors: 0, Skipped: 0',
    'shop.CalcTest.adds @ src/test/java/shop/CalcTest.java:2',
  ],
  [
    'Failures:\n\n  1) Calc adds\n     Failure/Error: not 3\n     # ./spec/a_spec.rb:2:in `block\n\nFinished in 1 second\n3 examples, 1 failure',
    'Calc adds @ spec/a_spec.rb:2',
  ],
  [
    'There was 1 failure:\n\n1) ATest::testAdds\nnot 3\n\n/project/tests/ATest.php:2\n\nFAILURES!\nTests: 3, Assertions: 3, Failures: 1.',
    'ATest::testAdds @ tests/ATest.php:2',
  ],
  [
    '  Failed A.Adds [3 ms]\n  Error Message:\n   not 3\n  Stack Trace:\n     at A.Adds() in /project/A.cs:line 2\n\nFailed!  - Failed:     1, Passed:     2, Skipped:     0',
    'A.Adds @ A.cs:2',
  ],
])('another runner: %#', (output, expected) => {
  const { findings, passed } = read(output);
  expect([findings.map(placed), passed]).toEqual([[expected], 2]);
  expect(findings[0].message).toMatch(/not 3$/);
});

test('frames are relative to the project when the command ran in a package with a space in its name', () => {
  const frames = (name) => read(sample(name), 'my apps/a').findings.at(-1).frames;
  expect(frames('go')).toEqual([{ file: 'my apps/a/calc/calc_test.go', line: 4 }]);
  expect(frames('node')[0]).toEqual({ file: 'my apps/a/calc.js', line: 2 });
});

test('an assertion keeps its id when an earlier one is mended, and a repeated error gets its own', () => {
  const ids = (output) => read(output).findings.map(({ id }) => id);
  expect(ids('# a\nok 1 new\nok 2 same\nnot ok 3 same')).toEqual(ids('# a\nnot ok 1 same\nnot ok 2 same').slice(1));
  expect(ids('lint.py:4:1: E1 bad\nlint.py:9:1: E1 bad')).toEqual(['lint.py: E1 bad', 'lint.py: E1 bad #2']);
});

test.each([
  ['no tests ran in 0.00s', true],
  ['2 skipped in 0.01s', true],
  ['Ran 0 tests in 0.000s\n\nOK', true],
  ['?   \tshop\t[no test files]', true],
  ['?   \tshop\t[no test files]\nok  \tshop/calc\t0.1s', false],
  ['calc.py:3: DeprecationWarning: old\n1 passed, 1 warning in 0.1s', false],
  ['Listening on example.com:80: ready', false],
])('%j has no findings; that no test ran is %s', (output, isEmpty) => {
  expect(read(output)).toMatchObject({ findings: [], isEmpty });
});

test.each(['tap', 'spec'])('a live run of node:test is read from its %s reporter', (reporter) => {
  const { project } = createSandbox({
    'é b.test.mjs': "import test from 'node:test';\ntest('a #1', () => {\nthrow new Error('no /api/users/1'); });",
  });
  const { stdout } = spawnSync(process.execPath, ['--test', `--test-reporter=${reporter}`], {
    cwd: project,
    encoding: 'utf8',
  });
  const [finding, ...others] = readReport(stdout, { root: project, folder: '.' }).findings;
  expect([finding.test, finding.frames[0], others]).toEqual(['a #1', { file: 'é b.test.mjs', line: 3 }, []]);
  expect(finding.message).toContain('no /api/users/1');
});
