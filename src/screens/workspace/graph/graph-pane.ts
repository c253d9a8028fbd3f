import { draw } from '../../../graph-ascii/draw.ts';
import type { Style } from '../../../graph-ascii/glyphs.ts';
import { EDGE_KINDS } from '../../../graph-ascii/graph.ts';
import { Failure } from '../../../services/errors.ts';
import type { CodeNode } from '../../../services/index/graph/nodes.ts';
import { type Subject, subjectOf, type View, type ViewNode } from '../../../services/index/views/view.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, label, span, spread, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { decide } from '../../widgets/menu.tsx';
import type { Handlers, Scope } from '../commands.ts';
import type { FileTab } from '../editor/file-tab.ts';
import { findSymbol } from '../finders.ts';
import type { Indexing } from '../index/indexing.ts';
import { hintFor } from '../keymap.ts';
import type { Host, Pane } from '../pane.ts';
import { EditorFollower } from './editor-follower.ts';
import { Explorer, MAX_DEPTH } from './explorer.ts';
import { GraphWindow } from './graph-window.ts';
import { mentionOf } from './mention.ts';

/** What the graph pane needs from the other panes. */
export interface GraphSurroundings {
  editorTab(): FileTab | undefined;
  open(node: CodeNode): Promise<void>;
  toComposer(text: string): void;
  style(): Style;
}

/** With this many rows, the legend and the selected node's details each get one. */
const TALL_FROM = 20;

export class GraphPane implements Pane {
  readonly handlers: Handlers<'graph'> = {
    openNode: () => this.openSelected(),
    recentre: () => this.show(this.selectedNode().subject),
    goBack: async () => (await this.waitFor(this.explorer.back())) || this.host.toast('There is no earlier view.'),
    zoomIn: () => this.zoomIn(),
    zoomOut: async () => (await this.waitFor(this.explorer.widen())) || this.host.toast('This is the whole project.'),
    deeper: () => this.changeDepth(1),
    shallower: () => this.changeDepth(-1),
    filterEdges: () => this.filterEdges(),
    findNode: () => this.findNode(),
    showReach: () => this.toggleReach(),
    nodeToChat: () => this.around.toComposer(mentionOf(this.selectedNode())),
    fullScreen: () => this.host.run('zoom'),
  };
  private readonly explorer: Explorer;
  private readonly follower: EditorFollower;
  private drawn?: { inputs: unknown[]; window: GraphWindow };
  /** The index has changed since the view was asked for. A hidden pane asks nothing. */
  private isStale = false;

  constructor(
    private readonly indexing: Indexing,
    private readonly around: GraphSurroundings,
    private readonly host: Host,
  ) {
    this.explorer = new Explorer(indexing.index);
    this.follower = new EditorFollower(indexing.index, around.editorTab, (to) => this.explorer.go(to), host.attempt);
    indexing.onChange(() => (this.isStale = true));
  }

  show(subject: Subject, impact = false): Promise<void> {
    return this.waitFor(this.explorer.go(subject, { impact }));
  }

  title(): Line {
    const { view, depth, kinds } = this.explorer;
    const isNeighbourhood = view?.focus !== undefined && !this.explorer.stop.impact;
    const notes = [
      isNeighbourhood && depth > 1 && `depth ${depth}`,
      kinds.length < EDGE_KINDS.length && `only ${kinds.join(', ')}`,
    ];
    const details = notes.map((note) => span(note ? `  ${note}` : '', theme.faint));
    return [span('Graph', theme.strong), label(view?.nodes.length ? ` · ${view.title}` : ''), ...details];
  }

  scopes(): Scope[] {
    return ['graph'];
  }

  /** A paste is no run of commands. */
  intercept({ burst }: Key): boolean {
    return burst === true;
  }

  onKey({ name }: Key): void {
    this.drawn?.window.onKey(name);
    this.explorer.stop.selected = this.drawn?.window.selected?.node.id;
  }

  onMouse(action: string, at: Point): unknown {
    if (action !== 'click') return this.drawn?.window.onKey(action);
    return this.drawn?.window.selectAt(at) && this.openSelected();
  }

  paint(width: number, height: number, focused: boolean): Picture {
    if (this.indexing.files !== undefined) this.follower.check();
    if (this.isStale) this.host.attempt(() => this.refresh());
    const { view } = this.explorer;
    if (!view?.nodes.length) return { lines: wrap([label(this.emptyText(view), theme.faint)], width) };

    const noteRows = height < 3 ? 0 : height < TALL_FROM ? 1 : 2;
    const window = this.windowOn(view, width, height - noteRows);
    const lines = window.lines(focused);
    const padding: Line[] = new Array(Math.max(0, height - noteRows - lines.length)).fill([]);
    const legend = [label([view.note, ...window.drawing.legend].filter(Boolean).join('   '), theme.faint)];
    const detail = [label(this.nodeOf(window)?.detail ?? `${hintFor('openNode')} shows them`, theme.faint)];
    const [above, below] = window.hidden;
    const more = above || below ? [span(`${above ? '↑' : ''}${below ? '↓' : ''}`, theme.accent)] : [];
    const last = spread(focused && noteRows === 1 ? detail : legend, more, width);
    return { lines: [...lines, ...padding, ...(noteRows > 1 ? [spread(focused ? detail : [], [], width)] : []), last] };
  }

