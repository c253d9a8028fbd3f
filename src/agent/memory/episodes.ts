// Makes past conversations searchable. It is done when they are asked for, and costs no model call.

import { termsIn, wordsIn } from '../../services/memory/language/terms.ts';
import { Recall } from '../../services/memory/recall.ts';
import type { Row, Shelf } from '../../services/memory/shelf.ts';
import { ConversationStore } from '../../services/store/conversations.ts';
import { parseStored } from '../../services/store/stored-json.ts';
import { count, oneLine } from '../../services/text/wording.ts';
import type { AgentEvent } from '../events.ts';
import { callLabel } from '../transcript.ts';

export interface PastTurn {
  request: string;
  calls: string[];
  changed: string[];
  answer: string;
}

interface Unread {
  id: string;
  title: string;
  updatedAt: number;
  turns: number;
}

const MAX_SEARCHED = 4000;
const SHOWN = { request: 160, answer: 240, calls: 200 };
/** Their answers repeat what is in memory, and would be found in its place. */
const MEMORY_CALL = /^(recall|reflect)_memory/;

/** The turns that have ended. */
export function turnsOf(shelf: Shelf, conversation: string): PastTurn[] {
  const turns: PastTurn[] = [];
  let turn: PastTurn | undefined;
  for (const json of new ConversationStore(shelf.sql.database, shelf.projectId).events(conversation)) {
    const event: AgentEvent = parseStored(json);
    if (event.type === 'user') turn = { request: event.text, calls: [], changed: [], answer: '' };
    if (event.type === 'tool_call') turn?.calls.push(callLabel(event));
    if (event.type === 'tool_result' && event.ok && event.file) turn?.changed.push(...(event.files ?? [event.file]));
    if (event.type === 'result' && turn) turns.push({ ...turn, answer: event.text });
  }
  return turns;
}

/** With no words to look for: each conversation's summary, the newest first. */
export function searchPast(shelf: Shelf, query: string): Row[] {
  catchUp(shelf);
  if (!query) return shelf.select("kind = 'summary' ORDER BY learnt_at DESC");
  const found = new Recall(shelf, 'past', query).run().map(({ row }) => row);
  // A turn says more than the summary of its conversation.
  const hasTurn = (id: string | null) => found.some(({ kind, conversation }) => kind === 'turn' && conversation === id);
  return found.filter(({ kind, conversation }) => kind === 'turn' || !hasTurn(conversation));
}

function catchUp(shelf: Shelf): void {
  const { sql, projectId } = shelf;
  const query = `SELECT id, title, updated_at AS updatedAt, coalesce(indexed_turns, 0) AS turns
    FROM conversations LEFT JOIN memory_progress ON conversation_id = id WHERE project_id = ? AND indexed_at IS NOT updated_at`;
  if (!sql.one(query, projectId)) return;
  sql.write(() => {
    for (const unread of sql.all<Unread>(query, projectId)) index(shelf, unread);
  });
}

function index(shelf: Shelf, { id, title, updatedAt, turns: done }: Unread): void {
  const turns = turnsOf(shelf, id);
  const put = (kind: 'turn' | 'summary', text: string, searched: string[]) => {
    const terms = termsIn(searched.flatMap((part) => wordsIn(part.slice(0, MAX_SEARCHED))));
    shelf.insert({ kind, text, terms, source: 'conversation', conversation: id, learntAt: updatedAt });
  };
  for (const turn of turns
    .slice(done)
    .filter(({ calls }) => !calls.length || !calls.every((one) => MEMORY_CALL.test(one))))
    put('turn', turnText(turn), [turn.request, turn.calls.join(' '), turn.answer]);
  shelf.sql.run("DELETE FROM memories WHERE conversation_id = ? AND kind = 'summary'", id);
  if (turns.length) put('summary', summaryOf(title, turns), [title]);
  shelf.sql.run(
    `INSERT INTO memory_progress (conversation_id, indexed_at, indexed_turns) VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET indexed_at = excluded.indexed_at, indexed_turns = excluded.indexed_turns`,
    ...[id, updatedAt, turns.length],
  );
}

function turnText({ request, calls, answer }: PastTurn): string {
  const did = calls.length ? ` Did: ${oneLine([...new Set(calls)].join('; '), SHOWN.calls)}.` : '';
  return `Asked: ${oneLine(request, SHOWN.request)}${did} Answer: ${oneLine(answer, SHOWN.answer)}`;
}

function summaryOf(title: string, turns: PastTurn[]): string {
  const files = [...new Set(turns.flatMap(({ changed }) => changed))];
  const changed = files.length ? `, changed ${oneLine(files.join(', '), SHOWN.calls)}` : '';
  return `${title} (${count(turns.length, 'turn')}${changed}). Ended: ${oneLine(turns.at(-1)?.answer ?? '', SHOWN.answer)}`;
}
