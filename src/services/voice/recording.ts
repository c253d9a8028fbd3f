// Records speech with whichever recorder the system has.
import os from 'node:os';
import { Failure } from '../errors.ts';
import { findProgram } from '../processes/find-program.ts';
import { runWatched } from '../processes/shell.ts';
import { oneLine } from '../text/wording.ts';

export const MAX_RECORDING_SECONDS = 300;
const RATE = 16_000;
const SHORTEST_BYTES = RATE / 2;
const ERRORS_KEPT = 2000;

/** Each writes raw 16-bit mono samples, which stay whole however it is stopped. */
export function recorders(device: string | undefined, platform = process.platform): string[][] {
  const rate = String(RATE);
  const driver = { win32: 'waveaudio', darwin: 'coreaudio' }[platform as string] ?? 'alsa';
  const fromSox = device || platform === 'win32' ? ['-t', driver, device ?? 'default'] : ['-d'];
  const fromFfmpeg = {
    win32: ['dshow', '-i', `audio=${device}`],
    darwin: ['avfoundation', '-i', `:${device ?? 'default'}`],
  }[platform as string] ?? ['alsa', '-i', device ?? 'default'];
  const asRawSamples = ['-f', 's16le', '-ar', rate, '-ac', '1', '-flush_packets', '1', '-'];
  const all = [
    ['sox', '-q', ...fromSox, '-t', 'raw', '-r', rate, '-e', 'signed', '-b', '16', '-c', '1', '-L', '-'],
    ['arecord', '-q', '-D', device ?? 'default', '-t', 'raw', '-f', 'S16_LE', '-r', rate, '-c', '1'],
    ['ffmpeg', '-v', 'error', '-nostdin', '-f', ...fromFfmpeg, ...asRawSamples],
  ];
  // DirectShow has no default device.
  return all.filter(([name]) => name !== 'ffmpeg' || platform !== 'win32' || device);
}

/** Records until `stop` aborts, and gives a WAV file. A recorder that fails at once gives way to the next. */
export async function record(device: string | undefined, stop: AbortSignal): Promise<Buffer> {
  const installed = recorders(device).flatMap(([name = '', ...args]) => {
    const program = findProgram(name);
    return program ? [[program, ...args]] : [];
  });
  if (installed.length === 0) {
    const advice = process.platform === 'win32' ? 'sox; or ffmpeg, and set voice.device' : 'sox, ffmpeg or arecord';
    throw new Failure(`Dictation needs a recorder. Install ${advice}.`);
  }
  let complaint = '';
  for (const argv of installed) {
    const { samples, errors } = await capture(argv, stop);
    if (samples.length >= SHORTEST_BYTES) return wavOf(samples);
    if (stop.aborted) throw new Failure('Nothing was recorded.');
    complaint ||= oneLine(errors.trim().split('\n').at(-1) ?? '', 200);
  }
  const remote = process.env.SSH_CONNECTION ? ' Over SSH, it would have to be on the server.' : '';
  throw new Failure(`No microphone could be opened (${complaint}).${remote}`);
}

async function capture(argv: string[], stop: AbortSignal): Promise<{ samples: Buffer; errors: string }> {
  const output = { stdout: '', stderr: '' };
  const full = new AbortController();
  await runWatched(argv, {
    cwd: os.tmpdir(),
    timeoutMs: MAX_RECORDING_SECONDS * 1000,
    signal: AbortSignal.any([stop, full.signal]),
    encoding: 'latin1',
    keepsErrorsApart: true,
    onOutput(text, stream) {
      if (stream === 'stderr') output.stderr = (output.stderr + text).slice(-ERRORS_KEPT);
      else output.stdout += text;
      if (output.stdout.length > MAX_RECORDING_SECONDS * RATE * 2) full.abort();
    },
  }).catch((error) => {
    if (!stop.aborted) throw error;
  });
  return { samples: Buffer.from(output.stdout.slice(0, output.stdout.length & ~1), 'latin1'), errors: output.stderr };
}

function wavOf(samples: Buffer): Buffer {
  const header = Buffer.from('RIFF....WAVEfmt ....................data....');
  header.writeUInt32LE(36 + samples.length, 4);
  header.writeUInt32LE(16, 16);
  header.writeUInt16LE(1, 20);
  header.writeUInt16LE(1, 22);
  header.writeUInt32LE(RATE, 24);
  header.writeUInt32LE(RATE * 2, 28);
  header.writeUInt16LE(2, 32);
  header.writeUInt16LE(16, 34);
  header.writeUInt32LE(samples.length, 40);
  return Buffer.concat([header, samples]);
}
