import fs from 'node:fs';
import { Failure } from '../../services/errors.ts';
import type { Projects } from '../../services/projects/projects.ts';
import type { Project } from '../../services/store/projects.ts';
import { setBidiMode } from '../terminal/bidi.ts';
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

  /** Closes a project that is about to be removed or relinked. */
  release({ id, name }: Project): void {
    const space = this.open.get(id);
    if (!space) return;
    if (space === this.current) throw new Failure(`${name} is the open project. Open another first.`);
    if (space.chats.sessions.some(({ conversation }) => conversation.busy))
      throw new Failure(`The agent is working in ${name}.`);
    space.dispose();
    this.open.delete(id);
  }

  /** Those of the project on screen, as far as they concern the whole screen. */
  applySettings(): void {
    const { settings } = this.current.project;
    const own = settings.entries().filter(({ key }) => key.startsWith('keys.'));
    const unknown = rebind(Object.fromEntries(own.map(({ key, value }) => [key.slice('keys.'.length), String(value)])));
    if (unknown.length)
      this.host.toast(`These settings name no command: ${unknown.map((name) => `keys.${name}`).join(', ')}`);
    setBidiMode(settings.get('bidi'));
    const looks = { theme: settings.get('theme'), borders: settings.get('borders') };
    this.host.display.configure(looks, settings.get('mouse'));
  }

  settingChanged(key: string): void {
    for (const space of this.all) space.settingChanged(key);
    this.applySettings();
  }

  private create(project: OpenedProject): ProjectSpace {
    const switcher = {
      list: () => this.source.projects.registry.list().filter(({ archived }) => !archived),
      switchTo: (other: Project) => this.switchTo(other),
    };
    const space = new ProjectSpace(project, switcher, this.host);
    this.open.set(project.id, space);
    return space;
  }
}
