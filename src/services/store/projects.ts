import path from 'node:path';
import { randomId } from '../ids.ts';
import type { Database } from './database.ts';
import { OTHER_UNSAVED, UNSAVED } from './project-state.ts';
import { Sql } from './sql.ts';

export interface Project {
  id: string;
  name: string;
  path: string;
}

export interface ProjectSummary extends Project {
  archived: boolean;
  conversations: number;
  archivedConversations: number;
  lastActiveAt: number;
}

/** The tables whose rows pass from one project to another as they are. */
const HISTORY = ['conversations', 'plans', 'prompt_history', 'memories', 'skill_events', 'hindsight'];

export class ProjectRegistry {
  private readonly sql: Sql;

  constructor(database: Database) {
    this.sql = new Sql(database);
  }

  /** `folder` is a real, absolute path. */
  find(folder: string): Project | undefined {
    return this.sql.one('SELECT id, name, path FROM projects WHERE path = ?', folder);
  }

  register(folder: string): Project {
    const known = this.find(folder);
    if (known) return known;
    const insert =
      'INSERT INTO projects (id, path, name, created_at) VALUES (?, ?, ?, ?) ON CONFLICT (path) DO NOTHING';
    this.sql.run(insert, randomId(12), folder, path.basename(folder) || folder, Date.now());
    return this.find(folder) as Project;
  }

  /** By name, the archived ones too. */
  list(): ProjectSummary[] {
    const rows = this.sql.all<ProjectSummary>(
      `SELECT projects.id, name, path, projects.archived,
         count(*) FILTER (WHERE NOT conversations.archived) AS conversations,
         count(*) FILTER (WHERE conversations.archived) AS archivedConversations,
         coalesce(max(updated_at), projects.created_at) AS lastActiveAt
       FROM projects LEFT JOIN conversations ON project_id = projects.id GROUP BY projects.id ORDER BY name, path`,
    );
    return rows.map((row) => ({ ...row, archived: Boolean(row.archived) }));
  }

  hasRows(id: string): boolean {
    const unsaved = "SELECT 1 FROM project_state WHERE project_id = ? AND key != 'workspace'";
    const queries = [...HISTORY.map((table) => `SELECT 1 FROM ${table} WHERE project_id = ?`), unsaved];
    return queries.some((query) => this.sql.one(query, id));
  }

  setArchived(id: string, archived: boolean): void {
    this.sql.run('UPDATE projects SET archived = ? WHERE id = ?', Number(archived), id);
  }

  /** With all that the database holds for it. `alongside` runs under the same lock. */
  remove(id: string, alongside: () => void): void {
    this.sql.write(() => {
      this.sql.run('DELETE FROM projects WHERE id = ?', id);
      alongside();
    });
  }

  /** Gives a project another folder. The history of a project that is registered there joins its own. */
  relink(id: string, folder: string, onMerge: (other: Project) => void): void {
    const { sql } = this;
    sql.write(() => {
      const other = this.find(folder);
      if (other && other.id !== id) {
        this.absorb({ id, other: other.id });
        onMerge(other);
      }
      sql.run('UPDATE projects SET path = ? WHERE id = ?', folder, id);
    });
  }

  private absorb(ids: { id: string; other: string }): void {
    const statements = [
      // What a scan found is found again.
      "DELETE FROM memories WHERE project_id = @other AND kind = 'scanned'",
      `UPDATE OR REPLACE project_state SET key = '${OTHER_UNSAVED}' || substr(key, ${UNSAVED.length + 1})
       WHERE project_id = @id AND key LIKE '${UNSAVED}%' AND key IN (SELECT key FROM project_state WHERE project_id = @other)`,
      ...[...HISTORY, 'project_state'].map(
        (table) => `UPDATE OR REPLACE ${table} SET project_id = @id WHERE project_id = @other`,
      ),
      "UPDATE memory_terms SET shelf = replace(shelf, @other, @id) WHERE shelf IN (@other, @other || '/past')",
      `INSERT INTO activity SELECT @id, day, turns, input_tokens, output_tokens FROM activity WHERE project_id = @other
       ON CONFLICT DO UPDATE SET turns = turns + excluded.turns, input_tokens = input_tokens + excluded.input_tokens,
         output_tokens = output_tokens + excluded.output_tokens`,
      'DELETE FROM projects WHERE id = @other',
    ];
    for (const statement of statements) this.sql.run(statement, ids);
  }
}
