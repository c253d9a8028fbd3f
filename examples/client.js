// Usage: node client.js "Fix the failing test"
// Drives oaw as another front end would: shows the reply as it comes, and asks before each change.
import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';

const oaw = spawn('oaw', ['--input-format', 'stream-json'], { stdio: ['pipe', 'pipe', 'inherit'] });
const send = (command) => oaw.stdin.write(`${JSON.stringify(command)}\n`);
const keyboard = createInterface({ input: process.stdin });
const typed = keyboard[Symbol.asyncIterator]();

send({ type: 'send', text: process.argv[2] });
for await (const line of createInterface({ input: oaw.stdout })) {
  const event = JSON.parse(line);
  if (event.type === 'text') process.stdout.write(event.text);
  if (event.type === 'approval') {
    process.stdout.write(`${event.title}\n${event.preview}\nApply? [y/n] `);
    const { value } = await typed.next();
    send({ type: 'answer', token: event.token, answer: value === 'y' ? 'yes' : 'no' });
  }
  if (event.type === 'result') oaw.stdin.end();
}
keyboard.close();
