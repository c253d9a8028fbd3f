// The skills that go with one message: the one that it names, the pinned ones, and those that oaw picks.
import fs from 'node:fs';
import path from 'node:path';
import { Failure } from '../../services/errors.ts';
import { grouped } from '../../services/text/wording.ts';
import type { ContextWindow } from '../context/context-window.ts';
import type { Entry } from '../context/history.ts';
import type { Score, SkillEvent } from '../events.ts';
import { invocationIn, slashName, takesArguments, withArguments } from './invocation.ts';
import { markerFor } from './marker.ts';
import { type Advisers, isPicked } from './routing.ts';
import { faultLine, type Skill, type SkillFault } from './skill.ts';
import { normalName } from './skill-file.ts';
import type { Skills } from './skills.ts';

type Reason = Pick<SkillEvent, 'why' | 'trigger'>;

const FOLDER_PLACEHOLDER = /\$\{CLAUDE_SKILL_DIR\}/g;
const MAX_PICKED = 3;
/** Of the room for history, what the skills that the user chose may take. */
const CHOSEN_SHARE = 0.6;

export class Loadout {
  readonly texts: string[] = [];
  /** The texts that are in use and not sent, as the history holds them. */
  readonly kept: string[] = [];
  readonly events: SkillEvent[] = [];
  readonly warnings: string[] = [];
  /** What the user typed, without a skill's name. */
  readonly request: string;
  /** What the model gets in place of a message that names a skill. */
  readonly sent?: string;
  scores?: Score[];
  /** The tokens that the picked skills take. */
  spent = 0;
  private readonly all: Skill[];
  private picked = 0;
  private room: number;

  /** `typed` is the start of `text`. Throws when the skill that it names cannot be sent. */
  constructor(
    private readonly skills: Skills,
    private readonly window: ContextWindow,
    text: string,
    typed: string,
  ) {
    const { skills: all, faults } = skills.library.load();
    this.all = all;
    this.reportBroken(faults, slashName(typed));
    this.withdrawSwitchedOff();
    this.room = Math.floor(window.room * CHOSEN_SHARE);
    const invocation = invocationIn(typed, this.all);
    this.request = invocation?.words ?? typed;
    if (invocation) {
      const { skill, words } = invocation;
      const problem = this.addChosen(skill, { why: 'slash' }, words);
      if (problem) throw new Failure(`The skill ${skill.name} was not loaded: ${problem}.`);
      const rest = `${takesArguments(skill) ? '' : words}${text.slice(typed.length)}`.trim();
      this.sent = `Follow the skill ${skill.name}.${rest && `\n${rest}`}`;
    } else if (slashName(typed)) {
      this.warnings.push(`There is no skill /${slashName(typed)}, so the message goes as it is.`);
    }
    for (const skill of this.all.filter((one) => one.mode === 'pinned' && one !== invocation?.skill))
      this.addChosen(skill, { why: 'pinned' });
  }

  /** A message that names its skill has said what it needs. */
  async pick(request: string, budget: number, judge: Advisers['judge'], withBuiltIn = true): Promise<void> {
    if (this.sent !== undefined) return;
    const isLeftOut = (skill: Skill) => !withBuiltIn && skill.source === 'built-in';
    const skills = this.all.map((skill) => (isLeftOut(skill) ? { ...skill, isManual: true } : skill));
    this.scores = await this.skills.route(request, skills, judge);
    for (const score of this.scores.filter(isPicked))
      this.addPicked(this.all.find(({ name }) => name === score.name) as Skill, score, budget);
  }

  /** One that the user is counting on must not go missing in silence. It is known by its folder's name. */
  private reportBroken(faults: SkillFault[], named = ''): void {
    for (const fault of faults.filter(({ level }) => level === 'error')) {
      const name = normalName(path.basename(path.dirname(fault.file)));
      const problem = `The skill ${name} is broken. ${faultLine(fault)}`;
      const isNamed = name === normalName(named);
      const hasOther = this.all.some((skill) => skill.name === name && skill.source !== 'built-in');
      if (isNamed && !hasOther) throw new Failure(problem);
      if (isNamed || this.skills.library.modes().get(name) === 'pinned') this.warnings.push(problem);
    }
  }

  /** What has been sent stays in the history. */
  private withdrawSwitchedOff(): void {
    for (const { name } of this.all.filter(({ mode }) => mode === 'off')) {
      const withdrawal = `${headingOf(name)}Follow it no longer.`;
      if (this.latestSaid(name)?.includes(withdrawal) === false) this.texts.push(withdrawal);
    }
  }

  /** The message that last gave the skill. Its text may have changed since, and changed back. */
  private latestSaid(name: string): string | undefined {
    const gives = ({ role, content }: Entry) => role === 'user' && content.includes(headingOf(name));
    return this.window.history.entries.findLast(gives)?.content;
  }

  private addPicked(skill: Skill, { verdict, trigger }: Score, budget: number): void {
    const reason: Reason = verdict === 'keyword' ? { why: 'keyword', trigger } : { why: 'meaning' };
    const text = this.select(skill, reason);
    const size = this.window.meter.text(text);
    if (this.picked >= MAX_PICKED) {
      this.note(skill, reason, 'skipped', `a turn takes ${MAX_PICKED} at most`);
    } else if (this.spent + size > budget) {
      this.note(skill, reason, 'skipped', `its ${grouped(size)} tokens are over the budget; /${skill.name} loads it`);
    } else {
      this.picked++;
      this.spent += size;
      this.load(skill, reason, text);
    }
  }

  private addChosen(skill: Skill, reason: Reason, words?: string): string | undefined {
    const text = this.select(skill, reason, words);
    const size = this.window.meter.text(text);
    if (size > this.room) {
      const problem = `its ${grouped(size)} tokens do not fit the context window`;
      this.note(skill, reason, 'failed', problem);
      return problem;
    }
    this.room -= size;
    this.load(skill, reason, text);
    return undefined;
  }

  /** Gives the text to send, which is none when the history holds it. */
  private select(skill: Skill, reason: Reason, words?: string): string {
    this.note(skill, reason, 'selected');
    const text = skillText(skill, words);
    if (!this.latestSaid(skill.name)?.includes(text)) return text;
    this.kept.push(text);
    return '';
  }

  private load(skill: Skill, reason: Reason, text: string): void {
    if (text) this.texts.push(text);
    this.note(skill, reason, text ? 'loaded' : 'kept');
  }

  private note({ name }: Skill, reason: Reason, state: SkillEvent['state'], detail?: string): void {
    this.events.push({ type: 'skill', name, state, ...reason, detail });
  }
}

function headingOf(name: string): string {
  return `Skill ${name}:\n`;
}

function skillText(skill: Skill, words?: string): string {
  const { name, file, source } = skill;
  const folder = path.dirname(file);
  const files = source === 'built-in' ? [] : fs.readdirSync(folder);
  const lines = [
    withArguments(skill, words).replace(FOLDER_PLACEHOLDER, () => folder),
    files.length > 1 && `Read this skill's own files with use_tool: read_skill_file{skill: "${name}", path}`,
    files.includes('scripts') && `Its scripts are in ${path.join(folder, 'scripts')}`,
    `Use this skill only where it fits the request. If you did, end your answer with ${markerFor(name)}`,
  ];
  return headingOf(name) + lines.filter(Boolean).join('\n');
}
