// Finds the code that a request names, so that the model need not spend steps looking for it, or guess.
import fs from 'node:fs';
import path from 'node:path';
import type { ProjectFolder, ProjectPath } from '../../services/files/project-folder.ts';
import { listFiles, type Match, searchText } from '../../services/files/search.ts';

export interface Mentions {
  files: ProjectPath[];
  /** Lines that hold an identifier from the request. */
  matches: Match[];
}

const MAX_WORDS = 12;
/** An identifier found more often than this says little about where to look. */
const MAX_MATCHES = 12;
/** The user is waiting, so a large project goes without. */
const TIME_LIMIT_MS = 250;
const FILE_LIKE = /[\p{L}\d_.@-]*[\p{L}\d][./\\-][\p{L}\d_./\\-]*[\p{L}\d]|\w{3,}(?=\()/gu;
const IDENTIFIER = /\b(?:[A-Za-z][a-z\d]+[A-Z]\w*|[A-Za-z\d]+_\w+)\b|(?<=`)[A-Za-z_]\w{3,}(?=(?:\(\))?`)/g;

export function existingFile(name: string, folder: ProjectFolder): ProjectPath | undefined {
  try {
    const file = folder.resolve(name);
    return fs.statSync(file.real).isFile() ? file : undefined;
  } catch {
    // Such a word only looks like a path.
    return undefined;
  }
}

export async function findMentions(request: string, folder: ProjectFolder): Promise<Mentions> {
  const words = (pattern: RegExp) => [...new Set(request.slice(0, 4000).match(pattern))].slice(0, MAX_WORDS);
  const named = words(FILE_LIKE).flatMap((word) => existingFile(word, folder) ?? []);
  if (named.length) return { files: named, matches: [] };
  try {
    const signal = AbortSignal.timeout(TIME_LIMIT_MS);
    const [byName, matches] = await Promise.all([
      filesCalled(words(FILE_LIKE), folder, signal),
      linesHolding(words(IDENTIFIER), folder, signal),
    ]);
    const holders = new Set(matches.map((match) => match.file));
    const files = [...new Set([...byName, ...(holders.size === 1 ? holders : [])])];
    return { files: files.flatMap((name) => existingFile(name, folder) ?? []), matches };
  } catch {
    return { files: [], matches: [] };
  }
}

/** The files that these words name without their folder or extension, where only one fits. */
async function filesCalled(words: string[], folder: ProjectFolder, signal: AbortSignal): Promise<string[]> {
  if (words.length === 0) return [];
  const { items } = await listFiles(folder, folder.resolve('.'), signal);
  return words.flatMap((word) => {
    const candidates = items.filter((file) => file.includes(word));
    const fitting = candidates.filter(
      (file) => `/${file}`.endsWith(`/${word}`) || path.posix.parse(file).name === word,
    );
    return fitting.length === 1 ? fitting : [];
  });
}

async function linesHolding(identifiers: string[], folder: ProjectFolder, signal: AbortSignal): Promise<Match[]> {
  if (identifiers.length === 0) return [];
  const pattern = `\\b(${identifiers.join('|')})\\b`;
  const { items, complete } = await searchText(folder, folder.resolve('.'), { pattern }, signal);
  const rare = identifiers.filter((name) => items.filter((match) => match.text.includes(name)).length <= MAX_MATCHES);
  return complete ? items.filter((match) => rare.some((name) => match.text.includes(name))) : [];
}
