// A run in this process, on real files, Git and commands, with no front end and no stored conversation.
import path from 'node:path';
import { onTestFinished, vi } from 'vitest';
import { Approvals } from '../../src/agent/approvals/approvals.ts';
import { Gate } from '../../src/agent/approvals/gate.ts';
import { runTurn } from '../../src/agent/run/loop.ts';
import { Run } from '../../src/agent/run/run.ts';
import { stagesFor } from '../../src/agent/run/stages/stages.ts';
import { summaryOf } from '../../src/agent/run/summary.ts';
import { Turn } from '../../src/agent/run/turn.ts';
import { AgentFactory } from '../../src/app/agent-factory.ts';
import { openProject } from '../../src/app/project.ts';
import { createSandbox } from './setup.js';

const WORD_TOKENS = 16;

/** A reply is a text, `{ calls }`, or a function that gives either. `answer` gives the one-word answers. */
function scriptedModel(script, parameters) {
  async function* chat(_, request, signal) {
    const isQuestion = request.maxTokens === WORD_TOKENS;
    (isQuestion ? script.questions : script.requests).push(request);
    const next = isQuestion ? script.answer(request.messages.at(-1).content) : script.replies.shift();
    const reply = (typeof next === 'function' ? await next(signal) : next) ?? 'I have no more to say.';
    if (typeof reply === 'string') yield { type: 'text', text: reply };
    for (const call of reply.calls ?? []) yield { type: 'call', call };
    yield { type: 'end', cutOff: false, tokens: { input: 100, output: 10 } };
  }
  const server = { provider: 'openai', url: '', local: true, chat };
  return { server, name: 'scripted', cloud: false, window: 16_384, nativeTools: true, parameters, settings: {} };
}

/** Says that a request wants an edit, however that is asked. */
export function wantsEdit(question) {
  return /yes or no/.test(question) ? 'yes' : /tests or feature/.test(question) ? 'tests' : 'edit';
}

/** `approve` answers approvals; without it there is nobody to ask. */
export function agentOn(files, { settings = {}, parameters = 30e9, approve, ...options } = {}) {
  const box = createSandbox(files);
  box.commitAll();
  box.write(path.join(box.data, 'settings.json'), JSON.stringify(settings));
  vi.stubEnv('OAW_DATA_DIR', box.data);
  const defaults = { permissionMode: 'acceptEdits', allow: ['run_command'] };
  const factory = new AgentFactory(openProject(box.project), { ...defaults, ...options });
  onTestFinished(() => factory.close());

  const events = [];
  const script = { replies: [], requests: [], questions: [], answer: wantsEdit };
  const listener = (event) => {
    events.push(event);
    if (event.type === 'approval') approvals.answer(event.token, approve(event));
  };
  const approvals = approve && new Approvals(listener);
  const { workplace, toolbox, policy } = factory;
  const run = new Run(workplace, toolbox, new Gate(workplace, policy), approvals, listener);
  const prefix = { system: 'Work.', instructions: '', preferences: '', tools: toolbox.offered };
  run.use(scriptedModel(script, parameters), prefix);

  async function send(text, replies, { signal = new AbortController().signal, ...task } = {}) {
    script.replies = replies;
    run.runner.origin = { turn: `turn-${events.length}` };
    run.emit({ type: 'user', text });
    const turn = new Turn(run, { text, ...task }, signal);
    const outcome = await runTurn(turn, stagesFor(turn), 20);
    return { ...outcome, ...(await summaryOf(turn)) };
  }
  const of = (type) => events.filter((event) => event.type === type);
  return { box, run, script, send, of, workplace };
}
