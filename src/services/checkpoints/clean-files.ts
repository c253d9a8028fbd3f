// Gets back, from the user's repository, the bytes that clean files had before a command changed them.
import type { Git } from '../git/git.ts';
import { type Allowance, listed, TOO_MANY } from './snapshot.ts';
import { type Content, MAX_FILE_BYTES, TOO_LARGE } from './work-files.ts';

interface Entry {
  name: string;
  id: string;
  mode: number;
  /** Of the file in the work tree. It is 0 where Git has not looked yet. */
  size: number;
}

/** More paths than this might not fit a command line. */
const MAX_NAMED = 50;

/** For each file, its content, or the reason why that cannot be had. */
export async function cleanContents(git: Git, index: string, names: string[], allowance: Allowance) {
  const contents = new Map<string, Content | string>();
  if (names.length === 0) return contents;
  const entries = (await entriesOf(git, index, names)).filter(({ name, size }) => {
    const reason = size > MAX_FILE_BYTES ? TOO_LARGE : allowance.take(size) ? undefined : TOO_MANY;
    if (reason) contents.set(name, reason);
    return !reason;
  });
  const output = await git.look(['cat-file', '--batch'], { input: entries.map(({ id }) => `${id}\n`).join('') });
  let at = 0;
  for (const entry of entries) {
    const start = output.indexOf('\n', at) + 1;
    const size = /blob (\d+)/.exec(output.toString('latin1', at, start))?.[1];
    at = size ? start + Number(size) + 1 : start;
    const bytes = size ? asCheckedOut(output.subarray(start, at - 1), entry.size) : undefined;
    contents.set(entry.name, bytes ? { bytes, mode: entry.mode } : 'Git holds it only in a filtered form');
  }
  return contents;
}

async function entriesOf(git: Git, index: string, names: string[]): Promise<Entry[]> {
  const wanted = new Set(names);
  const records = await listed(git, index, '--stage', '--debug', '--', ...(names.length > MAX_NAMED ? [] : names));
  // The details of each entry follow its terminator, and so start the next record.
  return records.flatMap((record, position) => {
    const [, mode = '', id = '', name = ''] = /^(?: {2}.*\n)*(\d+) (\w+) 0\t([\s\S]*)$/.exec(record) ?? [];
    const size = Number(/size: (\d+)/.exec(records[position + 1] ?? '')?.[1]);
    return wanted.has(name) && mode !== '160000' ? [{ name, id, mode: Number.parseInt(mode, 8), size }] : [];
  });
}

/** The size that the index recorded tells whether the file had CRLF endings. */
function asCheckedOut(blob: Buffer, size: number): Buffer | undefined {
  if (blob.length === size || size === 0) return blob;
  const converted = Buffer.from(blob.toString('latin1').replace(/\r?\n/g, '\r\n'), 'latin1');
  return converted.length === size ? converted : undefined;
}
