import { advance, approved, isOpen, type Plan, type Step, stateText } from '../../../agent/plan/plan.ts';
import { stepsFrom } from '../../../agent/plan/steps.ts';
import { Failure } from '../../../services/errors.ts';
import type { ProjectFolder } from '../../../services/files/project-folder.ts';
import type { PlanStore } from '../../../services/store/plans.ts';
import { oneLine } from '../../../services/text/wording.ts';
import type { Picture } from '../../terminal/canvas.tsx';
import type { Key } from '../../terminal/key-decoder.ts';
import { hanging, type Line, label, span, wrap } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { askForm } from '../../widgets/form.tsx';
import { Scroller } from '../../widgets/scroller.ts';
import type { Chats } from '../chat/chats.ts';
import type { Handlers, Scope } from '../commands.ts';
import type { EditorTab } from '../editor/editor-tab.ts';
import type { TabList } from '../editor/tab-list.ts';
import { hintFor } from '../keymap.ts';
import type { Host } from '../pane.ts';

const MARKS: Record<Step['status'], string> = { pending: '[ ]', started: '[▸]', done: '[✓]' };
const NEW_STEP: Step = { title: '', files: [], commands: [], status: 'pending' };

/** The plan view, a tab of the editor. */
export class PlanTab implements EditorTab {
  readonly handlers: Handlers<'plan'> = {
    approvePlan: () => this.approve(),
    rejectPlan: () => this.change((plan) => advance(plan, { type: 'reject' })),
    cancelPlan: () => this.cancel(),
    editStep: () => this.editStep(false),
    addStep: () => this.editStep(true),
    deleteStep: () => this.edit((steps) => steps.toSpliced(this.selected, 1)),
    moveStepUp: () => this.move(-1),
    moveStepDown: () => this.move(1),
  };
  name = 'Plan';
  readonly mark = '';
  private plan?: Plan;
  private selected = 0;
  private revealed?: number;
  private readonly scroller = new Scroller();

  constructor(
    private readonly store: PlanStore<Plan>,
    private readonly folder: ProjectFolder,
    private readonly tabs: TabList,
    private readonly chats: Chats,
    private readonly host: Host,
  ) {}

  get state(): string {
    return this.plan ? stateText(this.plan) : '';
  }

  /** The latest that has steps and has not ended. */
  get unfinished(): Plan | undefined {
    return this.store.list().find((plan) => isOpen(plan) && plan.steps.length);
  }

  /** The plan of the conversation on screen; else the project's unfinished one. */
  show(): void {
    const own = this.chats.session.conversation.planner.latest;
    this.plan = own?.steps.length ? own : (this.unfinished ?? this.store.list().find(({ id }) => id === this.plan?.id));
    this.bringForward();
    this.host.focus('editor');
  }

  /** It comes forward only when the keyboard is elsewhere, so that no key meant for a file answers it. */
  follow(plan: Plan, isEditorFocused: boolean): void {
    const isNew = plan.state === 'awaiting_approval';
    if (isNew) this.chats.tell('info', `The plan awaits your approval: ${hintFor('showPlan')}`);
    if (plan.id !== this.plan?.id && (!isNew || isEditorFocused)) return;
    this.plan = plan;
    if (isNew && !isEditorFocused) this.bringForward();
  }

  scopes(): Scope[] {
    return this.plan ? ['plan'] : [];
  }

  /** A paste is no run of commands. */
  intercept({ burst }: Key): boolean {
    return burst === true;
  }

  onKey({ name }: Key): void {
    const step = { up: -1, down: 1 }[name];
    if (step) this.selected += step;
    else this.scroller.onKey(name);
  }

  onMouse(action: string): void {
    this.scroller.onKey(action);
  }

  paint(width: number, height: number, focused: boolean): Picture {
    const { plan } = this;
    if (!plan)
      return { lines: wrap([span('There is no plan. In the chat, /plan REQUEST drafts one.', theme.faint)], width) };
    this.selected = Math.max(0, Math.min(this.selected, plan.steps.length - 1));
    const lines = [
      ...wrap([label(oneLine(plan.request, 300), theme.strong)], width),
      ...wrap([span(adviceFor(plan), theme.faint)], width),
    ];
    for (const [index, step] of plan.steps.entries()) {
      const own = stepLines(step, index, width, focused && index === this.selected);
      if (index === this.selected && this.revealed !== index)
        this.scroller.top = index
          ? Math.min(lines.length, Math.max(this.scroller.top, lines.length + own.length + 1 - height))
          : 0;
      lines.push([], ...own);
    }
    this.revealed = this.selected;
    return { lines: this.scroller.visible(lines, height) };
  }

