// Has agents attempt tasks in real projects with a real model. `npm run eval -- --help` lists the options.
import { isDeepStrictEqual } from 'node:util';
import { attempt } from './attempt.js';
import { loadTasks } from './catalogue.js';
import { readOptions, USAGE } from './options.js';
import { reportOf } from './report.js';
import { readResult, readResults, writeResult } from './results.js';
import { askForOneToken } from './server.js';
import { verify } from './verify.js';

try {
  await main(readOptions());
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

async function main(options) {
  if (options.help) return console.log(USAGE);
  const tasks = await loadTasks(options);
  if (!tasks.length) throw new Error('No task matches.');
  if (options.verify) {
    process.exitCode = (await verify(tasks)) ? 0 : 1;
  } else if (options.report) {
    console.log(reportOf(storedResults(tasks, options)));
  } else if (options.list) {
    const left = plan(tasks, options).filter(({ key }) => !readResult(options.out, key));
    for (const id of new Set(left.map(({ task }) => task.id))) console.log(id);
  } else {
    await runAll(plan(tasks, options), options);
  }
}

function storedResults(tasks, { out, label, model, agents, namesAgents }) {
  const ids = new Set(tasks.map((task) => task.id));
  return readResults(out)
    .filter((result) => ids.has(result.task) && (!namesAgents || agents.has(result.agent)))
    .filter((result) => result.label === (label ?? result.label) && result.model === (model ?? result.model));
}

function plan(tasks, { agents, label = 'default', model }) {
  return [...agents.keys()].flatMap((agent) =>
    tasks.map((task) => ({ task, key: { label, model, agent, half: task.half, task: task.id } })),
  );
}

async function runAll(planned, options) {
  const { out, server, agents } = options;
  const left = planned.filter(({ key }) => !isDone(key, options));
  if (left.length) await askForOneToken(server);
  for (const { task, key } of left) {
    const { outcome, transcript } = await attempt(agents.get(key.agent), task, options);
    const about = { language: task.project.language, kind: task.kind, conditions: conditionsOf(key, options) };
    writeResult(out, { ...key, ...about, ...outcome }, transcript);
    // Knowing which scored tasks fail would be the start of tuning on them.
    if (task.half === 'tuning') console.log(lineOf(key, outcome));
  }
  console.log(`\n${reportOf(planned.map(({ key }) => readResult(out, key)))}\n\nTranscripts are in ${out}.`);
}

function conditionsOf({ agent }, { provider, seconds, settings }) {
  return { provider, seconds, settings: agent.startsWith('oaw') ? settings : {} };
}

function isDone(key, options) {
  const stored = readResult(options.out, key);
  if (stored && !isDeepStrictEqual(stored.conditions, conditionsOf(key, options))) {
    throw new Error(`"${key.label}" has results for ${JSON.stringify(stored.conditions)}. Choose another --label.`);
  }
  return Boolean(stored);
}

function lineOf({ agent, task }, { passed, timedOut, code, seconds, exchanges }) {
  const ending = timedOut ? 'timed out' : `exit ${code}`;
  return `${passed ? 'pass' : 'FAIL'}  ${agent}  ${task}  ${seconds.toFixed(0)} s, ${exchanges} exchanges, ${ending}`;
}
