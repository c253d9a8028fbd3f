// Real recorders hear eSpeak through a sound server's loopback device, and Whisper transcribes them.
import { execFile, execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { installHindsight } from '../support/real-hindsight.js';
import { CACHE } from '../support/real-ollama.js';
import { KEYS } from '../support/screen.js';
import { openScreen, setUp, until, WIDE } from '../support/setup.js';

// Hindsight's environment has PyTorch and Transformers.
const python = path.join(await installHindsight(), '../python');
const whisper = spawn(python, ['test/support/whisper-server.py'], {
  env: { ...process.env, HF_HOME: path.join(CACHE, 'huggingface') },
  stdio: ['ignore', 'pipe', 'ignore'],
});
afterAll(() => void whisper.kill());
const url = `http://127.0.0.1:${Number((await once(whisper.stdout, 'data'))[0])}/v1`;

/** A PulseAudio of the test's own, whose microphone hears its loudspeaker. */
async function withSound(programs) {
  const { box, server } = await setUp();
  const socket = box.path('../sound');
  const sound = { PULSE_SERVER: `unix:${socket}`, HOME: box.root, XDG_RUNTIME_DIR: box.root };
  const env = { ...sound, PATH: process.env.PATH };
  const modules = ['module-null-sink norewinds=1', `module-native-protocol-unix auth-anonymous=1 socket=${socket}`];
  const args = ['-n', '--exit-idle-time=-1', ...modules.flatMap((module) => ['-L', module])];
  const pulse = spawn('pulseaudio', args, { env, stdio: 'ignore' });
  onTestFinished(() => void pulse.kill());
  await until(() => fs.existsSync(socket));

  box.write('../.asoundrc', 'pcm.!default { type pulse }');
  box.write('../data/settings.json', JSON.stringify({ voice: { baseUrl: url, language: 'en' } }));
  fs.mkdirSync(box.path('../bin'));
  for (const name of programs) fs.symlinkSync(`/usr/bin/${name}`, box.path(`../bin/${name}`));
  return {
    server,
    screen: await openScreen(box, [], { ...WIDE, env: { ...sound, PATH: `${box.root}/bin` } }),
    isRecording: () => execFileSync('pactl', ['list', 'short', 'source-outputs'], { env }).length > 0,
    say: (words) => promisify(execFile)('espeak-ng', ['-s', '130', '-m', `${words}<break time="3s"/>.`], { env }),
    env,
  };
}

test.each(['sox', 'arecord', 'ffmpeg'])('what %s records is transcribed into the composer', async (recorder) => {
  const { screen, isRecording, say } = await withSound([recorder]);
  await screen.press(KEYS.f4);
  await until(isRecording);
  await say('Please open the file and change the name');
  await screen.press(KEYS.f4);
  await screen.see(/› .*open the file.*change/i, 60_000);
});

test('eSpeak plays a reply', async () => {
  const { server, screen, isRecording, env } = await withSound(['espeak-ng']);
  const listener = spawn('parec', [], { env });
  onTestFinished(() => void listener.kill());
  let isHeard = false;
  listener.stdout.on('data', (samples) => {
    isHeard ||= samples.some((byte) => byte > 0);
  });
  await until(isRecording);
  server.play({ text: 'The totals are rounded now.' });
  await screen.send('Go');
  await screen.see('rounded now');
  expect(isHeard).toBe(false);
  await screen.press(KEYS.f6);
  await until(() => isHeard);
  await screen.lose('speaking');
  expect(screen.text).not.toContain('loudspeaker');
});
