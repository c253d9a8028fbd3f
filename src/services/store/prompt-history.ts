import type { Database } from './database.ts';

const RECALLED = 200;

/** What the user has typed in a project, drafts that were never sent included. */
export class PromptHistory {
  constructor(
    private readonly database: Database,
    private readonly projectId: string,
  ) {}

  /** Newest first, without repeats. */
  recent(): string[] {
    const query = 'SELECT text FROM prompt_history WHERE project_id = ? ORDER BY rowid DESC LIMIT ?';
    return [...new Set(this.database.prepare<[string, number], string>(query).pluck().all(this.projectId, RECALLED))];
  }

  /** Filed under its conversation, so that deleting that deletes this too. */
  add(text: string, conversationId: string): void {
    const insert = 'INSERT INTO prompt_history (project_id, conversation_id, text) VALUES (?, ?, ?)';
    this.database.prepare(insert).run(this.projectId, conversationId, text);
  }
}
