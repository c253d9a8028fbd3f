// Checkpoints, undo and the Git screen, in a small repository and a large one.
import { call, ModelServer } from '../support/model-server.js';
import { Sandbox } from '../support/sandbox.js';
import { KEYS } from '../support/screen.js';
import { opened, timeTo } from './keystrokes.js';
import { median } from './statistics.js';

const ALLOWED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];
const NOTES = Array.from({ length: 2000 }, (_, n) => `Note ${n}.\n`).join('');

export async function measureCheckpoints(report, runs) {
  const server = await ModelServer.start();
  for (const files of [100, 50_000]) {
    const size = `${files.toLocaleString('en')} files`;
    const box = new Sandbox({ 'notes.txt': NOTES }, { OLLAMA_HOST: server.url });
    for (let n = 0; n < files; n++) box.write(`part${n % 100}/${n}.txt`, `${n}\n`);
    box.commitAll();
    const edit = (n) => call('edit_file', { path: 'notes.txt', old_text: `Note ${n}.`, new_text: `Changed ${n}.` });
    const command = (n) => call('run_command', { command: `echo x >> part${n}/${n}.txt` });
    report(`An edit with its checkpoint, ${size}`, await timeCalls(box, server, runs, edit), 'ms');
    report(`A command with its checkpoint, ${size}`, await timeCalls(box, server, runs, command), 'ms');
    const started = performance.now();
    await box.run(['undo']);
    report(`oaw undo of ${runs} files, ${size}`, performance.now() - started, 'ms');
    const screen = await opened(box);
    await screen.see('indexed', 300_000);
    report(`Opening the Git screen, ${size}`, await timeTo(screen, [KEYS.alt('7')], 'Hunk 1'), 'ms');
    report(`Staging a file there, ${size}`, await timeTo(screen, [' '], 'Staged'), 'ms');
    await screen.close();
    box.remove();
  }
  server.close();
}

/** From the request that a call answers to the one that carries its result, so the gate and the write count too. */
async function timeCalls(box, server, runs, callOf) {
  const times = [];
  server.relay = () => void times.push(performance.now());
  server.play(...Array.from({ length: runs }, (_, n) => callOf(n)), { text: 'Done.' });
  const { code, stderr } = await box.run(['-p', 'Go', ...ALLOWED]);
  server.relay = undefined;
  if (code !== 0) throw new Error(stderr);
  return median(times.slice(1).map((time, index) => time - times[index]));
}
