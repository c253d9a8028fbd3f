import path from 'node:path';
import { describeFolder, FolderStates } from '../../services/projects/folder-states.ts';
import { type Projects, removalWarning } from '../../services/projects/projects.ts';
import type { Project, ProjectSummary } from '../../services/store/projects.ts';
import { rank } from '../../services/text/rank.ts';
import { count, localTime } from '../../services/text/wording.ts';
import type { Picture } from '../terminal/canvas.tsx';
import type { Point } from '../terminal/grid.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { type Line, label, span, spread, truncate } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { FilteredList } from '../widgets/filtered-list.ts';
import { ListWithDetails } from '../widgets/list-with-details.ts';
import { confirm } from '../widgets/menu.tsx';
import { askFolder } from '../widgets/path-question.tsx';
import type { Handlers, Scope } from '../workspace/commands.ts';
import { hintFor } from '../workspace/keymap.ts';
import type { Host } from '../workspace/pane.ts';
import type { Page } from './pages.ts';
import { ProjectDetails } from './project-details.ts';

/** The projects that are open, as the dashboard sees them. */
export interface Opener {
  current(): Project;
  open(project: Project, at?: 'home' | { conversation: string }): unknown;
  /** These throw when closing a project would lose work. */
  checkRemovable(project: Project): void;
  remove(project: Project): void;
  relink(project: Project, folder: string): void;
}

/** Every project, the latest first, with the selected one's details. */
export class Dashboard implements Page {
  readonly heading = 'Projects';
  readonly handlers: Handlers<'dashboard'> = {
    openProject: () => this.onKey({ name: 'enter' }),
    filterProjects: () => this.filter(),
    projectHome: () => this.list.selected && this.opener.open(this.list.selected, 'home'),
    addProject: () => this.add(),
    cloneProject: () => this.host.run('clone'),
    openScratch: () => this.opener.open(this.projects.scratch()),
    archiveProject: () => this.archive(),
    showArchivedProjects: () => this.toggleArchived(),
    relinkProject: () => this.relink(),
    removeProject: () => this.remove(),
    refreshProjects: () => this.refresh(),
  };
  private readonly list = new FilteredList<ProjectSummary>({
    rows: (filter) => (filter ? rank(filter, this.all, ({ name, path }) => `${name} ${path}`) : this.listed),
    draw: (project, width) => this.draw(project, width),
    activate: (project) => this.opener.open(project),
    empty: () => `No projects here. Press ${hintFor('addProject')} to add one.`,
  });
  private readonly layout = new ListWithDetails(0.55);
  private readonly states: FolderStates;
  private all: ProjectSummary[] = [];
  private listed: ProjectSummary[] = [];
  private showsArchived = false;
  private shown?: ProjectDetails;
  private isInDetails = false;
  private visible: string[] = [];

  constructor(
    private readonly projects: Projects,
    private readonly opener: Opener,
    private readonly host: Host,
  ) {
    this.states = new FolderStates(host.display.invalidate);
  }

  refresh(): void {
    this.states.outdate();
    this.isInDetails = false;
    this.reload();
  }

  title(): Line {
    const archived = this.all.filter((project) => project.archived).length;
    const hidden = archived && !this.showsArchived ? `, and ${archived} archived` : '';
    return [span(count(this.listed.length, 'project'), theme.strong), span(hidden, theme.faint)];
  }

  scopes(): Scope[] {
    return this.list.isTyping ? [] : ['dashboard', 'page'];
  }

  intercept({ name, burst }: Key): boolean {
    if (name !== 'escape' || !this.isInDetails) return burst === true && !this.list.isTyping;
    this.isInDetails = false;
    return true;
  }

  onKey(key: Key): unknown {
    const { details } = this;
    if (!this.list.isTyping && (key.name === 'left' || key.name === 'right'))
      this.isInDetails = key.name === 'right' && details?.selected !== undefined;
    if (!this.isInDetails || !details?.selected) return this.list.onKey(key);
    if (key.name === 'enter') return this.opener.open(details.project, { conversation: details.selected.id });
    return details.cursor.onKey(key.name, details.conversations.length);
  }

