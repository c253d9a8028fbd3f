import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import type { Line } from '../../terminal/line.ts';
import { TabStrip } from '../../widgets/tab-strip.ts';
import type { Handlers, Scope } from '../commands.ts';
import type { Pane } from '../pane.ts';
import type { ChatsTab } from './chats-tab.ts';
import type { FilesTab } from './files-tab.ts';
import type { ProjectsTab } from './projects-tab.ts';

const TABS = ['files', 'chats', 'projects'] as const;
export type SidebarTab = (typeof TABS)[number];

/** The left pane: files, chats or projects. */
export class Sidebar implements Pane {
  readonly handlers: Handlers<'sidebar' | 'files' | 'chats'>;
  private readonly strip = new TabStrip();

  constructor(
    private readonly tabs: { files: FilesTab; chats: ChatsTab; projects: ProjectsTab },
    public tab: SidebarTab,
    refreshFiles: () => void,
  ) {
    this.handlers = {
      ...tabs.files.handlers,
      ...tabs.chats.handlers,
      nextList: () => this.show(TABS[TABS.indexOf(this.tab) + 1] ?? 'files'),
      filterList: () => this.list.startFilter(),
      refresh: () => {
        refreshFiles();
        this.show(this.tab);
      },
    };
  }

  private get list() {
    return this.tabs[this.tab].list;
  }

  show(tab: SidebarTab): void {
    this.tab = tab;
    this.tabs.chats.showCurrent();
    this.tabs.chats.refresh();
    this.tabs.projects.refresh();
  }

  title(width: number): Line {
    return this.strip.line(['Files', 'Chats', 'Projects'], TABS.indexOf(this.tab), width + 1);
  }

  scopes(): Scope[] {
    if (this.list.isTyping) return [];
    return [this.tab, 'sidebar'];
  }

  paint(width: number, height: number, focused: boolean): Picture {
    return this.list.paint(width, height, focused);
  }

  onKey(key: Key): unknown {
    return this.tab === 'files' ? this.tabs.files.onKey(key) : this.list.onKey(key);
  }

  onMouse(action: string, { y }: Point): unknown {
    return this.list.onMouse(action, y);
  }

  onTitleClick(x: number): void {
    this.show(TABS[this.strip.indexAt(x)] ?? this.tab);
  }
}
