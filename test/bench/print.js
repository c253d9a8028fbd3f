// --print and the subcommands, on small and large inputs.
import { call, ModelServer, promptTokens } from '../support/model-server.js';
import { Sandbox } from '../support/sandbox.js';
import { median } from './statistics.js';

const ALLOWED = ['--permission-mode', 'acceptEdits', '--allow', 'run_command'];
const DONE = { text: 'Done.' };

export const source = (functions) =>
  Array.from(
    { length: functions },
    (_, n) => `export function step${n}(a: number) {\n  const b = a * ${n};\n  return b;\n}\n\n`,
  ).join('');
const edit = (n) => ({ old_text: `const b = a * ${n};\nreturn b;`, new_text: `const b = a + ${n};\nreturn b;` });

export async function measurePrint(report, runs) {
  const server = await ModelServer.start();
  const box = new Sandbox({}, { OLLAMA_HOST: server.url });
  async function time(label, args, replies = []) {
    const times = [];
    for (let run = 0; run < runs; run++) {
      box.write('small.ts', source(10));
      box.write('large.ts', source(10_000));
      server.play(...replies);
      const started = performance.now();
      const { code, stderr } = await box.run([...args, ...ALLOWED]);
      if (code !== 0) throw new Error(`${label}: ${stderr}`);
      times.push(performance.now() - started);
    }
    report(label, median(times), 'ms');
  }
  const tool = (name, args) => ['tool', name, JSON.stringify(args)];

  await time('--print, one reply', ['-p', 'Say hello.'], [DONE]);
  report('First request', promptTokens(server.chats[0]), 'tokens');
  const steps = [
    call('read_file', { path: 'small.ts' }),
    call('grep', { pattern: 'step7', path: 'small.ts' }),
    call('edit_file', { path: 'small.ts', ...edit(7) }),
    call('run_command', { command: 'true' }),
  ];
  await time('--print, five steps with an edit and a command', ['-p', 'Go'], [...steps, DONE]);
  const reads = Array.from({ length: 60 }, (_, n) => call('read_file', { path: 'large.ts', start_line: 1 + n * 500 }));
  await time('--print, 60 reads of a 50,000-line file', ['-p', 'Go', '--context-window', '8192'], [...reads, DONE]);
  const write = JSON.stringify({ name: 'write_file', arguments: { path: 'new.txt', content: source(1000) } });
  const chunks = `<tool_call>${write}</tool_call>`.match(/.{1,4}/g);
  await time(
    '--print, a 20,000-token call written as text',
    ['-p', 'Go', '--context-window', '100000'],
    [{ chunks }, DONE],
  );
  await time('oaw config list', ['config', 'list']);
  await time('oaw tool edit_file, 50 lines', tool('edit_file', { path: 'small.ts', ...edit(7) }));
  await time('oaw tool edit_file, 50,000 lines', tool('edit_file', { path: 'large.ts', ...edit(9000) }));
  await time('oaw tool read_file, outline of 50,000 lines', tool('read_file', { path: 'large.ts' }));
  await time('oaw tool run_command, 2,000,000 lines of output', tool('run_command', { command: 'seq 1 2000000' }));
  server.close();
  box.remove();
}
