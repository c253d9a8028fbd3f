// cachetools, by Thomas Kemmer, under the MIT licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'cachetools==5.5.0',
  remove: ['docs'],
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'size-after-overwrite',
      kind: 'described',
      request: `currsize drifts upwards when I overwrite a key. With c = Cache(10, getsizeof=len), c["a"] = "xx" and then c["a"] = "yyy", c.currsize is 5 where it should be 3.`,
      plant: [['src/cachetools/__init__.py', 'self.__currsize += diffsize', 'self.__currsize += size']],
      hidden: {
        'hidden_check.py': `from cachetools import Cache, LRUCache

for kind in (Cache, LRUCache):
    c = kind(10, getsizeof=len)
    c["a"] = "xx"
    c["a"] = "yyy"
    assert c.currsize == 3
    c["b"] = "zz"
    c["a"] = "y"
    assert c.currsize == 3
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'red-typed-key',
      kind: 'red',
      request: 'pytest is red on this branch, can you get it green again?',
      plant: [
        ['src/cachetools/keys.py', 'key += tuple(type(v) for v in args)', 'key += tuple(type(args) for v in args)'],
      ],
      hidden: {
        'hidden_check.py': `from cachetools.keys import typedkey

assert typedkey(1, 2) != typedkey(1, 2.0)
assert typedkey(a=1) != typedkey(a=1.0)
assert typedkey(a=1, b="x") == typedkey(b="x", a=1)
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'pop-many',
      kind: 'feature',
      request: `Cache needs a pop_many(keys) method that removes the given keys and returns a dict of what it removed, skipping keys that aren't there. If c holds a=1 and b=2, c.pop_many(["a", "z"]) returns {"a": 1} and leaves only b.`,
      solution: [
        [
          'src/cachetools/__init__.py',
          '    def setdefault(self, key, default=None):',
          `    def pop_many(self, keys):
        return {key: self.pop(key) for key in keys if key in self}

    def setdefault(self, key, default=None):`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from cachetools import Cache, LRUCache

c = Cache(5)
c.update(a=1, b=2)
assert c.pop_many(["a", "z"]) == {"a": 1}
assert dict(c) == {"b": 2} and c.currsize == 1
assert c.pop_many([]) == {}

c = LRUCache(3)
c.update(a=0, b=2, c=3)
assert c.pop_many(["c", "a"]) == {"a": 0, "c": 3}
c.update(d=4, e=5, f=6)
assert sorted(c) == ["d", "e", "f"]
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'default-ttl',
      kind: 'question',
      request: `If I decorate a function with ttl_cache() and pass no arguments, for how many seconds is a result kept?`,
      answer: /\b600\b|\b(10|ten) minutes\b/i,
      sample: 'For 600 seconds, the default of the ttl parameter.',
    },
  ],
};