  onMouse(action: string, at: Point): unknown {
    if (!this.layout.isInList(at)) return undefined;
    this.isInDetails = false;
    return this.list.onMouse(action, at.y);
  }

  paint(width: number, height: number): Picture {
    this.visible = [];
    const picture = this.layout.paint(width, height, {
      rows: Math.max(2, this.all.length + 1),
      list: (...size) => this.list.paint(...size, !this.isInDetails),
      details: (...size) =>
        this.details?.lines(this.states.get(this.details.project.path), ...size, this.isInDetails) ?? [],
    });
    // After the frame, which starting Git would delay. Rows out of sight wait until they are seen.
    setImmediate(() => this.states.want(this.visible));
    return picture;
  }

  private get details(): ProjectDetails | undefined {
    const project = this.list.selected;
    if (project !== this.shown?.project)
      this.shown = project && new ProjectDetails(project, this.projects.conversationsOf(project));
    return this.shown;
  }

  private reload(selected: Project | undefined = this.list.selected): void {
    this.all = this.projects.registry.list().sort((a, b) => b.lastActiveAt - a.lastActiveAt);
    this.listed = this.all.filter(({ archived }) => this.showsArchived || !archived);
    this.list.select(({ id }) => id === selected?.id);
  }

  private draw({ id, name, path: folder, archived, lastActiveAt }: ProjectSummary, width: number): Line {
    this.visible.push(folder);
    const state = this.states.get(folder);
    const git = label(state ? describeFolder(state) : '…', state?.missing ? theme.danger : theme.faint);
    const when = archived ? 'archived' : localTime(lastActiveAt).slice(0, 10);
    const left = [
      span(id === this.opener.current().id ? '› ' : '  ', theme.heading),
      label(name, archived ? theme.faint : theme.plain),
      label(`  in ${path.basename(path.dirname(folder))}`, theme.faint),
    ];
    return spread(left, [...truncate([git], Math.floor(width / 3)), span(`${when.padStart(12)} `, theme.faint)], width);
  }

  private filter(): void {
    this.isInDetails = false;
    this.list.startFilter();
  }

  private toggleArchived(): void {
    this.showsArchived = !this.showsArchived;
    this.reload();
  }

  private async add(): Promise<void> {
    const accept = (folder: string) => this.projects.add(folder);
    const added = await askFolder(this.host.display, { title: 'Add a project', initial: `~${path.sep}`, accept });
    if (added) this.reload(added);
  }

  private archive(): void {
    const { details } = this;
    if (!details) return;
    const conversation = this.isInDetails ? details.selected : undefined;
    const { id, archived } = conversation ?? details.project;
    (conversation ? details.store : this.projects.registry).setArchived(id, !archived);
    this.reload();
    const moved = this.details?.conversations.findIndex((one) => one.id === id) ?? -1;
    if (moved >= 0 && this.shown) this.shown.cursor.index = moved;
    const hint = conversation ? '' : ` Press ${hintFor('showArchivedProjects')} to list the archived ones.`;
    this.host.toast(archived ? 'Restored.' : `Archived.${hint}`);
  }

  private async relink(): Promise<void> {
    const project = this.list.selected;
    if (!project) return;
    const initial = path.dirname(project.path) + path.sep;
    const accept = (folder: string) => ({ folder, doubts: this.projects.doubtsAboutRelinking(project, folder) });
    const chosen = await askFolder(this.host.display, { title: `Where is ${project.name} now?`, initial, accept });
    if (!chosen) return;
    const question = label([...chosen.doubts, `Relink it to ${chosen.folder}?`].join(' ')).text;
    if (chosen.doubts.length && !(await confirm(this.host.display, 'Relink the project', question))) return;
    this.opener.relink(project, chosen.folder);
    this.refresh();
  }

  private async remove(): Promise<void> {
    const project = this.isInDetails ? undefined : this.list.selected;
    if (!project) return;
    this.opener.checkRemovable(project);
    if (!(await confirm(this.host.display, 'Remove the project', label(removalWarning(project)).text))) return;
    this.opener.remove(project);
    this.reload();
  }
}
