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
/** Quotes hold words together. An apostrophe inside one is a letter. */
const WORD = /(["'])(.{0,1000}?)\1(?!\S)|\S+/g;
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

/** The word after a message's leading slash, unless that starts a longer path. */
export function slashName(text: string): string | undefined {
  return CALL.exec(text)?.[2];
}

/** All of them. One that takes only some words leaves the rest to the message. */
export function takesArguments({ body }: Skill): boolean {
  return /\$ARGUMENTS(?!\[\d)/.test(body);
}

/** With no words, as when oaw picked the skill, the placeholders point to the message. */
export function withArguments({ body }: Skill, words: string | undefined): string {
  return body.replace(PLACEHOLDER, (_, index?: string) => {
    if (words === undefined) return '(see the request below)';
    return index === undefined ? words : wordAt(words, Number(index));
  });
}

function wordAt(words: string, index: number): string {
  const [word = '', , inQuotes] = [...words.matchAll(WORD)][index] ?? [];
  return inQuotes ?? word;
}
