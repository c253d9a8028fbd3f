// Which commands check a change.
import { afterEach, expect, test, vi } from 'vitest';
import { staticCommands, testCommands } from '../../src/services/checks/commands.ts';
import { createSandbox } from '../support/setup.js';

afterEach(() => vi.unstubAllEnvs());

const scripts = (all, more?) => JSON.stringify({ scripts: all, ...more });
const empty = (names) => Object.fromEntries(names.split(' ').map((name) => [name, '']));
const withoutOptions = (words) => words.join(' ').replace(/ -q --tb.*pythonpath=\./, '');
const best = (commands) => commands.map(({ folder, spellings }) => `${folder}: ${withoutOptions(spellings[0])}`);

/** A project on a computer that has only `programs`. */
function project(files, programs = 'npm') {
  const box = createSandbox({ ...files, ...empty(programs.replace(/\S+/g, '../system/bin/$&')) });
  vi.stubEnv('PATH', box.path('../system/bin'));
  vi.stubEnv('VIRTUAL_ENV', '');
  return box.project;
}

test.each([
  [empty('pnpm-lock.yaml'), 'pnpm test a.test.js'],
  [{ 'package.json': scripts({ test: 'all' }, { packageManager: 'yarn@4.0.0' }) }, 'yarn test a.test.js'],
  [empty('package-lock.json'), 'npm test -- a.test.js'],
])('a workspace runs the nearest package with the manager of its root: %o', (top, expected) => {
  const root = project({ ...top, 'p/a/package.json': scripts({ test: 'jest' }), 'p/a/a.test.js': '' }, 'npm pnpm yarn');
  expect(best(testCommands(root, ['p/a/src/a.js', 'p/a/b.js'], ['p/a/a.test.js']))).toEqual([`p/a: ${expected}`]);
});

test.each([
  ['node --test', 'npm test -- a.test.js'],
  ['NODE_ENV=test vitest run --coverage', 'npm test -- a.test.js'],
  ['vitest --watch', 'npm test -- --run a.test.js'],
  ['jest --watchAll', 'npm test -- --watchAll=false a.test.js'],
  ['tape test/*.js', 'npm test'],
  ['tsc && jest', 'npm test'],
  ['node test.js', 'npm test'],
])('the script %s is run as %s', (script, expected) => {
  const root = project({ 'package.json': scripts({ test: script }), 'a.test.js': '' });
  expect(best(testCommands(root, ['a.js'], ['a.test.js']))).toEqual([`.: ${expected}`]);
});

test('a mixed project runs the suite of each language and package', () => {
  const files = empty('tests/test_a.py svc/go.mod svc/x/x_test.go crates/a/Cargo.toml');
  const root = project({ ...files, 'package.json': scripts({ test: 'jest' }) }, 'npm pytest');
  expect(best(testCommands(root, ['lib/a.py']))).toEqual(['.: pytest']);
  expect(best(testCommands(root, []))).toEqual(['.: npm test', '.: pytest']);
  expect(best(testCommands(root, ['svc/x/x.go', 'crates/a/src/lib.rs'], ['svc/x/x_test.go']))).toEqual([
    'svc: go test ./x -v',
    'crates/a: cargo test --no-fail-fast',
  ]);
});

test('a root with no suite falls to its packages, and a project with no tests has no command', () => {
  const root = project(empty('api/pyproject.toml api/tests/test_a.py'), 'pytest');
  expect(best(testCommands(root, []))).toEqual(['api: pytest']);
  const bare = project(empty('a.py go.mod a.go .venv/lib/test_x.py'), 'pytest python3 go');
  expect(testCommands(bare, ['a.py', 'a.go'])).toEqual([]);
});

test.each([
  [{}, 'pytest python python3', ['pytest', 'python -m pytest', 'python3 -m pytest']],
  [empty('env/bin/pytest env/bin/python'), 'pytest python', ['env/bin/pytest', 'env/bin/python -m pytest']],
  [empty('uv.lock .venv/bin/pytest'), 'uv', ['.venv/bin/pytest']],
  [{ 'uv.lock': 'name = "pytest"' }, 'uv pytest', ['uv run --no-sync pytest']],
  [{ 'poetry.lock': 'name = "pytest"' }, 'poetry', ['poetry run pytest']],
  [{}, 'python3', ['python3 -m unittest discover -s tests']],
])('Python with %o and %s is spelled only in ways that run the same', (files, programs, expected) => {
  const root = project({ ...files, 'tests/test_a.py': '' }, programs);
  expect(testCommands(root, ['a.py'])[0].spellings.map(withoutOptions)).toEqual(expected);
});

test('an active environment is used, by its bare names when PATH leads there', () => {
  const root = project(empty('test_a.py'), 'pytest');
  const bin = process.env.PATH;
  vi.stubEnv('VIRTUAL_ENV', bin.slice(0, -4));
  expect(best(testCommands(root, []))).toEqual(['.: pytest']);
  vi.stubEnv('PATH', '');
  expect(best(testCommands(root, []))).toEqual([`.: ${bin}/pytest`]);
});

test('checkers run only where configured and installed, for the languages changed', () => {
  const files = empty(
    'a.py p/a.ts p/tsconfig.json eslint.config.js node_modules/.bin/tsc node_modules/.bin/eslint biome.json',
  );
  const root = project({ ...files, 'pyproject.toml': '[tool.ruff.lint]\n[tool.pyright]' }, 'ruff mypy flake8');
  expect(best(staticCommands(root, ['p/a.ts', 'p/deleted.ts']))).toEqual([
    'p: ../node_modules/.bin/tsc --noEmit --pretty false',
    '.: node_modules/.bin/eslint --quiet p/a.ts',
  ]);
  expect(best(staticCommands(root, ['a.py']))).toEqual([expect.stringMatching(/^\.: ruff check --no-fix .* a\.py$/)]);
  expect(staticCommands(root, ['deleted.py', 'README.md'])).toEqual([]);
});

test.each([
  [{ typecheck: 'tsc -b' }, ['.: npm run typecheck']],
  [{ typecheck: 'tsc && npm run tidy', tidy: 'eslint --fix .' }, []],
  [{ typecheck: 'tsc --watch' }, []],
])('a typecheck script is used unless it rewrites or watches: %o', (all, expected) => {
  const root = project({ 'package.json': scripts(all), ...empty('a.ts node_modules/x') });
  expect(best(staticCommands(root, ['a.ts']))).toEqual(expected);
});
