import { describeFolder, gitStateOf } from '../../services/projects/folder-states.ts';
import type { ConversationStore } from '../../services/store/conversations.ts';
import { count, grouped, localTime, oneLine } from '../../services/text/wording.ts';
import type { Picture } from '../terminal/canvas.tsx';
import { indent, type Line, span, spread } from '../terminal/line.ts';
import { theme } from '../terminal/theme.ts';
import { barChart, lineChart, type Series } from '../widgets/charts.ts';
import { type Fact, factLines, noteLines } from '../widgets/fact-lines.ts';
import { Scroller } from '../widgets/scroller.ts';
import type { View } from '../workspace/pane.ts';
import type { ProjectSpace } from '../workspace/project-space.ts';

interface Chart {
  title: string;
  series: Series;
  draw: typeof barChart;
  /** What to say when every value is zero. */
  empty: string;
}

const DAYS = 30;
const CHART = { minWidth: 36, minRows: 8, maxRows: 14 };

/** A project's figures, with charts of its activity, tokens and languages. */
export class Overview implements View {
  private readonly scroller = new Scroller();
  private code?: { about: string; languages: Series; symbols: number };
  private drawn?: { key: string; lines: Line[] };

  constructor(private readonly space: ProjectSpace) {}

  /** Asks the index again. Until it has synced there is nothing to ask. */
  async refresh(): Promise<void> {
    const { index, files } = this.space.indexing;
    if (files !== undefined) {
      const [{ about, languages }, { symbols }] = await Promise.all([index.ask('overview'), index.ask('status')]);
      this.code = { about, languages, symbols };
    }
    this.drawn = undefined;
  }

  scopes() {
    return [];
  }

  onKey({ name }: { name: string }): void {
    this.scroller.onKey(name);
  }

  onMouse(action: string): void {
    this.scroller.onKey(action);
  }

  paint(width: number, height: number): Picture {
    const { chats, files } = this.space;
    const git = describeFolder({ missing: false, git: gitStateOf(files.status) });
    const key = `${width} ${height} ${chats.turns} ${git}`;
    if (this.drawn?.key !== key) this.drawn = { key, lines: this.lines(git, width, height) };
    const shown = this.scroller.visible(this.drawn.lines, height);
    const isCut = this.scroller.top + height < this.drawn.lines.length;
    return { lines: isCut ? [...shown.slice(0, -1), [span(' ↓ more', theme.faint)]] : shown };
  }

  private lines(git: string, width: number, height: number): Line[] {
    const { store } = this.space.project.conversations;
    const about = this.code?.about ? noteLines(oneLine(this.code.about, 2 * width - 20), width) : [];
    const top = [...about, ...factLines(this.facts(git, store), width), []];
    const days = store.usage.days(DAYS);
    const daily = (value: (day: (typeof days)[number]) => number): Series =>
      days.map((day) => [day.day.slice(5), value(day)]);
    const idle = { draw: lineChart, empty: `No turns in the last ${DAYS} days.` };
    const charts: Chart[] = [
      { ...idle, title: 'Turns a day', series: daily(({ turns }) => turns) },
      { ...idle, title: 'Tokens a day', series: daily((day) => day.inputTokens + day.outputTokens) },
      {
        title: 'Files by language',
        series: this.code?.languages ?? [],
        draw: barChart,
        empty: this.code ? 'No source files.' : 'Not indexed yet.',
      },
    ];
    return [...top, ...chartGrid(charts, width, height - top.length)];
  }

  private facts(git: string, store: ConversationStore): Fact[] {
    const { project, indexing } = this.space;
    const { turns, inputTokens, outputTokens } = store.usage.totals();
    const conversations = store.list(-1, 'all');
    const [latest] = conversations;
    const facts = project.memory.shelf.current('fact').length;
    const last = latest ? `, the last on ${localTime(latest.updatedAt)}` : '';
    return [
      ['Folder', project.path],
      ['Git', git],
      ['Code', this.code && `${count(indexing.files ?? 0, 'file')}, ${count(this.code.symbols, 'symbol')}`],
      ['History', `${count(conversations.length, 'conversation')}, ${count(turns, 'turn')}${last}`],
      ['Tokens', `${grouped(inputTokens)} in, ${grouped(outputTokens)} out`],
      ['Memory', count(facts, 'fact')],
    ];
  }
}

/** The two charts of days side by side where they fit, and the third below. */
function chartGrid(charts: Chart[], width: number, height: number): Line[] {
  const rows = width >= 2 * CHART.minWidth ? [charts.slice(0, 2), charts.slice(2)] : charts.map((chart) => [chart]);
  const chartRows = Math.max(CHART.minRows, Math.min(CHART.maxRows, Math.floor(height / rows.length) - 2));
  return rows.flatMap((row) => {
    const column = Math.floor(width / row.length);
    const drawings = row.map((chart) => chartLines(chart, column - 2, chartRows));
    const length = Math.max(...drawings.map((lines) => lines.length)) + 1;
    return Array.from({ length }, (_, y) => drawings.flatMap((lines) => spread(lines[y] ?? [], [], column)));
  });
}

function chartLines({ title, series, draw, empty }: Chart, width: number, height: number): Line[] {
  const hasRoom = width >= CHART.minWidth / 2;
  const body = hasRoom && series.some(([, value]) => value > 0) ? draw(series, width, height) : [];
  const lines = [[span(title, theme.heading)], ...(body.length ? body : [[span(hasRoom ? empty : '', theme.faint)]])];
  return indent(lines, span(' '));
}
