import type { Memory } from '../../../services/memory/memory.ts';
import type { Row } from '../../../services/memory/shelf.ts';
import { forgetWarning, historyLines } from '../../../services/memory/wording.ts';
import { clip, count, localTime } from '../../../services/text/wording.ts';
import { wrapProse } from '../../terminal/bidi.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { type Line, label, span, spread } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { FilteredList } from '../../widgets/filtered-list.ts';
import { askForm } from '../../widgets/form.tsx';
import { confirm } from '../../widgets/menu.tsx';
import { askText } from '../../widgets/question.tsx';
import { plainLines, review } from '../../widgets/review.tsx';
import { TabStrip } from '../../widgets/tab-strip.ts';
import type { Handlers, MemoryScope, Scope } from '../commands.ts';
import type { EditorTab } from '../editor/editor-tab.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';
import { EntityView } from './entity-view.ts';
import type { MemoryCommands } from './memory-commands.ts';
import { MemoryRows, VIEWS, type View } from './memory-rows.ts';

/** For the whole text of the selected row, with a rule above it. */
const DETAIL_ROWS = 5;

/** The Memory view, a tab of the editor. */
export class MemoryTab implements EditorTab {
  readonly handlers: Handlers<MemoryScope> = {
    nextMemory: () => this.turnTo(VIEWS[(VIEWS.indexOf(this.view) + 1) % VIEWS.length] as View),
    searchMemory: () => (this.view === 'Graph' ? this.entities.find() : this.list.startFilter()),
    switchMemory: () => this.switchOnOrOff(),
    forgetProject: () => this.forget(),
    addFact: () => this.add(),
    deleteFact: () => this.delete(),
    factHistory: () => this.showHistory(),
    acceptProposal: () => this.decide(true),
    rejectProposal: () => this.decide(false),
  };
  name = 'Memory';
  readonly mark = '';
  private view: View = 'Facts';
  private list = this.createList();
  private readonly strip = new TabStrip();
  private readonly rows: MemoryRows;
  private readonly entities: EntityView;

  constructor(
    private readonly memory: Memory,
    private readonly commands: MemoryCommands,
    private readonly host: Host,
  ) {
    this.rows = new MemoryRows(memory);
    this.entities = new EntityView(memory, () => commands.project.home.settings.get('borders'), host.display);
  }

  get state(): string {
    const { hindsight, outbox } = this.memory;
    if (!this.commands.project.isOn) return 'off';
    const waiting = outbox.waiting;
    return waiting ? `${count(waiting, 'change')} waiting for Hindsight` : hindsight ? 'with Hindsight' : '';
  }

  scopes(): Scope[] {
    if (this.list.isTyping) return [];
    const own: Partial<Record<View, Scope>> = { Facts: 'facts', Preferences: 'facts', Review: 'proposals' };
    return [own[this.view] ?? [], 'memory' as const].flat();
  }

  /** A paste is no run of commands. */
  intercept({ burst }: Key): boolean {
    return burst === true && !this.list.isTyping;
  }

  onKey(key: Key): unknown {
    return this.view === 'Graph' ? this.entities.onKey(key.name) : this.list.onKey(key);
  }

  onMouse(action: string, { x, y }: Point): unknown {
    const view = y === 0 && action === 'click' ? VIEWS[this.strip.indexAt(x)] : undefined;
    if (view) return this.turnTo(view);
    return this.view === 'Graph' ? this.entities.onKey(action) : this.list.onMouse(action, y - 1);
  }

  paint(width: number, height: number, focused: boolean): Picture {
    const waiting = this.rows.of('Review', '').length;
    const names = VIEWS.map((view) => (view === 'Review' && waiting ? `Review ${waiting}` : view));
    const room = Math.max(1, height - 1 - DETAIL_ROWS);
    const isGraph = this.view === 'Graph';
    const body: Picture = isGraph
      ? { lines: this.entities.lines(width, room, focused, this.rows.version) }
      : this.list.paint(width, room, focused);
    const trouble = this.memory.hindsight?.trouble;
    const details = [
      ...(isGraph ? this.entities.details : detailsOf(this.list.selected)),
      ...(trouble ? [trouble] : []),
    ];
    return {
      lines: [
        this.strip.line(names, VIEWS.indexOf(this.view), width),
        ...Array.from({ length: room }, (_, y) => body.lines[y] ?? []),
        [span('─'.repeat(width), theme.faint)],
        ...details.flatMap((text) => wrapProse([label(text)], width)),
      ].slice(0, height),
      cursor: body.cursor && { x: body.cursor.x, y: body.cursor.y + 1 },
    };
  }

