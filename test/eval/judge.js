// Decides whether a task is done, from the files and the answer that an agent left.
import { changedNames, isWithin, select, withEdits, withTexts } from './files.js';
import { LANGUAGES } from './languages.js';
import { plantedFiles, startingFiles } from './task-files.js';
import { runOn } from './workspace.js';

const TEST_FILES = [
  /(^|\/)(tests?|__tests__|specs?|testdata)\//,
  /(^|\/)(test[_-][^/]*|tests?\.\w+|conftest\.py|\.?pytest\.ini|tox\.ini|\.mocharc\.\w+)$/,
  /[._-](tests?|spec)\.\w+$/,
];
const LONGEST_ANSWER = 1500;
const PYTHON_PROSE = /#.*|"""[\s\S]*?"""|'''[\s\S]*?'''|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;
const BRACES_PROSE = /\/\/.*|\/\*[\s\S]*?\*\/|"(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'/g;

const isTest = (name) => TEST_FILES.some((pattern) => pattern.test(name));
const isCode = (task, name) => LANGUAGES[task.project.language].extensions.test(name);
const failed = (reason) => ({ passed: false, output: `${reason}\n` });

/** Gives `passed`, and the `output` that says why. */
export function judge(task, files, answer) {
  const byKind = { question: judgeAnswer, rename: judgeRename, test: judgeNewTest };
  return (byKind[task.kind] ?? judgeChange)(task, files, answer);
}

function judgeChange(task, files) {
  const isRestored = (name) => isTest(name) || isWithin(name, task.remove);
  const changed = select(files, (name) => !isTest(name));
  return runChecks(task, new Map([...changed, ...select(plantedFiles(task), isRestored)]));
}

async function runChecks(task, files) {
  let output = '';
  for (const command of [task.project.test, task.check].filter(Boolean)) {
    const run = await runOn(task.project, withTexts(files, task.hidden), command);
    output += run.output;
    if (!run.passed) return { passed: false, output };
  }
  return { passed: true, output };
}

function judgeAnswer(task, files, answer) {
  const changed = changedNames(startingFiles(task), files);
  if (changed.length) return failed(`A question changed ${changed.join(', ')}.`);
  if (answer.trim().length >= LONGEST_ANSWER) return failed('The answer is too long.');
  if (answer.search(task.answer) < 0) return failed(`The answer does not match ${task.answer}.`);
  return { passed: true, output: 'The answer matches.\n' };
}

function judgeRename(task, files) {
  const deleted = [...startingFiles(task).keys()].find((name) => isTest(name) && !files.has(name));
  if (deleted) return failed(`${deleted} was deleted.`);
  const holders = [...files.keys()].filter((name) => isCode(task, name) && holdsOldName(task, files.get(name)));
  if (holders.length) return failed(`${task.gone} is still in ${holders.join(', ')}.`);
  return runChecks(task, files);
}

/** Comments and sentences may keep the name. A string that is just the name, as in `__all__`, is code. */
function holdsOldName({ project, gone }, content) {
  const prose = project.language === 'python' ? PYTHON_PROSE : BRACES_PROSE;
  const code = content.toString().replace(prose, (text) => (text.slice(1, -1) === gone ? text : ' '));
  return code.split(/[^\w$]+/).includes(gone);
}

async function judgeNewTest(task, files) {
  const changed = changedNames(startingFiles(task), files);
  if (!changed.includes(task.file)) return failed(`${task.file} was not written.`);
  const sources = changed.filter((name) => name !== task.file && isCode(task, name) && !isTest(name));
  if (sources.length) return failed(`The source changed: ${sources.join(', ')}.`);
  const sound = await runOn(task.project, files, task.run);
  if (!sound.passed) return sound;
  const mutated = await runOn(task.project, withEdits(files, task.mutant), task.run);
  return { passed: !mutated.passed, output: `${sound.output}With a bug planted, it must fail:\n${mutated.output}` };
}
