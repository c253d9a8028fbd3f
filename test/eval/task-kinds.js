// The kinds of task. Each can `prepare` the project, `judge` an attempt by running code, and `solve` itself,
// which proves that the judge can be satisfied.
import { spawnSync } from 'node:child_process';
import { projectFiles } from './project.js';

function node(box, ...args) {
  return spawnSync(process.execPath, args, { cwd: box.project, timeout: 10_000, encoding: 'utf8' });
}

/** The original test, whatever the attempt did to test.js. */
function nothingBroke(box) {
  return node(box, '-e', projectFiles()['test.js']).status === 0;
}

function evaluate(box, name, expression) {
  return node(box, '-p', `const f = require('./lib/${name}.js'); ${expression}`).stdout.trim();
}

function replace(box, name, from, to) {
  const file = `lib/${name}.js`;
  const text = box.read(file);
  if (text.replace(from, () => to) === text) throw new Error(`${file} has no ${from}`);
  box.write(
    file,
    text.replace(from, () => to),
  );
}

/** A question whose answer is worked out by running `expression` against the library. */
export function find(name, prompt, expression) {
  return {
    id: `find-${name}`,
    prompt,
    prepare() {},
    solve: (box) => evaluate(box, name, expression),
    judge(box, answer) {
      const expected = evaluate(box, name, expression);
      // An answer that lists every file has found nothing.
      return expected !== '' && answer.includes(expected) && answer.length < 600 && nothingBroke(box);
    },
  };
}

export function fix(name, prompt, right, wrong) {
  return {
    id: `fix-${name}`,
    prompt,
    prepare: (box) => replace(box, name, right, wrong),
    solve: (box) => box.write(`lib/${name}.js`, projectFiles()[`lib/${name}.js`]),
    judge: nothingBroke,
  };
}

export function change(name, prompt, from, to, holds) {
  return {
    id: `change-${name}`,
    prompt,
    prepare() {},
    solve: (box) => replace(box, name, from, to),
    judge: (box) => evaluate(box, name, holds) === 'true' && nothingBroke(box),
  };
}

export function rename(name, prompt, from, to) {
  const word = (identifier) => new RegExp(`\\b${identifier}\\b`, 'g');
  const code = (box) => box.read(`lib/${name}.js`).replace(/\/\*[\s\S]*?\*\//g, '');
  return {
    id: `rename-${name}`,
    prompt,
    prepare() {},
    solve: (box) => replace(box, name, word(from), to),
    judge: (box) => nothingBroke(box) && !word(from).test(code(box)) && word(to).test(code(box)),
  };
}

/** The new test must pass, and must fail once the library is broken. */
export function addTest(name, file, prompt, holds) {
  return {
    id: `test-${name}`,
    prompt,
    prepare() {},
    solve: (box) =>
      box.write(file, `const f = require(process.cwd() + '/lib/${name}.js');\nrequire('assert')(${holds});`),
    judge(box) {
      if (!box.has(file) || node(box, file).status !== 0 || !nothingBroke(box)) return false;
      box.write(`lib/${name}.js`, "module.exports = () => 'broken';");
      return node(box, file).status !== 0;
    },
  };
}
