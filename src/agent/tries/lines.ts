// Single lines as places to change.
import type { ProjectFolder } from '../../services/files/project-folder.ts';
import { indentOf } from '../../services/text/indentation.ts';
import type { FileEdit } from '../written/change.ts';
import { readText } from '../written/surroundings.ts';

export interface SuspectLine {
  file: string;
  number: number;
  /** Without its margin. */
  text: string;
  weight: number;
  /** Its definition's lines before it. */
  above: string[];
}

/** The line gets other text, at the same margin. */
export function withLine({ file, number }: SuspectLine, text: string, folder: ProjectFolder): FileEdit[] {
  const before = readText(file, folder);
  const lines = before?.split('\n') ?? [];
  const old = lines[number - 1];
  if (old === undefined || old.trim() === text.trim()) return [];
  lines[number - 1] = indentOf(old) + text.trim() + (old.endsWith('\r') ? '\r' : '');
  return [{ file, before, after: lines.join('\n') }];
}

/** The first line of code in a reply that differs from the old one. Undefined when the reply has a block of several. */
export function lineIn(reply: string, old: string): string | undefined {
  const block = /```\w*\n([\s\S]*?)(```|$)/.exec(reply)?.[1]?.trim();
  if (block?.includes('\n')) return undefined;
  const spans = block ? [block] : [...reply.matchAll(/`+([^`\n]+)(`+|$)/gm)].map(([, span = '']) => span);
  const candidates = (spans.length ? spans : reply.split('\n').slice(0, 1)).map((text) =>
    text.trim().replace(/^`(.*)`$/, '$1'),
  );
  // Models drop the mark that ends a line, when they quote it.
  const ending = /[:,;]$| \{$/.exec(old)?.[0] ?? '';
  const whole = candidates.map((text) => (text.endsWith(ending) ? text : text + ending));
  return whole.find((text) => text !== old) ?? old;
}
