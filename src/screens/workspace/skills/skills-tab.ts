import type { Catalogue } from '../../../agent/skills/library.ts';
import { faultLine, type Skill } from '../../../agent/skills/skill.ts';
import { editExternally } from '../../../services/desktop/desktop.ts';
import { readTextFile } from '../../../services/files/text-file.ts';
import { SKILL_MODES } from '../../../services/settings/schema.ts';
import { rank } from '../../../services/text/rank.ts';
import { count, linesOf } from '../../../services/text/wording.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Point } from '../../terminal/grid.ts';
import type { Key } from '../../terminal/key-decoder.ts';
import { FilteredList } from '../../widgets/filtered-list.ts';
import { ListWithDetails } from '../../widgets/list-with-details.ts';
import { plainLines, review } from '../../widgets/review.tsx';
import { callFor } from '../chat/completions.ts';
import type { Handlers, Scope } from '../commands.ts';
import type { EditorTab } from '../editor/editor-tab.ts';
import { hintFor } from '../keymap.ts';
import type { OpenedProject } from '../opened-project.ts';
import type { Host } from '../pane.ts';
import type { SkillSurroundings } from './skill-commands.ts';
import { SkillLines } from './skill-lines.ts';

/** The skills, with the selected one's figures and the latest events of all. */
export class SkillsTab implements EditorTab {
  readonly handlers: Handlers<'skills'> = {
    readSkill: () => this.onKey({ name: 'enter' }),
    nextSkillMode: () => this.withSelected((skill) => this.nextMode(skill)),
    editSkill: () => this.withSelected((skill) => this.edit(skill)),
    useSkill: () => this.withSelected((skill) => this.use(skill)),
    filterSkills: () => this.list.startFilter(),
    checkSkills: () => this.showFaults(),
  };
  name = 'Skills';
  readonly mark = '';
  private readonly list = new FilteredList<Skill>({
    rows: (filter) => rank(filter, this.catalogue.skills, ({ name, description }) => `${name} ${description}`),
    draw: (skill, width) => this.figures.row(skill, width),
    activate: ({ name, file }) => this.read(name, linesOf(readTextFile(file).text)),
    empty: () => 'No skills.',
  });
  private readonly layout = new ListWithDetails(0.5);
  private catalogue: Catalogue = { skills: [], faults: [] };
  private kept?: { turns: number; lines: SkillLines };

  constructor(
    private readonly project: OpenedProject,
    private readonly around: SkillSurroundings,
    private readonly host: Host,
  ) {}

  get state(): string {
    const { length } = this.catalogue.faults;
    return length ? count(length, 'fault') : '';
  }

  refresh(): void {
    const selected = this.list.selected?.name;
    this.catalogue = this.project.conversations.skills.library.load();
    this.kept = undefined;
    this.list.select(({ name }) => name === selected);
  }

  scopes(): Scope[] {
    return this.list.isTyping ? [] : ['skills'];
  }

  /** A paste is no run of commands. */
  intercept({ burst }: Key): boolean {
    return burst === true && !this.list.isTyping;
  }

  onKey(key: Key): unknown {
    return this.list.onKey(key);
  }

  onMouse(action: string, at: Point): unknown {
    return this.layout.isInList(at) && this.list.onMouse(action, at.y);
  }

  paint(width: number, height: number, focused: boolean): Picture {
    const { figures } = this;
    const trouble = this.state && `The skills have ${this.state}. Press ${hintFor('checkSkills')} for the list.`;
    return this.layout.paint(width, height, {
      rows: this.catalogue.skills.length + Number(this.list.isTyping),
      list: (...size) => this.list.paint(...size, focused),
      details: (room) => figures.details(this.list.selected, trouble, room),
    });
  }

  private get figures(): SkillLines {
    const { turns } = this.around.chats;
    if (this.kept?.turns !== turns)
      this.kept = { turns, lines: new SkillLines(this.project.conversations.store.usage) };
    return this.kept.lines;
  }

  private async withSelected(work: (skill: Skill) => unknown): Promise<void> {
    const skill = this.list.selected;
    if (skill) await work(skill);
    this.refresh();
  }

  private nextMode({ name, mode }: Skill): void {
    const next = SKILL_MODES[SKILL_MODES.indexOf(mode) + 1] ?? 'auto';
    this.project.conversations.skills.library.setMode(name, next);
  }

  private use({ name }: Skill): void {
    this.around.chats.pane.composer.insertWords(callFor(name));
    this.host.focus('chat');
  }

  /** The editor is confined to the project, so any other file goes to the user's own. */
  private async edit(skill: Skill): Promise<void> {
    const { folder, conversations } = this.project;
    const file = conversations.skills.library.editableFile(skill);
    const inside = folder.locate(file);
    if (inside) await this.around.editor.open(inside.name);
    else await this.host.display.terminal.lend(() => editExternally(file, folder.root));
  }

  private showFaults(): unknown {
    this.refresh();
    const { faults } = this.catalogue;
    return faults.length ? this.read('Faults', faults.map(faultLine)) : this.host.toast('No skill has a fault.');
  }

  private read(title: string, texts: string[]): Promise<unknown> {
    return review(this.host.display, { title, lines: (width) => plainLines(texts, width), entries: [] });
  }
}