  private bringForward(): void {
    this.tabs.show(this);
  }

  /** What is decided is what was on screen. */
  private change(change: (plan: Plan) => Plan): Plan {
    const shown = this.plan;
    if (!shown || this.tabs.active !== this) throw new Failure(`Look at the plan first: ${hintFor('showPlan')}`);
    this.plan = this.store.find(shown.id);
    if (JSON.stringify(this.plan.steps) !== JSON.stringify(shown.steps))
      throw new Failure('The plan has changed. Look at it again.');
    this.plan = this.store.update(shown.id, change);
    return this.plan;
  }

  private async approve(): Promise<void> {
    const { id, conversation, state } = this.change((plan) => (plan.state === 'executing' ? plan : approved(plan)));
    if (state !== 'executing') return;
    this.chats.switchTo(conversation);
    this.host.focus('chat');
    await this.chats.session.perform(async (own) => void (await own.executePlan(id)));
    const isDone = this.store.find(id).state === 'done';
    this.chats
      .sessionOf(conversation)
      ?.notify('info', isDone ? 'The plan is done.' : `The plan has stopped: ${hintFor('showPlan')}`);
  }

  private cancel(): void {
    const wasExecuting = this.plan?.state === 'executing';
    const { conversation } = this.change((plan) => advance(plan, { type: 'cancel' }));
    if (wasExecuting) this.chats.sessionOf(conversation)?.interrupt();
  }

  private edit(edit: (steps: Step[]) => Step[]): void {
    this.change((plan) => advance(plan, { type: 'edit', steps: edit(plan.steps) }));
  }

  private move(by: number): void {
    const [from, to] = [this.selected, this.selected + by];
    if (!this.plan?.steps[to]) return;
    this.edit((steps) => steps.toSpliced(from, 1).toSpliced(to, 0, steps[from] as Step));
    this.selected = to;
  }

  private async editStep(isNew: boolean): Promise<void> {
    const at = this.selected + Number(isNew);
    const { title, files, commands } = (isNew ? undefined : this.plan?.steps[at]) ?? NEW_STEP;
    const commandFields = [...commands, ''].map((initial, index) => ({
      name: `command${index}`,
      label: 'Command',
      initial,
      help: 'It runs unasked, exactly as written.',
    }));
    const step = await askForm(this.host.display, {
      title: `Step ${at + 1}`,
      fields: [
        { name: 'title', label: 'What', initial: title },
        {
          name: 'files',
          label: 'Files',
          initial: files.join(', '),
          help: 'With commas between them. They are changed unasked.',
        },
        ...commandFields,
      ],
      accept: (values) =>
        stepsFrom(
          [
            {
              title: values.title,
              files: values.files?.split(','),
              commands: commandFields.map(({ name }) => values[name]),
            },
          ],
          this.folder,
        )[0],
    });
    if (!step) return;
    this.edit((steps) => steps.toSpliced(at, Number(!isNew), step));
    this.selected = at;
  }
}

function adviceFor(plan: Plan): string {
  if (plan.state === 'executing') return `If it has stopped, ${hintFor('approvePlan')} goes on with it.`;
  return isOpen(plan)
    ? `${hintFor('approvePlan')} approves it. Its files and commands then run unasked.`
    : `It is ${stateText(plan)}.`;
}

function stepLines(
  { title, files, commands, status }: Step,
  index: number,
  width: number,
  isSelected: boolean,
): Line[] {
  const marker = span(`${MARKS[status]} ${index + 1}. `, status === 'done' ? theme.success : theme.accent);
  const under = (name: string, text: string) =>
    hanging(span(`    ${name} `, theme.faint), [label(text)], width, 'anywhere');
  return [
    ...hanging(marker, [label(title, isSelected ? theme.selected : theme.plain)], width),
    ...files.flatMap((file) => under('changes', file)),
    ...commands.flatMap((command) => under('runs   ', command)),
  ];
}
