// The skills' commands in the workspace.
import { traceLines } from '../../../agent/skills/routing.ts';
import { Failure } from '../../../services/errors.ts';
import type { Chats } from '../chat/chats.ts';
import type { Handlers } from '../commands.ts';
import type { EditorPane } from '../editor/editor-pane.ts';
import type { TabList } from '../editor/tab-list.ts';
import { forwarded } from '../keymap.ts';
import type { OpenedProject } from '../opened-project.ts';
import type { Host } from '../pane.ts';
import type { SkillsTab } from './skills-tab.ts';

export interface SkillSurroundings {
  chats: Chats;
  tabs: TabList;
  editor: EditorPane;
}

export class SkillCommands {
  readonly handlers: Handlers<'skills'> = forwarded('skills', () =>
    this.tab && this.host.scopes().includes('skills') ? this.tab : this.show(),
  );
  private tab?: SkillsTab;

  constructor(
    private readonly project: OpenedProject,
    private readonly around: SkillSurroundings,
    private readonly host: Host,
  ) {}

  async view(): Promise<SkillsTab> {
    const { SkillsTab } = await this.host.display.drawnAfter(import('./skills-tab.ts'));
    this.tab ??= new SkillsTab(this.project, this.around, this.host);
    this.tab.refresh();
    return this.tab;
  }

  async show(): Promise<SkillsTab> {
    const tab = await this.view();
    this.around.tabs.show(tab);
    this.host.focus('editor');
    return tab;
  }

  refresh(): void {
    if (this.tab && this.around.tabs.all.includes(this.tab)) this.tab.refresh();
  }

  trace(): void {
    const { chats } = this.around;
    const message = chats.session.conversation.events.findLast((event) => event.type === 'user');
    if (!message?.routing) throw new Failure('No skill was looked for with the latest message.');
    chats.tell('info', ['Scores for the latest message:', ...traceLines(message.routing)].join('\n'));
  }
}
