import type { Picture } from '../terminal/canvas.tsx';
import type { Point } from '../terminal/grid.ts';
import type { Key } from '../terminal/key-decoder.ts';
import type { Line } from '../terminal/line.ts';
import { TabStrip } from '../widgets/tab-strip.ts';
import type { Handlers, Scope } from '../workspace/commands.ts';
import type { Host, View } from '../workspace/pane.ts';
import type { ProjectSpace } from '../workspace/project-space.ts';
import type { Overview } from './overview.ts';
import type { Page } from './pages.ts';

export const HOME_TABS = ['Overview', 'Conversations', 'Files', 'Memory', 'Skills', 'Settings'] as const;
export type HomeTab = (typeof HOME_TABS)[number];

/** Project Home. All but its first and last tabs are the workspace's own views, on the whole screen. */
export class Home implements Page {
  readonly handlers: Handlers<'home' | 'homeMemory'> = {
    nextHomeTab: () => this.turnBy(1),
    previousHomeTab: () => this.turnBy(-1),
    turnMemory: () => this.space.memory.handlers.nextMemory(''),
  };
  private tab: HomeTab = 'Overview';
  private view?: View;
  private overview?: Overview;
  private readonly strip = new TabStrip();

  constructor(
    private readonly space: ProjectSpace,
    private readonly settings: () => Promise<View>,
    private readonly host: Host,
  ) {
    space.indexing.onChange(() => host.attempt(() => this.overview?.refresh()));
  }

  get heading(): string {
    return this.space.project.name;
  }

  async turnTo(tab = this.tab): Promise<void> {
    this.view = await this.host.display.drawnAfter(this.open(tab));
    this.tab = tab;
  }

  title(width: number): Line {
    const names = HOME_TABS.map((name, index) => (width >= 80 ? `${index + 1} ${name}` : name));
    return this.strip.line(names, HOME_TABS.indexOf(this.tab), width);
  }

  scopes(): Scope[] {
    const own = this.view?.scopes() ?? [];
    // A view that takes text has no scope, and gets every key.
    if (own.length === 0 && this.view !== this.overview) return [];
    return ['home', ...(this.tab === 'Memory' ? (['homeMemory'] as const) : []), ...own, 'page'];
  }

  intercept(key: Key): boolean {
    if (key.burst && this.scopes().length) return true;
    const tab = this.scopes().length ? HOME_TABS[Number(key.name) - 1] : undefined;
    if (tab) this.host.attempt(() => this.turnTo(tab));
    return tab !== undefined;
  }

  onKey(key: Key): unknown {
    return this.view?.onKey(key);
  }

  onMouse(action: string, at: Point): unknown {
    return this.view?.onMouse?.(action, at);
  }

  onTitleClick(x: number): unknown {
    return this.turnTo(HOME_TABS[this.strip.indexAt(x)]);
  }

  paint(width: number, height: number): Picture {
    return this.view?.paint(width, height, true) ?? { lines: [] };
  }

  private turnBy(step: number): Promise<void> {
    return this.turnTo(HOME_TABS.at((HOME_TABS.indexOf(this.tab) + step) % HOME_TABS.length));
  }

  private async open(tab: HomeTab): Promise<View> {
    const { sidebar, memory, skills } = this.space;
    switch (tab) {
      case 'Overview':
        this.overview ??= new (await import('./overview.ts')).Overview(this.space);
        this.host.attempt(() => this.overview?.refresh());
        return this.overview;
      case 'Conversations':
      case 'Files':
        sidebar.show(tab === 'Files' ? 'files' : 'chats');
        return sidebar;
      case 'Memory':
        return memory.view();
      case 'Skills':
        return skills.view();
      case 'Settings':
        return this.settings();
    }
  }
}
