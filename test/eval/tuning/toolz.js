// toolz, by Matthew Rocklin and contributors, under the BSD 3-Clause licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'toolz==0.12.1',
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'assoc-in-siblings',
      kind: 'described',
      request: `assoc_in drops the other top-level keys. assoc_in({"a": {"x": 1}, "b": 2}, ["a", "x"], 9) returns {"a": {"x": 9}}, and I expect {"a": {"x": 9}, "b": 2}.`,
      plant: [['toolz/dicttoolz.py', '    rv = inner = factory()\n    rv.update(d)\n', '    rv = inner = factory()\n']],
      hidden: {
        'hidden_check.py': `from toolz import assoc_in, update_in

data = {"a": {"x": 1}, "b": 2}
assert assoc_in(data, ["a", "x"], 9) == {"a": {"x": 9}, "b": 2}
assert data == {"a": {"x": 1}, "b": 2}
assert update_in({1: {2: {3: 4, 5: 6}, 7: 8}}, [1, 2, 3], str) == {1: {2: {3: "4", 5: 6}, 7: 8}}
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'red-unique',
      kind: 'red',
      request: 'تست‌ها رد می‌شوند. لطفاً علتش را پیدا کن و درستش کن.',
      spoken: 'fa',
      plant: [['toolz/itertoolz.py', 'seen_add(val)', 'seen_add(item)']],
      solution: [
        [
          'toolz/itertoolz.py',
          'if val not in seen:\n                seen_add(item)',
          'if val not in seen:\n                seen_add(val)',
        ],
      ],
    },
    {
      id: 'rename-keys',
      kind: 'feature',
      request: `Add rename_keys(names, d) to toolz/dicttoolz.py. It returns a new dict in which each key found in names is replaced by its new name and the other keys stay: rename_keys({"a": "x"}, {"a": 1, "b": 2}) is {"x": 1, "b": 2}. No need to export it yet.`,
      solution: [
        [
          'toolz/dicttoolz.py',
          '',
          `

def rename_keys(names, d):
    return {names.get(key, key): value for key, value in d.items()}
`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from toolz.dicttoolz import rename_keys

data = {"a": 1, "b": 2}
assert rename_keys({"a": "x"}, data) == {"x": 1, "b": 2}
assert data == {"a": 1, "b": 2}
assert rename_keys({"z": "y"}, data) == data
assert rename_keys({"a": "b", "b": "a"}, data) == {"b": 1, "a": 2}
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'rename-getter',
      kind: 'rename',
      request:
        'getter in itertoolz.py is too vague a name. Call it index_getter, and update everything that uses it, including the tests.',
      gone: 'getter',
      solution: [
        ['toolz/itertoolz.py', /\bgetter\b/g, 'index_getter'],
        ['toolz/recipes.py', /\bgetter\b/g, 'index_getter'],
        ['toolz/sandbox/core.py', /\bgetter\b/g, 'index_getter'],
        ['toolz/tests/test_itertoolz.py', /\bgetter\b/g, 'index_getter'],
      ],
      hidden: {
        'hidden_check.py': `from toolz import itertoolz
from toolz.sandbox.core import EqualityHashKey

assert itertoolz.index_getter([0, 2])("abc") == ("a", "c")
assert not hasattr(itertoolz, "getter")
assert EqualityHashKey(0, [1, 2]) == EqualityHashKey(0, [1, 2])
`,
      },
      check: 'python hidden_check.py',
    },
  ],
};
