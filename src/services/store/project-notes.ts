// Each project's folder is noted outside oaw.db too, so that its rules and checkpoints outlast the loss of that.
import fs from 'node:fs';
import path from 'node:path';
import { writeAtomically } from '../files/atomic-write.ts';
import type { Database } from './database.ts';
import type { Project } from './projects.ts';

export function folderNoteOf(dataFolder: string, id: string): string {
  return path.join(dataFolder, 'folders', id);
}

export function noteFolder(dataFolder: string, { id, path: folder }: Project): void {
  const file = folderNoteOf(dataFolder, id);
  try {
    if (!fs.existsSync(file) || fs.readFileSync(file, 'utf8') !== folder) writeAtomically(file, folder, 0o600);
  } catch {
    // It is only a spare, and the next run tries again.
  }
}

/** Gives the number of projects that the database lacked. */
export function registerNoted(database: Database, dataFolder: string): number {
  const insert = database.prepare('INSERT OR IGNORE INTO projects (id, path, name, created_at) VALUES (?, ?, ?, ?)');
  const notes = readFolderNotes(dataFolder);
  return notes.filter(([id, folder]) => insert.run(id, folder, path.basename(folder), Date.now()).changes).length;
}

/** The newest first, as an older one may be of a database that was deleted. */
function readFolderNotes(dataFolder: string): [id: string, folder: string][] {
  const notes = folderNoteOf(dataFolder, '');
  const ids = fs.existsSync(notes) ? fs.readdirSync(notes).filter((name) => !name.startsWith('.')) : [];
  const writtenAt = (id: string) => fs.statSync(path.join(notes, id)).mtimeMs;
  ids.sort((a, b) => writtenAt(b) - writtenAt(a));
  return ids.map((id) => [id, fs.readFileSync(path.join(notes, id), 'utf8')]);
}
