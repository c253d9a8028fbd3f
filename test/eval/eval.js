// Usage: npm run eval -- [--model NAME] [--agents oaw,oaw-no-context,oaw-all-tools,pi] [--only PATTERN] [--seconds N]
// With --model it uses the Ollama at OLLAMA_HOST; without, the one of the live tests.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { AGENTS } from '../support/agents.js';
import { startRealOllama } from '../support/real-ollama.js';
import { startRecordingProxy } from '../support/recording-proxy.js';
import { Sandbox } from '../support/sandbox.js';
import { projectFiles } from './project.js';
import { TASKS } from './tasks.js';

const { values: options } = parseArgs({
  options: {
    model: { type: 'string' },
    agents: { type: 'string', default: 'oaw' },
    only: { type: 'string', default: '' },
    seconds: { type: 'string', default: '90' },
    out: { type: 'string', default: '.cache/eval' },
  },
});

/** One folder serves every task, so that an agent whose prompt names it keeps the server's cache. */
const box = new Sandbox();
const tasks = TASKS.filter((task) => new RegExp(options.only).test(task.id));
for (const task of tasks) checkJudge(task);

const server = options.model ? usersOllama() : await startRealOllama();
const proxy = await startRecordingProxy(server.url);
fs.mkdirSync(options.out, { recursive: true });
const totals = [];
for (const agent of options.agents.split(',')) {
  const attempts = [];
  for (const task of tasks) attempts.push(await attempt(agent, task));
  const passed = attempts.filter((one) => one.passed).length;
  const sum = (field) => Math.round(attempts.reduce((all, one) => all + one[field], 0));
  totals.push({ agent, passed, tasks: tasks.length, steps: sum('steps'), seconds: sum('seconds') });
}
console.log(`Model ${server.model}, temperature 0. Transcripts are in ${options.out}.`);
console.table(totals);
proxy.close();
box.remove();
await server.stop?.();

function usersOllama() {
  const host = process.env.OLLAMA_HOST ?? '127.0.0.1:11434';
  return { url: host.includes('://') ? host : `http://${host}`, model: options.model };
}

function prepare(task) {
  box.remove();
  for (const [name, content] of Object.entries(projectFiles())) box.write(name, content);
  task.prepare(box);
}

function checkJudge(task) {
  prepare(task);
  if (task.judge(box, '')) throw new Error(`${task.id} passes untouched.`);
  prepare(task);
  if (!task.judge(box, task.solve(box) ?? '')) throw new Error(`${task.id} fails with its own solution.`);
}

async function attempt(agent, task) {
  prepare(task);
  proxy.exchanges.length = 0;
  const { command, env, unattended } = AGENTS[agent](box, proxy.url, server.model);
  const started = performance.now();
  const run = box.start([...unattended, '-p', task.prompt], { command, env });
  const deadline = setTimeout(() => run.child.kill('SIGKILL'), options.seconds * 1000);
  const { code, stdout, stderr } = await run.finished;
  clearTimeout(deadline);

  const seconds = (performance.now() - started) / 1000;
  const result = { passed: task.judge(box, stdout), steps: proxy.exchanges.length, seconds };
  const last = proxy.exchanges.at(-1);
  const transcript = { ...result, code, stdout, stderr, messages: last?.body.messages, lastReply: last?.reply };
  fs.writeFileSync(path.join(options.out, `${agent}.${task.id}.json`), JSON.stringify(transcript, null, 1));
  console.log(
    `${result.passed ? 'pass' : 'FAIL'}  ${agent}  ${task.id}  ${result.steps} steps, ${seconds.toFixed(0)} s, exit ${code}`,
  );
  return result;
}
