import { once } from 'node:events';
import http from 'node:http';
import { buffer } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { isInstalled } from '../support/programs.js';
import { KEYS } from '../support/screen.js';
import { openScreen, setUp, until, WIDE } from '../support/setup.js';

/** oaw with only these scripts on its PATH, and an audio endpoint that fails as often as it is told to. */
async function withPrograms(programs, failures = 0) {
  const { box, server } = await setUp();
  const forms = [];
  const audio = http.createServer(async (request, response) => {
    forms.push(await new Response(await buffer(request), { headers: request.headers }).formData());
    response.writeHead(forms.length > failures ? 200 : 500, { 'content-type': 'application/json' });
    response.end(JSON.stringify({ text: ' Round the totals.\n' }));
  });
  await once(audio.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void audio.close().closeAllConnections());
  box.write('../data/settings.json', JSON.stringify({ 'voice.baseUrl': `127.0.0.1:${audio.address().port}` }));
  for (const [name, body] of Object.entries(programs)) box.script(`../bin/${name}`, `PATH=/usr/bin:/bin\n${body}`);
  return { box, server, forms, screen: await openScreen(box, [], { ...WIDE, env: { PATH: `${box.root}/bin` } }) };
}

const RECORDS = 'head -c 32000 /dev/zero; echo chatter >&2; touch "$HOME/recorded"; exec sleep 600';

test('dictation goes into the composer, through the first recorder that works, and survives a failed upload', async () => {
  const { box, screen, forms } = await withPrograms({ sox: 'exit 1', arecord: RECORDS }, 1);
  await screen.press('Please', KEYS.f4);
  await screen.see('recording, F4 ends it');
  await until(() => box.has('../recorded'));
  await screen.press(KEYS.f4);
  await screen.see('could not be transcribed');
  await screen.press(KEYS.f4);
  await screen.see('› Please Round the totals.');
  const wav = Buffer.from(await forms[1].get('file').arrayBuffer());
  expect([forms[1].get('model'), wav.toString('latin1', 0, 4), wav.length]).toEqual(['whisper-1', 'RIFF', 32_044]);
});

test('a reply is read aloud without its code, until the key is pressed again', async () => {
  const { box, server, screen } = await withPrograms({
    'espeak-ng': 'cat > "$HOME/s"; mv "$HOME/s" "$HOME/said"; exec sleep 600',
  });
  server.play({ text: '# Fixed\n\nI **rounded** [it](http://a.test):\n\n```js\nMath.round(x)\n```\n\n- One\n- Two' });
  await screen.send('Go');
  await screen.see('Two');
  await screen.press(KEYS.f6);
  await until(() => box.has('../said'));
  expect(box.read('../said')).toBe('Fixed\nI rounded it:\nOne\nTwo');
  await screen.see('speaking');
  await screen.press(KEYS.f6);
  await screen.lose('speaking');
});

test('it says which program is missing', async () => {
  const { server, screen } = await withPrograms({});
  server.play({ text: 'Hello.' });
  await screen.send('Go');
  await screen.see('Hello.');
  await screen.press(KEYS.f4, KEYS.f6);
  await screen.see(/needs a recorder.*needs espeak-ng/s);
});

test.runIf(isInstalled('arecord') && isInstalled('espeak-ng'))('it says which device is missing', async () => {
  const none = 'export ALSA_CONFIG_PATH=/dev/null PULSE_SERVER=unix:$HOME/none';
  const { server, screen } = await withPrograms({
    arecord: `${none}; exec arecord "$@"`,
    'espeak-ng': `${none}; exec espeak-ng "$@"`,
  });
  server.play({ text: 'Hello.' });
  await screen.send('Go');
  await screen.see('Hello.');
  await screen.press(KEYS.f4);
  await screen.see('No microphone could be opened');
  await screen.press(KEYS.f6);
  await screen.see('No loudspeaker could be opened');
});
