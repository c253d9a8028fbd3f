// The evaluation's command line.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { AGENTS, shellAgent } from '../support/agents.js';
import { OAW } from '../support/sandbox.js';
import { HALVES } from './catalogue.js';
import { LANGUAGES } from './languages.js';
import { CHAT_ROUTES } from './server.js';

export const USAGE = `npm run eval -- --provider ollama|openai|anthropic --base-url URL --model NAME

  --agents oaw,aider,pi     AIDER_COMMAND and PI_COMMAND say how to start those two
  --command NAME=COMMAND    another agent: a shell command that is given URL, MODEL, REQUEST and OAW
  --oaw PATH                another build's bin/oaw.js
  --set KEY=VALUE           a setting of oaw's; may be repeated
  --half tuning|scored      which tasks; so too --only REGEXP (on project/id) and --language NAME
  --seconds 120             the limit of an attempt
  --out .cache/eval         where results and transcripts go; what is there is not run again
  --label NAME              keeps this run's results apart from others
  --list                    print the tasks that are still to run
  --report                  print the totals of the stored results
  --verify                  prove that each task fails untouched and passes with its solution

It needs Linux, bubblewrap, Git, Python with pip, and Go. OAW_API_KEY is the server's key, if it wants one.`;

const TEXT = { type: 'string' };
const FLAG = { type: 'boolean' };
const PAIRS = { type: 'string', multiple: true, default: [] };
const OPTIONS = {
  provider: { ...TEXT, default: 'ollama' },
  'base-url': { ...TEXT, default: 'http://127.0.0.1:11434' },
  model: TEXT,
  agents: TEXT,
  command: PAIRS,
  oaw: { ...TEXT, default: OAW },
  set: PAIRS,
  half: TEXT,
  only: TEXT,
  language: TEXT,
  seconds: { ...TEXT, default: '120' },
  out: { ...TEXT, default: '.cache/eval' },
  label: TEXT,
  list: FLAG,
  report: FLAG,
  verify: FLAG,
  help: FLAG,
};

export function readOptions() {
  const { values } = parseArgs({ options: OPTIONS });
  expectOneOf('provider', values.provider, Object.keys(CHAT_ROUTES));
  expectOneOf('half', values.half, HALVES);
  expectOneOf('language', values.language, Object.keys(LANGUAGES));
  if (!(Number(values.seconds) > 0)) throw new Error('--seconds takes a positive number.');
  if (!(values.model || values.verify || values.report || values.help)) throw new Error(`Usage: ${USAGE}`);
  return {
    ...values,
    server: { provider: values.provider, url: values['base-url'].replace(/(\/v1)?\/*$/, ''), model: values.model },
    agents: agentsOf(values),
    namesAgents: Boolean(values.agents),
    program: fs.realpathSync(values.oaw),
    settings: Object.fromEntries(values.set.map(splitPair).map(settingOf)),
    seconds: Number(values.seconds),
    out: path.resolve(values.out),
  };
}

function expectOneOf(option, value, choices) {
  if (value !== undefined && !choices.includes(value)) throw new Error(`--${option} takes ${choices.join(', ')}.`);
}

function splitPair(pair) {
  const at = pair.indexOf('=');
  if (at < 1) throw new Error(`${pair} is not NAME=VALUE.`);
  return [pair.slice(0, at), pair.slice(at + 1)];
}

function agentsOf({ agents = 'oaw', command, list, report }) {
  const added = new Map(command.map(splitPair).map(([name, line]) => [name, shellAgent(line)]));
  const named = agents.split(',').filter((name) => !added.has(name));
  if (!list && !report) for (const name of named) expectOneOf('agents', name, Object.keys(AGENTS));
  return new Map([...named.map((name) => [name, AGENTS[name]]), ...added]);
}

/** A value is JSON, or else text. */
function settingOf([key, value]) {
  try {
    return [key, JSON.parse(value)];
  } catch {
    return [key, value];
  }
}
