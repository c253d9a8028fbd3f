import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { copyToSystemClipboard } from '../../services/desktop/desktop.ts';
import { Failure } from '../../services/errors.ts';
import { count, linesOf } from '../../services/text/wording.ts';
import type { Terminal } from '../terminal/terminal.ts';
import { hintFor } from './keymap.ts';

/** Terminals drop longer OSC 52 requests, or worse. */
const MAX_SENT_BYTES = 750_000;

/** Copies to the system's clipboard, or from afar asks the terminal to. Each method gives what to tell the user. */
export class Clipboard {
  text = '';

  constructor(private readonly terminal: Terminal) {}

  async copy(text: string): Promise<string> {
    this.text = text;
    const size = count(linesOf(text).length, 'line');
    if (await copyToSystemClipboard(text)) return `Copied ${size}.`;
    const bytes = Buffer.from(text);
    const fallback = `${hintFor('palette')}, "Save copied text".`;
    if (bytes.length > MAX_SENT_BYTES) return `That is too much for the terminal's clipboard. Use ${fallback}`;
    this.terminal.write(`\x1b]52;c;${bytes.toString('base64')}\x07`);
    // A terminal never says whether it obeyed.
    return `Sent ${size} to the terminal's clipboard. If not there: ${fallback}`;
  }

  saveToFile(): string {
    if (!this.text) throw new Failure('Nothing has been copied yet.');
    const file = path.join(fs.mkdtempSync(path.join(os.tmpdir(), 'oaw-')), 'copied.txt');
    fs.writeFileSync(file, this.text);
    return `Saved to ${file}`;
  }
}
