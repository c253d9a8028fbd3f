import type { FolderState } from '../../services/projects/folder-states.ts';
import type { ConversationStore, ConversationSummary } from '../../services/store/conversations.ts';
import type { ProjectSummary } from '../../services/store/projects.ts';
import { localTime } from '../../services/text/wording.ts';
import { type Line, label, span, spread } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { factLines } from '../widgets/fact-lines.ts';
import { RowCursor } from '../widgets/row-cursor.ts';
import { hintFor } from '../workspace/keymap.ts';

type Listed = ConversationSummary & { archived: boolean };

/** The dashboard's pane on one project, with its conversations, the archived ones last. */
export class ProjectDetails {
  readonly cursor = new RowCursor();
  readonly conversations: Listed[];

  constructor(
    readonly project: ProjectSummary,
    readonly store: ConversationStore,
  ) {
    const listed = (archived: boolean) =>
      store.list(-1, archived ? 'archived' : 'current').map((one) => ({ ...one, archived }));
    this.conversations = [...listed(false), ...listed(true)];
  }

  get selected(): Listed | undefined {
    return this.conversations[this.cursor.index];
  }

  lines(state: FolderState | undefined, width: number, height: number, focused: boolean): Line[] {
    const { path, conversations, archivedConversations, lastActiveAt } = this.project;
    const archived = archivedConversations ? `, and ${archivedConversations} archived` : '';
    const facts = factLines(
      [
        ['Path', path],
        ['Git', gitWords(state)],
        ['Conversations', `${conversations}${archived}`],
        ['Last activity', localTime(lastActiveAt)],
      ],
      width,
    );
    const rows = this.cursor.visible(this.conversations, Math.max(0, height - facts.length - 1)).map((one) => {
      const when = span(one.archived ? 'archived' : localTime(one.updatedAt), theme.faint);
      const line = spread([span(' '), label(one.title, one.archived ? theme.faint : theme.plain)], [when], width - 1);
      return focused && one === this.selected ? line.map(({ text }) => span(text, theme.selected)) : line;
    });
    return [...facts, [], ...rows];
  }
}

function gitWords(state: FolderState | undefined): string {
  if (!state) return 'reading…';
  if (state.missing) return `The folder has gone. If it has moved, press ${hintFor('relinkProject')}.`;
  if (!state.git) return 'no repository';
  const { branch, ahead, behind, changed } = state.git;
  const counts = [ahead && `${ahead} ahead`, behind && `${behind} behind`, changed ? `${changed} changed` : 'clean'];
  return [branch, ...counts].filter(Boolean).join(', ');
}
