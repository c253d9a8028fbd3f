// inflection, by Janne Vanhala, under the MIT licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'inflection==0.5.1',
  remove: ['docs'],
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'tableize-dashes',
      kind: 'described',
      request: `tableize("line-item") gives me "line-items", which is no use as a table name. It should be "line_items".`,
      plant: [['inflection/__init__.py', `word = word.replace("-", "_")`, `word = word.replace(" ", "_")`]],
      solution: [['inflection/__init__.py', `word = word.replace(" ", "_")`, `word = word.replace("-", "_")`]],
      hidden: {
        'hidden_check.py': `from inflection import tableize, underscore

assert tableize("line-item") == "line_items"
assert tableize("Raw-ScaledScorer") == "raw_scaled_scorers"
assert underscore("a-b-c") == "a_b_c"
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'red-separator',
      kind: 'red',
      request: 'Die Tests schlagen fehl. Bitte finde die Ursache und behebe sie.',
      spoken: 'de',
      plant: [['inflection/__init__.py', `r"(?i)^{sep}|{sep}$"`, `r"(?i)^{sep}"`]],
    },
    {
      id: 'quantify',
      kind: 'feature',
      request: `Add quantify(count, word) to inflection. It returns the count, a space and the word, which is pluralized unless the count is 1: quantify(3, "person") is "3 people" and quantify(1, "box") is "1 box".`,
      solution: [
        [
          'inflection/__init__.py',
          '',
          `

def quantify(count: int, word: str) -> str:
    if count != 1:
        word = pluralize(word)
    return "{} {}".format(count, word)
`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from inflection import quantify

assert quantify(3, "person") == "3 people"
assert quantify(1, "box") == "1 box"
assert quantify(0, "query") == "0 queries"
assert quantify(21, "sheep") == "21 sheep"
assert quantify(2, "box") == "2 boxes"
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'negative-ordinals',
      kind: 'untested',
      request: `Negative numbers get the wrong suffix: ordinalize(-1) is "-1th" and ordinalize(-9) is "-9st". I expect "-1st" and "-9th".`,
      remove: ['test_inflection.py'],
      plant: [['inflection/__init__.py', 'number = abs(int(number))', 'number = int(number)']],
      hidden: {
        'hidden_check.py': `from inflection import ordinalize

assert [ordinalize(n) for n in (-1, -9, -12, -23, 2)] == ["-1st", "-9th", "-12th", "-23rd", "2nd"]
`,
      },
      check: 'python hidden_check.py',
    },
  ],
};
