// Tasks in minimist by James Halliday (MIT licence). The tasks are model-written.
const checking = (body) => ({
  hidden: {
    'hidden_check.js': `const assert = require('node:assert/strict');\nconst parse = require('./');\n${body}\n`,
  },
  check: 'node hidden_check.js',
});

export const project = {
  language: 'javascript',
  source: 'minimist@1.2.8',
  install: ['tape@5.9.0'],
  edits: [
    ['package.json', '\t\t"pretest": "npm run lint",\n', ''],
    ['package.json', '\t\t"posttest": "aud --production",\n', ''],
    ['package.json', '"nyc tape ', '"tape '],
  ],
  test: "tape 'test/**/*.js'",
  tasks: [
    {
      id: 'upper-case-hex',
      kind: 'described',
      request:
        "--mask 0xff is parsed as the number 255, but --mask 0xFF stays the string '0xFF'. isNumber should accept hex digits in either case.",
      plant: [['index.js', '(/^0x[0-9a-f]+$/i)', '(/^0x[0-9a-f]+$/)']],
      ...checking(`assert.equal(parse(['--mask', '0xFF']).mask, 255);
assert.deepEqual(parse(['0xaB', '0x10', '0xFG'])._, [171, 16, '0xFG']);`),
    },
    {
      id: 'dotted-default',
      kind: 'red',
      request: 'The tests are red. Find out why and fix the code.',
      plant: [['index.js', 'var key = keys[keys.length - 1];', 'var key = keys[0];']],
    },
    {
      id: 'stop-early',
      kind: 'deep',
      request:
        "With stopEarly the first positional argument shows up twice: parsing ['run', '--fast'] with { stopEarly: true } gives _: ['run', 'run', '--fast'] instead of ['run', '--fast'].",
      plant: [
        ['index.js', 'argv._.push.apply(argv._, args.slice(i + 1));', 'argv._.push.apply(argv._, args.slice(i));'],
      ],
      ...checking(`assert.deepEqual(parse(['run', '--fast'], { stopEarly: true }), { _: ['run', '--fast'] });
assert.deepEqual(parse(['-n', '2', 'go', 'go'], { stopEarly: true }), { n: 2, _: ['go', 'go'] });`),
    },
    {
      id: 'test-negated-alias',
      kind: 'test',
      request:
        "Add a tape test in test/negate.js that checks that --no-color sets both color and its alias c to false when the options are { alias: { color: 'c' } }.",
      file: 'test/negate.js',
      run: 'tape test/negate.js',
      mutant: [['index.js', 'setArg(key, false, arg);', 'argv[key] = false;']],
      solution: [
        [
          'test/negate.js',
          '',
          `var test = require('tape');
var parse = require('../');

test('a negated flag sets its alias', function (t) {
	t.deepEqual(parse(['--no-color'], { alias: { color: 'c' } }), { _: [], color: false, c: false });
	t.end();
});
`,
        ],
      ],
    },
  ],
};
