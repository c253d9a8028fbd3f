// Tasks in shell-quote by James Halliday (MIT licence). The tasks are model-written.
const checking = (body) => ({
  hidden: { 'hidden_check.js': `const assert = require('node:assert/strict');\nconst lib = require('./');\n${body}\n` },
  check: 'node hidden_check.js',
});

export const project = {
  language: 'javascript',
  source: 'shell-quote@1.8.1',
  install: ['tape@5.9.0'],
  edits: [
    ['package.json', '\t\t"pretest": "npm run lint",\n', ''],
    ['package.json', '\t\t"posttest": "aud --production",\n', ''],
    ['package.json', '"nyc tape ', '"tape '],
  ],
  test: "tape 'test/**/*.js'",
  tasks: [
    {
      id: 'unset-variable',
      kind: 'described',
      request:
        "A variable that isn't set should expand to nothing, but parse('echo a$MISSING', {}) gives ['echo', 'a$'] instead of ['echo', 'a'].",
      plant: [['parse.js', "typeof r === 'undefined' && key != ''", "typeof r === 'undefined' && key == ''"]],
      ...checking(`assert.deepEqual(lib.parse('echo a$MISSING', {}), ['echo', 'a']);
assert.deepEqual(lib.parse('"$A/$B"', { B: 'bin' }), ['/bin']);
assert.deepEqual(lib.parse('echo 5$', {}), ['echo', '5$']);`),
    },
    {
      id: 'comment-text',
      kind: 'deep',
      request:
        "parse('ls #list files') returns ['ls', { comment: '#list files' }]. The comment's text should not include the hash sign that starts it.",
      plant: [['parse.js', 'string.slice(match.index + i + 1)', 'string.slice(match.index + i)']],
      ...checking(`assert.deepEqual(lib.parse('ls #list files'), ['ls', { comment: 'list files' }]);
assert.deepEqual(lib.parse('a b## c'), ['a', 'b', { comment: '# c' }]);`),
    },
    {
      id: 'is-operator',
      kind: 'across',
      request:
        "Add isOperator(text) to parse.js and export it from index.js too. It is true when the whole text is one of the parser's control operators, such as '&&' or '>', and false otherwise, as for 'a|b'.",
      solution: [
        [
          'parse.js',
          '',
          '\nmodule.exports.isOperator = function isOperator(text) {\n\treturn controlRE.test(text);\n};\n',
        ],
        ['index.js', '', "exports.isOperator = require('./parse').isOperator;\n"],
      ],
      ...checking(`for (const text of ['&&', '>', '||', ';', '>>', '<<<', '(']) assert.equal(lib.isOperator(text), true, text);
for (const text of ['a|b', '', 'ls', '&& ls', '-']) assert.equal(lib.isOperator(text), false, text);`),
    },
    {
      id: 'test-escape-option',
      kind: 'test',
      request:
        "Write a tape test in test/escape.js for parse's escape option: with { escape: '^' } as the third argument, a caret keeps the space after it inside the word.",
      file: 'test/escape.js',
      run: 'tape test/escape.js',
      mutant: [['parse.js', "var BS = opts.escape || '\\\\';", "var BS = '\\\\';"]],
      solution: [
        [
          'test/escape.js',
          '',
          `var test = require('tape');
var parse = require('../').parse;

test('custom escape character', function (t) {
	t.deepEqual(parse('a^ b c', {}, { escape: '^' }), ['a b', 'c']);
	t.end();
});
`,
        ],
      ],
    },
  ],
};
