import { codeOf, Failure } from '../errors.ts';
import type { Database } from './database.ts';
import { parseStored } from './stored-json.ts';

/** This and a file's name is the key of its unsaved work. */
export const UNSAVED = 'unsaved:';
/** A second version comes back as a file of a folder that does not exist. */
export const OTHER_UNSAVED = `${UNSAVED}other-version/`;

/** What the workspace keeps for a project between runs, such as its layout and unsaved work. */
export class ProjectState {
  constructor(
    private readonly database: Database,
    private readonly projectId: string,
  ) {}

  get<Value>(key: string): Value | undefined {
    const query = 'SELECT json FROM project_state WHERE project_id = ? AND key = ?';
    const json = this.database.prepare<[string, string], string>(query).pluck().get(this.projectId, key);
    return json === undefined ? undefined : parseStored(json);
  }

  /** What follows `prefix` in the keys that start with it. */
  namesUnder(prefix: string): string[] {
    const query = 'SELECT key FROM project_state WHERE project_id = ? AND instr(key, ?) = 1';
    const keys = this.database.prepare<[string, string], string>(query).pluck().all(this.projectId, prefix);
    return keys.map((key) => key.slice(prefix.length));
  }

  set(key: string, value: unknown): void {
    const upsert = 'INSERT OR REPLACE INTO project_state (project_id, key, json) VALUES (?, ?, ?)';
    try {
      this.database.prepare(upsert).run(this.projectId, key, JSON.stringify(value));
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_CONSTRAINT_FOREIGNKEY') throw error;
      throw new Failure(
        'This project was removed from oaw, which now keeps nothing of it. Save your files, and restart.',
      );
    }
  }

  delete(key: string): void {
    this.database.prepare('DELETE FROM project_state WHERE project_id = ? AND key = ?').run(this.projectId, key);
  }
}
