// A message that starts with a skill's name.
import { Failure } from '../../services/errors.ts';
import type { Skill } from './skill.ts';
import { normalName } from './skill-file.ts';

export interface Invocation {
  skill: Skill;
  /** What follows the name. */
  words: string;
}

/** `/skill:NAME` reaches one whose name a command has too. */
const CALL = /^\/(skill:)?([^\s/]+)(?:\s+(.*))?$/is;
const PLACEHOLDER = /\$ARGUMENTS(?:\[(\d+)\])?/g;

/** Undefined for any other text, such as a path. Throws for a skill that is off. */
export function invocationIn(text: string, skills: Skill[]): Invocation | undefined {
  const [, isExplicit, name, words = ''] = CALL.exec(text) ?? [];
  const skill = name ? skills.find((one) => one.name === normalName(name)) : undefined;
  if (isExplicit && !skill) throw new Failure(`There is no skill "${name}". List them with: oaw skills`);
  if (skill?.mode === 'off')
    throw new Failure(`The skill ${skill.name} is off here. Switch it on with: oaw skills set ${skill.name} auto`);
  return skill && { skill, words: words.trim() };
}

export function takesArguments({ body }: Skill): boolean {
  return body.includes('$ARGUMENTS');
}

/** With no words, as when oaw picked the skill, the placeholders point to the message. */
export function withArguments({ body }: Skill, words: string | undefined): string {
  return body.replace(PLACEHOLDER, (_, index?: string) => {
    if (words === undefined) return '(see the request below)';
    return index === undefined ? words : (words.split(/\s+/)[Number(index)] ?? '');
  });
}
