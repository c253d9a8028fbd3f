// Time from Enter to the first token on screen, on a real Ollama.
// Each request is read by the real model, limited to one token; the reply that the agent then gets is scripted,
// so that every agent has the same history.
import { setTimeout as sleep } from 'node:timers/promises';
import { AGENTS } from '../support/agents.js';
import { ModelServer } from '../support/model-server.js';
import { startRealOllama } from '../support/real-ollama.js';
import { Sandbox } from '../support/sandbox.js';
import { Screen } from '../support/screen.js';
import { median } from './statistics.js';

const MESSAGES = ['What does this project do?', 'Which part should I read first?', 'And how do I run its tests?'];
/** From the screen's opening to the first Enter. */
const TYPING_SECONDS = [3, 20];
const SLOW_MS = 300_000;

export async function measureFirstToken(report, agents, runs) {
  const ollama = await startRealOllama();
  const server = await ModelServer.start();
  server.models = { [ollama.model]: {} };
  server.cards = null;
  server.relay = async (body) => {
    const limit = body.options
      ? { options: { ...body.options, num_predict: 1 } }
      : { max_tokens: 1, max_completion_tokens: undefined };
    const route = body.options ? '/api/chat' : '/v1/chat/completions';
    const response = await fetch(ollama.url + route, { method: 'POST', body: JSON.stringify({ ...body, ...limit }) });
    const text = await response.text();
    if (!response.ok) throw new Error(text);
  };
  console.log(`Model ${ollama.model}, unloaded before each conversation.`);

  for (const agent of agents) {
    const later = [];
    for (const seconds of TYPING_SECONDS) {
      const first = [];
      for (let run = 0; run < runs; run++) {
        await ollama.unload();
        const [wait, ...others] = await converse(agent, server, ollama.model, seconds);
        first.push(wait);
        later.push(...others);
      }
      report(`${agent}: first message, after ${seconds} s of typing`, median(first), 'ms');
    }
    report(`${agent}: later messages`, median(later), 'ms');
  }
  server.close();
  await ollama.stop();
}

async function converse(agent, server, model, typingSeconds) {
  const box = new Sandbox({ 'README.md': '# Shop\n' });
  server.play(...MESSAGES.map((_, index) => ({ text: `Answer ${index}.` })));
  const screen = new Screen(box, [], { ...AGENTS[agent](box, server.url, model), columns: 160, rows: 45 });
  await screen.see(model);
  const waits = [];
  for (const [index, message] of MESSAGES.entries()) {
    await sleep(index === 0 ? typingSeconds * 1000 - 500 : 2500);
    screen.write(message);
    await sleep(500);
    const sent = performance.now();
    screen.write('\r');
    waits.push((await screen.see(`Answer ${index}.`, SLOW_MS)) - sent);
  }
  await screen.close();
  box.remove();
  return waits;
}