  private async refresh(): Promise<void> {
    this.isStale = false;
    const before = this.explorer.view;
    await this.follower.look();
    if (this.explorer.view === before) await this.explorer.load();
  }

  private windowOn(view: View, width: number, height: number): GraphWindow {
    const { opened, selected } = this.explorer.stop;
    const style = this.around.style();
    const inputs = [view, opened, width, height, style];
    if (!this.drawn || inputs.some((input, index) => input !== this.drawn?.inputs[index])) {
      const drawing = draw(view, { width, height, style, opened });
      // A fold that has opened hands the selection to the first of its nodes.
      const before = this.drawn?.inputs[0] === view && this.drawn.inputs[1] !== opened && this.drawn.window.drawing;
      const revealed =
        before && drawing.places.find(({ node }) => before.places.every((old) => old.node.id !== node.id));
      const wanted = [revealed ? revealed.node.id : selected, view.focus, view.nodes[0]?.id];
      this.drawn = { inputs, window: new GraphWindow(drawing, view.focus, { width, height }, wanted) };
    }
    return this.drawn.window;
  }

  private emptyText(view?: View): string {
    const { trouble, index } = this.indexing;
    if (view)
      return view.subject.level === 'inside' ? 'This file defines nothing.' : 'There is no source code to draw.';
    if (trouble) return `${trouble} ${hintFor('showIndex')} shows the index.`;
    return index.isWanted ? 'Indexing…' : `This folder is indexed only on request: ${hintFor('showIndex')}.`;
  }

  /** Undefined for a fold. */
  private nodeOf({ selected }: GraphWindow): ViewNode | undefined {
    return selected && 'subject' in selected.node ? (selected.node as ViewNode) : undefined;
  }

  private selectedNode(): ViewNode {
    const node = this.drawn && this.explorer.view?.nodes.length ? this.nodeOf(this.drawn.window) : undefined;
    if (!node) throw new Failure('Select a node first.');
    this.explorer.stop.selected = node.id;
    return node;
  }

  private openSelected(): unknown {
    const { node } = this.drawn?.window.selected ?? {};
    if (node?.kind === 'more') return this.explorer.openFold(node.id);
    const { code, subject } = this.selectedNode();
    return code ? this.around.open(code) : this.show(subject);
  }

  private zoomIn(): Promise<void> {
    const { subject } = this.selectedNode();
    return this.show(subject.level === 'file' ? { level: 'inside', path: subject.path } : subject);
  }

  private async toggleReach(): Promise<void> {
    const { code, subject, id } = this.selectedNode();
    if (!code) throw new Failure('Select a file or a symbol to see its reach.');
    const isShown = this.explorer.stop.impact && this.explorer.view?.focus === id;
    await this.show(subject, !isShown);
  }

  private async changeDepth(step: number): Promise<void> {
    const { explorer } = this;
    if (explorer.view?.focus === undefined || explorer.stop.impact)
      throw new Failure(`Depth counts around one node. ${hintFor('recentre')} centres on the selected one.`);
    explorer.depth = Math.max(1, Math.min(MAX_DEPTH, explorer.depth + step));
    await this.waitFor(explorer.load());
  }

  private async filterEdges(): Promise<void> {
    const { explorer } = this;
    const toggled = (kind: string) => EDGE_KINDS.filter((one) => explorer.kinds.includes(one) !== (one === kind));
    const entries = EDGE_KINDS.map((kind, index) => ({
      key: String(index + 1),
      label: `${explorer.kinds.includes(kind) ? 'Hide' : 'Show'} ${kind}`,
      value: toggled(kind),
    }));
    const kinds = await decide(this.host.display, {
      title: 'Edges',
      text: 'Which kinds are drawn?',
      entries: [...entries, { key: 'a', label: 'Show all', value: [...EDGE_KINDS] }],
    });
    if (kinds?.length === 0) throw new Failure('One kind of edge has to stay.');
    explorer.kinds = kinds ?? explorer.kinds;
    await this.waitFor(explorer.load());
  }

  private async findNode(): Promise<void> {
    const node = await findSymbol(this.host.display, this.indexing, this.around.editorTab()?.name);
    if (node) await this.show(subjectOf(node));
  }

  private waitFor<Result>(change: Promise<Result>): Promise<Result> {
    return this.host.display.drawnAfter(change);
  }
}
