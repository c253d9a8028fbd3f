import type { Skill } from '../../../agent/skills/skill.ts';
import { skillTag } from '../../../agent/transcript.ts';
import { NO_FIGURES, type SkillFigures, successOf, type UsageStore } from '../../../services/store/usage.ts';
import { count, localTime } from '../../../services/text/wording.ts';
import { type Line, label, span, spread, truncate } from '../../terminal/line.ts';
import { theme } from '../../terminal/theme.ts';
import { factLines, noteLines } from '../../widgets/fact-lines.ts';

const MODES = { auto: theme.plain, pinned: theme.accent, off: theme.faint };
const RECENT = 30;

/** How skills look with their figures, as those were when this was made. */
export class SkillLines {
  private readonly here;
  private readonly everywhere;
  private readonly recent;
  private readonly triggers = new Map<string, string>();

  constructor(private readonly usage: UsageStore) {
    this.here = usage.skillFigures('project');
    this.everywhere = usage.skillFigures('global');
    this.recent = usage.recentSkills(RECENT);
  }

  row({ name, mode, isManual, source }: Skill, width: number): Line {
    const { selected } = this.here.get(name) ?? NO_FIGURES;
    const right = [
      span((isManual && mode === 'auto' ? 'by name' : mode).padEnd(8), MODES[mode]),
      span(`${source.padEnd(9)}${(selected ? count(selected, 'use') : '').padStart(9)} `, theme.faint),
    ];
    return spread([label(` ${name}`, mode === 'off' ? theme.faint : theme.plain)], right, width);
  }

  details(skill: Skill | undefined, trouble: string, width: number): Line[] {
    const events = this.recent.map((event) =>
      truncate([span(` ${localTime(event.at).slice(5)}  `, theme.faint), label(skillTag(event))], width),
    );
    return [
      ...(trouble ? noteLines(trouble, width, theme.warning) : []),
      ...(skill ? this.figuresOf(skill, width) : []),
      [],
      [span(' Recent events', theme.heading)],
      ...(events.length ? events : noteLines('None yet. Type / in the chat to use a skill.', width, theme.faint)),
    ];
  }

  private figuresOf({ name, description }: Skill, width: number): Line[] {
    const here = this.here.get(name) ?? NO_FIGURES;
    const facts = factLines(
      [
        ['Project', counts(here)],
        ['Global', counts(this.everywhere.get(name) ?? NO_FIGURES)],
        ['Last use', here.lastUsedAt !== null && localTime(here.lastUsedAt)],
        ['Success', here.successRate !== null && successOf(here)],
        ['Triggers', this.triggersOf(name)],
      ],
      width,
    );
    return [...noteLines(description, width, theme.strong).slice(0, 3), ...facts];
  }

  private triggersOf(name: string): string {
    const listed = () => this.usage.topTriggers(name).map((one) => `${one.trigger} (${one.count})`);
    const text = this.triggers.get(name) ?? listed().join(', ');
    this.triggers.set(name, text);
    return text;
  }
}

function counts({ selected, loaded, applied, failed }: SkillFigures): string {
  return `${selected} selected, ${loaded} loaded, ${applied} applied, ${failed} failed`;
}
