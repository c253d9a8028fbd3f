/** Entry N takes `oaw.db` from version N to N + 1. Released entries never change. */
export const MIGRATIONS = [
  `CREATE TABLE projects (
     id TEXT PRIMARY KEY,
     path TEXT NOT NULL UNIQUE,
     name TEXT NOT NULL,
     created_at INTEGER NOT NULL
   );
   CREATE TABLE conversations (
     id TEXT PRIMARY KEY,
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     title TEXT NOT NULL,
     created_at INTEGER NOT NULL,
     updated_at INTEGER NOT NULL
   );
   CREATE INDEX conversations_by_project ON conversations (project_id, updated_at);
   CREATE TABLE events (
     conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
     position INTEGER NOT NULL,
     json TEXT NOT NULL,
     PRIMARY KEY (conversation_id, position)
   );
   CREATE TABLE prompt_history (
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     conversation_id TEXT NOT NULL,
     text TEXT NOT NULL
   );
   CREATE INDEX prompt_history_by_project ON prompt_history (project_id);
   CREATE TABLE project_state (
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     key TEXT NOT NULL,
     json TEXT NOT NULL,
     PRIMARY KEY (project_id, key)
   );`,
  `CREATE TABLE plans (
     id TEXT PRIMARY KEY,
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     conversation_id TEXT NOT NULL,
     json TEXT NOT NULL
   );
   CREATE INDEX plans_by_conversation ON plans (project_id, conversation_id);`,
];
