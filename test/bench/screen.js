// The screen, in a 160×45 pseudo-terminal.
import { setTimeout as sleep } from 'node:timers/promises';
import { ModelServer } from '../support/model-server.js';
import { Sandbox } from '../support/sandbox.js';
import { KEYS, Screen } from '../support/screen.js';
import { median, quantile } from './statistics.js';

const SIZE = { columns: 160, rows: 45 };
const TYPED = 'abcdefghijklmnopqrstuvwxyz0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ';

const section = (n) =>
  `## Part ${n}\n\nThe **cart** adds up line ${n} and then applies each \`discount\` that fits, in the order in which the shop listed them.\n\n` +
  `- Taxes come last\n- Rounding happens *once*\n\n\`\`\`ts\nexport function total${n}(lines: Line[]): number {\n  return lines.reduce((sum, line) => sum + line.price, 0);\n}\n\`\`\`\n\n`;
const markdown = (sections) => `${Array.from({ length: sections }, (_, n) => section(n)).join('')}THE END`;

export async function measureScreen(report, runs) {
  const server = await ModelServer.start();
  const box = new Sandbox({}, { OLLAMA_HOST: server.url });

  async function startUp(label, args) {
    const times = [];
    for (let run = 0; run < runs; run++) {
      const started = performance.now();
      const screen = new Screen(box, args, SIZE);
      await screen.see('commands');
      screen.write('Ж');
      times.push((await screen.see('› Ж')) - started);
      await screen.close();
    }
    report(label, median(times), 'ms');
  }

  async function typing(label, screen) {
    const times = [];
    const before = screen.output.length;
    for (let length = 1; length <= TYPED.length; length++) {
      await sleep(40);
      const sent = performance.now();
      screen.write(TYPED[length - 1]);
      times.push((await screen.see(`Ж${TYPED.slice(0, length)}`)) - sent);
    }
    report(`Key echo, p95, ${label}`, quantile(times, 0.95), 'ms');
    return Buffer.byteLength(screen.output.slice(before)) / TYPED.length;
  }

  async function opened(args, draft) {
    const screen = new Screen(box, args, SIZE);
    await screen.see('ready');
    screen.write(KEYS.paste(`${draft}Ж`));
    await screen.see('Ж');
    await sleep(500);
    return screen;
  }

  await startUp('Screen ready for typing', []);
  const screen = await opened([], '');
  report('Bytes a keystroke', await typing('new conversation', screen), 'bytes');
  const chunks = markdown(26)
    .match(/.{1,4}/gs)
    .slice(-2000);
  server.play({ chunks, perSecond: 100 });
  let before = screen.output.length;
  await screen.press('\r');
  await screen.see(/THE END.*ready/s, 60_000);
  report('Bytes to stream 2,000 tokens at 100 a second', Buffer.byteLength(screen.output.slice(before)) / 1000, 'KB');
  before = screen.output.length;
  await sleep(2000);
  report('Bytes in two idle seconds', screen.output.length - before, 'bytes');
  await screen.close();

  const pasted = await opened([], `${'pasted words '.repeat(70_000)}\n`);
  await typing('after a 900 KB paste', pasted);
  await pasted.close();

  for (let turn = 0; turn < 20; turn++) {
    const steps = Array.from({ length: 85 }, (_, n) => ({
      text: section(n),
      calls: [{ name: 'list_files', arguments: { path: `x${n}` } }],
    }));
    server.play(...steps, { text: 'Done.' });
    await box.run(['-c', '-p', `Turn ${turn}`]);
  }
  await startUp('Screen ready for typing, 3,400-message conversation', ['-c']);
  const long = await opened(['-c'], '');
  await typing('3,400-message conversation', long);
  await long.close();
  server.close();
  box.remove();
}
