// Reads text aloud through the system's speech.
import os from 'node:os';
import { Failure } from '../errors.ts';
import { findProgram } from '../processes/find-program.ts';
import { runWatched } from '../processes/shell.ts';
import { oneLine } from '../text/wording.ts';

const WINDOWS_SPEECH = [
  '[Console]::InputEncoding = [Text.Encoding]::UTF8',
  'Add-Type -AssemblyName System.Speech',
  '(New-Object Speech.Synthesis.SpeechSynthesizer).Speak([Console]::In.ReadToEnd())',
].join('; ');
const LONGEST_MS = 3_600_000;

/** Each takes the text as its input, so that it stays text. */
const SPEAKERS: Record<string, string[][]> = {
  darwin: [['say']],
  win32: [['powershell', '-NoProfile', '-NonInteractive', '-Command', WINDOWS_SPEECH]],
  linux: [
    ['espeak-ng', '--stdin'],
    ['espeak', '--stdin'],
  ],
};

export async function speak(text: string, signal: AbortSignal): Promise<void> {
  const speakers = SPEAKERS[process.platform] ?? SPEAKERS.linux ?? [];
  const [name = '', ...args] = speakers.find(([program = '']) => findProgram(program)) ?? [];
  if (!name) throw new Failure(`Reading aloud needs ${speakers[0]?.[0]}, which is not installed.`);
  let said = '';
  const { code } = await runWatched([findProgram(name) as string, ...args], {
    cwd: os.tmpdir(),
    timeoutMs: LONGEST_MS,
    signal,
    // Double brackets start a command in `say` and phonemes in eSpeak.
    input: text.replace(/\[\[|\]\]/g, ' '),
    onOutput: (output) => (said = (said + output).slice(-2000)),
  });
  // eSpeak reports a missing device, and exits with 0.
  if (!signal.aborted && (code !== 0 || /^error/m.test(said)))
    throw new Failure(`No loudspeaker could be opened (${oneLine(said.trim().split('\n').at(-1) ?? '', 200)}).`);
}
