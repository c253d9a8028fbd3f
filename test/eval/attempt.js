// One agent's attempt at one task: prepared, confined, recorded and judged.
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { startRecordingProxy } from '../support/recording-proxy.js';
import { answersIn, INSIDE } from './confinement.js';
import { judge } from './judge.js';
import { readReply } from './replies.js';
import { keyHeaders, waitUntilIdle } from './server.js';
import { startingFiles } from './task-files.js';
import { transcriptOf } from './transcript.js';
import { runOn, Workspace } from './workspace.js';

const BRIDGE = fileURLToPath(new URL('bridge.js', import.meta.url));
const PORT = '18080';

/** Gives the figures of its `outcome`, and its `transcript`. */
export async function attempt(agent, task, options) {
  const { project } = task;
  // So that no agent pays for compiling what a developer would have compiled already.
  if (project.language === 'go') await runOn(project, startingFiles(task), 'go vet ./...; go test -run=^$ ./...');
  const workspace = new Workspace(project, startingFiles(task));
  try {
    workspace.commit();
    const { run, exchanges } = await runAgent(agent, task, workspace, options);
    await waitUntilIdle(options.server, exchanges);
    const verdict = run.timedOut
      ? { passed: false, output: 'The time ran out.' }
      : await judge(task, workspace.files(), run.stdout);
    return {
      outcome: outcomeOf(run, exchanges, verdict),
      transcript: transcriptOf({ task, run, exchanges, diff: workspace.diff(), verdict }),
    };
  } finally {
    workspace.remove();
  }
}

async function runAgent(agent, task, workspace, { server, settings, program, seconds, out }) {
  const box = {
    root: INSIDE.home,
    data: `${INSIDE.home}/oaw`,
    write: (file, text) => workspace.writeHome({ [path.relative(INSIDE.home, file)]: text }),
  };
  const choices = { provider: server.provider, settings, program, test: task.project.test };
  const { command, env, request } = agent(box, `http://127.0.0.1:${PORT}`, server.model, choices);

  const socket = workspace.path('model.sock');
  const inside = { bridge: `${INSIDE.root}/bridge.mjs`, socket: `${INSIDE.root}/model.sock` };
  const argv = [process.execPath, inside.bridge, PORT, inside.socket, ...command, ...request(task.request)];
  const mounts = ['--ro-bind', BRIDGE, inside.bridge, '--ro-bind', socket, inside.socket];
  const hidden = [out, ...answersIn(path.join(program, '../..'))];
  const proxy = await startRecordingProxy(server.url, { socket, headers: keyHeaders() });
  try {
    return { run: await workspace.run(argv, { mounts, env, seconds, hidden }), exchanges: proxy.exchanges };
  } finally {
    proxy.close();
  }
}

function outcomeOf(run, exchanges, verdict) {
  const replies = exchanges.map(readReply);
  const sum = (field) => replies.reduce((total, reply) => total + reply[field], 0);
  return {
    passed: verdict.passed,
    code: run.code,
    timedOut: run.timedOut,
    seconds: run.seconds,
    exchanges: exchanges.length,
    tokensIn: sum('tokensIn'),
    tokensOut: sum('tokensOut'),
  };
}
