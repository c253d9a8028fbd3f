import path from 'node:path';
import { EventLog } from '../../agent/event-log.ts';
import type { Score } from '../../agent/events.ts';
import { traceLines } from '../../agent/skills/routing.ts';
import { faultLine } from '../../agent/skills/skill.ts';
import { Failure } from '../../services/errors.ts';
import { contains } from '../../services/files/paths.ts';
import type { SkillMode } from '../../services/settings/schema.ts';
import { NO_FIGURES, successOf } from '../../services/store/usage.ts';
import { count, localTime, oneLine } from '../../services/text/wording.ts';
import type { Options } from '../options.ts';
import { createIndex, createSkills, type OpenProject, openProject } from '../project.ts';
import { EXIT, print, printError, printJson, printList } from '../stdio.ts';

function open(options: Options) {
  const project = openProject(options.directory);
  const index = createIndex(project, options);
  const skills = createSkills(project, index);
  const shown = (file: string) =>
    contains(project.path, file) ? path.relative(project.path, file).replaceAll(path.sep, '/') : file;
  return { project, index, skills, shown };
}

export function listSkills(options: Options): void {
  const { skills, shown } = open(options);
  const { skills: found, faults } = skills.library.load();
  const listed = found.map(({ body: _, file, ...skill }) => ({ ...skill, file: shown(file) }));
  printList(listed, options.json, (skill) => [skill.name, skill.mode, skill.source, oneLine(skill.description, 80)]);
  if (faults.length) printError(`Their files have ${count(faults.length, 'fault')}. See: oaw skills check`);
}

/** Gives the exit status. */
export function checkSkills(options: Options): number {
  const { skills, shown } = open(options);
  const { skills: found, faults } = skills.library.load();
  const listed = faults.map((fault) => ({ ...fault, file: shown(fault.file) }));
  printList(listed, options.json, (fault) => [faultLine(fault)], `No faults in ${count(found.length, 'skill')}.`);
  return faults.some(({ level }) => level === 'error') ? EXIT.failed : EXIT.done;
}

export function setMode(name: string, mode: SkillMode, options: Options): void {
  open(options).skills.library.setMode(name, mode);
}

export function showFigures(options: Options): void {
  const { project, skills } = open(options);
  const { usage } = project.conversations;
  const [here, everywhere] = [usage.skillFigures('project'), usage.skillFigures('global')];
  const rows = skills.library.load().skills.map(({ name }) => ({
    name,
    ...(here.get(name) ?? NO_FIGURES),
    topTriggers: usage.topTriggers(name),
    global: everywhere.get(name) ?? NO_FIGURES,
  }));
  const cells = rows.map((row) => [
    row.name,
    ...[row.selected, row.loaded, row.applied, row.failed, row.global.selected].map(String),
    successOf(row),
    row.lastUsedAt ? localTime(row.lastUsedAt) : '-',
    row.topTriggers.map(({ trigger }) => trigger).join(', '),
  ]);
  const header = ['skill', 'selected', 'loaded', 'applied', 'failed', 'global', 'success', 'last use', 'top triggers'];
  if (options.json) printJson(rows, 2);
  else printList([header, ...cells], false, (row) => row);
}

export async function showTrace(request: string, options: Options): Promise<void> {
  const { project, index, skills } = open(options);
  if (request) await skills.prepare();
  const scores = request ? await skills.route(request, skills.library.load().skills) : latestScores(project, options);
  index.close();
  if (options.json) printJson(scores, 2);
  else print(traceLines(scores).join('\n'));
}

function latestScores({ conversations }: OpenProject, { resume }: Options): Score[] {
  const conversation = resume ? conversations.find(resume) : conversations.list(1)[0];
  const events = conversation ? new EventLog(conversations, conversation.id).events : [];
  const message = events.findLast((event) => event.type === 'user');
  if (!message?.routing) throw new Failure('No skill was looked for in the latest turn. Give a request to try.');
  return message.routing;
}
