import fs from 'node:fs';
import { Failure } from '../../services/errors.ts';
import type { Projects } from '../../services/projects/projects.ts';
import type { Project } from '../../services/store/projects.ts';
import { setBidiMode } from '../terminal/bidi.ts';
import { label } from '../terminal/line.ts';
import { confirm } from '../widgets/menu.tsx';
import type { ChatSession } from './chat/session.ts';
import { hintFor, rebind } from './keymap.ts';
import type { OpenedProject } from './opened-project.ts';
import type { Host } from './pane.ts';
import { ProjectSpace } from './project-space.ts';

export interface ProjectSource {
  projects: Projects;
  addClone(path: string): Promise<Project>;
  open(path: string): OpenedProject;
}

/** The projects that are open: one on screen, and the others running behind it. */
export class Spaces {
  current: ProjectSpace;
  private readonly open = new Map<string, ProjectSpace>();

  constructor(
    private readonly source: ProjectSource,
    first: OpenedProject,
    private readonly host: Host,
  ) {
    this.current = this.create(first);
  }

  get all(): ProjectSpace[] {
    return [...this.open.values()];
  }

  switchTo({ id, name, path }: Project): void {
    if (!fs.existsSync(path))
      throw new Failure(`The folder of ${name} has gone. Relink it: ${hintFor('showDashboard')}`);
    const known = this.open.get(id);
    this.current.sidebar.show('files');
    this.current = known ?? this.create(this.source.open(path));
    this.applySettings();
    if (!known) this.host.attempt(() => this.current.start());
  }

  /** Throws unless a project could be closed, to be removed. */
  checkRemovable({ id, name }: Project): void {
    if (id === this.current.project.id) throw new Failure(`${name} is the open project. Open another first.`);
    this.checkIdle(id);
  }

  remove(project: Project): void {
    this.checkRemovable(project);
    this.release(project.id);
    this.source.projects.remove(project);
  }

  /** Where that concerns the project on screen, it is opened again in the new folder. */
  relink(project: Project, folder: string): void {
    const { projects } = this.source;
    const ids = [project.id, projects.at(folder)?.id ?? project.id];
    for (const id of ids) this.checkIdle(id);
    for (const id of ids) this.release(id);
    try {
      projects.relink(project, folder);
    } finally {
      if (ids.includes(this.current.project.id)) this.switchTo(projects.at(folder) ?? this.current.project);
    }
  }

  /** Asks about all that would be lost. Nothing is discarded until every answer is in. */
  async mayQuit(): Promise<boolean> {
    const isUnseen = (session: ChatSession) => session.conversation.busy && session !== this.current.chats.session;
    const working = this.all.filter(({ chats }) => chats.sessions.some(isUnseen)).map(({ project }) => project.name);
    const question = label(`The agent is still working in ${working.join(', ')}. Interrupt it and quit?`).text;
    if (working.length && !(await confirm(this.host.display, 'Quit', question))) return false;
    const discarded = [];
    for (const { editor, tabs, project } of this.all) {
      const own = await editor.resolveUnsaved(tabs.fileTabs, { project: project.name });
      if (!own) return false;
      discarded.push(...own);
    }
    for (const tab of discarded) tab.settle(true);
    return true;
  }

  /** Those of the project on screen, as far as they concern the whole screen. */
  applySettings(): void {
    const { settings } = this.current.project;
    const problems = rebind(Object.fromEntries(settings.named('keys').map(([id, key]) => [id, String(key)])));
    if (problems.length) this.host.toast(problems.join(' '));
    setBidiMode(settings.get('bidi'));
    const looks = { theme: settings.get('theme'), borders: settings.get('borders') };
    this.host.display.configure(looks, settings.get('mouse'));
  }

  settingChanged(key?: string): void {
    for (const space of this.all) space.settingChanged(key);
    this.applySettings();
    const { project, chats } = this.current;
    // New conversations take their mode from the one on screen.
    if (key === 'permissionMode')
      this.host.attempt(() => chats.session.conversation.setMode(project.settings.get(key)));
  }

  private checkIdle(id: string): void {
    const space = this.open.get(id);
    if (space?.chats.sessions.some(({ conversation }) => conversation.busy))
      throw new Failure(`The agent is working in ${space.project.name}.`);
  }

  private release(id: string): void {
    this.open.get(id)?.dispose();
    this.open.delete(id);
  }

  private create(project: OpenedProject): ProjectSpace {
    const switcher = {
      list: () => this.source.projects.registry.list().filter(({ id, archived }) => !archived || this.open.has(id)),
      switchTo: (other: Project) => this.switchTo(other),
    };
    const space = new ProjectSpace(project, switcher, this.host);
    this.open.set(project.id, space);
    return space;
  }
}