  private turnTo(view: View): void {
    this.view = view;
    this.list = this.createList();
  }

  private createList(): FilteredList<Row> {
    return new FilteredList<Row>({
      rows: (filter) => this.rows.of(this.view, filter),
      draw: rowLine,
      activate: (row) =>
        this.view === 'Past' ? this.commands.openConversation(row.conversation ?? '') : this.edit(row),
      empty: () => EMPTY[this.view](),
    });
  }

  private async add(): Promise<void> {
    const { facts } = await this.commands.project.require();
    const kind = this.view === 'Preferences' ? 'preference' : 'fact';
    const stored = await this.askSentence(`New ${kind}`, '', (text) => facts.add({ text, kind, source: 'user' }));
    if (stored?.replaced) this.host.toast(`It replaces: ${stored.replaced.text}`);
    this.changed(stored?.fact);
  }

  private async edit({ id, kind, text }: Row): Promise<void> {
    const { facts } = this.memory;
    const accept = (edited: string) =>
      kind === 'proposal' ? facts.review(id, true, edited)?.fact : facts.edit(id, edited);
    this.changed(
      await this.askSentence(kind === 'proposal' ? 'Accept in these words' : `Correct the ${kind}`, text, accept),
    );
  }

  private askSentence<Result>(
    title: string,
    initial: string,
    accept: (text: string) => Result,
  ): Promise<Result | undefined> {
    const fields = [{ name: 'text', label: 'Text', initial, help: 'One sentence that makes sense by itself.' }];
    return askForm(this.host.display, { title, fields, accept: ({ text = '' }) => accept(text) });
  }

  private changed(row?: Row): void {
    this.list.select(({ id }) => id === row?.id);
    this.commands.refreshSoon.call();
  }

  private async delete(): Promise<void> {
    const row = this.list.selected;
    if (!row || !(await confirm(this.host.display, 'Delete', `Delete "${label(row.text).text}", with its history?`)))
      return;
    this.memory.facts.remove(row.id);
    this.changed();
  }

  private async showHistory(): Promise<void> {
    const row = this.list.selected;
    const texts = row ? historyLines(this.memory.shelf.thread(row)) : [];
    if (row)
      await review(this.host.display, { title: 'History', lines: (width) => plainLines(texts, width), entries: [] });
  }

  private decide(isAccepted: boolean): void {
    const row = this.list.selected;
    const replaced = row && this.memory.facts.review(row.id, isAccepted)?.replaced;
    if (replaced) this.host.toast(`It replaces: ${replaced.text}`);
    this.changed();
  }

  private async switchOnOrOff(): Promise<void> {
    const { isOn, home } = this.commands.project;
    const question = isOn
      ? 'Switch memory off in this project? Nothing is deleted.'
      : 'Switch memory on in this project?';
    if (await confirm(this.host.display, 'Memory', question)) home.settings.set('memory.enabled', !isOn, 'project');
  }

  /** It takes a word, as stray keys could say yes. */
  private async forget(): Promise<void> {
    const warning = forgetWarning(this.commands.project.home, this.memory.hindsight?.place.bank);
    const typed = await askText(this.host.display, 'Forget project', `${label(warning).text} Type "forget" to go on.`);
    if (typed?.trim() === 'forget') await this.commands.forget();
    else this.host.toast('Nothing was forgotten.');
  }
}

const EMPTY: Record<View, () => string> = {
  Facts: () => `No facts yet. Press ${hintFor('addFact')} to add one. Those that bear on a message go with it.`,
  Preferences: () => `No preferences yet. Press ${hintFor('addFact')} to add one. They go into every prompt.`,
  Past: () => 'No conversations yet.',
  Graph: () => '',
  Review: () => 'No proposal is waiting. With the setting memory.propose, the model makes some when it is idle.',
};

function rowLine({ text, since }: Row, width: number): Line {
  const day = localTime(since).slice(0, 10);
  const room = Math.max(2, width - day.length - 1);
  const [start = []] = wrapProse([label(clip(text, room - 1))], room);
  return spread(start, [span(day, theme.faint)], width);
}

function detailsOf(row: Row | undefined): string[] {
  return row ? [row.text] : [];
}
