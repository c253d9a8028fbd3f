import type { PaneId } from '../pane.ts';

/** The part of the layout that a project remembers. */
export interface LayoutState {
  shown: Record<PaneId, boolean>;
  sidebarColumns: number;
  /** Shares of the screen's width and height. */
  chatShare: number;
  shellShare: number;
  graphShare: number;
  zoomed: boolean;
}

export type Arrangement = 'auto' | 'split' | 'tabs';

export const PANE_ORDER: PaneId[] = ['sidebar', 'graph', 'editor', 'shell', 'chat', 'git'];
const DEFAULTS: LayoutState = {
  shown: { sidebar: true, graph: true, editor: true, shell: false, chat: true, git: false },
  sidebarColumns: 30,
  chatShare: 0.38,
  shellShare: 0.35,
  graphShare: 0.45,
  zoomed: false,
};
const SPLIT_FROM_COLUMNS = 110;
const MIN_CENTRE = 24;
const STEP = 0.05;

/** Which panes show, how large they are, and which has the keyboard. */
export class Layout {
  focused: PaneId = 'chat';
  readonly state: LayoutState;
  private previous: PaneId = 'chat';
  private width = 0;

  constructor(
    public arrangement: Arrangement,
    stored: LayoutState | undefined,
    private readonly onChange: () => void,
  ) {
    this.state = { ...DEFAULTS, ...stored, shown: { ...DEFAULTS.shown, ...stored?.shown } };
    this.focused = PANE_ORDER.findLast((pane) => pane !== 'graph' && this.isShown(pane)) ?? 'chat';
  }

  /** One pane fills the screen, and the header shows the others as tabs. */
  get isTabbed(): boolean {
    return this.state.zoomed || !this.isSplit || this.focused === 'git';
  }

  get isSplit(): boolean {
    return this.arrangement === 'auto' ? this.width >= SPLIT_FROM_COLUMNS : this.arrangement === 'split';
  }

  isVisible(pane: PaneId): boolean {
    return this.isTabbed ? pane === this.focused : this.isShown(pane);
  }

  /** The columns of each side and of the centre, and the rows of the terminal and of the graph. A hidden part gets none. */
  measure(width: number, height: number) {
    this.width = width;
    const has = (pane: PaneId) => this.isVisible(pane);
    const hasCentre = has('editor') || has('shell');
    const sidebar =
      has('sidebar') || has('graph')
        ? hasCentre || has('chat')
          ? Math.min(this.state.sidebarColumns, Math.floor(width * 0.4))
          : width
        : 0;
    const widest = width - sidebar - (hasCentre ? MIN_CENTRE : 0);
    const chat = has('chat') ? (hasCentre ? Math.min(widest, Math.round(width * this.state.chatShare)) : widest) : 0;
    const shell = has('shell') ? (has('editor') ? Math.max(4, Math.round(height * this.state.shellShare)) : height) : 0;
    const graph = has('graph') ? (has('sidebar') ? Math.round(height * this.state.graphShare) : height) : 0;
    return { sidebar, chat, centre: hasCentre ? width - sidebar - chat : 0, shell, graph };
  }

  focus(pane: PaneId): void {
    const moves = !this.isVisible(pane) || !this.isShown(pane) || this.focused === 'git';
    if (pane !== this.focused) this.previous = this.focused;
    this.focused = pane;
    this.state.shown[pane] = pane !== 'git';
    if (pane === 'graph') this.state.shown.sidebar = true;
    if (moves) this.onChange();
  }

  toggle(pane: PaneId): void {
    if (!this.isVisible(pane)) {
      this.focus(pane);
      return;
    }
    const goes = (other: PaneId) => other === pane || (other === 'graph' && pane === 'sidebar');
    const next = [this.previous, ...PANE_ORDER.toReversed()].find((other) => !goes(other) && this.isShown(other));
    if (!next) return;
    if (goes(this.focused)) this.focused = next;
    // As a tab it is merely left, and is still there when the screen grows.
    this.state.shown[pane] = this.isTabbed;
    this.onChange();
  }

  /** From the Git screen, which has no place among the other panes. */
  leave(): void {
    this.focus(this.previous);
  }

  toggleZoom(): void {
    this.state.zoomed = !this.state.zoomed;
    this.onChange();
  }

  resize(direction: 1 | -1): void {
    const { state, focused } = this;
    const share = (value: number, change: number) => Math.max(0.2, Math.min(0.8, value + change * STEP));
    if (focused === 'sidebar') state.sidebarColumns = Math.max(16, Math.min(80, state.sidebarColumns + direction * 4));
    else if (focused === 'graph') state.graphShare = share(state.graphShare, direction);
    else if (focused === 'shell' && state.shown.editor) state.shellShare = share(state.shellShare, direction);
    else state.chatShare = share(state.chatShare, focused === 'chat' ? direction : -direction);
    this.onChange();
  }

  /** The graph is part of the left pane, and hides with it. */
  private isShown(pane: PaneId): boolean {
    return this.state.shown[pane] && (pane !== 'graph' || this.state.shown.sidebar);
  }
}
