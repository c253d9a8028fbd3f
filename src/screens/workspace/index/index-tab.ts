import { Failure } from '../../../services/errors.ts';
import type { Subject } from '../../../services/index/views/view.ts';
import type { Model } from '../../../services/models/types.ts';
import { count } from '../../../services/text/wording.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { label, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { gauge } from '../../widgets/gauge.ts';
import type { Handlers, Scope } from '../commands.ts';
import type { EditorTab } from '../editor/editor-tab.ts';
import type { TabList } from '../editor/tab-list.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';
import { indexReport } from './index-report.ts';
import type { Indexing } from './indexing.ts';
import { ItemTree } from './item-tree.ts';

export interface IndexSurroundings {
  open(file: string): Promise<void>;
  /** Shows something in the graph pane. */
  draw(subject: Subject): Promise<void>;
  /** Throws when there is no model, or it is in a turn. */
  idleModel(): Model;
}

/** The Index view, a tab of the editor. */
export class IndexTab implements EditorTab {
  readonly handlers: Handlers<'index'> = {
    syncIndex: () => this.sync(false),
    rebuildIndex: () => this.sync(true),
    regenerateOverview: () => this.regenerate(),
    getEmbedder: () => this.host.run('embed'),
  };
  name = 'Index';
  readonly mark = '';
  private readonly tree = new ItemTree();
  private isStale = false;
  private writing?: AbortController;

  constructor(
    private readonly indexing: Indexing,
    private readonly tabs: TabList,
    private readonly around: IndexSurroundings,
    private readonly host: Host,
  ) {
    indexing.onChange(() => (this.isStale = true));
  }

  get state(): string {
    const { activity } = this.indexing;
    if (this.writing) return 'the model is writing; Esc stops it';
    return activity ? label(`${activity.label} ${gauge(activity.fraction, 10)}`).text : '';
  }

  show(): void {
    this.tabs.show(this);
    this.host.focus('editor');
  }

  scopes(): Scope[] {
    return ['index'];
  }

  /** A paste is no run of commands. */
  intercept({ burst }: Key): boolean {
    return burst === true;
  }

  onKey({ name }: Key): unknown {
    if (name === 'escape') return this.writing?.abort();
    const change = name === 'enter' ? this.choose() : this.tree.onKey(name);
    return change && this.host.display.drawnAfter(change);
  }

  onMouse(action: string, { y }: Point): unknown {
    return action === 'click' ? this.tree.pointAt(y) && this.choose() : this.tree.onKey(action);
  }

  paint(width: number, height: number, focused: boolean): Picture {
    if (this.isStale) this.host.attempt(() => this.refresh());
    const { trouble, index } = this.indexing;
    const empty = index.isWanted
      ? 'Indexing…'
      : `A home or root folder is indexed only on request: press ${hintFor('syncIndex')}.`;
    const notice = trouble ?? (this.tree.isEmpty ? empty : undefined);
    if (notice) return { lines: wrap([label(notice, trouble ? theme.warning : theme.faint)], width) };
    return { lines: this.tree.lines(width, height, focused) };
  }

  private async refresh(): Promise<void> {
    this.isStale = false;
    const { index, vectors } = this.indexing;
    const counted =
      vectors && `${count(await index.ask('vectorCount', vectors.identity), 'vector')} from ${vectors.name}`;
    await this.tree.fill(await indexReport(index, counted ?? 'no vectors'));
  }

  private choose(): Promise<void> {
    const { subject } = this.tree.selected?.item ?? {};
    if (!subject) return this.tree.toggle();
    return subject.level === 'file' ? this.around.open(subject.path) : this.around.draw(subject);
  }

  private async sync(rebuild: boolean): Promise<void> {
    this.show();
    const { changed, removed } = await this.indexing.sync(rebuild);
    this.host.toast(`The index is up to date: ${count(changed, 'file')} read, ${removed} removed.`);
  }

  private async regenerate(): Promise<void> {
    this.show();
    if (this.writing) throw new Failure('The model is writing the overview already.');
    const [index, model] = [this.indexing.ready(), this.around.idleModel()];
    this.writing = new AbortController();
    const { signal } = this.writing;
    try {
      const { regenerateOverview } = await import('../../../agent/context/model-overview.ts');
      await regenerateOverview(index, model, signal);
      this.isStale = true;
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      this.writing = undefined;
    }
  }
}
