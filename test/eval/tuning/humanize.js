// humanize, by Jason Moiron and contributors, under the MIT licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'humanize==4.11.0',
  install: ['freezegun==1.5.1'],
  remove: ['docs', 'scripts'],
  edits: [
    ['pyproject.toml', 'addopts = "--color=yes"\n', ''],
    [
      'pyproject.toml',
      `  # Python <= 3.11\n  "ignore:sys.monitoring isn't available, using default core:coverage.exceptions.CoverageWarning",\n`,
      '',
    ],
  ],
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'clamp-zero-floor',
      kind: 'described',
      request: `clamp(-5, floor=0) returns "-5", but it should be "<0". Other floors work.`,
      plant: [['src/humanize/number.py', 'if floor is not None and value < floor:', 'if floor and value < floor:']],
      hidden: {
        'hidden_check.py': `from humanize import clamp

assert clamp(-5, floor=0) == "<0"
assert clamp(-0.5, floor=0.0, ceil=1) == "<0.0"
assert clamp(0, floor=0) == "0"
assert clamp(-5) == "-5"
assert clamp(1, floor=2) == "<2"
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'year-and-months',
      kind: 'deep',
      request: `naturaldelta(timedelta(days=500)) says "1 year, 135 months". That ought to be "1 year, 4 months".`,
      plant: [['src/humanize/time.py', '                % num_months\n', '                % days\n']],
      hidden: {
        'hidden_check.py': `from datetime import timedelta

from humanize import naturaldelta

assert naturaldelta(timedelta(days=500)) == "1 year, 4 months"
assert naturaldelta(timedelta(days=700)) == "1 year, 10 months"
assert naturaldelta(timedelta(days=500), months=False) == "1 year, 135 days"
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'list-conjunction',
      kind: 'feature',
      request: `natural_list should take an optional conjunction argument, "and" by default, so that natural_list(["a", "b", "c"], conjunction="or") gives "a, b or c".`,
      solution: [
        ['src/humanize/lists.py', 'items: list[Any])', 'items: list[Any], conjunction: str = "and")'],
        ['src/humanize/lists.py', / and \{/g, ' {conjunction} {'],
      ],
      hidden: {
        'hidden_check.py': `from humanize import natural_list

assert natural_list(["a", "b", "c"], conjunction="or") == "a, b or c"
assert natural_list([1, 2], conjunction="nor") == "1 nor 2"
assert natural_list(["a"], conjunction="or") == "a"
assert natural_list(["rock and roll", "jazz"], conjunction="or") == "rock and roll or jazz"
assert natural_list(["a", "b", "c"]) == "a, b and c"
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'percent',
      kind: 'across',
      request: `Add percent(value, digits=0) to number.py, which formats a fraction as a percentage: percent(0.25) is "25%" and percent(0.1234, 1) is "12.3%". It should be available as humanize.percent like the other functions.`,
      solution: [
        [
          'src/humanize/number.py',
          '',
          `

def percent(value: float, digits: int = 0) -> str:
    return f"{value:.{digits}%}"
`,
        ],
        ['src/humanize/__init__.py', '    ordinal,\n', '    ordinal,\n    percent,\n'],
      ],
      hidden: {
        'hidden_check.py': `import humanize

assert humanize.percent is humanize.number.percent
assert humanize.percent(0.25) == "25%"
assert humanize.percent(0.1234, 1) == "12.3%"
assert humanize.percent(1.5) == "150%"
assert humanize.percent(0.98761, digits=2) == "98.76%"
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'gnu-base',
      kind: 'untested',
      request: `GNU-style sizes don't agree with ls -h: naturalsize(5 * 1024**3, gnu=True) gives "5.4G" where I expect "5.0G".`,
      remove: ['tests'],
      plant: [
        ['src/humanize/filesize.py', 'base = 1024 if (gnu or binary) else 1000', 'base = 1024 if binary else 1000'],
      ],
      hidden: {
        'hidden_check.py': `from humanize import naturalsize

assert naturalsize(5 * 1024**3, gnu=True) == "5.0G"
assert naturalsize(1000, gnu=True) == "1000B"
assert naturalsize(3000) == "3.0 kB"
`,
      },
      check: 'python hidden_check.py',
    },
  ],
};
