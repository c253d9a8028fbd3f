// TinyDB, by Markus Siemens, under the MIT licence. The tasks are model-written.
export const project = {
  language: 'python',
  source: 'tinydb==4.8.2',
  test: 'python -m pytest -q',
  tasks: [
    {
      id: 'truncate-ids',
      kind: 'described',
      request: `After table.truncate() the document IDs should start again from 1, but they carry on: I insert three documents, truncate, and the next insert returns 4.`,
      plant: [
        [
          'tinydb/table.py',
          `
        # Reset document ID counter
        self._next_id = None
`,
          '',
        ],
      ],
      hidden: {
        'hidden_check.py': `from tinydb import TinyDB
from tinydb.storages import MemoryStorage

table = TinyDB(storage=MemoryStorage).table("t")
table.insert_multiple([{"n": 1}, {"n": 2}, {"n": 3}])
table.truncate()
assert table.insert({"n": 4}) == 1
assert table.insert({"n": 5}) == 2
assert len(table) == 2
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'red-eviction',
      kind: 'red',
      request: 'Some tests are failing. Fix the code, not the tests.',
      plant: [['tinydb/utils.py', 'self.cache.popitem(last=False)', 'self.cache.popitem()']],
    },
    {
      id: 'updated-ids',
      kind: 'deep',
      request: `Table.update with a condition changes the right documents but returns the wrong IDs. When documents 2 and 3 match, table.update({"seen": True}, where("n") > 1) returns [0, 1] instead of [2, 3].`,
      plant: [
        [
          'tinydb/table.py',
          `updated_ids.append(doc_id)

                        # Perform the update (see above)
                        perform_update(table, doc_id)
`,
          `updated_ids.append(len(updated_ids))

                        # Perform the update (see above)
                        perform_update(table, doc_id)
`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from tinydb import TinyDB, where
from tinydb.storages import MemoryStorage

table = TinyDB(storage=MemoryStorage).table("t")
table.insert_multiple([{"n": 1}, {"n": 2}, {"n": 3}])
assert table.update({"seen": True}, where("n") > 1) == [2, 3]
assert table.update({"seen": True}, where("n") == 1) == [1]
table.remove(doc_ids=[2])
assert table.update({"n": 0}) == [1, 3]
assert table.all() == [{"n": 0, "seen": True}] * 2
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'query-between',
      kind: 'feature',
      request: `I'd like a between(low, high) method on Query, with both ends included, so that db.search(Query().age.between(18, 30)) finds ages 18 and 30 but not 31.`,
      solution: [
        [
          'tinydb/queries.py',
          '    def exists(self)',
          `    def between(self, low: Any, high: Any) -> QueryInstance:
        return self._generate_test(
            lambda value: low <= value <= high,
            ('between', self._path, low, high)
        )

    def exists(self)`,
        ],
      ],
      hidden: {
        'hidden_check.py': `from tinydb import Query, TinyDB
from tinydb.storages import MemoryStorage

db = TinyDB(storage=MemoryStorage)
db.insert_multiple([{"age": 17}, {"age": 18}, {"age": 30}, {"age": 31}, {"name": "x"}])
assert db.search(Query().age.between(18, 30)) == [{"age": 18}, {"age": 30}]
assert db.search(Query().age.between(31, 40)) == [{"age": 31}]
assert db.search(Query().age.between(19, 29)) == []
`,
      },
      check: 'python hidden_check.py',
    },
    {
      id: 'rename-freeze',
      kind: 'rename',
      request: 'Rename the helper freeze to make_hashable everywhere, tests included.',
      gone: 'freeze',
      solution: [
        ['tinydb/utils.py', /\bfreeze\b/g, 'make_hashable'],
        ['tinydb/queries.py', /\bfreeze\b/g, 'make_hashable'],
        ['tests/test_utils.py', /\bfreeze\b/g, 'make_hashable'],
      ],
      hidden: {
        'hidden_check.py': `from tinydb import utils

assert utils.make_hashable([1, [2]]) == (1, (2,))
assert not hasattr(utils, "freeze")
`,
      },
      check: 'python hidden_check.py',
    },
  ],
};
