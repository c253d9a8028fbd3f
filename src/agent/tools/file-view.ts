// A file as the model gets it, read or attached: never more than its share of the window.
import { Failure } from '../../services/errors.ts';
import type { ProjectPath } from '../../services/files/project-folder.ts';
import { readTextFile } from '../../services/files/text-file.ts';
import { cleanLines } from '../../services/syntax/clean.ts';
import { outlineOf } from '../../services/syntax/outline.ts';
import type { NumberedLine } from '../../services/syntax/source-tree.ts';
import { clip, count, linesOf } from '../../services/text/wording.ts';
import type { Seen } from '../context/history.ts';
import type { Share } from '../context/share.ts';
import { hashOf } from './file-state.ts';

export const READ_MODES = ['raw', 'clean', 'outline'] as const;

interface ViewOptions {
  start_line?: number;
  end_line?: number;
  mode?: (typeof READ_MODES)[number];
}

export interface FileView {
  output: string;
  seen?: Seen;
}

export async function viewFile(file: ProjectPath, options: ViewOptions, share: Share): Promise<FileView> {
  return viewText({ name: file.name, text: readTextFile(file.real, file.name).text }, options, share);
}

export async function viewText(
  file: { name: string; text: string },
  options: ViewOptions,
  share: Share,
): Promise<FileView> {
  const { text } = file;
  const lines = linesOf(text);
  if (lines.length === 0) return { output: '(empty file)' };
  const first = Math.max(1, options.start_line ?? 1);
  const last = options.end_line && options.end_line > 0 ? Math.min(options.end_line, lines.length) : lines.length;
  const size = `${file.name} has ${count(lines.length, 'line')}`;
  if (first > last) throw new Failure(`${size}; there are none from ${first} to ${options.end_line ?? 'the end'}.`);
  const inWindow = (line: NumberedLine) => line.number >= first && line.number <= last;
  const seenUpTo = (line: number) => ({ file: file.name, hash: hashOf(text), first, last: line });

  if (options.mode === 'clean') {
    const clean = (await cleanLines(file.name, text)).filter(inWindow);
    return { output: listing(clean, share, size).output || '(only comments and blank lines)' };
  }
  const whole = first === 1 && last === lines.length;
  // Line numbers cost a quarter more tokens, and get copied into edits.
  if (options.mode !== 'outline' && whole && share.holds(lines))
    return { output: lines.join('\n'), seen: seenUpTo(last) };

  const windowed = options.start_line !== undefined || options.end_line !== undefined;
  if (options.mode === 'outline' || !windowed) {
    const outline = (await outlineOf(file.name, text))?.filter(inWindow) ?? [];
    const heading = `${size}. This is its outline; read a part with start_line and end_line.`;
    if (outline.length) return { output: `${heading}\n${outlineListing(outline, share.part(0.95), size)}` };
  }
  const numbered = lines.slice(first - 1, last).map((line, index) => ({ number: first + index, text: line }));
  const { output, lastWhole } = listing(numbered, share, size);
  return { output, seen: seenUpTo(lastWhole) };
}

export function withNumber(line: NumberedLine): string {
  return `${line.number}\t${line.text}`;
}

/** The lines that fit, then how to get the rest. */
function listing(lines: NumberedLine[], share: Share, size: string): { output: string; lastWhole: number } {
  const shown = share.part(0.97).take(lines.slice(0, share.tokens).map(withNumber));
  const lastWhole = lines[shown.length - 1]?.number ?? 0;
  const [first] = lines;
  if (first && shown.length === 0) {
    shown.push(`${clip(withNumber(first), share.tokens)} [the line has ${count(first.text.length, 'character')}]`);
  }
  const next = lines[shown.length];
  if (next) shown.push(`[${size}. Read on with start_line=${next.number}.]`);
  return { output: shown.join('\n'), lastWhole };
}

/** When signatures do not fit, names alone still map the whole file. */
function outlineListing(outline: NumberedLine[], share: Share, size: string): string {
  const brief = outline.map((line) => ({ ...line, text: line.text.replace(/(?<=\w)[(<].*/, '') }));
  return listing(share.holds(outline.map(withNumber)) ? outline : brief, share, size).output;
}
