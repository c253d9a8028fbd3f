import { oneLine } from '../../services/text/wording.ts';
import { choose } from '../run/ask.ts';
import type { Run } from '../run/run.ts';
import type { Skill } from './skill.ts';

/** Asks the model which skill fits. */
export function askJudge(run: Run, request: string, skills: Skill[], signal: AbortSignal) {
  const content = [
    `Request: ${oneLine(request, 600)}`,
    'Which guide is for this kind of request?',
    ...skills.map(({ name, description }) => `- ${name}: ${oneLine(description, 200)}`),
    '- none: the request is about something else',
    'Answer with its name alone.',
  ].join('\n');
  return choose(run, content, ['none', ...skills.map(({ name }) => name)], signal);
}
