import { isUtf8 } from 'node:buffer';
import fs from 'node:fs';
import { Failure } from '../errors.ts';
import { byteSize } from '../text/wording.ts';

export type Encoding = 'utf8' | 'utf8-bom' | 'utf16le' | 'utf16be' | 'latin1';

/** Text with what is needed to write the same bytes again. LF and CRLF stay in `text` as they were. */
export interface TextFile {
  text: string;
  encoding: Encoding;
  /** Every line ended in a lone CR, as on old Macs. In `text` these are LF. */
  crOnly?: boolean;
}

export const MAX_TEXT_BYTES = 20_000_000;

/** Reads a regular file as text. `name` is what messages call it. */
export function readTextFile(file: string, name = file): TextFile {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  if (!stats) throw new Failure(`${name} does not exist.`);
  if (!stats.isFile()) throw new Failure(`${name} is ${stats.isDirectory() ? 'a folder' : 'not a regular file'}.`);
  if (stats.size > MAX_TEXT_BYTES) {
    throw new Failure(`${name} is ${byteSize(stats.size)}; the limit for text files is ${byteSize(MAX_TEXT_BYTES)}.`);
  }
  return decodeText(fs.readFileSync(file), name);
}

export function readTextIfPresent(file: string, name = file): TextFile | undefined {
  return fs.existsSync(file) ? readTextFile(file, name) : undefined;
}

export function decodeText(bytes: Buffer, name: string): TextFile {
  const file = decodeBytes(bytes, name);
  const crOnly = file.text.includes('\r') && !file.text.includes('\n');
  return crOnly ? { ...file, text: file.text.replaceAll('\r', '\n'), crOnly } : file;
}

/** Decodes without loss: Latin-1 maps every byte to a character, so any other 8-bit file survives an edit too. */
function decodeBytes(bytes: Buffer, name: string): TextFile {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (bytes.toString('hex', 0, 4) === 'fffe0000') throw new Failure(`${name} is UTF-32. Save it as UTF-8 or UTF-16.`);
  if (mark === 'fffe') return { text: bytes.toString('utf16le', 2), encoding: 'utf16le' };
  if (mark === 'feff') return { text: Buffer.from(bytes).swap16().toString('utf16le', 2), encoding: 'utf16be' };
  if (bytes.includes(0)) throw new Failure(`${name} is binary, or UTF-16 without a byte-order mark.`);
  if (!isUtf8(bytes)) return { text: bytes.toString('latin1'), encoding: 'latin1' };
  if (bytes.toString('hex', 0, 3) === 'efbbbf') return { text: bytes.toString('utf8', 3), encoding: 'utf8-bom' };
  return { text: bytes.toString('utf8'), encoding: 'utf8' };
}

export function encodeText(file: TextFile, name: string): Buffer {
  const text = file.crOnly ? file.text.replace(/\r?\n/g, '\r') : file.text;
  switch (file.encoding) {
    case 'utf8':
      return Buffer.from(text);
    case 'utf8-bom':
      return Buffer.from(`\ufeff${text}`);
    case 'utf16le':
      return Buffer.from(`\ufeff${text}`, 'utf16le');
    case 'utf16be':
      return Buffer.from(`\ufeff${text}`, 'utf16le').swap16();
    case 'latin1': {
      const foreign = /[^\x00-\xff]/u.exec(text);
      if (foreign) throw new Failure(`${name} is Latin-1, which cannot hold "${foreign[0]}". Nothing was written.`);
      return Buffer.from(text, 'latin1');
    }
  }
}
