// Has the model pick facts out of finished conversations. They wait for the user's review.
import type { Memory } from '../../services/memory/memory.ts';
import type { Model } from '../../services/models/types.ts';
import { linesOf, oneLine } from '../../services/text/wording.ts';
import { askForSummary } from '../context/summary.ts';
import { turnsOf } from './episodes.ts';

const REQUEST =
  'List up to five lasting facts about the project that this conversation states: conventions, decisions, where things are. ' +
  'One whole sentence a line, each after "- ". Leave out what only mattered to the task. If there are none, write NONE.';
const MAX_PROPOSALS = 5;
const PART_CHARACTERS = 600;
/** It fits the smallest window. */
const MAX_CHARACTERS = 6000;
const MAX_REPLY_CHARACTERS = 8000;
const ITEM = /^\s*(?:[-*•]|\d+[.)])\s+(\S+\s+\S+\s+\S.*)/;

/** Those with turns that the model has not been through, the newest first. */
export function unreadConversations({ shelf }: Memory): string[] {
  const query = `SELECT id FROM conversations LEFT JOIN memory_progress ON conversation_id = id
    WHERE project_id = ? AND proposed_at IS NOT updated_at ORDER BY updated_at DESC`;
  return shelf.sql.column(query, shelf.projectId);
}

/** Gives the number of new proposals. Each turn is read once, so what was rejected does not come back. */
export async function proposeFrom(memory: Memory, id: string, model: Model, signal: AbortSignal): Promise<number> {
  const { sql } = memory.shelf;
  const updatedAt = () => sql.count('SELECT updated_at FROM conversations WHERE id = ?', id);
  const readAt = updatedAt();
  const turns = turnsOf(memory.shelf, id);
  const fresh = turns.slice(sql.count('SELECT proposed_turns FROM memory_progress WHERE conversation_id = ?', id));
  const said = fresh.map(
    ({ request, answer }) =>
      `User: ${oneLine(request, PART_CHARACTERS)}\nAssistant: ${oneLine(answer, PART_CHARACTERS)}`,
  );
  const messages = [{ role: 'user' as const, content: `${said.join('\n').slice(-MAX_CHARACTERS)}\n\n${REQUEST}` }];
  const reply = said.length ? await askForSummary(model, { messages, tools: [] }, MAX_REPLY_CHARACTERS, signal) : '';
  const texts = linesOf(reply).flatMap((line) => ITEM.exec(line)?.[1]?.replaceAll('**', '') ?? []);

  return sql.write(() => {
    // It may have been deleted meanwhile.
    if (!updatedAt()) return 0;
    sql.run(
      `INSERT INTO memory_progress (conversation_id, proposed_at, proposed_turns) VALUES (?, ?, ?)
       ON CONFLICT DO UPDATE SET proposed_at = excluded.proposed_at, proposed_turns = excluded.proposed_turns`,
      ...[id, readAt, turns.length],
    );
    return texts.slice(0, MAX_PROPOSALS).filter((text) => memory.facts.propose(text, id)).length;
  });
}
