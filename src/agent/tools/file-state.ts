import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../../services/errors.ts';
import type { ProjectPath } from '../../services/files/project-folder.ts';
import { listFiles, searchText } from '../../services/files/search.ts';
import { readTextFile } from '../../services/files/text-file.ts';
import { linesOf } from '../../services/text/wording.ts';
import type { SourceChange, ToolContext } from './tool.ts';

export function hashOf(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

/** Identifies the state of a file of any kind or size, without reading it. */
export function stampOf(file: ProjectPath): string {
  const stats = fs.lstatSync(file.entry, { bigint: true, throwIfNoEntry: false });
  return [file.real, stats?.ino, stats?.size, stats?.mtimeNs].join(':');
}

/**
 * Resolves a path that must exist. Small models often guess it, so a miss names the files that they may mean:
 * those of the same name, or else those that hold the text `sought`.
 */
export async function existingPath(given: string, { folder, signal }: ToolContext, sought = ''): Promise<ProjectPath> {
  const file = folder.resolve(given);
  if (fs.lstatSync(file.entry, { throwIfNoEntry: false })) return file;
  const root = folder.resolve('.');
  const stem = (name: string) => path.posix.parse(name.replaceAll('\\', '/')).name.toLowerCase();
  const { items } = await listFiles(folder, root, signal);
  let likely = items.filter((name) => stem(name) === stem(file.name));
  const [pattern] = linesOf(sought.trim());
  if (likely.length === 0 && pattern) {
    const matches = await searchText(folder, root, { pattern, literal: true }, signal);
    likely = [...new Set(matches.items.map((match) => match.file))];
  }
  const top = [...new Set(items.map((name) => name.replace(/\/.*/s, '/')))].slice(0, 30);
  const hint = likely.length
    ? `Did you mean ${likely.slice(0, 5).join(' or ')}?`
    : `The project has: ${top.join(' ') || 'no files'}`;
  throw new Failure(`${file.name} does not exist. ${hint}`);
}

/** Resolves a file or link that is to be moved or deleted. */
export async function existingFileEntry(given: string, context: ToolContext): Promise<ProjectPath> {
  const file = await existingPath(given, context);
  if (fs.lstatSync(file.entry).isDirectory()) throw new Failure(`${file.name} is a folder; this tool takes one file.`);
  return file;
}

/** Undefined for a link, and for binary and oversized files, which have no lines to lose. */
export function removalOf(file: ProjectPath): SourceChange | undefined {
  try {
    return file.entry === file.real ? { file: file.name, before: readTextFile(file.real).text, after: '' } : undefined;
  } catch {
    return undefined;
  }
}
