// Reads one SKILL.md, in the Agent Skills format.
import fs from 'node:fs';
import path from 'node:path';
import { FAILSAFE_SCHEMA, load, YAMLException } from 'js-yaml';
import { Failure, messageOf } from '../../services/errors.ts';
import { readTextFile } from '../../services/files/text-file.ts';
import { isRecord } from '../../services/records.ts';
import { grouped, oneLine } from '../../services/text/wording.ts';
import type { SkillFault, SkillText } from './skill.ts';

export interface Reading {
  text?: SkillText;
  faults: SkillFault[];
}

const MAX_BYTES = 200_000;
const MAX_DESCRIPTION = 1024;
const MAX_TRIGGERS = 100;
const MAX_TRIGGER_LENGTH = 500;
const MANUAL = 'disable-model-invocation';
const FRONT_MATTER = /^(\s*---[ \t]*\n)([\s\S]*?)^(?:---|\.\.\.)[ \t]*$/my;
/** Many published skills have a colon or a star in a value that is not quoted. */
const UNQUOTED = /^(?!name:|triggers:|disable-)([\w-]+): +([^"'|>#\s].*(?:\n +\S.*)*)$/gim;
const USUAL_NAME = /^[a-z\d]+(-[a-z\d]+)*$/;

class Mistake extends Failure {
  constructor(
    readonly line: number,
    message: string,
  ) {
    super(message);
  }
}

/** Never throws. */
export function readSkillFile(file: string): Reading {
  const faults: SkillFault[] = [];
  const warn = (line: number, message: string) => faults.push({ file, line, level: 'warning', message });
  try {
    if (fs.statSync(file).size > MAX_BYTES)
      throw new Mistake(1, `It is over the limit of ${grouped(MAX_BYTES)} bytes.`);
    const source = readTextFile(file, 'It').text.replace(/\r\n?/g, '\n');
    return { text: parseSkill(source, path.basename(path.dirname(file)), warn), faults };
  } catch (error) {
    const line = error instanceof Mistake ? error.line : 1;
    return { faults: [...faults, { file, line, level: 'error', message: messageOf(error) }] };
  }
}

type Warn = (line: number, message: string) => void;

function parseSkill(source: string, folder: string, warn: Warn): SkillText {
  FRONT_MATTER.lastIndex = 0;
  const [whole, opening = '', yaml = ''] = FRONT_MATTER.exec(source) ?? [];
  if (!whole) throw new Mistake(1, 'It must start with front matter between two lines of ---.');
  const firstLine = opening.split('\n').length;
  const fields = parseFields(yaml, firstLine, warn);
  const keys = yaml.split('\n').map((line) => line.split(':')[0]?.trimEnd().toLowerCase());
  const lineOf = (key: string) => (keys.includes(key) ? firstLine + keys.indexOf(key) : 1);
  const textOf = (key: string) => {
    const value = fields[key] ?? '';
    if (typeof value !== 'string') throw new Mistake(lineOf(key), `${key} must be text. Put it in quotes.`);
    return value.trim();
  };

  const description = textOf('description');
  if (!description) throw new Mistake(lineOf('description'), 'It needs a description, which says when to use it.');
  if (description.length > MAX_DESCRIPTION)
    warn(lineOf('description'), `Only the first ${grouped(MAX_DESCRIPTION)} characters of the description count.`);
  if (/^description: +[^"'|>].* #/im.test(yaml) && !description.includes(' #'))
    warn(lineOf('description'), 'What follows # counts as a comment. Put the description in quotes.');
  const manual = textOf(MANUAL);
  if (!/^(true|yes|on|false|no|off|)$/i.test(manual))
    throw new Mistake(lineOf(MANUAL), `${MANUAL} takes true or false.`);
  const body = source.slice(whole.length).trim();
  if (!body) throw new Mistake(whole.split('\n').length, 'It has no instructions after the front matter.');
  return {
    name: parseName(textOf('name'), folder, lineOf('name'), warn),
    description: oneLine(description, MAX_DESCRIPTION),
    triggers: parseTriggers(fields.triggers, lineOf('triggers')),
    isManual: /^(true|yes|on)$/i.test(manual),
    body,
  };
}

/** Every value is text, so that a name such as 1.10 or no stays as it was written. */
function parseFields(yaml: string, firstLine: number, warn: Warn): Record<string, unknown> {
  const fieldsOf = (text: string) => {
    const fields = load(text, { schema: FAILSAFE_SCHEMA }) ?? {};
    if (!isRecord(fields)) throw new Mistake(firstLine, 'The front matter must be lines of key: value.');
    return Object.fromEntries(Object.entries(fields).map(([key, value]) => [key.toLowerCase(), value]));
  };
  const lineOfError = ({ mark }: YAMLException) =>
    firstLine + Math.min(mark?.line ?? 0, yaml.trimEnd().split('\n').length - 1);
  try {
    return fieldsOf(yaml);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    try {
      const fields = fieldsOf(yaml.replace(UNQUOTED, quotedField));
      warn(lineOfError(error), 'Other agents may refuse this value. Put it in quotes.');
      return fields;
    } catch (remaining) {
      if (!(remaining instanceof YAMLException)) throw remaining;
      throw new Mistake(lineOfError(remaining), `The front matter is not valid YAML: ${remaining.reason}.`);
    }
  }
}

/** It takes as many lines as before. */
function quotedField(_field: string, key: string, value: string): string {
  return `${key}: ${JSON.stringify(value.replace(/\n +/g, ' '))}${value.replace(/[^\n]/g, '')}`;
}

function parseName(written: string, folder: string, line: number, warn: Warn): string {
  const name = normalName(written || folder);
  if (!USUAL_NAME.test(name) && !/^[\p{L}\p{N}][\p{L}\p{M}\p{N}_.\u200c-]*$/u.test(name))
    throw new Mistake(line, `"${oneLine(written || folder, 80)}" is no name. Use letters, digits and hyphens.`);
  if (name.length > 64) throw new Mistake(line, 'The name is longer than 64 characters.');
  if (!written) warn(line, `It has no name, so it goes by its folder's: ${name}.`);
  else if (name !== normalName(folder)) warn(line, `Its name, ${name}, is not that of its folder.`);
  return name;
}

export function normalName(written: string): string {
  return written.normalize('NFKC').toLowerCase().replace(/ +/g, '-');
}

function parseTriggers(value: unknown, line: number): string[] {
  const written = typeof value === 'string' ? value.split(/[,،\n]/) : (value ?? []);
  if (!Array.isArray(written) || !written.every((one) => typeof one === 'string'))
    throw new Mistake(line, 'triggers must be a list of phrases.');
  if (written.length > MAX_TRIGGERS || written.some((one) => one.length > MAX_TRIGGER_LENGTH))
    throw new Mistake(line, `A skill can have ${MAX_TRIGGERS} triggers, of ${MAX_TRIGGER_LENGTH} characters each.`);
  return written.map((one) => one.trim().replace(/ *\| */g, '|')).filter(Boolean);
}
