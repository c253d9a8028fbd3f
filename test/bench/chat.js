// The chat, in a 160×45 pseudo-terminal.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelServer } from '../support/model-server.js';
import { Sandbox } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { opened, scrolling, startUp, typing } from './keystrokes.js';

const section = (n) =>
  `## Part ${n}\n\nThe **cart** adds up line ${n} and then applies each \`discount\` that fits, in the order in which the shop listed them.\n\n` +
  `- Taxes come last\n- Rounding happens *once*\n\n\`\`\`ts\nexport function total${n}(lines: Line[]): number {\n  return lines.reduce((sum, line) => sum + line.price, 0);\n}\n\`\`\`\n\n`;

export async function measureChat(report, runs) {
  const server = await ModelServer.start();
  const box = new Sandbox({}, { OLLAMA_HOST: server.url });
  report('Screen ready for typing', await startUp(box, [], runs), 'ms');

  const screen = await opened(box);
  const { p95, bytes } = await typing(screen);
  report('Key echo in the composer, p95', p95, 'ms');
  report('Bytes a keystroke', bytes, 'bytes');
  const text = `${Array.from({ length: 26 }, (_, n) => section(n)).join('')}THE END`;
  server.play({ chunks: text.match(/.{1,4}/gs).slice(-2000), perSecond: 100 });
  const before = screen.output.length;
  await screen.press('\r');
  await screen.see(/THE END.*ready/s, 60_000);
  report('Bytes to stream 2,000 tokens at 100 a second', Buffer.byteLength(screen.output.slice(before)) / 1000, 'KB');
  await measureIdle(report, screen);
  screen.write(KEYS.paste(`${'pasted words '.repeat(70_000)}\n`));
  await screen.see('pasted words');
  report('Key echo after a 900 KB paste, p95', (await typing(screen)).p95, 'ms');
  await screen.close();

  for (const [label, turns] of [
    ['170-message', 1],
    ['5,000-message', 29],
  ]) {
    await converse(server, box, turns);
    report(`Screen ready for typing, ${label} conversation`, await startUp(box, ['-c'], runs), 'ms');
    const resumed = await opened(box, ['-c']);
    report(`Key echo, ${label} conversation, p95`, (await typing(resumed)).p95, 'ms');
    report(`Page up, ${label} conversation, p95`, await scrolling(resumed, KEYS.pageUp, 25), 'ms');
    await resumed.close();
  }
  server.close();
  box.remove();
}

/** Each turn adds 170 messages: 85 replies and their results. */
async function converse(server, box, turns) {
  for (let turn = 0; turn < turns; turn++) {
    const step = (n) => ({ text: section(n), calls: [{ name: 'list_files', arguments: { path: `x${n}` } }] });
    server.play(...Array.from({ length: 85 }, (_, n) => step(n)), { text: 'Done.' });
    await box.run(['-c', '-p', `Turn ${turn}`]);
  }
}

async function measureIdle(report, screen) {
  // V8 tidies its heap for a while after work.
  await sleep(15_000);
  const before = { bytes: screen.output.length, cpu: cpuMs(screen.child.pid) };
  await sleep(5000);
  report('Bytes in five idle seconds', screen.output.length - before.bytes, 'bytes');
  if (process.platform === 'linux') report('CPU in five idle seconds', cpuMs(screen.child.pid) - before.cpu, 'ms');
}

function cpuMs(pid) {
  if (process.platform !== 'linux') return 0;
  const fields = fs.readFileSync(`/proc/${pid}/stat`, 'utf8').split(') ')[1].split(' ');
  return (Number(fields[11]) + Number(fields[12])) * 10;
}
