import type { GitStatus } from '../../../services/git/git-reader.ts';
import type { Painter, Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import { type Line, label, lineWidth, span, spread, truncate } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { TabStrip } from '../../widgets/tab-strip.ts';
import { type Layout, PANE_ORDER } from './layout.ts';

const TAB_NAMES = ['1 Files', '2 Graph', '3 Editor', '4 Terminal', '5 Chat', '7 Git'];

/** The project and its branch; and the panes as tabs, when only one shows. */
export class Header implements Painter {
  private readonly tabs = new TabStrip();
  private tabsStart = 0;

  constructor(
    private readonly project: string,
    private readonly layout: Layout,
    private readonly git: () => GitStatus | undefined,
  ) {}

  paint(width: number): Picture {
    const name = truncate([label(this.project)], 30);
    const left = [span('oaw', theme.heading), span('  '), ...name, ...branchLine(this.git())];
    const tabs = this.layout.isTabbed ? this.tabs.line(TAB_NAMES, PANE_ORDER.indexOf(this.layout.focused), width) : [];
    this.tabsStart = width - lineWidth(tabs);
    return { lines: [spread(left, tabs, width)] };
  }

  onMouse(action: string, { x }: Point): void {
    const pane = PANE_ORDER[this.tabs.indexAt(x - this.tabsStart)];
    if (action === 'click' && pane) this.layout.focus(pane);
  }
}

function branchLine(git?: GitStatus): Line {
  if (!git) return [];
  const counts = [git.ahead && `↑${git.ahead}`, git.behind && `↓${git.behind}`, git.marks.size && `●${git.marks.size}`];
  return [label(`   ${git.branch} `, theme.faint), span(counts.filter(Boolean).join(' '), theme.changed)];
}
