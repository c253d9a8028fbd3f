// The screens that stand in front of the workspace: the dashboard, and a project's Home. Each is loaded when first shown.
import type { Projects } from '../../services/projects/projects.ts';
import type { SettingsView } from '../settings/settings-view.ts';
import { label, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import type { Handlers, PageScope } from '../workspace/commands.ts';
import { forwarded } from '../workspace/keymap.ts';
import { framed } from '../workspace/layout/framed-pane.ts';
import type { Host, Pane } from '../workspace/pane.ts';
import type { ProjectSpace } from '../workspace/project-space.ts';
import type { Spaces } from '../workspace/spaces.ts';
import type { Dashboard, Opener } from './dashboard.ts';
import type { Home, HomeTab } from './home.ts';
import type { PageParts } from './page-view.tsx';

export interface Page extends Pane {
  readonly heading: string;
}

export class Pages {
  readonly handlers: Handlers<PageScope>;
  readonly parts: PageParts;
  private stack: Page[] = [];
  private dashboard?: Dashboard;
  private readonly homes = new WeakMap<ProjectSpace, Home>();
  private readonly settingsViews = new WeakMap<ProjectSpace, SettingsView>();

  constructor(
    private readonly projects: Projects,
    private readonly spaces: Spaces,
    private readonly host: Host,
  ) {
    const unlessShowing = async <View>(scope: PageScope, view: () => View | undefined, show: () => Promise<void>) => {
      if (!host.scopes().includes(scope)) await show();
      return view() as View;
    };
    const home = () => this.homes.get(spaces.current);
    const settings = () => this.settingsViews.get(spaces.current);
    this.handlers = {
      closePage: () => this.show(this.stack.slice(0, -1)),
      ...forwarded('dashboard', () => unlessShowing('dashboard', () => this.dashboard, this.showDashboard)),
      ...forwarded('home', () => unlessShowing('home', home, this.showHome)),
      ...forwarded('homeMemory', () => unlessShowing('homeMemory', home, () => this.showHome('Memory'))),
      ...forwarded('settings', () => unlessShowing('settings', settings, () => this.showHome('Settings'))),
    };
    const header = () => [span('oaw', theme.heading), span('  '), label(this.top?.heading ?? '')];
    const always = { isFocused: () => true, focus() {} };
    this.parts = {
      header: { paint: () => ({ lines: [header()] }) },
      pane: framed(() => this.top as Page, always, host),
    };
  }

  get top(): Page | undefined {
    return this.stack.at(-1);
  }

  close(): void {
    if (this.top) this.show([]);
  }

  readonly showDashboard = async (): Promise<void> => {
    const { Dashboard } = await this.host.display.drawnAfter(import('./dashboard.ts'));
    this.dashboard ??= new Dashboard(this.projects, this.opener(), this.host);
    this.dashboard.refresh();
    this.show([this.dashboard]);
  };

  readonly showHome = async (tab?: HomeTab): Promise<void> => {
    const space = this.spaces.current;
    const { Home } = await this.host.display.drawnAfter(import('./home.ts'));
    const home = this.homes.get(space) ?? new Home(space, () => this.settingsOf(space), this.host);
    this.homes.set(space, home);
    await home.turnTo(tab);
    this.show([...this.stack.filter((page) => page === this.dashboard), home]);
  };

  private show(stack: Page[]): void {
    this.stack = stack;
    this.host.display.relayout();
  }

  private async settingsOf(space: ProjectSpace): Promise<SettingsView> {
    const { SettingsView } = await import('../settings/settings-view.ts');
    const apply = (key: string) => this.spaces.settingChanged(key);
    const view = this.settingsViews.get(space) ?? new SettingsView(space.project, apply, this.host);
    this.settingsViews.set(space, view);
    // What the view shows must be what applies, though another program changed it.
    await this.host.attempt(() => this.spaces.settingChanged());
    view.refresh();
    return view;
  }

  private opener(): Opener {
    const { spaces } = this;
    return {
      current: () => spaces.current.project,
      checkRemovable: (project) => spaces.checkRemovable(project),
      remove: (project) => spaces.remove(project),
      relink: (project, folder) => spaces.relink(project, folder),
      open: (project, at) => {
        spaces.switchTo(project);
        if (at === 'home') return this.showHome('Overview');
        this.close();
        if (!at) return undefined;
        spaces.current.chats.switchTo(at.conversation);
        return this.host.focus('chat');
      },
    };
  }
}
