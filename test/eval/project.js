// The project that the tasks are set in: published npm packages, each as one file under lib/.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { CACHE } from '../support/real-ollama.js';

/** Each package, with an expression that is true while it works. `f` is what it exports. */
export const LIBRARIES = {
  'array-union@2.1.0': "f([1, 2], [2, 3]).join() === '1,2,3'",
  'arrify@2.0.1':
    "f(null).length === 0 && f(undefined).length === 0 && f('ab').length === 1 && f(new Set([1]))[0] === 1",
  'bytes@3.1.2': "f('1kb') === 1024 && f('1mb') === 1048576 && f(2048) === '2KB'",
  'cookie-signature@1.0.6': "f.unsign(f.sign('a.b', 's'), 's') === 'a.b' && f.unsign('a.x', 's') === false",
  'detect-newline@3.1.0': "f('a\\r\\nb\\r\\nc\\n') === '\\r\\n' && f('a\\nb') === '\\n'",
  'escape-html@1.0.3': "f('<a&b>') === '&lt;a&amp;b&gt;'",
  'filter-obj@1.1.0': "Object.keys(f({ a: 1, b: 2, c: 3 }, ['a', 'c'])).join() === 'a,c'",
  'has-flag@4.0.0': "f('x', ['-x']) && f('all', ['--all']) && !f('x', ['--', '-x'])",
  'indent-string@4.0.0': "f('a\\nb', 2, { indent: '-' }) === '--a\\n--b'",
  'is-number@7.0.0': "f(5) && f('5') && !f('') && !f(null) && !f(NaN)",
  'min-indent@1.0.1': "f('  a\\n    b') === 2 && f('') === 0",
  'ms@2.1.3': "f('1m') === 6e4 && f('1d') === 864e5 && f('1w') === 6048e5 && f(6e4) === '1m'",
  'parse-ms@2.1.0': 'f(90061000).days === 1 && f(90061000).hours === 1 && f(3599000).minutes === 59',
  'slash@3.0.0': "f('a\\\\b\\\\c') === 'a/b/c'",
  'split-on-first@1.1.0': "f('a--b--c', '--').join('|') === 'a|b--c'",
  'strip-bom@4.0.0': "f('\\uFEFFab') === 'ab' && f('ab') === 'ab'",
  'toidentifier@1.0.1': "f('bad request') === 'BadRequest'",
  'utils-merge@1.0.1': 'f({ a: 1 }, { a: 2, b: 3 }).a === 2',
};

const nameOf = (library) => library.split('@')[0];

export const SMOKE_TEST = Object.entries(LIBRARIES)
  .map(([library, holds]) => `check('${nameOf(library)}', (f) => ${holds});`)
  .join('\n');

const CHECK = `function check(name, holds) {
  if (holds(require('./lib/' + name + '.js'))) return;
  console.log('FAIL lib/' + name + '.js: expected ' + holds);
  process.exitCode = 1;
}
`;

export function projectFiles() {
  const files = Object.keys(LIBRARIES).map((library) => [`lib/${nameOf(library)}.js`, sourceOf(library)]);
  return {
    ...Object.fromEntries(files),
    'package.json': '{\n  "name": "toolbelt",\n  "version": "1.4.0",\n  "scripts": { "test": "node test.js" }\n}\n',
    'test.js': `${CHECK}\n${SMOKE_TEST}\n`,
  };
}

function sourceOf(library) {
  const folder = path.join(CACHE, 'packages', library);
  const source = path.join(folder, 'package', 'index.js');
  if (!fs.existsSync(source)) {
    fs.mkdirSync(folder, { recursive: true });
    const tarball = execFileSync('npm', ['pack', '--silent', library], { cwd: folder, encoding: 'utf8' }).trim();
    execFileSync('tar', ['xzf', tarball], { cwd: folder });
  }
  return fs.readFileSync(source, 'utf8');
}
