// The entity graph, in the Memory view.
import { draw, MIN_WIDTH } from '../../../graph-ascii/draw.ts';
import type { Style } from '../../../graph-ascii/glyphs.ts';
import type { Graph } from '../../../graph-ascii/graph.ts';
import { ENTITY_LEGEND, type EntityNode } from '../../../services/memory/entity-graph.ts';
import type { Memory } from '../../../services/memory/memory.ts';
import { rank } from '../../../services/text/rank.ts';
import type { Display } from '../../terminal/display.ts';
import { type Line, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { search } from '../../widgets/picker.tsx';
import { GraphWindow } from '../graph/graph-window.ts';

export class EntityView {
  /** The names that have been centred on, the latest last. */
  private readonly trail: string[] = [];
  private shown?: { key: string; graph: Graph<EntityNode>; window: GraphWindow };

  constructor(
    private readonly memory: Memory,
    private readonly style: () => Style,
    private readonly display: Display,
  ) {}

  /** The facts that name the selected thing. */
  get details(): string[] {
    const texts = this.selected?.facts.map(({ text }) => text) ?? [];
    return [...texts, ...this.memory.scanProblems, `Enter centres, Backspace goes back. ${ENTITY_LEGEND}`];
  }

  private get selected(): EntityNode | undefined {
    return this.shown?.graph.nodes.find(({ id }) => id === this.shown?.window.selected?.node.id);
  }

  onKey(name: string): unknown {
    if (name === 'backspace') return this.trail.pop();
    if (name !== 'enter') return this.shown?.window.onKey(name);
    // A fold opens as a list.
    return this.selected ? this.trail.push(this.selected.label) : this.find(this.shown?.graph);
  }

  async find(graph = this.memory.graph()): Promise<void> {
    const names = graph.nodes.map(({ label }) => label);
    const name = await search(this.display, 'Centre on', (typed) => {
      // The graph holds only the latest facts, and an older thing is found by its whole name.
      const { nodes, focus } = typed.trim() ? this.memory.graph(typed) : { nodes: [], focus: undefined };
      const exact = nodes.filter(({ id }) => id === focus).map(({ label }) => label);
      return [...new Set([...exact, ...rank(typed, names, (one) => one)])].map((label) => ({ label, value: label }));
    });
    if (name) this.trail.push(name);
  }

  lines(width: number, height: number, focused: boolean, version: string): Line[] {
    const key = JSON.stringify([width, height, version, this.trail.at(-1)]);
    if (this.shown?.key !== key) {
      const graph = this.memory.graph(this.trail.at(-1));
      const drawing = draw(graph, { width: Math.max(MIN_WIDTH, width), height, style: this.style() });
      const kept = this.shown?.graph.focus === graph.focus ? this.selected?.id : undefined;
      this.shown = {
        key,
        graph,
        window: new GraphWindow(drawing, graph.focus, { width, height }, [kept, graph.focus]),
      };
    }
    if (this.shown.graph.nodes.length) return this.shown.window.lines(focused);
    return wrap([span('No fact names anything here.', theme.faint)], width);
  }
}
