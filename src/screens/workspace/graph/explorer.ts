import { EDGE_KINDS, type EdgeKind } from '../../../graph-ascii/graph.ts';
import type { ProjectIndex } from '../../../services/index/project-index.ts';
import { idOf, type Subject, type View, widened } from '../../../services/index/views/view.ts';

/** One stop of a walk through the graph. */
export interface Stop {
  subject: Subject;
  impact?: boolean;
  /** The id of the selected node. */
  selected?: string;
  /** How many times each fold has been opened. */
  opened: ReadonlyMap<string, number>;
}

export const MAX_DEPTH = 5;
const MAX_TRAIL = 100;

/** Where the graph pane is in the code, how it got there, and the view of that place. */
export class Explorer {
  stop: Stop = { subject: { level: 'project' }, opened: new Map() };
  view?: View;
  depth = 1;
  kinds: readonly EdgeKind[] = EDGE_KINDS;
  private readonly trail: Stop[] = [];
  private latestLoad = 0;

  constructor(private readonly index: ProjectIndex) {}

  /** `selected` is the node to start on, if the view has it. */
  go(subject: Subject, { impact = false, selected }: Pick<Stop, 'impact' | 'selected'> = {}): Promise<void> {
    if (this.view && idOf(subject) === idOf(this.view.subject) && impact === Boolean(this.stop.impact)) {
      return Promise.resolve();
    }
    if (this.view) this.trail.push(this.stop);
    if (this.trail.length > MAX_TRAIL) this.trail.shift();
    return this.load({ subject, impact, selected, opened: new Map() });
  }

  /** False when there is nowhere to go back to. */
  async back(): Promise<boolean> {
    const stop = this.trail.pop();
    if (stop) await this.load(stop);
    return stop !== undefined;
  }

  /** Goes to the nearest level above that looks different. False at the top. */
  async widen(): Promise<boolean> {
    const current = this.view?.subject ?? this.stop.subject;
    for (let subject = widened(current); subject; subject = widened(subject)) {
      const view = await this.viewOf({ subject });
      if (idOf(view.subject) === idOf(current)) continue;
      const path = 'path' in current ? `${current.path}/` : '';
      const origin = view.nodes.find(
        (node) => node.id === idOf(current) || ('path' in node.subject && path.startsWith(`${node.subject.path}/`)),
      );
      await this.go(subject, { selected: origin?.id });
      return true;
    }
    return false;
  }

  openFold(id: string): void {
    const { opened } = this.stop;
    this.stop.opened = new Map(opened).set(id, (opened.get(id) ?? 0) + 1);
  }

  /** Without a stop, it looks at the same place again. Only the latest answer counts. */
  async load(stop = this.stop): Promise<void> {
    const load = ++this.latestLoad;
    this.stop = stop;
    const view = await this.viewOf(stop);
    if (load === this.latestLoad) this.view = view;
  }

  private viewOf({ subject, impact }: Pick<Stop, 'subject' | 'impact'>): Promise<View> {
    return this.index.ask('view', { subject, impact, depth: this.depth, kinds: this.kinds });
  }
}
