// Model-written tasks.
import { addTest, change, find, fix, rename } from './task-kinds.js';

const fileOf = (name) => `require('path').basename(require.resolve('./lib/${name}.js'))`;

export const TASKS = [
  find('has-flag', 'Which file uses a variable named terminatorPosition?', fileOf('has-flag')),
  find('bytes', 'Find the file that defines formatThousandsRegExp.', fileOf('bytes')),
  find('ms', 'In lib/ms.js, how many days does the code count in a year?', "f('1y') / f('1d')"),
  find(
    'split-on-first',
    'What is the exact error message that lib/split-on-first.js throws?',
    "try { f(1, 2) } catch (error) { error.message.replace(/ .string.$/, '') }",
  ),
  find('indent-string', 'Where is the includeEmptyLines option implemented? Name the file.', fileOf('indent-string')),

  fix('parse-ms', 'In lib/parse-ms.js the minutes wrap at 50 instead of 60. Fix it.', '60000) % 60', '60000) % 50'),
  fix('escape-html', 'lib/escape-html.js turns > into &lt; but it should be &gt;. Please fix.', "'&gt;'", "'&lt;'"),
  fix(
    'toidentifier',
    "lib/toidentifier.js should turn 'bad request' into 'BadRequest', but gives 'badrequest'. Fix it.",
    'toUpperCase',
    'toLowerCase',
  ),
  fix('filter-obj', 'The loop in lib/filter-obj.js skips the first key. Fix that.', 'var i = 0', 'var i = 1'),
  fix('ms', 'A week is 7 days, but lib/ms.js counts 6. Correct it.', 'd * 7', 'd * 6'),
  fix('slash', 'lib/slash.js only replaces the first backslash. Make it replace all of them.', "/g, '/'", "/, '/'"),
  fix(
    'array-union',
    'array-union returns duplicates. Make it return each value once.',
    '[...new Set([].concat(...arguments_))]',
    '[].concat(...arguments_)',
  ),
  fix(
    'utils-merge',
    'The tests are failing. Run them with npm test and fix the cause.',
    'a[key] = b[key]',
    'b[key] = a[key]',
  ),

  change(
    'indent-string',
    'Make the default count 2 instead of 1 in lib/indent-string.js.',
    'count = 1',
    'count = 2',
    "f('a') === '  a'",
  ),
  change(
    'cookie-signature',
    'Switch lib/cookie-signature.js from sha256 to sha512.',
    "'sha256'",
    "'sha512'",
    "f.sign('a', 's').length === 88",
  ),
  change(
    'strip-bom',
    'lib/strip-bom.js throws a TypeError for bad input. Make it throw a RangeError instead.',
    'TypeError',
    'RangeError',
    'try { f(1); false } catch (error) { error instanceof RangeError }',
  ),

  rename('has-flag', 'In lib/has-flag.js, rename terminatorPosition to endIndex.', 'terminatorPosition', 'endIndex'),
  rename('slash', 'Rename the constant hasNonAscii to isUnicode in lib/slash.js.', 'hasNonAscii', 'isUnicode'),
  rename('cookie-signature', 'Rename the variable mac to expected in lib/cookie-signature.js.', 'mac', 'expected'),
  rename('parse-ms', 'Rename roundTowardsZero to truncate everywhere.', 'roundTowardsZero', 'truncate'),

  addTest(
    'arrify',
    'arrify.test.js',
    "Write a test in arrify.test.js with node's assert: lib/arrify.js must turn null into an empty array.",
    'f(null).length === 0',
  ),
  addTest(
    'is-number',
    'is-number.test.js',
    "Add a file is-number.test.js that requires ./lib/is-number.js and asserts that it returns true for '42'. Use assert only.",
    "f('42') === true",
  ),
  addTest(
    'toidentifier',
    'test/identifier.js',
    "Add a test, test/identifier.js, using node's assert: lib/toidentifier.js turns 'not found' into 'NotFound'.",
    "f('not found') === 'NotFound'",
  ),
  addTest(
    'min-indent',
    'min-indent.test.js',
    "lib/min-indent.js has no test of its own. Create min-indent.test.js with one, using node's assert.",
    "f('  a') === 2",
  ),
];
