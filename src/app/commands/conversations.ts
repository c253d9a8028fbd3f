import { EventLog } from '../../agent/event-log.ts';
import { callLabel, type TranscriptItem, transcriptOf } from '../../agent/transcript.ts';
import type { ConversationSummary } from '../../services/store/conversations.ts';
import { localTime, oneLine } from '../../services/text/wording.ts';
import type { Options } from '../options.ts';
import { openProject } from '../project.ts';
import { print, printError, printJson, printList } from '../stdio.ts';

type Detail = 'brief' | 'full';

export function listConversations({ archived = false }, { directory, json }: Options): void {
  const summaries = openProject(directory).conversations.list(-1, archived ? 'archived' : 'current');
  if (json) printJson(summaries.map(withIsoDates), 2);
  else printList(summaries, false, (one) => [one.id, localTime(one.updatedAt), one.title], 'No conversations yet.');
}

export function showConversation(id: string, detail: Detail, { directory, json }: Options): void {
  const { conversations } = openProject(directory);
  const summary = conversations.find(id);
  const { events } = new EventLog(conversations, summary.id);
  const items = transcriptOf(events);
  if (json) printJson({ ...withIsoDates(summary), ...(detail === 'full' ? { events } : { items }) }, 2);
  else print([`# ${summary.title}`, ...items.map((item) => asMarkdown(item, detail))].filter(Boolean).join('\n\n'));
}

export function archiveConversation(id: string, archived: boolean, { directory }: Options): void {
  const { conversations } = openProject(directory);
  conversations.setArchived(conversations.find(id).id, archived);
}

export function deleteConversation(id: string, { directory }: Options): void {
  const { conversations } = openProject(directory);
  const summary = conversations.find(id);
  conversations.delete(summary.id);
  printError(`Deleted "${summary.title}".`);
}

function withIsoDates(summary: ConversationSummary) {
  const iso = (time: number) => new Date(time).toISOString();
  return { ...summary, createdAt: iso(summary.createdAt), updatedAt: iso(summary.updatedAt) };
}

function asMarkdown(item: TranscriptItem, detail: Detail): string {
  switch (item.kind) {
    case 'user':
      return `## You\n\n${item.text}\n\n## oaw`;
    case 'answer':
      return item.text;
    case 'thinking':
      return detail === 'full' ? item.text.trim().replace(/^/gm, '> ') : '';
    case 'notice':
      return `*${item.text}*`;
    case 'tool': {
      const heading = `▸ ${callLabel(item.call)} (${item.state === 'pending' ? 'unfinished' : item.state})`;
      if (detail === 'brief') return `${heading}: ${oneLine(item.output, 100)}`;
      const body = [...(item.diff?.lines ?? []), item.output].join('\n');
      return `${heading}\n\n${body.replace(/^/gm, '    ')}`;
    }
  }
}
