// Finds each SKILL.md under a folder. People group their skills, and clone whole collections of them.
import fs from 'node:fs';
import path from 'node:path';
import { grouped } from '../../services/text/wording.ts';
import type { SkillFault } from './skill.ts';

const MAX_FOLDERS = 1000;
const MAX_DEPTH = 3;

/** The nearest come first. A skill's own folders are not searched. */
export function skillFilesIn(top: string, faults: SkillFault[]): string[] {
  const files: string[] = [];
  const queue = foldersIn(top).map((folder) => ({ folder, depth: 1 }));
  for (const [index, { folder, depth }] of queue.entries()) {
    if (index === MAX_FOLDERS) {
      const message = `Only the first ${grouped(MAX_FOLDERS)} skills of a folder are read.`;
      faults.push({ file: top, line: 1, level: 'error', message });
      break;
    }
    const file = skillFileOf(folder);
    if (file) files.push(file);
    else if (depth < MAX_DEPTH) for (const inner of foldersIn(folder)) queue.push({ folder: inner, depth: depth + 1 });
  }
  return files;
}

function skillFileOf(folder: string): string | undefined {
  const usual = path.join(folder, 'SKILL.md');
  if (fs.existsSync(usual)) return usual;
  const spelt = entriesIn(folder).filter(({ name }) => name.toLowerCase() === 'skill.md');
  return spelt.map(({ name }) => path.join(folder, name)).find((file) => fs.existsSync(file));
}

/** A link may lead to one. */
function foldersIn(folder: string): string[] {
  return entriesIn(folder)
    .filter((entry) => !entry.isFile() && !entry.name.startsWith('.') && entry.name !== 'node_modules')
    .map(({ name }) => path.join(folder, name))
    .sort();
}

function entriesIn(folder: string): fs.Dirent[] {
  try {
    return fs.existsSync(folder) ? fs.readdirSync(folder, { withFileTypes: true }) : [];
  } catch {
    // It is a file, or may not be read.
    return [];
  }
}
