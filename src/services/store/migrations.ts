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
  `CREATE TABLE memories (
     id INTEGER PRIMARY KEY AUTOINCREMENT,
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     kind TEXT NOT NULL,
     text TEXT NOT NULL,
     thread INTEGER NOT NULL,
     since INTEGER NOT NULL,
     learnt_at INTEGER NOT NULL,
     source TEXT NOT NULL,
     conversation_id TEXT REFERENCES conversations ON DELETE CASCADE,
     slot TEXT,
     terms TEXT NOT NULL,
     entities TEXT NOT NULL
   );
   CREATE INDEX memories_by_kind ON memories (project_id, kind);
   CREATE INDEX memories_by_thread ON memories (project_id, thread, since);
   CREATE INDEX memories_by_slot ON memories (project_id, slot) WHERE slot NOT NULL;
   CREATE INDEX memories_by_conversation ON memories (conversation_id) WHERE conversation_id NOT NULL;
   CREATE TABLE memory_terms (
     shelf TEXT NOT NULL,
     term TEXT NOT NULL,
     memory INTEGER NOT NULL REFERENCES memories ON DELETE CASCADE,
     PRIMARY KEY (shelf, term, memory)
   ) WITHOUT ROWID;
   CREATE INDEX memory_terms_by_memory ON memory_terms (memory);
   CREATE TABLE memory_progress (
     conversation_id TEXT PRIMARY KEY REFERENCES conversations ON DELETE CASCADE,
     indexed_at INTEGER,
     indexed_turns INTEGER,
     proposed_at INTEGER,
     proposed_turns INTEGER
   );
   CREATE TABLE hindsight (
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     thread INTEGER NOT NULL,
     bank TEXT NOT NULL,
     due TEXT,
     sent TEXT,
     PRIMARY KEY (project_id, thread, bank)
   );
   CREATE INDEX hindsight_due ON hindsight (project_id) WHERE due NOT NULL;`,
  // Earlier turns carry no date, so they count on their conversation's last day.
  `ALTER TABLE projects ADD archived INTEGER NOT NULL DEFAULT 0;
   ALTER TABLE conversations ADD archived INTEGER NOT NULL DEFAULT 0;
   CREATE TABLE skill_events (
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     skill TEXT NOT NULL,
     state TEXT NOT NULL,
     why TEXT NOT NULL,
     phrase TEXT,
     at INTEGER NOT NULL
   );
   CREATE INDEX skill_events_by_skill ON skill_events (project_id, skill);
   CREATE TABLE activity (
     project_id TEXT NOT NULL REFERENCES projects ON DELETE CASCADE,
     day TEXT NOT NULL,
     turns INTEGER NOT NULL,
     input_tokens INTEGER NOT NULL,
     output_tokens INTEGER NOT NULL,
     PRIMARY KEY (project_id, day)
   );
   INSERT INTO activity
     SELECT project_id, date(updated_at / 1000, 'unixepoch', 'localtime'), count(*),
       total(json ->> '$.usage.inputTokens'), total(json ->> '$.usage.outputTokens')
     FROM conversations JOIN events ON conversation_id = id
     WHERE json LIKE '{"type":"result"%' AND json_valid(json) GROUP BY 1, 2;`,
  // So that a search does not read the results of tools, which are most of the bytes.
  `CREATE INDEX events_said ON events (conversation_id)
     WHERE substr(json, 1, 14) IN ('{"type":"user"', '{"type":"text"', '{"type":"resul');`,
];
