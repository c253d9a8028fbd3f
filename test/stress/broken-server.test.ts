// Each protocol against a server that lists its model properly, and then fails in the reply.
import { once } from 'node:events';
import http from 'node:http';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test } from 'vitest';
import { MODEL } from '../support/model-server.js';
import { createSandbox } from '../support/setup.js';

const event = (value) => `data: ${JSON.stringify(value)}\n\n`;
const call = (n) => ({ id: `c${n}`, index: n, function: { name: 'read_file', arguments: { path: `${n}` } } });
const PROTOCOLS = {
  ollama: {
    text: (content) => `${JSON.stringify({ message: { content } })}\n`,
    call: (n) => `${JSON.stringify({ message: { tool_calls: [call(n)] } })}\n`,
    frame: (json) => `${json}\n`,
  },
  openai: {
    text: (content) => event({ choices: [{ delta: { content } }] }),
    call: (n) => event({ choices: [{ delta: { tool_calls: [call(n)] } }] }),
    frame: (json) => `data: ${json}\n\n`,
  },
  anthropic: {
    text: (text) => event({ delta: { text } }),
    call: (index) => event({ index, content_block: { type: 'tool_use', name: 'read_file', input: {} } }),
    frame: (json) => `data: ${json}\n\n`,
  },
};

function endlessly(response, piece) {
  const pieces = function* () {
    for (let n = 0; ; n++) yield piece(n);
  };
  Readable.from(pieces()).pipe(response);
}

async function ask(provider, fail) {
  const server = http.createServer((request, response) => {
    if (/chat|messages/.test(request.url)) request.resume().on('end', () => fail(response));
    else response.end(JSON.stringify({ data: [{ id: MODEL }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const box = createSandbox({ '../data/settings.json': JSON.stringify({ models: { [MODEL]: { patience: 2 } } }) });
  const address = `127.0.0.1:${server.address().port}`;
  const options = ['--provider', provider, '--base-url', `http://${address}`, '-m', MODEL, '--context-window', '2048'];
  const run = await box.turn('Hello', ...options);
  expect(run.stderr).not.toMatch(/\n +at /);
  expect(await box.json('conversations')).toHaveLength(1);
  return `${run.code}: ${run.of('notice').at(-1)?.text}`;
}

describe.each(Object.entries(PROTOCOLS))('%s', (provider, { text, call: oneCall, frame }) => {
  test.each([
    ['stalls', (response) => response.write(text('Half')), /^1: .*said nothing for 2 s/],
    ['disconnects', (response) => response.write(text('Half'), () => response.destroy()), /^1: .*cut short/],
    ['sends JSON of another shape', (response) => response.end(frame('null') + frame('[1]')), /^1: .*makes no sense/],
    ['sends text that is a number', (response) => response.end(text(7) + text({ a: 1 })), /^1: .*(no sense|cut short)/],
    ['sends a line without end', (response) => endlessly(response, () => 'x'.repeat(65_536)), /^1: .*over 4 MB/],
    ['never stops its text', (response) => endlessly(response, (n) => text(`w${n} `)), /^[13]: .*(Stopped|not fit)/],
    ['never stops its calls', (response) => endlessly(response, oneCall), /^3: Stopped/],
    ['stalls in its error', (response) => response.writeHead(400).write('{"error'), /^1: Error 400/],
    [
      'never stops its error',
      (response) => endlessly(response.writeHead(400), () => 'x'.repeat(65_536)),
      /^1: .*(not ended after 64 MB|Error 400)/,
    ],
  ])('%s', async (_, fail, outcome) => {
    expect(await ask(provider, fail)).toMatch(outcome);
  });
});

test('a stream that stays open after its last event ends the turn', async () => {
  const last = event({ choices: [{ delta: { content: 'Hi.' }, finish_reason: 'stop' }] });
  expect(await ask('openai', (response) => response.write(`${last}data: [DONE]\n\n`))).toMatch(/^0: /);
});

test('bytes that are no protocol at all are named as such', async () => {
  const rubbish = (response) => response.socket.end(Buffer.from([0, 255, 27, 91, 50, 74, 10, 13]));
  expect(await ask('ollama', rubbish)).toMatch(/^1: .*makes no sense/);
});
