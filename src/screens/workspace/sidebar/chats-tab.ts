import type { ConversationStore, ConversationSummary, Shelf } from '../../../services/store/conversations.ts';
import { localTime } from '../../../services/text/wording.ts';
import { type Line, label, span, spread } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { FilteredList } from '../../widgets/filtered-list.ts';
import { confirm } from '../../widgets/menu.tsx';
import type { Chats } from '../chat/chats.ts';
import type { Handlers } from '../commands.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';

/** The project's conversations. The filter searches their messages too. */
export class ChatsTab {
  readonly list = new FilteredList<ConversationSummary>({
    rows: (filter) => this.rows(filter),
    draw: (row, width) => this.draw(row, width),
    activate: ({ id }) => {
      this.chats.switchTo(id);
      this.host.focus('chat');
    },
    empty: () =>
      this.shelf === 'archived'
        ? `No conversation is archived. Press ${hintFor('showArchivedChats')} for the others.`
        : `No conversations yet. Press ${hintFor('addChat')} to start one.`,
  });
  readonly handlers: Handlers<'chats'> = {
    addChat: () => this.host.run('newChat'),
    renameChat: () => this.rename(),
    archiveChat: () => this.archive(),
    showArchivedChats: () => this.turnShelf(),
    deleteChat: () => this.delete(),
  };
  private shelf: Shelf = 'current';
  private found?: { filter: string; turns: number; rows: ConversationSummary[] };

  constructor(
    private readonly store: ConversationStore,
    private readonly chats: Chats,
    private readonly host: Host,
  ) {}

  refresh(): void {
    this.found = undefined;
  }

  private rows(filter: string): ConversationSummary[] {
    const { turns } = this.chats;
    if (this.found?.filter !== filter || this.found.turns !== turns) {
      // The order follows activity, and the selection must not slide onto another conversation.
      const selected = this.found?.filter === filter ? this.found.rows[this.list.cursor.index]?.id : undefined;
      // Each further letter has only the matches so far to look through.
      const narrows = this.found?.turns === turns && filter.startsWith(this.found.filter);
      const among = (narrows && this.found?.rows) || this.store.list(-1, this.shelf);
      this.found = { filter, turns, rows: filter ? this.store.search(filter, among) : among };
      if (selected) this.list.select(({ id }) => id === selected);
    }
    return this.found.rows;
  }

  private draw({ id, title, updatedAt }: ConversationSummary, width: number): Line {
    const session = this.chats.sessionOf(id);
    let state = span(this.shelf === 'archived' ? 'archived' : shortTime(updatedAt, width), theme.faint);
    if (session?.conversation.busy) state = span('running', theme.accent);
    if (session?.approval) state = span('needs you', theme.attention);
    return spread([span(session === this.chats.session ? '› ' : '  ', theme.heading), label(title)], [state], width);
  }

  private rename(): void {
    const row = this.list.selected;
    if (!row) return;
    this.list.ask('Name: ', row.title, (title) => {
      this.store.rename(row.id, title);
      this.chats.sessionOf(row.id)?.setTitle(title);
      this.refresh();
    });
  }

  private archive(): void {
    const row = this.list.selected;
    if (!row) return;
    const archives = this.shelf === 'current';
    this.store.setArchived(row.id, archives);
    this.host.toast(
      archives ? `Archived. Press ${hintFor('showArchivedChats')} to list the archived ones.` : 'Restored.',
    );
    this.refresh();
  }

  /** The list that a hint about a waiting chat leads to. */
  showCurrent(): void {
    if (this.shelf === 'archived') this.turnShelf();
  }

  private turnShelf(): void {
    this.shelf = this.shelf === 'current' ? 'archived' : 'current';
    this.refresh();
  }

  private async delete(): Promise<void> {
    const row = this.list.selected;
    const question = `Delete "${label(row?.title ?? '').text}"? This cannot be undone.`;
    if (!row || !(await confirm(this.host.display, 'Delete', question))) return;
    this.chats.forget(row.id);
    this.store.delete(row.id);
    this.refresh();
  }
}

function shortTime(time: number, width: number): string {
  return width < 60 ? localTime(time).slice(5, 10) : localTime(time);
}
