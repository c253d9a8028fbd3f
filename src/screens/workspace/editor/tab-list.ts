import { messageOf } from '../../../services/errors.ts';
import { parentOf } from '../../../services/files/paths.ts';
import { type ProjectState, UNSAVED } from '../../../services/store/project-state.ts';
import type { Host } from '../pane.ts';
import type { ProjectFiles } from '../project-files.ts';
import type { EditorTab } from './editor-tab.ts';
import type { FileTab } from './file-tab.ts';
import { NoticeTab } from './notice-tab.ts';

export interface TabsState {
  open: { name: string; line: number }[];
  active?: string;
}

export function isFileTab(tab: EditorTab | undefined): tab is FileTab {
  return tab !== undefined && 'document' in tab;
}

/** The editor's open tabs, kept in step with the disk. */
export class TabList {
  all: EditorTab[] = [];
  active?: EditorTab;
  /** What to remember, until the tabs of the last run are open again. */
  private restoring?: TabsState;

  constructor(
    private readonly files: ProjectFiles,
    private readonly store: ProjectState,
    private readonly host: Host,
  ) {
    files.onChange((folders) => {
      for (const tab of this.fileTabs) {
        if (folders === 'all' || folders.has(parentOf(tab.name))) tab.document.sync();
        if (folders === 'all' || folders.has('.git')) void tab.readCommitted();
      }
    });
  }

  get fileTabs(): FileTab[] {
    return this.all.filter(isFileTab);
  }

  get state(): TabsState {
    const open = this.fileTabs.filter((tab) => !tab.followed);
    const places = open.map(({ name, code }) => ({ name, line: code.editing.line.number }));
    return this.restoring ?? { open: places, active: this.active?.name };
  }

  /** Opens the tabs of the last run, and any file with unsaved work. Gives the names of the latter. */
  async restore(state: TabsState = { open: [] }): Promise<string[]> {
    this.restoring = state;
    const unsaved = this.store.namesUnder(UNSAVED);
    const existing = state.open.filter(({ name }) => this.files.folder.exists(name));
    for (const name of new Set([...existing.map((place) => place.name), ...unsaved])) {
      const tab = await this.ensure(name);
      if (isFileTab(tab)) tab.code.goTo(existing.find((place) => place.name === name)?.line ?? 1);
    }
    this.active ??= this.all.find(({ name }) => name === state.active) ?? this.all[0];
    this.restoring = undefined;
    return this.fileTabs.filter(({ document }) => document.dirty).map(({ name }) => name);
  }

  /** The tab of a file, opened if need be. */
  async ensure(name: string): Promise<EditorTab> {
    const { FileTab } = await import('./tabs.ts');
    const known = this.fileTabs.find((tab) => tab.name === name);
    if (known) return known;
    // What could not be shown before may be fine now.
    this.remove(this.all.find((tab) => tab instanceof NoticeTab && tab.name === name));
    try {
      return this.add(new FileTab(name, this.files, this.store, this.host));
    } catch (error) {
      return this.add(new NoticeTab(name, messageOf(error)));
    }
  }

  add(tab: EditorTab): EditorTab {
    this.all.push(tab);
    this.watch();
    return tab;
  }

  /** Brings a view to the front, adding it if it was closed. */
  show(tab: EditorTab): void {
    this.active = this.all.includes(tab) ? tab : this.add(tab);
  }

  remove(tab: EditorTab | undefined): void {
    const index = tab ? this.all.indexOf(tab) : -1;
    if (index < 0) return;
    this.all.splice(index, 1);
    if (tab === this.active) this.active = this.all[Math.min(index, this.all.length - 1)];
    this.watch();
  }

  cycle(step: number): void {
    const index = this.active ? this.all.indexOf(this.active) : 0;
    this.active = this.all.at((index + step) % this.all.length);
  }

  /** A file has one tab, and one with unsaved work is never the one to go. */
  renamed(from: string, to: string): void {
    const isDirty = (tab: EditorTab) => isFileTab(tab) && tab.document.dirty;
    for (const tab of this.all.filter(({ name }) => `${name}/`.startsWith(`${from}/`))) {
      const name = to + tab.name.slice(from.length);
      const twin = this.fileTabs.find((other) => other.name === name);
      if (twin && isDirty(twin)) {
        if (!isDirty(tab)) this.remove(tab);
        continue;
      }
      this.remove(twin);
      tab.name = name;
    }
    this.watch();
  }

  private watch(): void {
    this.files.watch(
      'editor',
      this.all.map(({ name }) => parentOf(name)),
    );
  }
}
