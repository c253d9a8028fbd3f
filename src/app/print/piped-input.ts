import fs from 'node:fs';
import { Failure } from '../../services/errors.ts';
import { decodeText } from '../../services/files/text-file.ts';
import { byteSize } from '../../services/text/wording.ts';
import { printError } from '../stdio.ts';

const MAX_BYTES = 10_000_000;
const SILENCE_MS = 2000;

/** What was piped in. `optional` input is given up on when it is only a parent program's unused channel. */
export async function readPipedInput(optional: boolean): Promise<string> {
  // Windows cannot say what kind of thing every input is.
  const stats = process.platform === 'win32' ? undefined : fs.fstatSync(0);
  // A terminal or the null device.
  if (stats?.isCharacterDevice() ?? process.stdin.isTTY) return '';
  let abandoned = false;
  const silence = setTimeout(() => {
    // Shells make pipes, whose writer may just be slow. Programs that spawn oaw make sockets, and often leave them open.
    abandoned = optional && (stats?.isSocket() ?? false);
    printError(
      `oaw: ${abandoned ? 'no input came; going on without it' : 'waiting for piped input'} (< /dev/null skips it).`,
    );
    if (abandoned) process.stdin.destroy();
  }, SILENCE_MS);

  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of process.stdin) {
      clearTimeout(silence);
      size += chunk.length;
      if (size > MAX_BYTES) throw new Failure(`The piped input is over the limit of ${byteSize(MAX_BYTES)}.`);
      chunks.push(chunk);
    }
  } catch (error) {
    if (!abandoned) throw error;
  } finally {
    clearTimeout(silence);
  }
  return decodeText(Buffer.concat(chunks), 'The piped input').text.replaceAll('\r\n', '\n').trimEnd();
}
