// Real recorders hear eSpeak through an ALSA device that reads a file, and Whisper transcribes them.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { installHindsight } from '../support/real-hindsight.js';
import { CACHE } from '../support/real-ollama.js';
import { KEYS } from '../support/screen.js';
import { openScreen, setUp, until, WIDE } from '../support/setup.js';

// Hindsight's environment has PyTorch and Transformers.
const python = path.join(await installHindsight(), '../python');
const env = { ...process.env, HF_HOME: path.join(CACHE, 'huggingface') };
const whisper = spawn(python, ['test/support/whisper-server.py'], { env, stdio: ['ignore', 'pipe', 'ignore'] });
afterAll(() => void whisper.kill());
const url = `http://127.0.0.1:${Number((await once(whisper.stdout, 'data'))[0])}/v1`;

async function withSound(programs) {
  const { box, server } = await setUp();
  const speech = execFileSync('espeak-ng', ['-s', '130', '--stdout', 'Please open the file and change the name']);
  const raw = ['-t', 'raw', '-r', '16000', '-e', 'signed', '-b', '16', '-c', '1'];
  execFileSync('sox', ['-t', 'wav', '-', ...raw, box.path('../speech'), 'pad', '0.5', '30'], {
    input: speech,
    stdio: 'pipe',
  });
  const device = `type file slave.pcm null format raw file "${box.root}/played" infile "${box.root}/speech"`;
  box.write(
    '../.asoundrc',
    `pcm.!default { type plug slave { pcm { ${device} } rate 16000 channels 1 format S16_LE } }`,
  );
  box.write('../data/settings.json', JSON.stringify({ voice: { baseUrl: url, language: 'en', device: 'default' } }));
  fs.mkdirSync(box.path('../bin'));
  for (const name of programs) fs.symlinkSync(`/usr/bin/${name}`, box.path(`../bin/${name}`));
  return { box, server, screen: await openScreen(box, [], { ...WIDE, env: { PATH: `${box.root}/bin` } }) };
}

// This device gives samples as fast as they are asked for, so the recording ends at its limit.
test.each(['sox', 'arecord', 'ffmpeg'])('what %s records is transcribed into the composer', async (recorder) => {
  const { screen } = await withSound([recorder]);
  await screen.press(KEYS.f4);
  await screen.see(/› .*open the file.*change/i, 120_000);
});

test('eSpeak plays a reply', async () => {
  const { box, server, screen } = await withSound(['espeak-ng']);
  server.play({ text: 'The totals are rounded now.' });
  await screen.send('Go');
  await screen.see('rounded now');
  await screen.press(KEYS.f6);
  await until(() => box.has('../played') && fs.readFileSync(box.path('../played')).some((byte) => byte > 0));
  await screen.lose('speaking');
  expect(screen.text).not.toContain('loudspeaker');
});
