import { Failure, messageOf } from '../../services/errors.ts';
import { Git } from '../../services/git/git.ts';
import { repositoryOf } from '../../services/git/repository.ts';
import { operationOf, statusOf, workTreeOf } from '../../services/git/status.ts';
import type { Picture } from '../terminal/canvas.tsx';
import type { Point } from '../terminal/grid.ts';
import type { Key } from '../terminal/key-decoder.ts';
import { type Line, span } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { plainLines } from '../widgets/review.tsx';
import { TabStrip } from '../widgets/tab-strip.ts';
import type { Scope } from '../workspace/commands.ts';
import { hintFor } from '../workspace/keymap.ts';
import type { Host, Pane } from '../workspace/pane.ts';
import type { ProjectFiles } from '../workspace/project-files.ts';
import { changesView } from './changes-view.ts';
import { checkpointsView } from './checkpoints-view.ts';
import type { Repository } from './git-view.ts';
import { branchesView, HistoryView } from './history-views.ts';
import { ListAndDetails } from './list-and-details.ts';

/** The Git screen: its views, and the state of the repository that they show. */
export class GitPane implements Pane {
  readonly changes = new ListAndDetails(changesView);
  readonly branches = new ListAndDetails(branchesView);
  readonly checkpoints;
  private readonly tabs: ListAndDetails[];
  private readonly strip = new TabStrip();
  private active: ListAndDetails;
  /** Null outside a repository, and undefined until it is known. */
  private state?: Repository | null;
  private trouble?: string;
  private isStale = true;
  private refreshing: Promise<void> = Promise.resolve();

  constructor(
    private readonly files: ProjectFiles,
    private readonly isShown: () => boolean,
    private readonly host: Host,
  ) {
    this.checkpoints = new ListAndDetails(checkpointsView(files.checkpoints));
    this.tabs = [
      this.changes,
      new ListAndDetails(new HistoryView()),
      this.branches,
      this.checkpoints,
    ] as ListAndDetails[];
    this.active = this.changes as ListAndDetails;
    files.onChange(() => this.outdate());
  }

  /** It is read again when it is next drawn. */
  outdate(): void {
    this.isStale = true;
  }

  get repository(): Repository {
    if (!this.state)
      throw new Failure(
        this.trouble ?? `This folder is not in a Git repository. ${hintFor('gitInit')} on the Git screen makes one.`,
      );
    return this.state;
  }

  /** With no view given, the one that was last shown. */
  show(tab: object = this.active): Promise<void> {
    this.active = tab as ListAndDetails;
    this.host.focus('git');
    return this.host.display.drawnAfter(this.refresh());
  }

  /** Shows the view in which the commands of a scope work. */
  showFor(scope: Scope): Promise<void> {
    const { changes, branches, checkpoints } = this;
    const tabs: Partial<Record<Scope, object>> = { changes, conflict: changes, branches, checkpoints };
    return this.show(tabs[scope]);
  }

  nextView(): Promise<void> {
    return this.show(this.tabs[(this.tabs.indexOf(this.active) + 1) % this.tabs.length]);
  }

  /** False when there is nothing to leave but the screen. */
  goBack(): boolean {
    return this.active.leaveDetails();
  }

  async refreshIfShown(): Promise<void> {
    if (this.isShown()) await this.refresh();
  }

  /** One at a time, so that an older reading never replaces a newer. */
  refresh(): Promise<void> {
    this.isStale = false;
    const read = () => this.read();
    this.refreshing = this.refreshing.then(read, read);
    return this.refreshing;
  }

  title(width: number): Line {
    const names = this.tabs.map(({ view }) => view.name);
    const operation = this.state?.operation;
    const state = operation ? `  in a ${operation}: ${hintFor('commit')} continues, ${hintFor('abort')} aborts` : '';
    return [...this.strip.line(names, this.tabs.indexOf(this.active), width), span(state, theme.attention)];
  }

  scopes(): Scope[] {
    const own = this.isUsable ? this.active.view.scopes(this.active.row) : [];
    return [...own, ...(this.state ? (['git', 'remote'] as const) : (['noGit', 'git'] as const))];
  }

  /** A paste is no run of commands. */
  intercept({ burst }: Key): boolean {
    return burst === true;
  }

  onKey({ name }: Key): unknown {
    this.active.onKey(name);
    return this.afterMove();
  }

  onMouse(action: string, at: Point): unknown {
    this.active.onMouse(action, at);
    return this.afterMove();
  }

  onTitleClick(x: number): unknown {
    return this.show(this.tabs[this.strip.indexAt(x)]);
  }

  paint(width: number, height: number): Picture {
    if (this.isStale) this.host.attempt(() => this.refresh());
    if (this.isUsable || this.state === undefined) return { lines: this.active.lines(width, height) };
    const offer = [
      `This folder is not in a Git repository. Press ${hintFor('gitInit')} to run git init here.`,
      'Checkpoints and undo work without one.',
    ];
    return { lines: plainLines(this.trouble ? [this.trouble] : offer, width) };
  }

  private get isUsable(): boolean {
    return Boolean(this.state) || this.active === (this.checkpoints as ListAndDetails);
  }

  private afterMove(): Promise<void> | undefined {
    if (this.active.isAtEnd && this.active.view.extend?.()) return this.refresh();
    const loading = this.isUsable ? this.active.loadDetails(this.state as Repository) : undefined;
    // The next key may be meant for one of these hunks.
    return loading && this.active === (this.changes as ListAndDetails)
      ? this.host.display.drawnAfter(loading)
      : loading;
  }

  private async read(): Promise<void> {
    const { root } = this.files.folder;
    this.trouble = undefined;
    try {
      if (!this.files.folder.exists('.'))
        throw new Failure(`The folder has gone. Relink it: ${hintFor('showDashboard')}`);
      const git = repositoryOf(root) ? await workTreeOf(root).catch(() => new Git(root)) : undefined;
      const [status, operation] = git ? await Promise.all([statusOf(git, 'all'), operationOf(git)]) : [];
      this.state = git && status ? { git, status, operation } : null;
    } catch (error) {
      this.state = null;
      this.trouble = messageOf(error);
    }
    if (this.isUsable) await this.active.load(this.state as Repository);
  }
}
