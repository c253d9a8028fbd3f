import type { SkillMode } from '../../services/settings/schema.ts';

/** Of two skills with one name, that of the later source counts. */
export type Source = 'built-in' | 'data' | 'home' | 'project';

/** What a SKILL.md says. */
export interface SkillText {
  name: string;
  description: string;
  triggers: string[];
  /** `disable-model-invocation`: oaw never picks it by itself. */
  isManual: boolean;
  body: string;
}

export interface Skill extends SkillText {
  source: Source;
  file: string;
  mode: SkillMode;
}

/** After an error the skill is left out. After a warning it still works. */
export interface SkillFault {
  file: string;
  line: number;
  level: 'error' | 'warning';
  message: string;
}

export function faultLine({ file, line, level, message }: SkillFault): string {
  return `${file}:${line}: ${level}: ${message}`;
}

/** Those that a message can name. */
export function usable(skills: Skill[]): Skill[] {
  return skills.filter(({ mode }) => mode !== 'off');
}
